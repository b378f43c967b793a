"""The local log of deliveries, hook errors and agents' failed searches. It holds no prompt.

It is kept as JSON lines, in one file a month. Old months are deleted, so whatever looks further
back than `KEPT_DAYS` asks `event_totals`.
"""

import json
import os
from collections.abc import Iterator

from teamlore.model import dates, limits
from teamlore.system.project import Project

FOLDER = "events"
# A month's file is deleted when all of that month is older than this.
KEPT_DAYS = 90


class Event:
    """One line of the log.

    `kind` is `delivery`, which has `records` and `tokens`, or `error` or `miss`, which have
    `message`. A field that is missing or of the wrong type is empty.

    A `catch` has the `records` that stopped something, and in `hook` what that was.
    A `rename` has in `records` the old and the new id of a record that has caught something.
    A `fence` has the `tokens` of a note about commits.
    """

    def __init__(self, fields: dict[str, object]) -> None:
        self.at = str(fields.get("at", ""))
        self.kind = str(fields.get("kind", ""))
        self.host = str(fields.get("host", ""))
        self.hook = str(fields.get("hook", ""))
        self.message = str(fields.get("message", ""))
        records = fields.get("records")
        self.records: list[str] = records if isinstance(records, list) else []
        tokens = fields.get("tokens")
        self.tokens = tokens if isinstance(tokens, int) else 0


def log(project: Project, kind: str, **fields: object) -> None:
    at = dates.now()
    event = {"format": limits.FORMAT, "at": at, "kind": kind, "checkout": project.checkout}
    line = json.dumps(event | fields) + "\n"
    month = at[: len("YYYY-MM")]
    location = os.path.join(project.make_state(FOLDER), f"{month}.jsonl")
    # One unbuffered append, so that lines from parallel hooks do not mix.
    with open(location, "ab", buffering=0) as file:
        file.write(line.encode())


def recent(project: Project, since: str, holding: str) -> Iterator[Event]:
    """Yield the events from this day or time on that have this text as a value, newest first."""
    wanted = json.dumps(holding).encode()
    for name in reversed(file_names(project)):
        if month_of(name) < since[: len("YYYY-MM")]:
            return
        try:
            with open(location_of(project, name), "rb") as file:
                lines = [line for line in file if wanted in line]
        except FileNotFoundError:
            continue  # It has just been pruned.
        for line in reversed(lines):
            event = parse(line)
            if event and event.at >= since:
                yield event


def file_names(project: Project) -> list[str]:
    """Return the name of each month's file, oldest first."""
    return project.state_files(FOLDER, ".jsonl")


def month_of(file_name: str) -> str:
    return file_name.removesuffix(".jsonl")


def location_of(project: Project, file_name: str) -> str:
    return os.path.join(project.state, FOLDER, file_name)


def parse(line: bytes) -> Event | None:
    """Return the event, or None if the line is broken or in a newer format."""
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if not isinstance(fields, dict) or fields.get("format", limits.FORMAT) != limits.FORMAT:
        return None
    return Event(fields)
