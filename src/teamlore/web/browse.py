"""Searching and listing, and one record's page."""

import posixpath
from collections import Counter
from collections.abc import Callable, Sequence
from urllib.parse import unquote

from starlette.responses import Response

from teamlore.index.query import Filter
from teamlore.lookup import records, search, show, views
from teamlore.model import names, secrets
from teamlore.proposals import confirm, retire
from teamlore.proposals.receipt import Receipt
from teamlore.setup import list_shelves
from teamlore.system import actors
from teamlore.web import render
from teamlore.web.visit import Visit

_A_PAGE = 50
_MOST_HITS = 300
_FILTERS = ("type", "tag", "shelf", "freshness")


def page(visit: Visit) -> Response:
    """With `part`, only the results, for the search box."""
    text, retired = visit.get("q").strip(), bool(visit.get("retired"))
    chosen = {name: visit.get(name) for name in _FILTERS}
    wanted = Filter(
        [chosen["type"]] * bool(chosen["type"]),
        [names.folded(chosen["tag"])] * bool(chosen["tag"]),
        retired=retired,
    )
    found: Sequence[views.Record]
    if text:
        found = search.search(
            visit.project,
            search.completed(visit.project, text),
            wanted,
            _MOST_HITS if chosen["shelf"] or chosen["freshness"] else _A_PAGE,
        )
    else:
        found = sorted(
            records.records(visit.project, wanted),
            key=lambda record: record.date or "",
            reverse=True,
        )
    found = [
        r
        for r in found
        if chosen["shelf"] in ("", r.shelf) and chosen["freshness"] in ("", r.freshness)
    ]
    start = visit.number("start")
    results = {
        "found": found[start : start + _A_PAGE],
        "total": len(found),
        "start": start,
        "step": _A_PAGE,
    }
    asked = chosen | {"q": text, "retired": "1" * retired}
    if visit.get("part"):
        return visit.page("results", 200, **results, asked=asked)
    every = (
        records.records(visit.project, Filter(retired=retired))
        if text or any(chosen.values())
        else found
    )
    choices = {
        name: Counter(getattr(record, name) for record in every)
        for name in _FILTERS
        if name != "tag"
    }
    choices["tag"] = Counter(
        dict(Counter(tag for record in every for tag in record.tags).most_common(200))
    )
    return visit.page(
        "browse", 200, **results, asked=asked, choices={name: choices[name] for name in _FILTERS}
    )


def linker(visit: Visit, path: str) -> Callable[[str], str | None]:
    def address(target: str) -> str | None:
        there = posixpath.normpath(
            posixpath.join(posixpath.dirname(path), unquote(target.partition("#")[0]))
        )
        return (
            visit.url("/record", id=there) if there.endswith(".md") and ":" not in target else None
        )

    return address


def record_page(visit: Visit) -> Response:
    record = show.show(visit.project, visit.get("id").replace("\0", ""))
    if record.shelf == "episodes" and record.type == "episode":
        return visit.page("episode", record=record, lines=record.body.split("\n"))
    body = render.markdown(secrets.redacted(record.body), record.title, linker(visit, record.path))
    is_writable = any(
        one.writable and one.name == record.shelf for one in list_shelves.listed(visit.project)
    )
    deliveries = show.deliveries(visit.project, record.id)
    return visit.page(
        "record", record=record, body=body, is_writable=is_writable, deliveries=deliveries
    )


def proposed(visit: Visit, receipt: Receipt) -> Response:
    """To the inbox, where the exact change is shown before the yes."""
    for warning in receipt.warnings:
        visit.say("warn", warning)
    if receipt.proposal and receipt.state in ("pending", "observed", "duplicate"):
        return visit.go("/", id=receipt.proposal)
    outcomes = {
        "written": f"Written to {receipt.path}. Merging it is the approval.",
        "duplicate": "It needs no change.",
    }
    visit.say(
        "good",
        outcomes.get(
            receipt.state, f"It was rejected before. To reopen it: teamlore undo {receipt.proposal}"
        ),
    )
    return visit.go("/record", id=receipt.record.id) if receipt.record else visit.go("/")


def confirm_record(visit: Visit) -> Response:
    return proposed(
        visit, confirm.confirm(visit.project, [visit.get("id")], by=actors.person(visit.project))
    )


def retire_record(visit: Visit) -> Response:
    return proposed(
        visit, retire.retire(visit.project, visit.get("id"), by=actors.person(visit.project))
    )


PAGES = {"/browse": page, "/record": record_page}
ACTIONS = {"/confirm": confirm_record, "/retire": retire_record}
