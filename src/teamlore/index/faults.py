"""Keeps the findings that came up while the files were read."""

import json
import sqlite3
from collections.abc import Iterable

from teamlore.model import messages
from teamlore.model.finding import Finding


def add(db: sqlite3.Connection, findings: Iterable[Finding]) -> None:
    for finding in findings:
        message = json.dumps(messages.to_data(finding.message))
        values = (
            finding.code,
            finding.level,
            finding.record,
            finding.path,
            finding.line,
            message,
            finding.code_at,
        )
        db.execute("INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?, ?)", values)


def every(db: sqlite3.Connection) -> list[Finding]:
    """Return the findings in the order of their files and lines."""
    findings = []
    rows = db.execute("SELECT * FROM findings ORDER BY path, line")
    for code, level, record, path, line, stored, code_at in rows:
        message = messages.from_data(json.loads(stored))
        findings.append(Finding(code, level, record, path, line, message, code_at))
    return findings
