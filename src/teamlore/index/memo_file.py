"""The file in which `memo` keeps its tables. Whatever goes wrong with it only costs time.

It lies beside the index and not in it, because a check holds the index open for reading.
"""

import contextlib
import json
import os
import sqlite3
import sys
import zlib
from typing import Any

import teamlore
from teamlore.index import database
from teamlore.model import names
from teamlore.system import stamps
from teamlore.system.project import Project

Table = dict[str, Any]

# Waiting longer would cost more than most answers do.
_BUSY_SECONDS = 0.2
# `program` tells which code worked the answers out. `answers` is a JSON object, by key.
_CREATE = """
CREATE TABLE IF NOT EXISTS memos (
    name TEXT PRIMARY KEY, program TEXT, checksum INTEGER, answers BLOB
)
"""
_REPLACE = "REPLACE INTO memos (name, program, checksum, answers) VALUES (?, ?, ?, ?)"
_SELECT = "SELECT checksum, CAST(answers AS BLOB) FROM memos WHERE name = ? AND program = ?"


def _source_stamps(folder: str) -> list[str]:
    found = []
    for entry in os.scandir(folder):
        if entry.name.endswith(".py"):
            found.append(f"{entry.path} {stamps.of_file(entry.stat())}")
        elif entry.is_dir() and entry.name != "__pycache__":
            found += _source_stamps(entry.path)
    return sorted(found)


# This changes with any source file, so nobody has a version to raise. It is taken on import,
# since a server goes on running the old code after an upgrade.
PROGRAM = names.short_hash(teamlore.__version__, sys.version, *_source_stamps(teamlore.__path__[0]))


def location(project: Project) -> str:
    return os.path.join(project.state, "index", f"{project.checkout}.sqlite-memos")


def load(project: Project, name: str) -> Table:
    """Return a table, which is empty if it is missing, damaged or another program's."""
    if not os.path.isfile(location(project)):
        return {}
    try:
        with contextlib.closing(_connect(project)) as db:
            row = db.execute(_SELECT, (name, PROGRAM)).fetchone()
    except sqlite3.DatabaseError:
        return {}
    if row is None:
        return {}
    checksum, answers = row
    if not answers or checksum != zlib.crc32(answers):
        return {}
    table: Table = json.loads(answers)
    return table


def save(project: Project, tables: dict[str, Table]) -> None:
    """Replace these tables, if the file can be written. A damaged file is made anew."""
    with contextlib.suppress(OSError, sqlite3.DatabaseError):
        try:
            _write(project, tables)
        except sqlite3.DatabaseError as error:
            if database.is_busy(error) or database.cannot_write(error):
                return
            os.unlink(location(project))
            _write(project, tables)


def _write(project: Project, tables: dict[str, Table]) -> None:
    with contextlib.closing(_connect(project)) as db, db:
        # Each table has a checksum, so nobody need wait for the disk.
        db.execute("PRAGMA synchronous = OFF")
        db.execute(_CREATE)
        db.execute("DELETE FROM memos WHERE program != ?", (PROGRAM,))
        for name, table in tables.items():
            answers = json.dumps(table, separators=(",", ":")).encode()
            row = (name, PROGRAM, zlib.crc32(answers), answers)
            db.execute(_REPLACE, row)


def _connect(project: Project) -> sqlite3.Connection:
    return sqlite3.connect(location(project), timeout=_BUSY_SECONDS)
