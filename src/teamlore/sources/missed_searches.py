"""Makes a gap of what agents keep searching for in vain."""

import functools
import sqlite3
from typing import NamedTuple

from teamlore.index import current, rank, terms
from teamlore.index.query import Filter
from teamlore.index.question import Question
from teamlore.model import dates
from teamlore.model.gap import Gap, key_for
from teamlore.model.messages import Message
from teamlore.store import events
from teamlore.system.project import Project

# This many similar searches that find nothing, within this period, are a gap.
_MISSES_FOR_A_GAP = 3
_PERIOD = "30d"
# Only this many of the newest misses are compared.
_MOST_MISSES = 500
# Two searches are similar if both have at least this share of all their words.
_SIMILAR_SHARE = 0.5


class _Group(NamedTuple):
    """These are similar searches, oldest first, with the word stems of the first."""

    stems: set[str]
    searches: list[str]


def as_gaps(project: Project) -> list[Gap]:
    """Return a gap for each recent search that has missed often, and still finds nothing."""
    groups = _group_similar(_recent_misses(project))
    if not groups:
        return []
    frequent = [group.searches[0] for group in groups if len(group.searches) >= _MISSES_FOR_A_GAP]
    unanswered = current.read(project, functools.partial(_without_hits, searches=frequent))
    note = Message("Agents keep searching for this, and find nothing.")
    return [
        Gap(key=key_for(text), kind="search", text=text, note=note, sources=["search"])
        for text in unanswered
    ]


def _recent_misses(project: Project) -> list[str]:
    """Return the text of each recent search that found nothing, oldest first."""
    since = dates.since(_PERIOD)
    newest_first = []
    for event in events.recent(project, since, "miss"):
        if event.kind == "miss":
            newest_first.append(event.message)
    return list(reversed(newest_first[:_MOST_MISSES]))


def _group_similar(searches: list[str]) -> list[_Group]:
    groups: list[_Group] = []
    for text in searches:
        stems = {terms.stem(word) for word in terms.words(text)}
        group = _similar_group(groups, stems)
        if group:
            group.searches.append(text)
        else:
            groups.append(_Group(stems, [text]))
    return groups


def _similar_group(groups: list[_Group], stems: set[str]) -> _Group | None:
    for group in groups:
        if len(group.stems & stems) >= _SIMILAR_SHARE * len(group.stems | stems):
            return group
    return None


def _without_hits(db: sqlite3.Connection, searches: list[str]) -> list[str]:
    return [text for text in searches if not rank.ranked(db, Question(db, text), Filter(), limit=1)]
