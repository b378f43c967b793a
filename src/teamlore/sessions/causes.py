"""Version 2 of the order between an episode's events, and the checks and the repair it allows."""

import functools
import graphlib
import re
from collections.abc import Callable, Iterator
from datetime import datetime, time
from typing import NamedTuple

from teamlore.model import episode as episodes
from teamlore.model.episode import Episode, Fields
from teamlore.model.messages import Message
from teamlore.system import git
from teamlore.system.project import Project

VERSION = 2
# Says whether the first event is known to come before the second.
Order = Callable[[Fields, Fields], bool]

# Events of these types are often dated only by their day.
_VAGUELY_DATED = ("milestone", "handoff", "tool_call")
# A repair compares each event with every other, so it is not tried on more.
_MOST_EVENTS_TO_REPAIR = 1000
_MOST_IDS_SHOWN = 6
_COMMIT_HASH = re.compile(r"Commit: *([0-9a-f]{7,64})\b")


class Link(NamedTuple):
    """The ids of two events, of which the first led to the second."""

    cause: str
    effect: str


class Fault(NamedTuple):
    """A way in which an episode is not valid."""

    message: str
    is_mended_by_repair: bool = False


def order(project: Project) -> Order:
    """Return the order of events in this project. It remembers what it has asked git."""
    moment = functools.cache(episodes.moment)

    @functools.cache
    def is_known(commit: str) -> bool:
        return bool(commit and git.commit_of(project, commit))

    @functools.cache
    def is_ancestor(older: str, newer: str) -> bool:
        if not is_known(older) or not is_known(newer):
            return False
        if older.startswith(newer) or newer.startswith(older):
            return False  # They are the same commit.
        return git.run(project, "merge-base", "--is-ancestor", older, newer) is not None

    def precedes(first: Fields, second: Fields) -> bool:
        first_at = moment(str(first.get("timestamp")))
        second_at = moment(str(second.get("timestamp")))
        if not first_at or not second_at:
            return False
        first_is_a_commit = first.get("type") == "commit"
        second_is_a_commit = second.get("type") == "commit"
        if first_at.date() == second_at.date():
            if first_is_a_commit and _has_only_a_day(second, second_at):
                return False
            if second_is_a_commit and _has_only_a_day(first, first_at):
                return False
        if first_at != second_at:
            return first_at < second_at
        if first_is_a_commit and second_is_a_commit:
            return is_ancestor(_commit_hash(first), _commit_hash(second))
        return first_is_a_commit and second.get("type") in ("test", "error")

    return precedes


def _has_only_a_day(event: Fields, at: datetime) -> bool:
    """Say whether the event's time is a midnight that means that only the day is known."""
    return event.get("type") in _VAGUELY_DATED and at.time() == time.min


def _commit_hash(event: Fields) -> str:
    match = _COMMIT_HASH.match(str(event.get("content")))
    return match[1] if match else ""


def stored(episode: Episode) -> set[Link]:
    """Return the links that the episode's events state, in either direction."""
    links = set()
    for event in episodes.items(episode, "events"):
        event_id = str(event.get("id"))
        for effect in episodes.texts(event, "leads_to"):
            links.add(Link(event_id, effect))
        for cause in episodes.texts(event, "caused_by"):
            links.add(Link(cause, event_id))
    return links


def causes_of(event_id: object, links: set[Link]) -> list[str]:
    return sorted(link.cause for link in links if link.effect == event_id)


def effects_of(event_id: object, links: set[Link]) -> list[str]:
    return sorted(link.effect for link in links if link.cause == event_id)


def faults(episode: Episode, precedes: Order) -> Iterator[Fault]:
    """Yield each way in which the episode is not valid."""
    yield from _faults_of_fields(episode)
    yield from _faults_of_list(episode, "events", "e", episodes.EVENT_TYPES)
    yield from _faults_of_list(episode, "decisions", "d", episodes.DECISION_TYPES)
    yield from _faults_of_links(episode, precedes)


def _faults_of_fields(episode: Episode) -> Iterator[Fault]:
    for key in ("id", "session", "task", "timestamp", "outcome"):
        if not isinstance(episode.get(key), str):
            yield Fault(Message("It has no `{key}`.", key=key))
    episode_id = episode.get("id")
    if isinstance(episode_id, str) and not episode_id.startswith("episode-"):
        yield Fault(Message("Its `id` does not start with `episode-`."))
    outcome = episode.get("outcome")
    if isinstance(outcome, str) and outcome not in episodes.OUTCOMES:
        outcomes = ", ".join(episodes.OUTCOMES)
        yield Fault(Message("Its outcome is not one of: {outcomes}.", outcomes=outcomes))


