"""Everything that a person needs in order to decide on one proposal."""

import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from teamlore.citations.verify import Verifier
from teamlore.index import similar
from teamlore.markdown import lines
from teamlore.model import limits, secrets, visible
from teamlore.model.errors import TeamloreError
from teamlore.model.proposal import FileChange, Proposal
from teamlore.ops import citing, plans, rebase, views
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely


@dataclass(frozen=True)
class Diff:
    """`action` is `new`, `changed`, `deleted`, `renamed from PATH`, or `the cited code`."""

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
    suggested_cites: list[str]
    cautions: list[str]
    obstacle: str | None


def preview(project: Project, proposal: Proposal) -> Preview:
    return views.read(project, lambda code, db: _preview(code, db, proposal))


def _preview(code: Verifier, db: sqlite3.Connection, proposal: Proposal) -> Preview:
    project = code.project
    try:
        changes, obstacle = rebase.rebased(project, db, proposal), None
    except TeamloreError as error:
        changes, obstacle = list(proposal.changes), str(error)
    main = changes[[change.path for change in proposal.changes].index(proposal.path)]
    cautions = list(_cautions(project, proposal, changes))
    closest, whole, offered, evidence = [], [], [], []
    if proposal.approves and main.new and not obstacle:
        record = plans.parse(project, main.path, main.new)
        text = f"{record.description}\n{record.body}"
        found = similar.closest(db, record.title, text, similar.WORTH_SHOWING, but=proposal.records)
        closest = [views.hit(code, db, row, text, score) for row, score in found]
        if proposal.kind == "add":
            offered = citing.offered(project, [record.title, record.description, record.body], record.cites)
        vouched = [now for made, now in zip(proposal.changes, changes, strict=True) if made.path in proposal.approves]
        cautions += citing.doubts(code, vouched)
        evidence = list(_code_changes(code, vouched))
        for proposed, change in zip(proposal.changes, changes, strict=True):
            before = _before(changes, change)
            vouched_for = before.old if proposed.path in proposal.approves else None
            if proposal.kind == "confirm":
                whole.append(change.path)
            elif vouched_for and plans.parse(project, before.path, vouched_for).review != "approved":
                whole.append(change.path)
                cautions.append(f"Nobody has approved {before.path} as it stands, so all of it is shown.")
    return Preview(proposal, main.path, diffs(changes, whole) + evidence, closest, offered, cautions, obstacle)


def _code_changes(code: Verifier, changes: Sequence[FileChange]) -> Iterator[Diff]:
    """What happened to the code under each citation that the proposal renews or drops."""
    for change in changes:
        kept = citing.in_file(code.project, change.path, change.new)
        for cited in citing.in_file(code.project, change.path, change.old):
            if cited not in kept and (text := citing.code_diff(code, cited, change.path)):
                yield Diff(str(cited), "the cited code", text)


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
