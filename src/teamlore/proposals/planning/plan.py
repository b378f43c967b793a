"""What a planner returns: a change to propose, or the finding that there is none."""

from collections.abc import Sequence
from dataclasses import dataclass

from teamlore.lookup import views
from teamlore.model.proposal import FileChange, Proposal


@dataclass(frozen=True)
class Plan:
    """A proposal's substance, before it has an author and a place in the inbox."""

    kind: str
    title: str
    reason: str
    # Identifies the text, so that a repeat or an earlier rejection of it is recognised.
    key: str
    # The ids of the records that it touches, and of those that a yes vouches for.
    records: Sequence[str]
    approves: Sequence[str]
    changes: Sequence[FileChange]
    # The file and the record that it is about.
    path: str
    subject: str | None = None
    # Cautions for the reviewer, which are stored with the proposal.
    notes: Sequence[str] = ()
    # The code of the finding that `tidy` made it for.
    finding: str = ""
    # Its text comes from one person's own notes.
    is_private: bool = False
    # A pending proposal that it holds all of, and takes the place of.
    builds_on: Proposal | None = None

    # The rest is only for the author's receipt: its state once queued, the record that the
    # draft repeats, and the warnings, which are the notes unless they are given here.
    state: str = "pending"
    repeated: views.Record | None = None
    warnings: Sequence[str] | None = None

    @property
    def paths(self) -> list[str]:
        return [change.path for change in self.changes]


@dataclass(frozen=True)
class Duplicate:
    """There is nothing to propose, since the file at `path` says it already."""

    path: str
    record: views.Record | None = None
    warnings: Sequence[str] = ()
