"""Finds records by the files and errors that they are about."""

import json
import sqlite3
from collections.abc import Iterable

from teamlore.index.indexed import RECORD_COLUMNS, Reference
from teamlore.index.query import LIVE

_SELECT_ALL = f"""
    SELECT {RECORD_COLUMNS}, relation, target, refs.line AS reference_line
    FROM refs CROSS JOIN records USING (n) WHERE relation
"""
_SELECT = f"{_SELECT_ALL} = ?"
_IS_A_CONSTRAINT = "IN ('forbid', 'require', 'forbid_command', 'changes_with')"


def of_kind(db: sqlite3.Connection, relation: str) -> list[Reference]:
    """Return the live records' references with one relation, such as `covers`."""
    sql = f"{_SELECT} AND {LIVE} ORDER BY id, reference_line"
    return [Reference(row) for row in db.execute(sql, (relation,))]


def in_file(db: sqlite3.Connection, relation: str, path: str) -> list[Reference]:
    """Return the references with one relation that the live records of one file have."""
    sql = f"""
        SELECT {RECORD_COLUMNS}, relation, target, refs.line AS reference_line
        FROM records CROSS JOIN refs INDEXED BY refs_n USING (n)
        WHERE path = ? AND relation = ? AND {LIVE}
    """
    return [Reference(row) for row in db.execute(sql, (path, relation))]


def to_any(db: sqlite3.Connection, relation: str, targets: Iterable[str]) -> list[Reference]:
    """Return those of `of_kind` that refer to one of these targets."""
    sql = f"""
        {_SELECT} AND {LIVE} AND target IN (SELECT value FROM json_each(?))
        ORDER BY id, reference_line, target
    """
    return [Reference(row) for row in db.execute(sql, (relation, json.dumps(list(targets))))]


def targets(db: sqlite3.Connection, relation: str) -> list[str]:
    """Return what any record refers to with one relation, each once."""
    sql = "SELECT DISTINCT target FROM refs WHERE relation = ?"
    return [target for (target,) in db.execute(sql, (relation,))]


def to(db: sqlite3.Connection, relation: str, target: str) -> list[Reference]:
    """Return the live records' references with one relation to one path."""
    sql = f"{_SELECT} AND {LIVE} AND target = ?"
    return [Reference(row) for row in db.execute(sql, (relation, target))]


def to_errors(db: sqlite3.Connection) -> list[Reference]:
    """Return every error pattern that a record explains, also those of retired records."""
    return [Reference(row) for row in db.execute(f"{_SELECT} ORDER BY id", ("error",))]


def constraints(db: sqlite3.Connection) -> list[Reference]:
    """Return the constraints of the records that are not retired."""
    sql = f"{_SELECT_ALL} {_IS_A_CONSTRAINT} AND {LIVE}"
    return [Reference(row) for row in db.execute(f"{sql} ORDER BY id, refs.rowid")]


def constraints_in_brief(db: sqlite3.Connection) -> list[list[str]]:
    """Return the same as plain rows, which is quick enough for every tool call.

    Each has the kind, the text, and the record's id, paths, citations, reach, file and stamp.
    """
    sql = f"""
        SELECT relation, target, id, json_extract(fields, '$.paths'), cites, reach, path, stamp
        FROM refs CROSS JOIN records USING (n) CROSS JOIN contents USING (n)
        LEFT JOIN files USING (path) WHERE relation {_IS_A_CONSTRAINT} AND {LIVE}
    """
    return [list(row) for row in db.execute(sql)]


def has_citations(db: sqlite3.Connection) -> bool:
    """Say whether any record cites code."""
    return bool(db.execute("SELECT 1 FROM refs WHERE relation = 'cites'").fetchone())
