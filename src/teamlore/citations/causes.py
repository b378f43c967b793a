"""Each reason why something could not be checked, and what to do about it."""

from typing import NamedTuple

from teamlore.model import limits


class Cause(NamedTuple):
    """`code` is stable. The reason of an `unknown` verdict ends with its cause's `reason`."""

    code: str
    reason: str
    hint: str


SHALLOW = Cause(
    "shallow-clone",
    "this shallow clone lacks the history",
    "Fetch it: git fetch --unshallow",
)
PARTIAL = Cause(
    "partial-clone",
    "this partial clone has not fetched the files",
    "Fetch them: git fetch --refetch --no-filter",
)
NO_ANSWER = Cause(
    "git-failed",
    "git gave no answer about the history",
    "See what is wrong: git log",
)
SPARSE = Cause(
    "sparse-checkout",
    "it is outside this sparse checkout",
    "Check it out: git sparse-checkout add FOLDER",
)
TOO_SPARSE = Cause(
    "sparse-checkout",
    "too many files are outside this sparse checkout",
    "Check them out: git sparse-checkout disable",
)
SUBMODULE = Cause(
    "submodule",
    "its submodule is not checked out",
    "Check it out: git submodule update --init",
)
OUTSIDE = Cause(
    "outside-project",
    "it is outside the project",
    "Cite a file inside it, with teamlore edit.",
)
LINK = Cause(
    "symlink",
    "it lies behind a symbolic link",
    "Cite the file itself, with teamlore edit.",
)
FOLDER = Cause(
    "folder",
    "it is a folder",
    "Cite a file in it, with teamlore edit.",
)
UNREADABLE = Cause(
    "unreadable",
    f"it is unreadable, not fetched from Git LFS, or over {limits.CITED_BYTES >> 20} MiB",
    "Check its permissions and size, or fetch it: git lfs pull",
)
IGNORED = Cause(
    "ignored-file",
    "git ignores that file, and it is not in this checkout",
    "Generate the file, or cite one that git tracks.",
)
SYNTAX = Cause(
    "syntax-error",
    "that part of the file does not parse",
    "Mend the syntax, or cite its lines.",
)
LATER_RELEASE = Cause(
    "later-fingerprint",
    "its fingerprint is from a later release of teamlore",
    "Upgrade teamlore to check it.",
)
DAMAGED = Cause(
    "damaged-fingerprint",
    "its fingerprint is damaged",
    "If the record is still true: teamlore confirm ID",
)
NO_BASELINE = Cause(
    "no-fingerprint",
    "it has no fingerprint, and git has no version of it from the record's time",
    "If the record is still true: teamlore confirm ID",
)
NO_TIME = Cause(
    "out-of-time",
    "there was no time to check it; teamlore check takes the time",
    "Run it again, and it goes on where it stopped.",
)
OTHER_CODE = Cause(
    "other-repository",
    "it is another repository's code",
    "Run teamlore check in that repository.",
)

OF_HISTORY = (SHALLOW, PARTIAL, NO_ANSWER)
_OF_THE_FILE = (SPARSE, SUBMODULE, OUTSIDE, LINK, FOLDER, UNREADABLE, IGNORED, SYNTAX)
_OF_THE_RECORD = (LATER_RELEASE, DAMAGED, NO_BASELINE, OTHER_CODE)
EVERY = (*OF_HISTORY, *_OF_THE_FILE, *_OF_THE_RECORD, TOO_SPARSE, NO_TIME)


def behind(reason: str) -> Cause:
    """Return the cause that an `unknown` verdict's reason gives."""
    return next(cause for cause in EVERY if reason.endswith(cause.reason))
