"""Holds an edit of cited code back once, so that the agent reads the critical records first."""

import os

from teamlore.hook.turn import Turn
from teamlore.hosts.shell import Effects


def refusal(turn: Turn, effects: Effects, paths: list[str]) -> str:
    """Return the records that the agent must read before it edits these files, if any."""
    if turn.project.settings.gate == "off":
        return ""
    request = turn.request("gate", paths=paths)
    request.edits = {path: _steps(effects, turn.project.at(path)) for path in paths}
    return turn.deliver(request)


def _steps(effects: Effects, location: str) -> list[list[str]]:
    """Return what the call does to a file, or no steps unless each of its writes is understood."""
    steps = []
    understood_writes = 0
    for path, steps_of_one_write in effects.known_edits:
        if "\0" in path or os.path.realpath(path) != location:
            continue
        if not steps_of_one_write:
            return []
        steps += steps_of_one_write
        understood_writes += 1
    if understood_writes < effects.writes.count(location):
        return []
    return steps
