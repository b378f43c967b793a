"""The local log of deliveries, hook errors and agents' failed searches, but no prompt. JSON lines, a file a month."""

import json
import os
from collections.abc import Iterator

from teamlore.model import dates, limits
from teamlore.system.project import Project

_FOLDER = "events"


class Event:
    """`kind` is `delivery`, with `records` and `tokens`, or `error` or `miss`, with `message`."""

    def __init__(self, fields: dict[str, object]) -> None:
        self.at, self.kind, self.host, self.hook, self.message = (
            str(fields.get(name, "")) for name in ("at", "kind", "host", "hook", "message")
        )
        records, tokens = fields.get("records"), fields.get("tokens")
        self.records: list[str] = records if isinstance(records, list) else []
        self.tokens = tokens if isinstance(tokens, int) else 0


def log(project: Project, kind: str, **fields: object) -> None:
    at = dates.now()
    line = json.dumps(
        {"format": limits.FORMAT, "at": at, "kind": kind, "checkout": project.checkout, **fields}
    )
    # One unbuffered append, so that lines from parallel hooks do not mix.
    with open(
        os.path.join(project.make_state(_FOLDER), f"{at[:7]}.jsonl"), "ab", buffering=0
    ) as file:
        file.write(f"{line}\n".encode())


def newest_first(project: Project, holding: str = "") -> Iterator[Event]:
    """With `holding`, only events that have that text as a value. Broken and newer lines are passed over."""
    wanted = json.dumps(holding).encode() if holding else b""
    for name in reversed(project.state_files(_FOLDER, ".jsonl")):
        with open(os.path.join(project.state, _FOLDER, name), "rb") as file:
            lines = [line for line in file if wanted in line]
        for line in reversed(lines):
            try:
                fields = json.loads(line)
            except ValueError:
                continue
            if isinstance(fields, dict) and fields.get("format", limits.FORMAT) == limits.FORMAT:
                yield Event(fields)
