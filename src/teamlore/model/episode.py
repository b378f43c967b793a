"""Reads one conversation as tiered-memory's JSON has it.

Real files stray from the schema, so no field is sure, and these functions take whatever is there.
`sessions/episode_json.py` has the exact shape of the episodes that teamlore itself makes.
"""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from teamlore.model import dates

# An episode as it was read from a file.
Episode = dict[str, Any]
# An episode, or one of its events or decisions, whether it was read or made.
Fields = Mapping[str, Any]

OUTCOMES = ("success", "partial", "failure")
EVENT_TYPES = ("tool_call", "error", "milestone", "handoff", "commit", "test")
DECISION_TYPES = ("design", "implementation", "test", "recovery", "routing")
LOCAL_FOLDER = "episodes"
TEAM_FOLDERS = (".agents/memory/episodes", ".project-toolkit/memory/episodes")

_FRACTION_OF_A_SECOND = re.compile(r":\d\d[.,](\d{1,6})")
_MOST_CAUSES_SHOWN = 4
_UNKNOWN_TIME = "--:--:--"


def items(episode: Fields, key: str) -> list[dict[str, Any]]:
    """Return the objects in the list under this key, such as the events."""
    value = episode.get(key)
    if not isinstance(value, list):
        return []
    return [item for item in value if isinstance(item, dict)]


def texts(item: Fields, key: str) -> list[str]:
    """Return each value in the list under this key as a line of text."""
    values = item.get(key)
    if not isinstance(values, list):
        return []
    return [text(value) for value in values]


def text(value: object) -> str:
    """Return any JSON value as one line of valid text."""
    if value is None:
        return ""
    if isinstance(value, dict):
        return " ".join(map(text, value.values()))
    valid = str(value).encode(errors="replace").decode()
    return " ".join(valid.split())


def moment(value: object) -> datetime | None:
    """Return a timestamp to the microsecond, or None if it is none. Without a zone it is UTC."""
    written = text(value)
    try:
        to_the_second = dates.parse(written)
    except ValueError:
        return None
    fraction = _FRACTION_OF_A_SECOND.search(written)
    if not fraction:
        return to_the_second
    return to_the_second.replace(microsecond=int(fraction[1].ljust(6, "0")))


def day(episode: Fields) -> str | None:
    start = moment(episode.get("timestamp"))
    if start is None:
        return None
    return start.date().isoformat()


def timeline(episode: Fields) -> Iterator[str]:
    """Yield lines for a reader: the events and decisions by time, the files, and the lessons."""
    entries = [_event_entry(event) for event in items(episode, "events")]
    entries += [_decision_entry(decision) for decision in items(episode, "decisions")]
    start = moment(episode.get("timestamp")) or dates.parse("1970-01-01")
    for entry in sorted(entries, key=lambda entry: entry.at or start):
        yield entry.line
    if episode.get("omitted_events"):
        yield f"{text(episode['omitted_events'])} events from the middle are left out."
    files = texts(episode, "files")
    if files:
        yield "Files: " + ", ".join(files)
    for lesson in texts(episode, "lessons"):
        yield f"Lesson: {lesson}"


class _Entry(NamedTuple):
    at: datetime | None
    line: str


def _event_entry(event: Fields) -> _Entry:
    return _entry(event, text(event.get("type")), text(event.get("content")))


def _decision_entry(decision: Fields) -> _Entry:
    description = text(decision.get("chosen"))
    reason = text(decision.get("rationale") or decision.get("context"))
    if reason:
        description += f" ({reason})"
    if decision.get("type") == "recovery":
        return _entry(decision, "recovery", description)
    return _entry(decision, "decision", description)


def _entry(item: Fields, kind: str, description: str) -> _Entry:
    at = moment(item.get("timestamp"))
    line = f"{_clock(at)}  {text(item.get('id')):5} {kind:9}  {description}"
    causes = ", ".join(texts(item, "caused_by")[:_MOST_CAUSES_SHOWN])
    if causes:
        line += f"  ← {causes}"
    return _Entry(at, line)


def _clock(at: datetime | None) -> str:
    if at is None:
        return _UNKNOWN_TIME
    clock = f"{at:%H:%M:%S}"
    if clock == "00:00:00":
        return _UNKNOWN_TIME  # Midnight means that only the day is known.
    return clock
