"""Makes an episode of a transcript."""

import heapq
import os
from collections.abc import Iterable

from teamlore.model import episode as episodes
from teamlore.model import names
from teamlore.sessions import causes, commands, episode_json, places
from teamlore.sessions.causes import Link
from teamlore.sessions.chronicle import Chronicle
from teamlore.sessions.contract import Act, Reader
from teamlore.sessions.echoes import Echoes
from teamlore.sessions.episode_json import (
    Decision,
    Event,
    LinkedEvent,
    Metrics,
    Outcome,
    OwnEpisode,
)
from teamlore.sessions.transcript import Transcript
from teamlore.system.project import Project

# Of a very long conversation, the start and the end are kept.
_FIRST_EVENTS = 100
_LAST_EVENTS = 300
_MOST_FILES = 400
_MOST_RECOVERIES = 400
_HASH_DIGITS = 8


def told(project: Project, transcript: Transcript) -> OwnEpisode | None:
    """Return the episode of the transcript's whole conversation, or None if nothing happened."""
    main, sub_agents = places.conversation_of(transcript)
    cwd = main.head().get("cwd") or project.root
    reader = main.new_reader()
    echoes = Echoes()
    chronicle = Chronicle(project, cwd)
    chronicle.follow(echoes.noted(_acts(main, reader, sub_agents)))
    if echoes.secrets:
        # A secret may stand bare in a prompt long before a command shows it to be one.
        sub_agents = [sub_agent.from_the_start() for sub_agent in sub_agents]
        acts = _acts(main.from_the_start(), main.new_reader(), sub_agents)
        chronicle = Chronicle(project, cwd)
        chronicle.follow(echoes.removed(act) for act in acts)
    if not chronicle.first_at:
        return None
    session = reader.state.get("session") or os.path.basename(main.location)
    return _episode(project, chronicle, main.host, session)


def _acts(main: Transcript, reader: Reader, sub_agents: list[Transcript]) -> Iterable[Act]:
    """Return what happens in a conversation and what its sub-agents do, in order of time."""
    delegated = []
    for sub_agent in sub_agents:
        acts = sub_agent.acts(sub_agent.new_reader())
        delegated.append([act for act in acts if act.is_tool_call])
    return heapq.merge(main.acts(reader), *delegated, key=lambda act: act.at)


def _episode(project: Project, chronicle: Chronicle, host: str, session: str) -> OwnEpisode:
    day = chronicle.first_at[:10]
    name = f"{day}-{host}-{names.short_hash(host, session)[:_HASH_DIGITS]}"
    events = _start_and_end(chronicle.events)
    # The events are numbered anew, so that their ids run without a gap.
    new_ids = {event["id"]: episode_json.event_id(n) for n, event in enumerate(events, 1)}
    links = _links_between(project, events, chronicle.links, new_ids)
    outcome = _outcome(chronicle)
    return OwnEpisode(
        id=f"episode-{name}",
        session=name,
        timestamp=chronicle.first_at,
        outcome=outcome,
        task=chronicle.task or "(no prompt was recorded)",
        decisions=[_settled(decision, outcome, new_ids) for decision in chronicle.decisions],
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


def _settled(decision: Decision, outcome: Outcome, new_ids: dict[str, str]) -> Decision:
    """Return the decision with the new ids, and with the episode's outcome unless it is a fix."""
    settled = decision.copy()
    settled["effects"] = [new_ids[effect] for effect in decision["effects"] if effect in new_ids]
    if decision["type"] != "recovery":
        settled["outcome"] = outcome
    return settled


def _outcome(chronicle: Chronicle) -> Outcome:
    # A failed command that only reads, such as `ls`, matters only if it was the last thing tried.
    failing = [
        failure.command
        for failure in chronicle.open_failures
        if not commands.only_reads(failure.command)
    ]
    if not failing and not chronicle.ends_in_failure:
        return "success"
    if chronicle.commits or chronicle.recoveries:
        return "partial"
    if chronicle.ends_in_failure or any(commands.is_a_test(command) for command in failing):
        return "failure"
    return "partial"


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
