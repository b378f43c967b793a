"""Counts what was accepted and rejected in this clone, whether or not it has been pruned since."""

from datetime import datetime

from teamlore.proposals.decisions import Decisions, History
from teamlore.store import old_verdicts
from teamlore.store.old_verdicts import Verdict
from teamlore.store.rejections import Rejected
from teamlore.system.project import Project


def since(project: Project, day: str = "") -> list[Verdict]:
    """Return each verdict on a proposal from this day on, oldest first."""
    decisions = Decisions(project)
    verdicts = [of_rejection(one) for one in decisions.rejected]
    for history in decisions.histories:
        verdicts += of_history(history)
    # After a crash in pruning, a verdict may be in both places.
    verdicts += old_verdicts.pruned(project, day)
    distinct = {(verdict.at, verdict.id): verdict for verdict in verdicts}
    return [one for _, one in sorted(distinct.items()) if one.proposal and one.at >= day]


def of_history(history: History) -> list[Verdict]:
    """Return a verdict for each of its entries."""
    verdicts = []
    for entry in history.entries.values():
        outcome = "other"
        if entry.proposal:
            outcome = "accepted" if history.stands else "undone"
        waited = _seconds_between(entry.proposed_at, entry.at)
        verdicts.append(Verdict(entry.id, entry.at, outcome, entry.kind, entry.proposal, waited))
    return verdicts


def of_rejection(rejected: Rejected) -> Verdict:
    """Return its verdict. A no that was stored without its time counts on its proposal's day."""
    waited = _seconds_between(rejected.at, rejected.rejected_at)
    at = rejected.rejected_at or rejected.at
    return Verdict(rejected.id, at, "rejected", rejected.kind, rejected.id, waited)


def _seconds_between(start: str | None, end: str | None) -> int | None:
    if not start or not end:
        return None
    waited = datetime.fromisoformat(end) - datetime.fromisoformat(start)
    return max(0, int(waited.total_seconds()))
