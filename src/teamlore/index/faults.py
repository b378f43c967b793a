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
    return _where(db, "1")


def for_upkeep(db: sqlite3.Connection) -> list[Finding]:
    """Return the same without those about rule files, which other tools keep."""
    return _where(db, "path NOT IN (SELECT path FROM files WHERE has_rules)")


def _where(db: sqlite3.Connection, condition: str) -> list[Finding]:
    findings = []
    rows = db.execute(f"SELECT * FROM findings WHERE {condition} ORDER BY path, line")
    for code, level, record, path, line, stored, code_at in rows:
        message = messages.from_data(json.loads(stored))
        findings.append(Finding(code, level, record, path, line, message, code_at))
    return findings
