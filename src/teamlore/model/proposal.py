"""A reason, plus the file changes that a yes would make."""

from dataclasses import dataclass

# Among a record's sources, this stands before the key of the lead that it answers.
LEAD_PREFIX = "lead:"


@dataclass(frozen=True)
class FileChange:
    """The bytes that one file is expected to hold, and those it gets. None stands for no file."""

    path: str
    old: bytes | None
    new: bytes | None

    def reversed(self) -> "FileChange":
        return FileChange(self.path, self.new, self.old)


@dataclass(frozen=True)
class Rejection:
    """Where and when a person said no. `after` numbers the journal's last entry by then."""

    checkout: str
    after: int
    nanoseconds: int


@dataclass(frozen=True)
class Remains:
    """What recognises a rejected proposal's text once that has been pruned."""

    exact_key: str
    leads: tuple[str, ...]


@dataclass(frozen=True)
class Proposal:
    """A change that waits for a person's verdict.

    - `key` identifies the text, for repeats and rejections.
    - `approves` lists the records that a yes vouches for. A proposal that was stored without
      `file` names them by path rather than by id.
    - `notes` say what the shelf's layout could not hold.
    - `finding` is the code of the finding that `tidy` made it for.
    - `rejection` places a no among the other decisions. An older stored no has none.
    - `remains` takes the place of `changes` in an old rejection.
    """

    id: str
    key: str
    kind: str
    title: str
    reason: str
    by: str
    at: str
    checkout: str
    branch: str | None
    commit: str | None
    records: tuple[str, ...]
    approves: tuple[str, ...]
    changes: tuple[FileChange, ...]
    revised: bool = False
    file: str = ""
    notes: tuple[str, ...] = ()
    finding: str = ""
    rejection: Rejection | None = None
    remains: Remains | None = None

    @property
    def path(self) -> str:
        """The file that the proposal is about."""
        if self.file:
            return self.file
        if self.approves:
            return self.approves[0]
        return self.changes[0].path


@dataclass(frozen=True)
class Change:
    """The journal's entry for an applied proposal or undo, with the exact bytes on both sides.

    `accepted` is the proposal as the inbox stored it, so that an undo can put it back there.
    """

    id: str
    kind: str
    title: str
    by: str
    at: str
    checkout: str
    branch: str | None
    proposal: str | None
    undoes: str | None
    changes: tuple[FileChange, ...]
    proposed_at: str | None = None
    accepted: Proposal | None = None
