"""Holds an edit of cited code back once, so that the agent reads the critical records first."""

from teamlore.hook import recall
from teamlore.hook.turn import Turn
from teamlore.hosts.shell import Effects


def refusal(turn: Turn, effects: Effects, paths: list[str]) -> str:
    """Return the records that the agent must read before it edits these files, if any."""
    if turn.project.settings.gate == "off":
        return ""
    edits = {path: effects.steps_of(turn.project.at(path)) for path in paths}
    for path in _reached_indirectly(turn, effects):
        edits[path] = _steps_of_a_pattern(effects)
    if not edits:
        return ""
    request = turn.request("gate", paths=list(edits))
    request.edits = edits
    return turn.deliver(request)


def _reached_indirectly(turn: Turn, effects: Effects) -> list[str]:
    """Return the cited files that a pattern, a listing, a patch or git would change."""
    if not effects.indirect:
        return []
    path_by_location = {turn.project.at(path): path for path in recall.cited_paths(turn.project)}
    if not path_by_location:
        return []
    from teamlore.hook import reach

    reached = set(reach.changed(effects, list(path_by_location)))
    return [path for location, path in path_by_location.items() if location in reached]


def _steps_of_a_pattern(effects: Effects) -> list[list[str]]:
    """Return the steps of a command that makes one understood edit, to whichever files it finds."""
    if len(effects.indirect) == 1 and len(effects.known_edits) == 1 and len(effects.writes) == 1:
        _, steps = effects.known_edits[0]
        return steps
    return []
