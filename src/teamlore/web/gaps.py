"""The page of open or closed gaps, and their triage."""

from starlette.responses import Response

from teamlore.lookup import view_file
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.gap import Gap, is_a_url
from teamlore.model.record import Draft
from teamlore.sources import gap_status, gaps
from teamlore.system import actors
from teamlore.web import outcome
from teamlore.web.visit import Visit

_GAPS_ON_A_PAGE = 50


def gaps_page(visit: Visit, status: int = 200) -> Response:
    every_gap = gaps.listed(visit.project, closed_too=True, saving=False)
    open_gaps = [gap for gap in every_gap if not gap.closed_by]
    closed_gaps = [gap for gap in every_gap if gap.closed_by]
    listed = closed_gaps if visit.get("closed") else open_gaps
    start = visit.number("start")
    if start >= len(listed):
        start = 0
    by_key = {gap.key: gap for gap in every_gap}
    return visit.page(
        "gaps",
        status,
        gaps=listed[start : start + _GAPS_ON_A_PAGE],
        start=start,
        most=_GAPS_ON_A_PAGE,
        total=len(listed),
        open_count=len(open_gaps),
        closed_count=len(closed_gaps),
        decided=by_key.get(visit.get("gap")),
        why_closed=gap_status.why_closed,
    )


def triage(visit: Visit) -> Response:
    # The page may have shown entries that are not in the queue yet, and this saves them.
    gaps.listed(visit.project)
    try:
        gap = gaps.find(visit.project, visit.get("key"))
        if visit.get("how") in ("ingest", "answer"):
            return _ingest(visit, gap)
        done = _decide(visit, gap)
    except TeamloreError as error:
        # No redirect, so that what was typed is still in its field.
        visit.say("bad", error.message)
        return gaps_page(visit, 409)
    place = {"closed": visit.get("closed"), "start": visit.number("start")}
    return visit.go("/gaps", **place, gap=gap.key, done=done)


def _ingest(visit: Visit, gap: Gap) -> Response:
    draft = Draft()
    if visit.get("how") == "answer":
        answer = visit.text("answer").strip()
        if not answer:
            raise UsageError(f"Type what to save for “{gap.text}” first.", "")
        draft = Draft(body=answer)
    receipt = gaps.ingest(visit.project, gap.key, draft, actors.person(visit.project))
    return outcome.proposed(visit, receipt)


def _decide(visit: Visit, gap: Gap) -> str:
    """Do what the button says, and return a word for it by which the page offers the undo."""
    project = visit.project
    how = visit.get("how")
    # A page from before another skip has not announced that this one mutes.
    if how in ("skip", "unskip") and visit.number("skips") != gap.skips:
        visit.say("warn", f"“{gap.text}” has changed since the page showed it. Nothing was done.")
        return ""
    match how:
        case "skip":
            gaps.skip(project, [gap.key])
        case "unskip":
            gaps.unskip(project, [gap.key])
        case "mute":
            gaps.mute(project, [gap.key], undo=False)
        case "reopen":
            gaps.reopen(project, [gap.key])
            return "unmute" if gap.status == "muted" else "reopen"
        case "link":
            _link(visit, gap)
        case "close":
            gaps.close_again(project, [gap.key])
        case _:
            raise UsageError("There is no such action.", "Reload the page.")
    return how


def _link(visit: Visit, gap: Gap) -> None:
    """Note a web address, or read a file. The page reads no file that its viewer withholds."""
    target = visit.get("target").strip()
    if not is_a_url(target):
        file = view_file.view(visit.project, target)
        if file.kind in ("withheld", "folder"):
            raise UsageError(
                f"“{target}” is neither a web address nor a file that git tracks here.", ""
            )
        target = visit.project.at(file.path)
    linked, reading = gaps.link(visit.project, gap.key, target)
    if reading:
        visit.say("good", f"{reading.source}: {reading.note}")
    else:
        visit.say("good", f"“{linked.text}” is linked, for an agent to read.")


PAGES = {"/gaps": gaps_page}
ACTIONS = {"/triage": triage}
