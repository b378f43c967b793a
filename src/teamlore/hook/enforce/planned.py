"""What a tool call would leave in the files that it names, where that is plain."""

import os

from teamlore.hook.enforce.stated import Versions
from teamlore.hosts import edits
from teamlore.hosts.shell import Effects
from teamlore.system import files
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely

# `known_edits` has only roughly what comes out of these. That is too little for a refusal.
_REWRITING = ("tr", "head", "tail", "sort", "uniq", "tac", "shuf")


def changes(
    project: Project, effects: Effects, paths: list[str]
) -> tuple[dict[str, Versions], list[str]]:
    """Return each file's content before and after, and the paths whose result is not known."""
    known: dict[str, Versions] = {}
    unknown = []
    is_rough = _has_rough_output(effects)
    for path in paths:
        steps = effects.steps_of(project.at(path))
        old = files.read_code(project, path)
        if old is None and os.path.lexists(project.at(path)):
            # It is a folder, or too large. The agent is told of the latter afterwards.
            if os.path.isfile(project.at(path)):
                unknown.append(path)
        elif steps and steps[-1] == ["delete"]:
            known[path] = (old, None)
        elif steps and not is_rough and (new := _result(project, old, steps)) is not None:
            known[path] = (old, new)
        else:
            unknown.append(path)
    if unknown:
        # What is deleted may have been copied to one of the others.
        unknown += [path for path, (_, new) in known.items() if new is None]
    return {path: both for path, both in known.items() if path not in unknown}, unknown


def _result(project: Project, content: bytes | None, steps: list[edits.Step]) -> bytes | None:
    while ["delete"] in steps:
        steps = steps[steps.index(["delete"]) + 1 :]
        content = None
    if steps[0][0] == "copy":
        source = project.relative(os.path.realpath(steps[0][1].replace("\0", "")))
        content = files.read_code(project, source or "")
        steps = steps[1:]
    text = edits.applied(decode_loosely(content), steps)
    if text is None:
        return None
    return text.encode(errors="replace")


def _has_rough_output(effects: Effects) -> bool:
    for call in effects.programs:
        if call.program == "printf" and len(call.arguments) > 1:
            return True
        if call.program in ("echo", "printf") and any("$()" in word for word in call.arguments):
            return True  # That stands for another command's output.
        if call.program in _REWRITING and call.stdin.text:
            return True
    return False
