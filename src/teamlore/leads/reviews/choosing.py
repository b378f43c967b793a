"""Makes leads of the points that recur in several pull requests, or that led to a change."""

import re
from collections.abc import Iterator

from teamlore.leads.lead import Candidate, Place
from teamlore.leads.remarks import likeness, mentions, wording
from teamlore.leads.reviews import anchors
from teamlore.leads.reviews.hearing import Point
from teamlore.leads.search import Search
from teamlore.model.messages import Message, joined, plural

# The scores of a point that was made in one pull request, in two, and in more.
_SCORES = (0.25, 0.55, 0.65)
_BONUS_FOR_A_RULE = 0.15
_BONUS_FOR_A_REASON = 0.08
_BONUS_FOR_A_CHANGE = 0.07
# Anybody can comment on a public pull request.
_SHARE_FOR_A_STRANGER = 0.6
_LEAST_SCORE = 0.3

_POINTS_AT_THE_CODE = re.compile(r"(?i)\b(?:here|these|this(?! (?:repo|project|codebase)))\b")


def candidates(search: Search, points: list[Point]) -> Iterator[Candidate]:
    points = sorted(points, key=lambda point: (point.at, point.url))
    # They are grouped apart, so that no stranger's comment can overrule the team's or add to it.
    for is_of_the_team in (True, False):
        own = [point for point in points if point.is_of_the_team == is_of_the_team]
        for positions in likeness.groups([point.statement for point in own]):
            group = [own[position] for position in positions]
            if any(search.is_answered(_identity(point)) for point in group):
                continue
            candidate = _candidate(search, [point for point in group if point.at >= search.since])
            if candidate and candidate.score >= _LEAST_SCORE:
                yield candidate


def _identity(point: Point) -> str:
    # The end of the address outlasts a change of the repository's name.
    return "review:" + point.url.rpartition("/")[2]


def _candidate(search: Search, group: list[Point]) -> Candidate | None:
    pulls = len({point.pull for point in group})
    quotable = [point for point in group if point.is_a_rule or point.has_a_reason]
    if pulls == 1:
        quotable = [point for point in quotable if _outcome(point)]
    quotable.sort(key=lambda point: (point.is_a_rule, point.has_a_reason, point.at), reverse=True)
    for point in quotable:
        places = _places(search, point)
        if places is None:
            continue
        return Candidate(
            identity=_identity(point),
            kind="review",
            title=_title(point, places),
            quote=point.quote,
            source=point.url,
            score=_score(point, pulls),
            places=places,
            date=point.at[:10],
            note=_note(point, pulls),
            type="convention",
        )
    return None


def _title(point: Point, places: tuple[Place, ...]) -> str:
    title = wording.title(point.statement)
    if point.path and _POINTS_AT_THE_CODE.search(title):
        return f"{places[0].path}: {title}"
    return title


def _places(search: Search, point: Point) -> tuple[Place, ...] | None:
    """Return what the comment is about, or None if that code is gone."""
    named = mentions.places(search.tree, point.quote)
    if not point.path:
        return named
    place = anchors.place(search.tree, point.path, point.anchors)
    if not place:
        return None
    return (place, *(other for other in named if other.path != place.path))


def _score(point: Point, pulls: int) -> float:
    score = _SCORES[min(pulls, len(_SCORES)) - 1]
    if point.is_a_rule:
        score += _BONUS_FOR_A_RULE
    if point.has_a_reason:
        score += _BONUS_FOR_A_REASON
    if point.lines_changed or point.author_complied:
        score += _BONUS_FOR_A_CHANGE
    if not point.is_of_the_team:
        score *= _SHARE_FOR_A_STRANGER
    return score


def _outcome(point: Point) -> str:
    """Return the best evidence that the comment led to a change, if there is any."""
    if point.author_complied:
        return Message("The author made the change.")
    if point.lines_changed:
        return Message("The lines changed afterwards.")
    if point.is_resolved:
        return Message("The thread was resolved.")
    if point.held_up_the_merge:
        return Message("The review requested changes before the merge.")
    return ""


def _note(point: Point, pulls: int) -> Message:
    parts = [plural("Asked in {n} pull request.", "Asked in {n} pull requests.", pulls)]
    if not point.is_of_the_team:
        parts.append(Message("Its writer is no owner, member or collaborator."))
    return joined([*parts, _outcome(point)])
