"""Runs the checks, gives each finding its key, and leaves out what a person has answered."""

from collections.abc import Sequence
from typing import NamedTuple

from teamlore.model.finding import LEVELS
from teamlore.upkeep import keys
from teamlore.upkeep.codes import MODULES, FindingModule
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.scope import Scope


class Results(NamedTuple):
    """`answered` counts the findings that are muted, or whose fix was rejected."""

    findings: list[Diagnosis]
    answered: int


def run_checks(scope: Scope, modules: Sequence[FindingModule] = MODULES) -> Results:
    """Return the open findings: errors first, and then by file and line."""
    muted = scope.project.settings.muted
    findings = []
    answered = 0
    for module in modules:
        for finding in module.find(scope):
            finding = keys.with_key(scope, finding)
            is_answered = finding.code in muted or keys.is_answered(scope, finding)
            if is_answered and finding.can_be_muted:
                answered += 1
            else:
                findings.append(finding)
    scope.memo.save()
    findings.sort(key=_place_in_list)
    return Results(findings, answered)


def with_codes(findings: list[Diagnosis], codes: Sequence[str]) -> list[Diagnosis]:
    """Return the findings that have one of the codes, or all of them if there are no codes."""
    if not codes:
        return findings
    return [finding for finding in findings if finding.code in codes]


def _place_in_list(finding: Diagnosis) -> tuple[int, str, int]:
    return LEVELS.index(finding.level), finding.path, finding.line or 0
