"""Makes an episode of a transcript."""

import heapq
import json
import os
from collections.abc import Iterable

from teamlore.model import episode as episodes
from teamlore.model import names
from teamlore.model.episode import LOCAL_FOLDER
from teamlore.sessions import causes, episode_json, forks, outcomes, places
from teamlore.sessions.causes import Link
from teamlore.sessions.chronicle import Chronicle
from teamlore.sessions.contract import Act
from teamlore.sessions.echoes import Echoes
from teamlore.sessions.episode_json import Decision, Event, LinkedEvent, Metrics, OwnEpisode
from teamlore.sessions.transcript import Transcript
from teamlore.system.project import Project

# Of a very long conversation, the start and the end are kept.
_FIRST_EVENTS = 100
_LAST_EVENTS = 300
_MOST_FILES = 400
_MOST_RECOVERIES = 400
_HASH_DIGITS = 8


def told(project: Project, transcript: Transcript) -> OwnEpisode | None:
    """Return the episode of the transcript's whole conversation, or None if nothing happened.

    A fork's episode starts where the fork does.
    """
    main, sub_agents = places.conversation_of(transcript)
    head = main.head()
    cwd = head.get("cwd") or project.root
    session = head.get("session") or os.path.basename(main.location)
    forked_at = _forked_at(project, main, session)
    echoes = Echoes()
    chronicle = Chronicle(project, cwd)
    # The copied lines are searched for secrets too, since the fork may repeat one.
    chronicle.follow(_after(forked_at, echoes.noted(_acts(main, sub_agents))))
    if echoes.secrets:
        # A secret may stand bare in a prompt long before a command shows it to be one.
        sub_agents = [sub_agent.from_the_start() for sub_agent in sub_agents]
        acts = _after(forked_at, _acts(main.from_the_start(), sub_agents))
        chronicle = Chronicle(project, cwd)
        chronicle.follow(echoes.removed(act) for act in acts)
    if not chronicle.first_at:
        return None
    return _episode(project, chronicle, main.host, session)


def location_of(project: Project, episode_id: str) -> str:
    """Return where an episode is kept in the local state."""
    return os.path.join(project.state, LOCAL_FOLDER, f"{episode_id}.json")


def _forked_at(project: Project, main: Transcript, session: str) -> str:
    """Return the time of the last line that is its parent's, or an empty string."""
    copied_until = forks.copied_until(main)
    if copied_until:
        return copied_until
    shared_until = forks.shared_until(main)
    # A parent that is resumed after its fork looks like the younger one, but keeps what it has.
    if shared_until and _was_told_from_its_start(project, main, session):
        return ""
    return shared_until


def _was_told_from_its_start(project: Project, main: Transcript, session: str) -> bool:
    acts = main.from_the_start().acts(main.new_reader())
    first_at = next((act.at for act in acts if episodes.moment(act.at)), "")
    location = location_of(project, f"episode-{_name(first_at, main.host, session)}")
    try:
        with open(location, "rb") as file:
            saved = json.load(file)
    except (OSError, ValueError):
        return False
    return isinstance(saved, dict) and saved.get("timestamp") == first_at


def _after(time: str, acts: Iterable[Act]) -> Iterable[Act]:
    return (act for act in acts if act.at > time)


def _acts(main: Transcript, sub_agents: list[Transcript]) -> Iterable[Act]:
    """Return what happens in a conversation and what its sub-agents do, in order of time."""
    delegated = []
    for sub_agent in sub_agents:
        acts = sub_agent.acts(sub_agent.new_reader())
        delegated.append([act._replace(is_delegated=True) for act in acts if not act.is_message])
    return heapq.merge(main.acts(main.new_reader()), *delegated, key=lambda act: act.at)


def _name(first_at: str, host: str, session: str) -> str:
    return f"{first_at[:10]}-{host}-{names.short_hash(host, session)[:_HASH_DIGITS]}"


def _episode(project: Project, chronicle: Chronicle, host: str, session: str) -> OwnEpisode:
    name = _name(chronicle.first_at, host, session)
    events = _start_and_end(chronicle.events)
    # The events are numbered anew, so that their ids run without a gap.
    new_ids = {event["id"]: episode_json.event_id(n) for n, event in enumerate(events, 1)}
    links = _links_between(project, events, chronicle.links, new_ids)
    return OwnEpisode(
        id=f"episode-{name}",
        session=name,
        timestamp=chronicle.first_at,
        outcome=outcomes.of_episode(chronicle),
        task=chronicle.task or "(no prompt was recorded)",
        decisions=[_settled(decision, chronicle, new_ids) for decision in chronicle.decisions],
        events=[_linked(event, new_ids[event["id"]], links) for event in events],
        omitted_events=len(chronicle.events) - len(events),
        metrics=_metrics(chronicle),
        lessons=[],
        causal_order_version=causes.VERSION,
        files=sorted(chronicle.latest_edit_of)[:_MOST_FILES],
        recoveries=chronicle.recoveries[-_MOST_RECOVERIES:],
        host=host,
    )


def _start_and_end(events: list[Event]) -> list[Event]:
    if len(events) <= _FIRST_EVENTS + _LAST_EVENTS:
        return events
    return events[:_FIRST_EVENTS] + events[-_LAST_EVENTS:]


def _links_between(
    project: Project, events: list[Event], links: set[Link], new_ids: dict[str, str]
) -> set[Link]:
    """Return, with the new ids, the links between these events that their times bear out."""
    precedes = causes.order(project)
    events_by_id = {event["id"]: event for event in events}
    kept = set()
    for link in links:
        cause = events_by_id.get(link.cause)
        effect = events_by_id.get(link.effect)
        if cause and effect and precedes(cause, effect):
            kept.add(Link(new_ids[link.cause], new_ids[link.effect]))
    return kept


def _linked(event: Event, new_id: str, links: set[Link]) -> LinkedEvent:
    return LinkedEvent(
        id=new_id,
        timestamp=event["timestamp"],
        type=event["type"],
        content=event["content"],
        caused_by=causes.causes_of(new_id, links),
        leads_to=causes.effects_of(new_id, links),
    )


def _settled(decision: Decision, chronicle: Chronicle, new_ids: dict[str, str]) -> Decision:
    """Return the decision with the new ids, and with its outcome."""
    settled = decision.copy()
    settled["effects"] = [new_ids[effect] for effect in decision["effects"] if effect in new_ids]
    settled["outcome"] = outcomes.of_decision(chronicle, decision)
    return settled


def _metrics(chronicle: Chronicle) -> Metrics:
    start = episodes.moment(chronicle.first_at)
    end = episodes.moment(chronicle.last_at)
    minutes = None
    if start and end:
        minutes = round((end - start).total_seconds() / 60)
    return Metrics(
        duration_minutes=minutes,
        tool_calls=chronicle.tool_calls,
        errors=chronicle.errors,
        recoveries=len(chronicle.recoveries),
        commits=chronicle.commits,
        files_changed=len(chronicle.latest_edit_of),
    )
