"""Findings, gaps, episodes and cost."""

from collections import defaultdict

from starlette.responses import Response

from teamlore.index.query import Filter
from teamlore.lookup import episodes
from teamlore.model.record import Draft
from teamlore.sessions import budget
from teamlore.sources import gaps
from teamlore.upkeep import check, tidy
from teamlore.upkeep.codes import CODES
from teamlore.web import browse
from teamlore.web.visit import Visit


def findings_page(visit: Visit) -> Response:
    code = visit.get("code")
    report, kinds = check.check(visit.project, codes=[code] * bool(code)), defaultdict(list)
    for finding in report.findings:
        kinds[finding.code, finding.level].append(finding)
    return visit.page(
        "findings", kinds=kinds, meanings=CODES, muted=report.muted, most=1000 if code else 20
    )


def propose_fixes(visit: Visit) -> Response:
    offered = tidy.tidy(visit.project, codes=[visit.get("code")]).proposals
    if waiting := [one.id for one in offered if one.state == "pending"]:
        return visit.go("/", id=waiting[0])
    is_written = any(one.state == "written" for one in offered)
    visit.say(
        "good", "Written to the checkout." if is_written else "There is nothing new to propose."
    )
    return visit.go("/health")


def gaps_page(visit: Visit) -> Response:
    return visit.page("gaps", gaps=gaps.listed(visit.project, saving=False))


def triage(visit: Visit) -> Response:
    key, how = visit.get("key"), visit.get("how")
    gaps.listed(visit.project)  # The page may have shown entries that are not in the queue yet.
    if how == "ingest":
        return browse.proposed(
            visit, gaps.ingest(visit.project, key, Draft(title=visit.get("title") or None))
        )
    (gap,) = (
        gaps.mute(visit.project, [key], undo=False)
        if how == "mute"
        else gaps.skip(visit.project, [key])
    )
    visit.say("good", f"{'Muted' if gap.status == 'muted' else 'Skipped'} “{gap.text}”.")
    return visit.go("/gaps")


def episodes_page(visit: Visit) -> Response:
    every, start = episodes.listed(visit.project, Filter()), visit.number("start")
    return visit.page("episodes", found=every[start : start + 50], start=start, total=len(every))


def cost_page(visit: Visit) -> Response:
    return visit.page("cost", found=budget.budget(visit.project))


PAGES = {
    "/health": findings_page,
    "/gaps": gaps_page,
    "/episodes": episodes_page,
    "/cost": cost_page,
}
ACTIONS = {"/tidy": propose_fixes, "/triage": triage}
