"""The page of the leads that `learn` finds, and what a person can decide there."""

import functools

from starlette.responses import Response

from teamlore.leads import deciding, learn, proposing
from teamlore.leads.kept import Gathering, KeptLeads, Request
from teamlore.leads.lead import Lead
from teamlore.model.errors import TeamloreError
from teamlore.system import actors
from teamlore.web import outcome
from teamlore.web.visit import Visit

# A small repository is read within this time, and then needs no page of progress.
_SECONDS_TO_WAIT = 0.15
_MOST_LEADS = 200


@functools.cache
def _kept(directory: str) -> KeptLeads:
    return KeptLeads()


def leads_page(visit: Visit, status: int = 200) -> Response:
    request = _request(visit)
    gathering = _gathering(visit, request)
    is_finished = bool(gathering and gathering.finished.wait(_SECONDS_TO_WAIT))
    leads = []
    if gathering and is_finished:
        leads = gathering.leads(visit.project)
    next_limit = 0
    if len(leads) == request.limit and request.limit < _MOST_LEADS:
        next_limit = request.limit + learn.USUAL_LIMIT
    return visit.page(
        "leads",
        status,
        request=request,
        sources=learn.SOURCES,
        gathering=gathering,
        is_finished=is_finished,
        leads=leads,
        next_limit=next_limit,
        decided=deciding.decided(visit.project),
        body_for=proposing.body_for,
    )


def _request(visit: Visit) -> Request:
    source = visit.get("source")
    if source not in learn.SOURCES:
        source = ""
    limit = min(visit.number("limit") or learn.USUAL_LIMIT, _MOST_LEADS)
    return Request(source, limit)


def _gathering(visit: Visit, request: Request) -> Gathering | None:
    kept = _kept(visit.session.directory)
    if request.source == "reviews":
        return kept.last(request)  # GitHub is asked only by a button.
    return kept.current(visit.project, request)


def look_again(visit: Visit) -> Response:
    _kept(visit.session.directory).current(visit.project, _request(visit), afresh=True)
    return _back(visit)


def decide(visit: Visit) -> Response:
    """Propose or dismiss a lead, as the page showed it."""
    by = actors.person(visit.project)
    try:
        lead = _undecided_lead(visit)
        if visit.get("how") == "dismiss":
            deciding.dismiss(visit.project, lead, by)
            return _back(visit, dismissed=lead.key)
        body = visit.text("body").strip()
        receipt = proposing.propose_one(visit.project, lead, visit.get("title").strip(), body, by)
    except TeamloreError as error:
        # No redirect, so that what was typed is still in its fields.
        visit.say("bad", error.message)
        return leads_page(visit, 409)
    return outcome.proposed(visit, receipt)


def _undecided_lead(visit: Visit) -> Lead:
    key = visit.get("key")
    if any(one.key == key for one in deciding.decided(visit.project)):
        raise TeamloreError("pending", "That lead is in the inbox already, or was dismissed.")
    gathering = _kept(visit.session.directory).last(_request(visit))
    lead = gathering.shown(key) if gathering else None
    if lead is None:
        raise TeamloreError("not-found", "The leads have changed since the page showed that one.")
    return lead


def restore(visit: Visit) -> Response:
    try:
        proposal = deciding.restore(visit.project, visit.get("key"))
    except TeamloreError as error:
        visit.say("warn", error.message)
    else:
        visit.say("good", f"“{proposal.title}” is undecided again.")
    return _back(visit)


def _back(visit: Visit, **fields: object) -> Response:
    return visit.go("/leads", source=_request(visit).source, limit=visit.number("limit"), **fields)


PAGES = {"/leads": leads_page}
ACTIONS = {"/leads/look": look_again, "/leads/decide": decide, "/leads/restore": restore}
