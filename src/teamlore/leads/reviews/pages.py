"""Reads merged pull requests page by page, the latest first, and remembers how far it has come."""

import time
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from teamlore.leads.reviews import gh, hearing
from teamlore.leads.reviews.gh import Repository
from teamlore.leads.reviews.hearing import Point
from teamlore.leads.search import Search
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message, plural

# Raise this when the same pull request would give other points.
_RULES = "1"
# A full page costs about 13 of the 5,000 points that GitHub gives an account each hour.
_MOST_REQUESTS = 20
_PAGE_SIZE = 25
# This is for the first look at what is new, and for a page that took GitHub too long.
_SMALL_PAGE_SIZE = 5

_QUERY = """
query($owner: String!, $name: String!, $size: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequests(
      states: MERGED, first: $size, after: $after, orderBy: {field: UPDATED_AT, direction: DESC}
    ) {
      totalCount
      pageInfo { hasNextPage endCursor }
      nodes {
        number updatedAt author { login }
        comments(first: 30) { totalCount nodes { ...words url isMinimized } }
        reviews(first: 50) { totalCount nodes { ...words url state } }
        reviewThreads(first: 50) {
          totalCount
          nodes {
            path isResolved isOutdated
            comments(first: 10) { totalCount nodes { ...words url isMinimized diffHunk } }
          }
        }
      }
    }
  }
}
fragment words on Comment { body createdAt authorAssociation author { __typename login } }
"""


class _Stretch(NamedTuple):
    """Pull requests that are unread: from a cursor, at the time `reached`, back to `until`."""

    after: str
    reached: str
    until: str


@dataclass
class _Known:
    """What has been read. `points` is by pull request, and `newest` is the latest one's time."""

    newest: str = ""
    total: int = 0
    unread: list[_Stretch] = field(default_factory=list)
    points: dict[str, list[Point]] = field(default_factory=dict)


def points(search: Search, repository: Repository) -> list[Point]:
    """Return the points of all the pull requests that this run or an earlier one has read."""
    key = ["reviews", _RULES, str(repository)]
    known = _loaded(search.cache.get(key))
    try:
        _read_on(search, repository, known)
    except TeamloreError as error:
        if not known.points:
            raise
        search.project.notify(Message("Reading stopped early. {error}", error=error))
    finally:
        # A look at what is new is made afresh on each run.
        unread = [stretch for stretch in known.unread if stretch.after]
        search.cache.put(key, [known.newest, known.total, unread, known.points])
    _say_what_is_unread(search, repository, known)
    return [point for of_one in known.points.values() for point in of_one]


def _loaded(saved: list[Any] | None) -> _Known:
    if not saved:
        return _Known()
    newest, total, unread, saved_points = saved
    known = _Known(newest, total, [_Stretch(*stretch) for stretch in unread])
    for number, of_one in saved_points.items():
        known.points[number] = [Point(*point) for point in of_one]
    return known


def _read_on(search: Search, repository: Repository, known: _Known) -> None:
    known.unread.insert(0, _Stretch(after="", reached="", until=known.newest))
    size = _PAGE_SIZE
    cut_short = 0
    try:
        for request in range(_MOST_REQUESTS):
            if not _has_unread(search, known) or time.monotonic() > search.deadline:
                break
            search.progress("pages of pull requests", request, _MOST_REQUESTS)
            after = known.unread[0].after
            asked = _SMALL_PAGE_SIZE if known.newest and not after else size
            try:
                answer = gh.query(search.project, repository, _QUERY, asked, after)
            except TeamloreError as error:
                if error.code != "github-timeout" or asked == _SMALL_PAGE_SIZE:
                    raise
                size = _SMALL_PAGE_SIZE
                continue
            cut_short += _take_in(known, answer)
    finally:
        search.progress("pages of pull requests", _MOST_REQUESTS, _MOST_REQUESTS)
        _say_what_was_cut(search, cut_short)


def _has_unread(search: Search, known: _Known) -> bool:
    if not known.unread:
        return False
    stretch = known.unread[0]
    return not stretch.after or stretch.reached >= search.since


def _take_in(known: _Known, answer: dict[str, Any]) -> int:
    """Note a page of the first unread stretch. Return how many of its discussions were cut."""
    try:
        page = answer["data"]["repository"]["pullRequests"]
        pulls = hearing.nodes(page)
        heard = {str(pull["number"]): hearing.points_in(pull) for pull in pulls}
        cut_short = sum(map(_is_cut_short, pulls))
        times = [str(pull["updatedAt"]) for pull in pulls]
        cursor = page["pageInfo"]["endCursor"] if page["pageInfo"]["hasNextPage"] else None
        known.total = int(page["totalCount"])
    except (KeyError, TypeError, AttributeError, ValueError):
        raise gh.odd_answer() from None

    known.points.update(heard)
    known.newest = max([known.newest, *times])
    stretch = known.unread.pop(0)
    if cursor and times and min(times) > stretch.until:
        known.unread.insert(0, _Stretch(str(cursor), min(times), stretch.until))
    return cut_short


def _is_cut_short(pull: dict[str, Any]) -> bool:
    lists = [pull["comments"], pull["reviews"], pull["reviewThreads"]]
    lists += [thread["comments"] for thread in hearing.nodes(pull["reviewThreads"])]
    return any(items and items["totalCount"] > len(items["nodes"]) for items in lists)


def _say_what_was_cut(search: Search, count: int) -> None:
    if count:
        search.project.notify(
            plural(
                "Of {n} pull request with a long discussion, only the start was read.",
                "Of {n} pull requests with long discussions, only the start was read.",
                count,
            )
        )


def _say_what_is_unread(search: Search, repository: Repository, known: _Known) -> None:
    if not known.unread and not known.total:
        message = Message(
            "{repository} has no merged pull request. If it is a fork, add its parent as the"
            " remote `upstream`.",
            repository=str(repository),
        )
        search.project.notify(message)
    elif _has_unread(search, known) and len(known.points) < known.total:
        message = Message(
            "{read} of the {total} merged pull requests of {repository} are read."
            " To read on, run the command again.",
            read=len(known.points),
            total=known.total,
            repository=str(repository),
        )
        search.project.notify(message)
