"""A reason, plus the file changes that a yes would make."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FileChange:
    """`old` is what the change expects to replace. None stands for no file."""

    path: str
    old: bytes | None
    new: bytes | None

    def reversed(self) -> "FileChange":
        return FileChange(self.path, self.new, self.old)


@dataclass(frozen=True)
class Proposal:
    """`key` identifies the text, for repeats and rejections. `approves` lists the records a yes vouches for.

    Proposals that were stored without `file` name those records by path rather than by id.
    `notes` say what the shelf's layout could not hold. `finding` is the code that `tidy` made it for.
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

    @property
    def path(self) -> str:
        """The file that the proposal is about."""
        return self.file or (self.approves[0] if self.approves else self.changes[0].path)


@dataclass(frozen=True)
class Change:
    """A proposal or an undo as it was applied: the journal's entry, with the exact bytes on both sides."""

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
