"""The Health section: its tabs, the pages for episodes and cost, and the fixes of a kind."""

from starlette.responses import Response

from teamlore.index.query import Filter
from teamlore.lookup import episodes
from teamlore.sessions import budget
from teamlore.web import findings, gaps, leads, outcome
from teamlore.web.visit import Visit

_EPISODES_ON_A_PAGE = 50


def propose_fixes(visit: Visit) -> Response:
    return outcome.propose_fixes(visit, visit.get("code"))


def episodes_page(visit: Visit) -> Response:
    every_episode = episodes.listed(visit.project, Filter())
    start = visit.number("start")
    shown = every_episode[start : start + _EPISODES_ON_A_PAGE]
    return visit.page("episodes", found=shown, start=start, total=len(every_episode))


def cost_page(visit: Visit) -> Response:
    return visit.page("cost", found=budget.budget(visit.project))


PAGES = {
    **findings.PAGES,
    **gaps.PAGES,
    **leads.PAGES,
    "/episodes": episodes_page,
    "/cost": cost_page,
}
ACTIONS = {**findings.ACTIONS, **gaps.ACTIONS, **leads.ACTIONS, "/tidy": propose_fixes}
