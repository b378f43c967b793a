"""Lists the decisions that `undo` can take back, wherever they were made."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from teamlore.proposals.decisions import Decisions
from teamlore.store import inbox, rejections
from teamlore.store.rejections import Rejected
from teamlore.system.project import Project


@dataclass(frozen=True)
class Decided:
    """`undo_id` names it to `undo.find`. With `is_undone`, that brings the change back."""

    undo_id: str
    kind: str
    title: str
    path: str
    at: str
    is_undone: bool = False


def accepted(project: Project) -> Iterator[Decided]:
    """Yield this checkout's accepted changes, newest first.

    One that was undone is left out if its proposal waits again, or has been decided again.
    """
    decisions = Decisions(project)
    proposal_ids = {proposal.id for proposal in inbox.pending(project)}
    proposal_ids |= {proposal.id for proposal in decisions.rejected}
    for history in reversed(decisions.histories):
        change = history.change
        if change.undoes or change.checkout != project.checkout:
            continue
        row = Decided(change.id, change.kind, change.title, change.path, change.at)
        *_, newest = history.entries.values()
        if history.stands:
            yield row
        elif newest.path and change.proposal not in proposal_ids:
            yield replace(row, undo_id=newest.id, is_undone=True)
        if change.proposal:
            proposal_ids.add(change.proposal)


def rejected(project: Project) -> list[Decided]:
    """Return this checkout's rejected proposals, the most recently rejected first."""
    proposals = []
    for one in rejections.every(project):
        is_here = one.checkout == project.checkout or not project.has_checkout(one.checkout)
        if is_here and not one.is_pruned:
            proposals.append(one)
    proposals.sort(key=_time_of_rejection, reverse=True)
    return [_rejection(proposal) for proposal in proposals]


def _time_of_rejection(proposal: Rejected) -> tuple[int, str]:
    """One that was stored without its time counts as older than the rest."""
    if proposal.rejection:
        return proposal.rejection.nanoseconds, proposal.at
    return 0, proposal.at


def _rejection(proposal: Rejected) -> Decided:
    return Decided(proposal.id, proposal.kind, proposal.title, proposal.path, proposal.at)
