"""Revises the open proposal. A typed text that cannot be saved stays on the page."""

from http import HTTPStatus

from starlette.responses import Response

from teamlore.model.errors import TeamloreError
from teamlore.model.proposal import Proposal
from teamlore.proposals.review import deletion, revise
from teamlore.web.inbox import reading
from teamlore.web.inbox.waiting import Waiting
from teamlore.web.visit import Visit


def change(visit: Visit) -> Response:
    text = None
    if visit.get("how") == "edit":
        text = visit.text("text")
    waiting = Waiting(visit)
    proposal_id, _, version = visit.get("proposal").partition(":")
    row = waiting.find(proposal_id)
    if row is None:
        visit.say("bad", f"{waiting.no_longer_pending(proposal_id)} Nothing was changed.")
        following = waiting.after(proposal_id)
        return reading.show(visit, waiting, following, HTTPStatus.CONFLICT, stranded=text)
    if row.version != version:
        return reading.show_outdated(visit, waiting, row, unsaved=text)

    try:
        revised = _revise(visit, row.proposal, text)
    except TeamloreError as error:
        visit.say("bad", str(error))
        return reading.show(visit, waiting, row, unsaved=text)
    visit.say("good", "Changed. It still waits for your decision.")
    return visit.go("/", id=revised.id, ticks="renew")


def _revise(visit: Visit, proposal: Proposal, text: str | None) -> Proposal:
    if text is not None:
        return revise.rewrite(visit.project, proposal, text)
    if visit.get("how") == "delete":
        return deletion.delete_instead(visit.project, proposal)
    if visit.get("sighting"):
        return revise.count_as_sighting(visit.project, proposal, visit.get("sighting"))
    return revise.add_references(
        visit.project,
        proposal,
        supersedes=visit.fields.get("supersedes", ()),
        cites=visit.fields.get("cite", ()),
    )
