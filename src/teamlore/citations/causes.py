"""Each reason why something could not be checked, and what to do about it."""

from typing import NamedTuple

from teamlore.model import limits
from teamlore.model.messages import Message


class Cause(NamedTuple):
    """One obstacle to a check, whose `code` is stable.

    The reason of an `unknown` verdict ends with its cause's `reason`.
    """

    code: str
    reason: str
    hint: str


SHALLOW = Cause(
    "shallow-clone",
    Message("this shallow clone lacks the history"),
    Message("Fetch it: git fetch --unshallow"),
)
PARTIAL = Cause(
    "partial-clone",
    Message("this partial clone has not fetched the files"),
    Message("Fetch them: git fetch --refetch --no-filter"),
)
NO_ANSWER = Cause(
    "git-failed",
    Message("git gave no answer about the history"),
    Message("See what is wrong: git log"),
)
SPARSE = Cause(
    "sparse-checkout",
    Message("it is outside this sparse checkout"),
    Message("Check it out: git sparse-checkout add FOLDER"),
)
TOO_SPARSE = Cause(
    "sparse-checkout",
    Message("too many files are outside this sparse checkout"),
    Message("Check them out: git sparse-checkout disable"),
)
SUBMODULE = Cause(
    "submodule",
    Message("its submodule is not checked out"),
    Message("Check it out: git submodule update --init"),
)
OUTSIDE = Cause(
    "outside-project",
    Message("it is outside the project"),
    Message("Cite a file inside it, with teamlore edit."),
)
LINK = Cause(
    "symlink",
    Message("it lies behind a symbolic link"),
    Message("Cite the file itself, with teamlore edit."),
)
FOLDER = Cause(
    "folder",
    Message("it is a folder"),
    Message("Cite a file in it, with teamlore edit."),
)
UNREADABLE = Cause(
    "unreadable",
    Message(
        "it is unreadable, not fetched from Git LFS, or over {mebibytes} MiB",
        mebibytes=limits.CITED_BYTES // 2**20,
    ),
    Message("Check its permissions and size, or fetch it: git lfs pull"),
)
IGNORED = Cause(
    "ignored-file",
    Message("git ignores that file, and it is not in this checkout"),
    Message("Generate the file, or cite one that git tracks."),
)
SYNTAX = Cause(
    "syntax-error",
    Message("that part of the file does not parse"),
    Message("Mend the syntax, or cite its lines."),
)
LATER_RELEASE = Cause(
    "later-fingerprint",
    Message("its fingerprint is from a later release of teamlore"),
    Message("Upgrade teamlore to check it."),
)
DAMAGED = Cause(
    "damaged-fingerprint",
    Message("its fingerprint is damaged"),
    Message("If the record is still true: teamlore confirm ID"),
)
NO_BASELINE = Cause(
    "no-fingerprint",
    Message("it has no fingerprint, and git has no version of it from the record's time"),
    Message("If the record is still true: teamlore confirm ID"),
)
NO_TIME = Cause(
    "out-of-time",
    Message("there was no time to check it; teamlore check takes the time"),
    Message("Run it again, and it goes on where it stopped."),
)
OTHER_CODE = Cause(
    "other-repository",
    Message("it is another repository's code"),
    Message("Run teamlore check in that repository."),
)

OF_HISTORY = (SHALLOW, PARTIAL, NO_ANSWER)
_OF_THE_FILE = (SPARSE, SUBMODULE, OUTSIDE, LINK, FOLDER, UNREADABLE, IGNORED, SYNTAX)
_OF_THE_RECORD = (LATER_RELEASE, DAMAGED, NO_BASELINE, OTHER_CODE)
EVERY = (*OF_HISTORY, *_OF_THE_FILE, *_OF_THE_RECORD, TOO_SPARSE, NO_TIME)


def behind(reason: str) -> Cause:
    """Return the cause that an `unknown` verdict's reason gives."""
    for cause in EVERY:
        if reason.endswith(cause.reason):
            return cause
    raise ValueError(f"No cause ends the reason {reason!r}.")


def is_lack_of_history(reason: str) -> bool:
    """Say whether a reason, which may be empty, is that the clone cannot see far enough back."""
    return bool(reason) and behind(reason) in OF_HISTORY
