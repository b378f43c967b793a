"""Silences one finding until its record changes, or every finding with a code."""

from collections.abc import Sequence

from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.setup import change_settings
from teamlore.system.project import Project
from teamlore.upkeep.check import check
from teamlore.upkeep.codes import CODES, refuse_unknown
from teamlore.upkeep.constraints import weakened
from teamlore.upkeep.findings import constraint_broken
from teamlore.upkeep.keys import code_of


def mute(project: Project, keys: Sequence[str], shared: bool) -> None:
    """Mute each key or code, for the whole team if `shared` and otherwise in this clone."""
    refuse_unknown(code_of(key) for key in keys)
    if any(code_of(key) == weakened.CODE for key in keys):
        message = Message("A weakened constraint cannot be muted: its reviewer has to see it.")
        hint = Message("It fails no check, unless --fail-on names it.")
        raise TeamloreError("not-mutable", message, hint)
    _refuse_keys_without_a_finding(project, keys)
    if constraint_broken.CODE in keys:
        notice = Message(
            "New code that breaks a constraint still fails `check --since`."
            " For an exception, add a `!` pattern to the record's paths."
        )
        project.notify(notice)
    for key in keys:
        change_settings.put(project, f"mute.{key}", True, shared)


def unmute(project: Project, keys: Sequence[str]) -> None:
    """Take each key or code out of both the clone's settings and the team's."""
    for key in keys:
        if key not in project.settings.muted:
            message = Message("{key} is not muted.", key=key)
            raise TeamloreError("not-found", message, Message("List them with: teamlore mute"))
    for key in keys:
        for shared in (False, True):
            change_settings.put(project, f"mute.{key}", None, shared)


def _refuse_keys_without_a_finding(project: Project, keys: Sequence[str]) -> None:
    new_keys = [key for key in keys if key not in CODES and key not in project.settings.muted]
    if not new_keys:
        return
    current_keys = {finding.key for finding in check(project).findings}
    for key in new_keys:
        if key not in current_keys:
            message = Message("There is no finding {key} now.", key=key)
            hint = Message("See their keys with: teamlore check --all")
            raise TeamloreError("not-found", message, hint)
