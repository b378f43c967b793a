"""One conversation as tiered-memory's JSON has it. Real files stray from the schema, so no field is sure."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from teamlore.model import dates

Episode = dict[str, Any]
OUTCOMES = ("success", "partial", "failure")
EVENT_TYPES = ("tool_call", "error", "milestone", "handoff", "commit", "test")
DECISION_TYPES = ("design", "implementation", "test", "recovery", "routing")
LOCAL_FOLDER = "episodes"
TEAM_FOLDERS = (".agents/memory/episodes", ".project-toolkit/memory/episodes")


def items(episode: Episode, key: str) -> list[dict[str, Any]]:
    value = episode.get(key)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def texts(item: dict[str, Any], key: str) -> list[str]:
    value = item.get(key)
    return [text(one) for one in value] if isinstance(value, list) else []


def text(value: object) -> str:
    if isinstance(value, dict):
        return " ".join(map(text, value.values()))
    return "" if value is None else " ".join(str(value).encode(errors="replace").decode().split())


def moment(value: object) -> datetime | None:
    """To the microsecond. Without a zone it is UTC."""
    try:
        whole = dates.parse(text(value))
    except ValueError:
        return None
    fraction = re.search(r":\d\d[.,](\d{1,6})", text(value))
    return whole.replace(microsecond=int(fraction[1].ljust(6, "0"))) if fraction else whole


def day(episode: Episode) -> str | None:
    return found.date().isoformat() if (found := moment(episode.get("timestamp"))) else None


def timeline(episode: Episode) -> Iterator[str]:
    """For a reader: the events and decisions in order of time, then the files and the lessons."""
    entries = [
        (event, text(event.get("type")), text(event.get("content")))
        for event in items(episode, "events")
    ]
    for decision in items(episode, "decisions"):
        why = text(decision.get("rationale") or decision.get("context"))
        entries.append(
            (
                decision,
                "recovery" if decision.get("type") == "recovery" else "decision",
                text(decision.get("chosen")) + f" ({why})" * bool(why),
            )
        )
    start = moment(episode.get("timestamp")) or dates.parse("1970-01-01")
    for item, kind, words in sorted(
        entries, key=lambda entry: moment(entry[0].get("timestamp")) or start
    ):
        at, causes = moment(item.get("timestamp")), ", ".join(texts(item, "caused_by")[:4])
        clock = f"{at:%H:%M:%S}" if at and f"{at:%H:%M:%S}" != "00:00:00" else "--:--:--"
        yield f"{clock}  {text(item.get('id')):5} {kind:9}  {words}" + f"  ← {causes}" * bool(
            causes
        )
    yield from [
        f"{text(episode.get('omitted_events'))} events from the middle are left out."
    ] * bool(episode.get("omitted_events"))
    yield from [f"Files: {', '.join(texts(episode, 'files'))}"] * bool(texts(episode, "files"))
    yield from (f"Lesson: {lesson}" for lesson in texts(episode, "lessons"))
