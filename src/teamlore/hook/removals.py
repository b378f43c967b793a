"""Sends a call that may remove lines to the fence. Any other call loads and starts nothing."""

import os

from teamlore.hook import marks
from teamlore.hook.turn import Turn
from teamlore.model import limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from teamlore.hosts.shell import Effects

# What these commands of git write is no edit of the agent's.
_BRINGS_ANOTHER_VERSION = ("checkout", "switch", "restore", "reset", "revert", "stash", "pull")
_ARRANGES_FILES = ("cd", "ls", "find", "tree", "mkdir", "rmdir")


def before(turn: Turn, effects: "Effects", paths: list[str]) -> None:
    if not _has_a_fence(turn):
        return
    if any(call.program in _BRINGS_ANOTHER_VERSION for call in effects.git_calls):
        return
    if not any(_may_lose_lines(turn.project.at(path), effects) for path in paths):
        return
    from teamlore.hook.fence import asking

    try:
        asking.before_an_edit(turn, effects, paths)
    except OSError:
        return  # Where the state is read-only, a note could not be told only once.


def after(turn: Turn) -> None:
    if turn.context.has(marks.copies_for(turn.project, turn.call)):
        from teamlore.hook.fence import asking

        asking.after_an_edit(turn)


def news(turn: Turn, effects: "Effects | None" = None) -> str:
    """Return what has been found out about this context's edits, and not yet told.

    `effects` are those of the tool call that this hook is about, if it is about one.
    """
    if not turn.context.has(marks.FENCES):
        return ""
    from teamlore.hook.fence import telling

    return telling.news(turn, effects is not None and _may_be_part_of_a_move(effects))


def news_for_the_person(turn: Turn) -> str:
    if not turn.context.has(marks.FENCES):
        return ""
    from teamlore.hook.fence import telling

    return telling.for_the_person(turn)


def _has_a_fence(turn: Turn) -> bool:
    return bool(turn.project.git_dir) and not turn.project.settings.only_approved


def _may_be_part_of_a_move(effects: "Effects") -> bool:
    """Say whether a call only reads or arranges files, so that a deleted one may yet come back."""
    if effects.writes or effects.indirect or effects.only_quotes:
        return True
    return all(call.program in _ARRANGES_FILES for call in effects.programs)


def _may_lose_lines(location: str, effects: "Effects") -> bool:
    if not os.path.isfile(location) or os.path.getsize(location) > limits.CITED_BYTES:
        return False
    steps = effects.steps_of(location)
    if not steps:
        return True
    if all(step[0] in ("append", "insert") for step in steps):
        return False
    from teamlore.hosts import edits
    from teamlore.system.text import decode_loosely

    try:
        with open(location, "rb") as file:
            old = decode_loosely(file.read())
    except OSError:
        return False
    new = edits.applied(old, steps)
    return new is None or edits.removes_lines(old, new)
