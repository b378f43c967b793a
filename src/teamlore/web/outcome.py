"""Tells a person what became of a change that they asked for."""

from starlette.responses import Response

from teamlore.proposals import submit, undo
from teamlore.proposals.receipt import Receipt
from teamlore.system import actors
from teamlore.upkeep import tidy
from teamlore.web.visit import Visit


def proposed(visit: Visit, receipt: Receipt) -> Response:
    """Redirect to the inbox, where the exact change is shown before the yes.

    If nothing waits there, say what became of the change on its record's page, or in Browse.
    """
    for warning in receipt.warnings:
        visit.say("warn", warning)
    if receipt.state == "rejected-before":
        return _reopen(visit, receipt)
    if receipt.state == "written":
        visit.say("good", f"Written to {receipt.path}. Merging it is the approval.")
    elif receipt.proposal:
        return visit.go("/", id=receipt.proposal)
    else:
        visit.say("good", "It needs no change.")
    if receipt.record:
        return visit.go("/record", id=receipt.record.id)
    return visit.go("/browse")


def _reopen(visit: Visit, receipt: Receipt) -> Response:
    """Whoever is named as its author, a request on the page is a person's own."""
    reopened = undo.reopen(visit.project, receipt.proposal or "")
    if reopened.proposal:
        visit.say("warn", submit.REOPENED)
    return visit.go("/", id=reopened.proposal)


def propose_fixes(visit: Visit, code: str) -> Response:
    """Propose the fixes for one kind of finding, and show the first, or what it waits for."""
    done = tidy.tidy(visit.project, codes=[code], by=actors.person(visit.project))
    for proposal in done.proposals:
        if proposal.state == "pending":
            return visit.go("/", id=proposal.id)
    if done.proposals:
        visit.say("good", "Written to the checkout.")
    elif done.waits_for:
        visit.say(
            "warn",
            "The fixes would clash with this proposal. Decide on it, then propose them again.",
        )
        return visit.go("/", id=done.waits_for[0])
    else:
        visit.say("good", "There is nothing new to propose.")
    return visit.go("/health")
