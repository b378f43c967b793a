"""Silences one finding until its record changes, or every finding with a code."""

import re
from collections.abc import Sequence

from teamlore.model.errors import TeamloreError
from teamlore.setup import change_settings
from teamlore.system.project import Project
from teamlore.upkeep import check
from teamlore.upkeep.codes import CODES


def mute(project: Project, keys: Sequence[str], shared: bool) -> None:
    check.refuse_unknown([re.sub(r"-[0-9a-f]{6}$", "", key) for key in keys])
    single = [key for key in keys if key not in CODES and key not in project.settings.muted]
    current = {finding.key for finding in check.check(project).findings} if single else set()
    for key in single:
        if key not in current:
            raise TeamloreError(
                "not-found",
                f"There is no finding {key} now.",
                "See their keys with: teamlore check --all",
            )
    for key in keys:
        change_settings.put(project, f"mute.{key}", True, shared)


def unmute(project: Project, keys: Sequence[str]) -> None:
    for key in keys:
        if key not in project.settings.muted:
            raise TeamloreError(
                "not-found", f"{key} is not muted.", "See what is with: teamlore mute"
            )
    for key in keys:
        for shared in (False, True):
            change_settings.put(project, f"mute.{key}", None, shared)