def _faults_of_list(
    episode: Episode, key: str, id_letter: str, types: tuple[str, ...]
) -> Iterator[Fault]:
    """Yield what is wrong with the events, or with the decisions."""
    items = episodes.items(episode, key)
    if (episode.get(key) or []) != items:
        yield Fault(Message("`{key}` is not a list of objects.", key=key))

    ids = {str(item.get("id")) for item in items}
    expected_ids = {f"{id_letter}{number:03}" for number in range(1, len(items) + 1)}
    if len(ids) < len(items):
        yield Fault(Message("Two of its {key} have the same id.", key=key))
    elif ids != expected_ids:
        yield Fault(
            Message(
                "The ids of its {key} do not run from {first_id} without a gap.",
                key=key,
                first_id=id_letter + "001",
            )
        )

    mistyped = [item for item in items if item.get("type") not in types]
    if mistyped:
        yield Fault(
            Message(
                "{id} has a type that is not one of: {types}.",
                id=mistyped[0].get("id"),
                types=", ".join(types),
            )
        )
    undated = [item for item in items if not episodes.moment(item.get("timestamp"))]
    if undated:
        yield Fault(Message("{id} has no timestamp that can be read.", id=undated[0].get("id")))


def _faults_of_links(episode: Episode, precedes: Order) -> Iterator[Fault]:
    events = _events_by_id(episode)
    links = sorted(stored(episode))
    unknown_ids = []
    backwards = []
    for link in links:
        if link.cause not in events:
            unknown_ids.append(link.cause)
        elif link.effect not in events:
            unknown_ids.append(link.effect)
        elif precedes(events[link.effect], events[link.cause]):
            backwards.append(link)

    if unknown_ids:
        yield Fault(Message("A link names {id}, which is none of its events.", id=unknown_ids[0]))
    if backwards:
        message = Message(
            "{cause} is said to lead to {effect}, which came before it.",
            cause=backwards[0].cause,
            effect=backwards[0].effect,
        )
        yield Fault(message, is_mended_by_repair=True)
    circle = _circle(links)
    if circle:
        ids = " → ".join(circle[:_MOST_IDS_SHOWN])
        message = Message("Its links go round in a circle: {ids}.", ids=ids)
        yield Fault(message, is_mended_by_repair=bool(backwards))


def _circle(links: list[Link]) -> list[str]:
    """Return the ids of events that lead to each other in a circle, if there are any."""
    sorter = graphlib.TopologicalSorter[str]()
    for link in links:
        sorter.add(link.effect, link.cause)
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        return list(error.args[1])
    return []


def repaired(episode: Episode, precedes: Order) -> Episode | None:
    """Return the episode with the links that the order gives, and with the version's stamp.

    Return None if it is too long, or if a link that is not backwards would be lost.
    """
    events = _events_by_id(episode)
    old_links = stored(episode)
    links = set()
    for link in old_links:
        cause = events[link.cause]
        effect = events[link.effect]
        if precedes(effect, cause):
            continue
        if not precedes(cause, effect):
            return None
        links.add(link)
    if len(events) > _MOST_EVENTS_TO_REPAIR:
        return None
    links |= _direct_links(events, precedes)
    if links != old_links:
        episode = _with_links(episode, links)
    return episode | {"causal_order_version": VERSION}


def _events_by_id(episode: Episode) -> dict[str, Fields]:
    return {str(event.get("id")): event for event in episodes.items(episode, "events")}


def _direct_links(events: dict[str, Fields], precedes: Order) -> set[Link]:
    """Return a link from each event to those that follow it with no other event in between."""
    later_than = {}
    for event_id, event in events.items():
        later_than[event_id] = {other for other in events if precedes(event, events[other])}
    links = set()
    for event_id, later_ids in later_than.items():
        direct_ids = set(later_ids)
        for between in later_ids:
            direct_ids -= later_than[between]
        for direct_id in direct_ids:
            links.add(Link(event_id, direct_id))
    return links


def _with_links(episode: Episode, links: set[Link]) -> Episode:
    events = []
    for event in episodes.items(episode, "events"):
        caused_by = causes_of(event["id"], links)
        leads_to = effects_of(event["id"], links)
        events.append(event | {"caused_by": caused_by, "leads_to": leads_to})
    return episode | {"events": events}
