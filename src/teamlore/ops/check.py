"""Every finding, errors first."""

import sqlite3

from teamlore.checks import files, supersession
from teamlore.index import current
from teamlore.model.finding import Finding
from teamlore.system.project import Project

_CHECKS = (files, supersession)


def check(project: Project) -> list[Finding]:
    def found(db: sqlite3.Connection) -> list[Finding]:
        return [finding for module in _CHECKS for finding in module.findings(project, db)]

    findings = current.read(project, found)
    return sorted(findings, key=lambda finding: (finding.level != "error", finding.path, finding.line or 0))
