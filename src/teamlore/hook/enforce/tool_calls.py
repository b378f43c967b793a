"""Refuses a tool call that would break a constraint, and tells of one that has."""

import os

from teamlore.hook import changed_files, projects
from teamlore.hook.enforce.stated import Stated
from teamlore.hook.turn import Turn
from teamlore.hosts.shell import Effects
from teamlore.hosts.shell.changes import Invocation
from teamlore.system.project import Project

_UNJUDGED = "\0an edit whose result was not known"
_SHOWN_CHARACTERS = 160


def refusal(session: Turn, turn: Turn, effects: Effects, paths: list[str]) -> str:
    """Return why one project's constraints refuse the call. `paths` are its written files."""
    stated = Stated(turn.project)
    if reason := _of_the_command(session, turn, stated, effects):
        return reason
    if not stated.are_about_files:
        return ""
    if reason := _of_the_edit(turn, stated, effects, paths):
        return reason
    changed_files.follow(session, turn)
    return _of_the_commit(turn, stated, effects, paths)


def afterwards(turn: Turn, effects: Effects, paths: list[str]) -> str:
    """Return what the call has broken, where that could not be known before or asked at a stop."""
    is_unjudged = turn.context.take(f"{_UNJUDGED} in {turn.project.root}")
    has_committed = any(call.program == "commit" for call in _git_calls(turn, effects))
    may_have_written = bool(effects.writes) or not effects.only_quotes
    is_the_last_chance = may_have_written and not turn.call.has_a_stop
    if not (is_unjudged or has_committed or is_the_last_chance):
        return ""
    stated = Stated(turn.project)
    if not stated.are_about_files:
        return ""
    is_a_judged_edit = turn.call.action == "edit" and not is_unjudged
    if is_a_judged_edit and not any(stated.asks_for_company(path) for path in paths):
        return ""
    from teamlore.hook.enforce import work

    return work.news(turn, stated, needs_company=has_committed or is_the_last_chance)


def _of_the_command(session: Turn, turn: Turn, stated: Stated, effects: Effects) -> str:
    constraints = stated.of_kind("forbid_command")
    if not constraints or not effects.programs:
        return ""
    from teamlore.constraints import commands

    matched = []
    for call in effects.programs:
        name = call.program.rstrip("0123456789.")
        for constraint in constraints:
            if name not in constraint.text.lower() or not commands.matches(constraint.text, call):
                continue
            folder = _folder_of(turn, call)
            # What runs outside every project is the business of the session's own.
            if folder is None and turn is not session:
                continue
            if commands.applies_in(constraint, folder):
                shown = " ".join([call.program, *call.arguments])[:_SHOWN_CHARACTERS]
                matched.append([constraint.record, constraint.text, shown])
    if not matched:
        return ""
    from teamlore.hook.enforce import asking, reasons, work

    return work.told(turn, "command", reasons.COMMAND, asking.about_commands(turn.project, matched))


def _of_the_edit(turn: Turn, stated: Stated, effects: Effects, paths: list[str]) -> str:
    if not any(stated.may_cover(path) for path in paths):
        if effects.indirect:
            _judge_afterwards(turn)
        return ""
    from teamlore.hook.enforce import planned
    from teamlore.system import files

    changes, unknown = planned.changes(turn.project, effects, paths)
    if any(stated.may_be_broken_by(path, versions) for path, versions in changes.items()):
        from teamlore.hook.enforce import asking, reasons, work

        catches = asking.about_changes(turn.project, stated.without_memory(changes))
        if catches:
            return work.told(turn, "edit", reasons.EDIT, catches)
    is_covered = any(stated.covers(path, files.read_code(turn.project, path)) for path in unknown)
    if is_covered or effects.indirect:
        _judge_afterwards(turn)
    return ""


def _judge_afterwards(turn: Turn) -> None:
    try:
        turn.context.claim(f"{_UNJUDGED} in {turn.project.root}")
    except OSError:
        return  # Where the state is read-only, the commit is still judged.


def _of_the_commit(turn: Turn, stated: Stated, effects: Effects, paths: list[str]) -> str:
    calls = _git_calls(turn, effects)
    if not any(call.program == "commit" for call in calls):
        return ""
    from teamlore.hook.enforce import work

    return work.before_a_commit(turn, stated, calls, paths)


def _git_calls(turn: Turn, effects: Effects) -> list[Invocation]:
    """Return git's commands that run in this very checkout, and not in one inside it."""
    calls = []
    for call in effects.git_calls:
        if call.program in ("add", "stage", "commit") and os.path.isdir(call.folder):
            if Project(call.folder).root == turn.project.root:
                calls.append(call)
    return calls


def _folder_of(turn: Turn, call: Invocation) -> str | None:
    """Return the folder in which a program runs, or None if that is unknown or elsewhere."""
    if not os.path.isabs(call.folder):
        return None
    location = os.path.realpath(call.folder)
    if projects.is_in_another_worktree(turn.project, os.path.join(location, "file")):
        return None
    return turn.project.relative(location)
