"""Remembers the doubts about a record, for as long as the files that they rest on are untouched.

Whoever changes what the cache knows calls `forget_all`.
"""

import json
import sqlite3
import zlib

from teamlore import __version__
from teamlore.doubt.evidence import Claim, Doubt
from teamlore.doubt.uncited import database
from teamlore.model import messages
from teamlore.system.project import Project


def recall(project: Project, db: sqlite3.Connection, claim: Claim) -> list[Doubt] | None:
    """Return the doubts that were found in this very text, or None if it must be judged anew."""
    row = db.execute("SELECT answer FROM answers WHERE key = ?", (_key(claim),)).fetchone()
    if row is None:
        return None
    paths, stamp, doubts = json.loads(row[0])
    if stamp != _stamp(project, paths):
        return None
    return [
        Doubt(level, messages.from_data(reason), path, commit)
        for level, reason, path, commit in doubts
    ]


def remember(
    project: Project, db: sqlite3.Connection, claim: Claim, doubts: list[Doubt], paths: set[str]
) -> None:
    """Store the doubts about a record. `paths` are the files that were looked at to find them."""
    watched = sorted({claim.path, *paths})
    data = [(each.level, messages.to_data(each.reason), each.path, each.commit) for each in doubts]
    answer = json.dumps([watched, _stamp(project, watched), data])
    db.execute("REPLACE INTO answers VALUES (?, ?)", (_key(claim), answer))


def forget_all(db: sqlite3.Connection) -> None:
    db.execute("DELETE FROM answers")


def _key(claim: Claim) -> str:
    # The hook has zlib already, and `hashlib` would take longer to import than a text to judge.
    data = f"{claim.path}\n{claim.text}".encode(errors="replace")
    return f"{__version__}:{len(data)}:{zlib.crc32(data)}:{zlib.adler32(data)}"


def _stamp(project: Project, paths: list[str]) -> str:
    return database.stamp_of(*(project.at(path) for path in paths))
