"""Tells a person what became of a change that they asked for."""

from starlette.responses import Response

from teamlore.proposals.receipt import Receipt
from teamlore.web.visit import Visit


def proposed(visit: Visit, receipt: Receipt) -> Response:
    """Redirect to the inbox, where the exact change is shown before the yes.

    If nothing waits there, say what became of the change instead.
    """
    for warning in receipt.warnings:
        visit.say("warn", warning)
    if receipt.proposal and receipt.state in ("pending", "observed", "duplicate"):
        return visit.go("/", id=receipt.proposal)
    visit.say("good", _describe_outcome(receipt))
    if receipt.record:
        return visit.go("/record", id=receipt.record.id)
    return visit.go("/")


def _describe_outcome(receipt: Receipt) -> str:
    if receipt.state == "written":
        return f"Written to {receipt.path}. Merging it is the approval."
    if receipt.state == "duplicate":
        return "It needs no change."
    return f"It was rejected before. To reopen it: teamlore undo {receipt.proposal}"
