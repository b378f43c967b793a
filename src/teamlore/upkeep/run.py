"""Runs the checks, gives each finding its key, and leaves out what a person has already answered."""

from collections.abc import Sequence
from types import ModuleType

from teamlore.model.finding import LEVELS
from teamlore.upkeep import keys
from teamlore.upkeep.findings import (
    age,
    approvals,
    citations,
    contents,
    dead_paths,
    duplicates,
    files,
    indexes,
    links,
    merge_conflicts,
    promotion,
    reversals,
    sessions,
    sizes,
    supersession,
    usage,
)
from teamlore.upkeep.notice import Notice
from teamlore.upkeep.scope import Scope

EVERY = (
    files,
    merge_conflicts,
    supersession,
    approvals,
    citations,
    dead_paths,
    links,
    indexes,
    contents,
    age,
    reversals,
    duplicates,
    sizes,
    promotion,
    usage,
    sessions,
)


def notices(scope: Scope, checks: Sequence[ModuleType] = EVERY) -> tuple[list[Notice], int]:
    """Errors first; and how many are muted or were kept."""
    found = [keys.keyed(scope, finding) for module in checks for finding in module.findings(scope)]
    muted = scope.project.settings.muted
    wanted = [
        notice
        for notice in found
        if notice.code not in muted and not keys.is_answered(scope, notice)
    ]
    return sorted(wanted, key=lambda n: (LEVELS.index(n.level), n.path, n.line or 0)), len(
        found
    ) - len(wanted)
