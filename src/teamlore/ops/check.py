"""Every finding, errors first."""

import sqlite3
from dataclasses import dataclass

from teamlore.checks import citations, dead_paths, files, supersession
from teamlore.checks.scope import Scope, changed_since
from teamlore.citations import verify
from teamlore.model.finding import LEVELS, Finding
from teamlore.ops import views, why
from teamlore.system.project import Project

_CHECKS = (files, supersession, citations, dead_paths)


@dataclass(frozen=True)
class Touched:
    record: str
    title: str
    relation: str
    target: str


@dataclass(frozen=True)
class Report:
    """With `since`, `touched` lists the records about the changed files that have no finding."""

    findings: list[Finding]
    touched: list[Touched]


def check(project: Project, since: str | None = None) -> Report:
    before = None if since is None else changed_since(project, since)

    def report(code: verify.Verifier, db: sqlite3.Connection) -> Report:
        scope = Scope(project, db, code, before)
        findings = [finding for module in _CHECKS for finding in module.findings(scope)]
        hits = why.concerning(code, db, list(before)) if before else []
        findings.sort(key=lambda finding: (LEVELS.index(finding.level), finding.path, finding.line or 0))
        reported = {finding.record for finding in findings}
        return Report(findings, [Touched(h.id, h.title, h.relation, h.target) for h in hits if h.id not in reported])

    return views.read(project, report, verify.WHILE_CHECKING)
