"""What a record says, and a reason to doubt it. They are plain classes, for the hook's sake."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from teamlore.model.citation import Citation

# `confirm` starts an observation with these words, where a new fingerprint would not end a doubt.
STILL_TRUE = "Still true after the change to"


class Claim:
    """The record at `path`. Its `text` is its title, and then its description and body.

    `record` is its id. `day` is when it says that it was written or last approved. An entry shares
    its file with other records, and a copy came from another shelf. `requires` has the texts of its
    `require`, if that is in force.
    """

    def __init__(
        self,
        path: str,
        text: str,
        cites: "list[Citation]",
        record: str = "",
        day: str | None = None,
        is_entry: bool = False,
        is_copy: bool = False,
        requires: tuple[str, ...] = (),
    ) -> None:
        self.path = path
        self.text = text
        self.cites = cites
        self.record = record
        self.day = day
        self.is_entry = is_entry
        self.is_copy = is_copy
        self.requires = requires


class Doubt:
    """One piece of evidence against a record. `level` is `low` or `high`.

    `reason` is one line: what the record says, what the code now says, and the commit.
    `path` is the file concerned. `commit` is None if the change is uncommitted or unknown.
    `cited` is the citation that it is about, as the record has it.
    Unless `is_compared`, the old code was not at hand, so that the doubt may be too low.
    """

    def __init__(
        self, level: str, reason: str, path: str, commit: str | None, is_compared: bool = True
    ) -> None:
        self.level = level
        self.reason = reason
        self.path = path
        self.commit = commit
        self.is_compared = is_compared
        self.cited: Citation | None = None
