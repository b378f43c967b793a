"""The page of one record or episode."""

from collections.abc import Callable
from typing import NamedTuple

from starlette.responses import Response

from teamlore.lookup import show
from teamlore.model import secrets
from teamlore.model.errors import TeamloreError
from teamlore.proposals import confirm, options, retire, revive
from teamlore.proposals.receipt import Receipt
from teamlore.system import actors
from teamlore.web import links, outcome
from teamlore.web.visit import Visit

# An event's line in an episode has its time, id and kind in columns of this total width:
# "10:42:07  e001  error      The upload failed."
_EVENT_COLUMNS_WIDTH = 26
_EVENT_LOOKS = {"error": "bad", "test": "good", "commit": "good", "recovery": "good"}


class TimelineLine(NamedTuple):
    """This is a line of an episode. One that is not an event has only `text`."""

    text: str
    is_event: bool = False
    time: str = ""
    id: str = ""
    kind: str = ""
    look: str = ""


def record_page(visit: Visit) -> Response:
    record = show.show(visit.project, visit.record_name())
    if record.shelf == "episodes" and record.type == "episode":
        timeline = [_timeline_line(line) for line in record.body.split("\n") if line]
        return visit.page("episode", record=record, timeline=timeline)
    body = links.linked_body(visit, record.path, record.title, record.body)
    return visit.page(
        "record",
        record=record,
        body=body,
        options=options.of_record(visit.project, record),
        waiting=options.waiting_for(visit.project, record.id),
        catches=show.recent_catches(visit.project, record),
        deliveries=show.deliveries(visit.project, record.id),
        redacted=secrets.redacted,
    )


def _timeline_line(line: str) -> TimelineLine:
    starts_with_a_time = line[2:3] == ":"
    if not starts_with_a_time:
        return TimelineLine(line)
    columns = line[:_EVENT_COLUMNS_WIDTH].split()
    while len(columns) < 3:
        columns.append("")
    time, event_id, kind = columns[:3]
    if time.startswith("-"):  # An unknown time is written as --:--:--.
        time = ""
    return TimelineLine(
        text=line[_EVENT_COLUMNS_WIDTH + 1 :],
        is_event=True,
        time=time,
        id=event_id,
        kind=kind.replace("_", " "),
        look=_EVENT_LOOKS.get(kind, ""),
    )


def confirm_record(visit: Visit) -> Response:
    return _proposed(visit, lambda name, by: confirm.confirm(visit.project, [name], by=by))


def retire_record(visit: Visit) -> Response:
    reason = visit.get("reason") or None
    return _proposed(
        visit, lambda name, by: retire.retire(visit.project, name, reason=reason, by=by)
    )


def revive_record(visit: Visit) -> Response:
    return _proposed(visit, lambda name, by: revive.revive(visit.project, name, by))


def _proposed(visit: Visit, propose: Callable[[str, str], Receipt]) -> Response:
    """Go to the proposal. After a refusal, go back to the record, which offers what works now."""
    name = visit.record_name()
    try:
        receipt = propose(name, actors.person(visit.project))
    except TeamloreError as error:
        if error.code == "not-found":
            visit.say("bad", error.message)
            return visit.go("/browse")
        visit.say("bad", str(error))
        return visit.go("/record", id=name)
    return outcome.proposed(visit, receipt)


PAGES = {"/record": record_page}
ACTIONS = {"/confirm": confirm_record, "/retire": retire_record, "/revive": revive_record}
