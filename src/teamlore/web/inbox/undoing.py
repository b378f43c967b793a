"""Takes decisions back: this run's last one, or any in the list of earlier ones."""

import itertools

from starlette.responses import Response

from teamlore.model.errors import TeamloreError
from teamlore.model.proposal import Change, Proposal
from teamlore.proposals import decided, undo
from teamlore.proposals.undo import Undone
from teamlore.store import inbox
from teamlore.web.visit import Decision, Visit

_ROWS_AT_FIRST = 20
_TAKEN_BACK_ALREADY = "That decision has been taken back already."
# With these errors, the decision was taken back elsewhere.
_NOTHING_TO_UNDO = ("undone", "not-found")


def last_decision(visit: Visit) -> str:
    """Return what the undo button's form calls this run's last decision, or "" if there is none."""
    if not visit.session.decisions:
        return ""
    return _name_of(visit.session.decisions[-1])


def _name_of(decision: Decision) -> str:
    return " ".join(decision)


def take_back_last(visit: Visit) -> Response:
    """Undo a decision. What was accepted by a slip of the finger is pending again, not lost."""
    decision = _decision_named(visit, visit.get("decision"))
    if not decision:
        visit.say("warn", _TAKEN_BACK_ALREADY)
    reopened_id = ""
    for undo_id, proposal in reversed(list(decision.items())):
        try:
            undone = _take_back(visit, undo_id, proposal)
        except TeamloreError as error:
            visit.say("bad", f"Not undone: “{proposal.title}”. " + str(error))
            # Otherwise it stays in the decision, or a retry would undo another.
            if error.code in _NOTHING_TO_UNDO:
                _forget(visit, undo_id)
            continue
        reopened_id = undone.proposal or proposal.id
    return visit.go("/", id=reopened_id)


def _decision_named(visit: Visit, name: str) -> Decision:
    for decision in visit.session.decisions:
        if _name_of(decision) == name:
            return decision
    return {}


def page(visit: Visit) -> Response:
    """List what was accepted and what was rejected, here or by a command."""
    shown = visit.number("shown") or _ROWS_AT_FIRST
    # One more than is shown tells whether there are older ones.
    changes = list(itertools.islice(decided.accepted(visit.project), shown + 1))
    rejected = decided.rejected(visit.project)
    return visit.page("inbox/decided", accepted=changes, rejected=rejected, shown=shown)


def take_back_chosen(visit: Visit) -> Response:
    """Undo one row of the list."""
    undo_id = visit.get("id")
    if not undo_id or _is_outdated_rejection(visit, undo_id):
        visit.say("warn", _TAKEN_BACK_ALREADY)
        return visit.go("/decided")
    try:
        proposal = _proposal_to_reopen(visit, undo_id)
        undone = _take_back(visit, undo_id, proposal)
    except TeamloreError as error:
        visit.say("bad", "Not undone. " + str(error))
        return visit.go("/decided", shown=visit.number("shown"))
    if undone.proposal:
        return visit.go("/", id=undone.proposal)
    if proposal:
        return visit.go("/", id=proposal.id)
    return visit.go("/decided", shown=visit.number("shown"))


def _is_outdated_rejection(visit: Visit, undo_id: str) -> bool:
    """A rejection goes by its proposal's id, which may since have come to name an accept."""
    if visit.get("verdict") != "rejected":
        return False
    return undo_id not in [row.undo_id for row in decided.rejected(visit.project)]


def _proposal_to_reopen(visit: Visit, undo_id: str) -> Proposal | None:
    for decision in visit.session.decisions:
        if undo_id in decision:
            return decision[undo_id]
    # A verdict in Doubt never waited in the inbox. Its record returns to that queue.
    if any(settled.change == undo_id for settled in visit.session.settled):
        return None
    target = undo.find(visit.project, undo_id)
    if isinstance(target, Change):
        return inbox.accepted_as(visit.project, target)
    return None


def _forget(visit: Visit, undo_id: str) -> None:
    for decision in visit.session.decisions:
        decision.pop(undo_id, None)
    visit.session.decisions = [left for left in visit.session.decisions if left]
    settled = visit.session.settled
    settled[:] = [verdict for verdict in settled if verdict.change != undo_id]


def _take_back(visit: Visit, undo_id: str, proposal: Proposal | None) -> Undone:
    target = undo.find(visit.project, undo_id)
    undone = undo.undo(visit.project, target, reopening=proposal)
    _forget(visit, undo_id)
    if isinstance(target, Change) and undone.proposal:
        visit.say("good", f"“{undone.title}” is committed, so its reversal waits here.")
    elif isinstance(target, Change) and target.undoes:
        visit.say("good", f"Restored “{undone.title}”.")
    else:
        visit.say("good", f"Undid “{undone.title}”.")
    return undone
