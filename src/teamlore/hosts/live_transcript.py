"""Peeks into the transcript of a running conversation, for what a hook's input leaves out."""

import json
import os

from teamlore.hosts.contract import Payload

# A host describes the run in its first lines, which may hold its whole system prompt.
_START_BYTES = 300_000
# The prompt of the turn that has just ended is looked for in this much at the end.
_END_BYTES = 32_000_000


def first_line_with(location: str, wanted_type: str) -> Payload:
    """Return the first line of this `type`, if it is near the start, and else an empty one."""
    for line in _lines(location, wanted_type, from_the_end=False):
        if line.get("type") == wanted_type:
            return line
    return {}


def prompt_line(location: str, prompt_id: str) -> Payload:
    """Return Claude Code's line for a prompt, or an empty one if it has not been written."""
    if not prompt_id:
        return {}
    for line in _lines(location, '"promptSource"', from_the_end=True):
        if line.get("type") == "user" and line.get("promptId") == prompt_id:
            return line
    return {}


def _lines(location: str, needle: str, from_the_end: bool) -> list[Payload]:
    """Return the whole lines at one end of the file that hold the needle."""
    if not os.path.isfile(location):
        return []
    try:
        with open(location, "rb") as file:
            if from_the_end:
                file.seek(max(0, os.path.getsize(location) - _END_BYTES))
            data = file.read(_END_BYTES if from_the_end else _START_BYTES)
    except OSError:
        return []
    lines = []
    for text in data.split(b"\n"):
        if needle.encode() not in text:
            continue
        try:
            line = json.loads(text)
        except (ValueError, RecursionError):
            continue
        if isinstance(line, dict):
            lines.append(line)
    return lines
