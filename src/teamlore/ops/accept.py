"""A person's yes: applies proposals one by one, and reports those that no longer fit."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, field

from teamlore.citations.verify import Verifier
from teamlore.index import current
from teamlore.layouts.contract import writer_of
from teamlore.layouts.shelves import shelf_holding
from teamlore.markdown import lines
from teamlore.model import dates
from teamlore.model.errors import Conflict, TeamloreError
from teamlore.model.proposal import FileChange, Proposal
from teamlore.ops import citing, plans, rebase, submit
from teamlore.store import apply, inbox
from teamlore.system import actors
from teamlore.system.project import Project
from teamlore.system.text import decode, same


@dataclass(frozen=True)
class Accepted:
    """`change` is what `undo` takes."""

    proposal: str
    change: str
    kind: str
    title: str
    record: str
    path: str


@dataclass(frozen=True)
class Refusal:
    proposal: str
    path: str
    code: str
    message: str
    hint: str


@dataclass(frozen=True)
class Verdicts:
    accepted: list[Accepted] = field(default_factory=list)
    conflicts: list[Refusal] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def accept(project: Project, shown: Sequence[Proposal]) -> Verdicts:
    """Takes the proposals as the person saw them, so that a yes cannot land on other content."""
    by = actors.person(project)
    verdicts = Verdicts()
    with apply.writing(project):
        for proposal in shown:
            try:
                changes = _accept(project, proposal, by, verdicts.accepted)
            except TeamloreError as error:
                path = error.path if isinstance(error, Conflict) else proposal.path
                verdicts.conflicts.append(Refusal(proposal.id, path, error.code, error.message, error.hint))
            else:
                verdicts.warnings.extend(submit.ignored_warnings(project, changes))
                with Verifier(project) as code:
                    verdicts.warnings.extend(citing.doubts(code, changes if proposal.approves else ()))
    return verdicts


def _accept(project: Project, proposal: Proposal, by: str, accepted: list[Accepted]) -> list[FileChange]:
    if inbox.get(project, proposal.id) != proposal:
        raise Conflict(proposal.path, "The proposal was revised after it was shown.", "Review it again.")
    if proposal.kind != "undo":
        plans.refuse_secrets(proposal.changes)

    def fitted(db: sqlite3.Connection) -> dict[str, FileChange]:
        pairs = zip(proposal.changes, rebase.rebased(project, db, proposal), strict=True)
        return {
            proposed.path: _approved(project, proposed, now, by) if proposed.path in proposal.approves else now
            for proposed, now in pairs
        }

    by_proposed_path = current.read(project, fitted)
    changes = [change for change in by_proposed_path.values() if change.old != change.new]
    change = apply.apply(project, changes, kind=proposal.kind, title=proposal.title, by=by, proposal=proposal.id)
    path = by_proposed_path[proposal.path].path
    shelf = shelf_holding(project, path)
    record = shelf.id_of(shelf.name_at(path))
    accepted.append(Accepted(proposal.id, change.id, proposal.kind, proposal.title, record, path))
    return changes


def _approved(project: Project, proposed: FileChange, now: FileChange, by: str) -> FileChange:
    assert proposed.new is not None and now.new is not None
    # A yes does not vouch for a later edit that nobody approved: the merged record then reads as `edited`.
    vouched = same(now.old, proposed.old) or plans.parse(project, now.path, now.old or b"").review == "approved"
    layout = writer_of(shelf_holding(project, now.path))
    text = layout.approve(decode(now.new), decode(now.new if vouched else proposed.new), by, dates.now())
    data = lines.saved_like(now.new, text)
    plans.parse(project, now.path, data)
    return FileChange(now.path, now.old, data)
