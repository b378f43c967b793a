"""The shape of the episodes that teamlore makes: tiered-memory's, with a few keys of its own.

An episode that is read from a file may have any shape. `model/episode.py` reads those.
"""

from typing import Literal, TypedDict

Outcome = Literal["success", "partial", "failure"]
EventType = Literal["tool_call", "error", "milestone", "commit", "test"]
DecisionType = Literal["design", "recovery"]


class Event(TypedDict):
    id: str
    timestamp: str
    type: EventType
    content: str


class LinkedEvent(Event):
    """An event with the ids of the events that it follows from, and that follow from it."""

    caused_by: list[str]
    leads_to: list[str]


class Decision(TypedDict):
    """A choice that was announced, or the fix of an error. `effects` has the ids of events."""

    id: str
    timestamp: str
    type: DecisionType
    context: str
    chosen: str
    outcome: Outcome
    effects: list[str]


class Recovery(TypedDict):
    """A command that failed and later passed. `fix` is empty if nothing was done in between."""

    error: str
    command: str
    fix: str
    files: list[str]
    at: str


class Metrics(TypedDict):
    duration_minutes: int | None
    tool_calls: int
    errors: int
    recoveries: int
    commits: int
    files_changed: int


class OwnEpisode(TypedDict):
    id: str
    session: str
    timestamp: str
    outcome: Outcome
    task: str
    decisions: list[Decision]
    events: list[LinkedEvent]
    omitted_events: int
    metrics: Metrics
    lessons: list[str]
    causal_order_version: int
    files: list[str]
    recoveries: list[Recovery]
    host: str


def event_id(number: int) -> str:
    return f"e{number:03}"


def decision_id(number: int) -> str:
    return f"d{number:03}"
