"""The pages for findings, gaps, episodes and cost."""

from collections import defaultdict

from starlette.responses import Response

from teamlore.index.query import Filter
from teamlore.lookup import episodes
from teamlore.model.record import Draft
from teamlore.sessions import budget
from teamlore.sources import gaps
from teamlore.upkeep import check
from teamlore.upkeep.codes import CODES
from teamlore.web import outcome
from teamlore.web.visit import Visit

# How many findings of a kind are listed: among the other kinds, and on a page of its own.
_SHOWN_AMONG_OTHERS = 20
_SHOWN_ALONE = 1000
_EPISODES_ON_A_PAGE = 50


def findings_page(visit: Visit) -> Response:
    if code := visit.get("code"):
        report = check.check(visit.project, codes=[code])
        most = _SHOWN_ALONE
    else:
        report = check.check(visit.project)
        most = _SHOWN_AMONG_OTHERS
    kinds = defaultdict(list)
    for finding in report.findings:
        kinds[finding.code, finding.level].append(finding)
    return visit.page("findings", kinds=kinds, meanings=CODES, muted=report.muted, most=most)


def propose_fixes(visit: Visit) -> Response:
    return outcome.propose_fixes(visit, visit.get("code"))


def gaps_page(visit: Visit) -> Response:
    return visit.page("gaps", gaps=gaps.listed(visit.project, saving=False))


def triage(visit: Visit) -> Response:
    key = visit.get("key")
    action = visit.get("how")
    # The page may have shown entries that are not in the queue yet, and this saves them.
    gaps.listed(visit.project)

    if action == "ingest":
        draft = Draft(title=visit.get("title") or None)
        return outcome.proposed(visit, gaps.ingest(visit.project, key, draft))
    if action == "mute":
        (gap,) = gaps.mute(visit.project, [key], undo=False)
    else:
        (gap,) = gaps.skip(visit.project, [key])
    verb = "Muted" if gap.status == "muted" else "Skipped"
    visit.say("good", f"{verb} “{gap.text}”.")
    return visit.go("/gaps")


def episodes_page(visit: Visit) -> Response:
    every_episode = episodes.listed(visit.project, Filter())
    start = visit.number("start")
    shown = every_episode[start : start + _EPISODES_ON_A_PAGE]
    return visit.page("episodes", found=shown, start=start, total=len(every_episode))


def cost_page(visit: Visit) -> Response:
    return visit.page("cost", found=budget.budget(visit.project))


PAGES = {
    "/health": findings_page,
    "/gaps": gaps_page,
    "/episodes": episodes_page,
    "/cost": cost_page,
}
ACTIONS = {"/tidy": propose_fixes, "/triage": triage}
