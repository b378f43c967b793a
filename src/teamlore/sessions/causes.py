"""Version 2 of the order between an episode's events, and the checks and the repair that follow from it."""

import functools
import graphlib
import re
from collections.abc import Callable, Iterator
from typing import Any

from teamlore.model import episode as episodes
from teamlore.model.episode import Episode
from teamlore.system import git
from teamlore.system.project import Project

Event = dict[str, Any]
Edge = tuple[str, str]
Order = Callable[[Event, Event], bool]
_VAGUE = ("milestone", "handoff", "tool_call")
_MOST_EVENTS = 1000


def order(project: Project) -> Order:
    """Whether one event is known to come before another."""
    moment = functools.cache(episodes.moment)

    @functools.cache
    def is_known(commit: str) -> bool:
        return bool(commit and git.commit_of(project, commit))

    @functools.cache
    def is_ancestor(one: str, other: str) -> bool:
        both = (
            is_known(one)
            and is_known(other)
            and not one.startswith(other)
            and not other.startswith(one)
        )
        return both and git.run(project, "merge-base", "--is-ancestor", one, other) is not None

    def precedes(one: Event, other: Event) -> bool:
        first, second = moment(str(one.get("timestamp"))), moment(str(other.get("timestamp")))
        if not first or not second:
            return False
        kinds = one.get("type"), other.get("type")
        for at, kind, other_kind in ((first, *kinds), (second, *kinds[::-1])):
            # Midnight means that only the day is known.
            if (
                kind in _VAGUE
                and other_kind == "commit"
                and first.date() == second.date()
                and not any((at.hour, at.minute, at.second, at.microsecond))
            ):
                return False
        if first != second:
            return first < second
        if kinds == ("commit", "commit"):
            return is_ancestor(_commit(one), _commit(other))
        return kinds[0] == "commit" and kinds[1] in ("test", "error")

    return precedes


def _commit(event: Event) -> str:
    return (
        found[1]
        if (found := re.match(r"Commit: *([0-9a-f]{7,64})\b", str(event.get("content"))))
        else ""
    )


def stored(episode: Episode) -> set[Edge]:
    events = episodes.items(episode, "events")
    forward = {
        (str(event.get("id")), later)
        for event in events
        for later in episodes.texts(event, "leads_to")
    }
    return forward | {
        (earlier, str(event.get("id")))
        for event in events
        for earlier in episodes.texts(event, "caused_by")
    }


def faults(episode: Episode, precedes: Order) -> Iterator[tuple[str, bool]]:
    """Each way in which it is not valid, and whether a repair of its links would mend that."""
    for key in ("id", "session", "task", "timestamp", "outcome"):
        if not isinstance(episode.get(key), str):
            yield f"It has no `{key}`.", False
    if isinstance(episode.get("id"), str) and not episode["id"].startswith("episode-"):
        yield "Its `id` does not start with `episode-`.", False
    if isinstance(episode.get("outcome"), str) and episode["outcome"] not in episodes.OUTCOMES:
        yield f"Its outcome is not one of: {', '.join(episodes.OUTCOMES)}.", False
    for key, letter, kinds in (
        ("events", "e", episodes.EVENT_TYPES),
        ("decisions", "d", episodes.DECISION_TYPES),
    ):
        listed = episodes.items(episode, key)
        ids = [str(item.get("id")) for item in listed]
        if (episode.get(key) or []) != listed:
            yield f"`{key}` is not a list of objects.", False
        if len(set(ids)) < len(ids):
            yield f"Two of its {key} have the same id.", False
        elif set(ids) != {f"{letter}{number:03}" for number in range(1, len(ids) + 1)}:
            yield f"The ids of its {key} do not run from {letter}001 without a gap.", False
        if odd := [
            name for name, item in zip(ids, listed, strict=True) if item.get("type") not in kinds
        ]:
            yield f"{odd[0]} has a type that is not one of: {', '.join(kinds)}.", False
        if odd := [
            name
            for name, item in zip(ids, listed, strict=True)
            if not episodes.moment(item.get("timestamp"))
        ]:
            yield f"{odd[0]} has no timestamp that can be read.", False
    events, edges = (
        {str(event.get("id")): event for event in episodes.items(episode, "events")},
        sorted(stored(episode)),
    )
    if dangling := [name for edge in edges for name in edge if name not in events]:
        yield f"A link names {dangling[0]}, which is none of its events.", False
    if backwards := [
        (a, b) for a, b in edges if a in events and b in events and precedes(events[b], events[a])
    ]:
        yield f"{backwards[0][0]} is said to lead to {backwards[0][1]}, which came before it.", True
    sorter = graphlib.TopologicalSorter[str]()
    for earlier, later in edges:
        sorter.add(later, earlier)
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        yield f"Its links go round in a circle: {' → '.join(error.args[1][:6])}.", bool(backwards)


def repaired(episode: Episode, precedes: Order) -> Episode | None:
    """With the links that the order gives, and the stamp. None if a link that is not backwards would be lost."""
    events = {str(event["id"]): event for event in episodes.items(episode, "events")}
    kept = {(a, b) for a, b in stored(episode) if not precedes(events[b], events[a])}
    if len(events) > _MOST_EVENTS or not all(precedes(events[a], events[b]) for a, b in kept):
        return None
    later = {a: {b for b in events if precedes(events[a], events[b])} for a in events}
    direct = {
        (a, b)
        for a in events
        for b in later[a] - set().union(*(later[between] for between in later[a]))
    }
    if kept | direct == stored(episode):
        return episode | {"causal_order_version": 2}
    return linked(episode, kept | direct) | {"causal_order_version": 2}


def linked(episode: Episode, edges: set[Edge]) -> Episode:
    ordered = sorted(edges)
    events = [
        event
        | {
            "caused_by": [a for a, b in ordered if b == event["id"]],
            "leads_to": [b for a, b in ordered if a == event["id"]],
        }
        for event in episodes.items(episode, "events")
    ]
    return episode | {"events": events}
