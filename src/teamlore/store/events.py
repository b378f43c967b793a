"""The local log of deliveries, hook errors and agents' failed searches. It holds no prompt.

It is kept as JSON lines, in one file a month.
"""

import json
import os
from collections.abc import Iterator

from teamlore.model import dates, limits
from teamlore.system.project import Project

_FOLDER = "events"


class Event:
    """One line of the log.

    `kind` is `delivery`, which has `records` and `tokens`, or `error` or `miss`, which have
    `message`. A field that is missing or of the wrong type is empty.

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
    location = os.path.join(project.make_state(_FOLDER), f"{month}.jsonl")
    # One unbuffered append, so that lines from parallel hooks do not mix.
    with open(location, "ab", buffering=0) as file:
        file.write(line.encode())


def newest_first(project: Project, holding: str = "") -> Iterator[Event]:
    """Yield every event, or with `holding` only those that have that text as a value."""
    wanted = b""
    if holding:
        wanted = json.dumps(holding).encode()
    for name in reversed(project.state_files(_FOLDER, ".jsonl")):
        with open(os.path.join(project.state, _FOLDER, name), "rb") as file:
            lines = [line for line in file if wanted in line]
        for line in reversed(lines):
            if event := _parse(line):
                yield event


def _parse(line: bytes) -> Event | None:
    """Return the event, or None if the line is broken or in a newer format."""
    try:
        fields = json.loads(line)
    except ValueError:
        return None
    if not isinstance(fields, dict) or fields.get("format", limits.FORMAT) != limits.FORMAT:
        return None
    return Event(fields)
