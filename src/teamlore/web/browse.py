"""The pages for searching and listing, and for one record or episode."""

import posixpath
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import unquote

from starlette.responses import Response

from teamlore.lookup import browse, show
from teamlore.model import secrets
from teamlore.proposals import confirm, retire
from teamlore.proposals.receipt import Receipt
from teamlore.setup import list_shelves
from teamlore.system import actors
from teamlore.web import render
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


def browse_page(visit: Visit) -> Response:
    """Show the records. With the field `part`, send only the results, for the search box."""
    selection = browse.Selection(
        text=visit.get("q").strip(),
        type=visit.get("type"),
        tag=visit.get("tag"),
        shelf=visit.get("shelf"),
        freshness=visit.get("freshness"),
        retired=bool(visit.get("retired")),
    )
    is_whole_page = not visit.get("part")
    listing = browse.browse(visit.project, selection, with_choices=is_whole_page)
    start = visit.number("start")
    return visit.page(
        "browse" if is_whole_page else "results",
        records=listing.records[start : start + browse.PAGE_SIZE],
        total=len(listing.records),
        start=start,
        page_size=browse.PAGE_SIZE,
        fields=_form_fields(selection),
        choices=listing.choices,
    )


def _form_fields(selection: browse.Selection) -> dict[str, str]:
    """Return the selection as the search form and the links to other pages send it."""
    fields = {
        "type": selection.type,
        "tag": selection.tag,
        "shelf": selection.shelf,
        "freshness": selection.freshness,
        "q": selection.text,
        "retired": "",
    }
    if selection.retired:
        fields["retired"] = "1"
    return fields


def record_page(visit: Visit) -> Response:
    record = show.show(visit.project, visit.get("id").replace("\0", ""))
    if record.shelf == "episodes" and record.type == "episode":
        timeline = [_timeline_line(line) for line in record.body.split("\n") if line]
        return visit.page("episode", record=record, timeline=timeline)
    body = render.markdown(secrets.redacted(record.body), record.title, linker(visit, record.path))
    writable_shelves = {
        shelf.name for shelf in list_shelves.listed(visit.project) if shelf.writable
    }
    return visit.page(
        "record",
        record=record,
        body=body,
        is_writable=record.shelf in writable_shelves,
        deliveries=show.deliveries(visit.project, record.id),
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


def linker(visit: Visit, path: str) -> Callable[[str], str | None]:
    """Return a function that gives the address for a link in the file at `path`.

    It gives None for a link that does not lead to a Markdown file of the project.
    """
    folder = posixpath.dirname(path)

    def address(target: str) -> str | None:
        without_fragment, _, _ = target.partition("#")
        linked_path = posixpath.normpath(posixpath.join(folder, unquote(without_fragment)))
        if ":" in target or not linked_path.endswith(".md"):
            return None
        return visit.url("/record", id=linked_path)

    return address


def confirm_record(visit: Visit) -> Response:
    receipt = confirm.confirm(visit.project, [visit.get("id")], by=actors.person(visit.project))
    return proposed(visit, receipt)


def retire_record(visit: Visit) -> Response:
    receipt = retire.retire(visit.project, visit.get("id"), by=actors.person(visit.project))
    return proposed(visit, receipt)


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


PAGES = {"/browse": browse_page, "/record": record_page}
ACTIONS = {"/confirm": confirm_record, "/retire": retire_record}
