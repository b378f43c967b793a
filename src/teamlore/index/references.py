"""Finds records by the files and errors that they are about."""

import sqlite3

from teamlore.index.indexed import RECORD_COLUMNS, Reference
from teamlore.index.query import LIVE

_SELECT_ALL = f"""
    SELECT {RECORD_COLUMNS}, relation, target, refs.line AS reference_line
    FROM refs CROSS JOIN records USING (n) WHERE relation
"""
_SELECT = f"{_SELECT_ALL} = ?"


def of_kind(db: sqlite3.Connection, relation: str) -> list[Reference]:
    """Return the live records' references with one relation, such as `covers`."""
    sql = f"{_SELECT} AND {LIVE} ORDER BY id, reference_line"
    return [Reference(row) for row in db.execute(sql, (relation,))]


def to(db: sqlite3.Connection, relation: str, target: str) -> list[Reference]:
    """Return the live records' references with one relation to one path."""
    sql = f"{_SELECT} AND {LIVE} AND target = ?"
    return [Reference(row) for row in db.execute(sql, (relation, target))]


def to_errors(db: sqlite3.Connection) -> list[Reference]:
    """Return every error pattern that a record explains, also those of retired records."""
    return [Reference(row) for row in db.execute(f"{_SELECT} ORDER BY id", ("error",))]


def constraints(db: sqlite3.Connection) -> list[Reference]:
    """Return the constraints of the records that are not retired."""
    sql = f"{_SELECT_ALL} IN ('forbid', 'require', 'forbid_command', 'changes_with') AND {LIVE}"
    return [Reference(row) for row in db.execute(f"{sql} ORDER BY id, refs.rowid")]


def has_citations(db: sqlite3.Connection) -> bool:
    """Say whether any record cites code."""
    return bool(db.execute("SELECT 1 FROM refs WHERE relation = 'cites'").fetchone())
