"""Everything that a person needs in order to decide on one proposal."""

import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from teamlore.index import current, similar
from teamlore.markdown import lines
from teamlore.model import limits, secrets, visible
from teamlore.model.errors import TeamloreError
from teamlore.model.proposal import FileChange, Proposal
from teamlore.ops import plans, rebase, views
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely


@dataclass(frozen=True)
class Diff:
    """`action` is `new`, `changed`, `deleted`, or `renamed from PATH`."""

    path: str
    action: str
    text: str


@dataclass(frozen=True)
class Preview:
    """With an `obstacle`, the proposal cannot be accepted as it is, and `diffs` are as it was made."""

    proposal: Proposal
    path: str
    diffs: list[Diff]
    closest: list[views.Hit]
    cautions: list[str]
    obstacle: str | None


def preview(project: Project, proposal: Proposal) -> Preview:
    return current.read(project, lambda db: _preview(project, db, proposal))


def _preview(project: Project, db: sqlite3.Connection, proposal: Proposal) -> Preview:
    try:
        changes, obstacle = rebase.rebased(project, db, proposal), None
    except TeamloreError as error:
        changes, obstacle = list(proposal.changes), str(error)
    main = changes[[change.path for change in proposal.changes].index(proposal.path)]
    cautions = list(_cautions(project, proposal, changes))
    closest, whole = [], []
    if proposal.approves and main.new and not obstacle:
        record = plans.parse(project, main.path, main.new)
        text = f"{record.description}\n{record.body}"
        found = similar.closest(db, record.title, text, similar.WORTH_SHOWING, but=proposal.records)
        closest = [views.hit(project, db, hit, text, hit.score) for hit in found]
        for proposed, change in zip(proposal.changes, changes, strict=True):
            before = _before(changes, change)
            vouched_for = before.old if proposed.path in proposal.approves else None
            if vouched_for and plans.parse(project, before.path, vouched_for).review != "approved":
                whole.append(change.path)
                cautions.append(f"Nobody has approved {before.path} as it stands, so all of it is shown.")
    return Preview(proposal, main.path, diffs(changes, whole), closest, cautions, obstacle)


def diffs(changes: Sequence[FileChange], whole: Sequence[str] = ()) -> list[Diff]:
    """Secrets that a file already holds are blanked out."""
    pairs = [(_before(changes, change), change) for change in changes]
    moved = {before.path for before, change in pairs if before is not change}
    found = []
    for before, change in pairs:
        if change.path in moved or (change.old == change.new and change.path not in whole):
            continue
        old, new = decode_loosely(before.old), decode_loosely(change.new)
        text = lines.unified(old, new, limits.RECORD_BYTES if change.path in whole else 3)
        if change.path in whole and not text:
            text = "\n".join(f" {line}" for line in new.splitlines())
        if before is not change:
            action = f"renamed from {before.path}"
        else:
            action = "new" if change.old is None else "deleted" if change.new is None else "changed"
        found.append(Diff(change.path, action, secrets.redacted(text)))
    return found


def _before(changes: Sequence[FileChange], change: FileChange) -> FileChange:
    """For the second half of a rename, the first; otherwise the change itself."""
    removals = [other for other in changes if other.new is None]
    return removals[0] if change.old is None and len(removals) == 1 else change


def _cautions(project: Project, proposal: Proposal, changes: Sequence[FileChange]) -> Iterator[str]:
    if proposal.checkout != project.checkout or proposal.branch != project.branch():
        place = f"branch {proposal.branch}" if proposal.branch else "a detached commit"
        other = " in another checkout" if proposal.checkout != project.checkout else ""
        yield f"It was proposed on {place}{other}. Accepting writes here."
    new = "\n".join([proposal.title, *(plans.new_text(changes, change) for change in changes)])
    if kinds := secrets.personal_data(new):
        yield f"It holds personal data: {', '.join(kinds)}. Records are committed and shared."
    if hidden := visible.hidden_in(new):
        yield f"It holds invisible or control characters, shown escaped: {', '.join(hidden[:8])}."
