"""Remembers the doubts about a record, for as long as the files that they rest on are untouched.

Whoever brings the cache up to date calls `forget_outdated`.
"""

import json
import sqlite3
import zlib

from teamlore import __version__
from teamlore.doubt.evidence import Claim, Doubt
from teamlore.doubt.uncited import database
from teamlore.model import messages
from teamlore.system.project import Project

# HEAD stands for all that is committed.
_WHAT_THE_REPOSITORY_HAS = (
    "SELECT * FROM facts WHERE key IN ('head', 'depth')",
    "SELECT * FROM paths",
    f"SELECT * FROM removals WHERE commit_id = '{database.UNCOMMITTED}'",
    f"SELECT * FROM definitions WHERE commit_id = '{database.UNCOMMITTED}'",
)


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


def mark_as_fragile(db: sqlite3.Connection, claim: Claim) -> None:
    """Note that an edit to any file may change this answer."""
    db.execute("REPLACE INTO fragile_answers VALUES (?)", (_key(claim),))


def forget_outdated(db: sqlite3.Connection) -> None:
    """Forget the fragile answers, and all others too if the repository has changed."""
    import hashlib  # The hook never gets here.

    rows = [db.execute(query).fetchall() for query in _WHAT_THE_REPOSITORY_HAS]
    repository = hashlib.sha256(json.dumps(rows).encode()).hexdigest()
    if database.fact(db, "answered_for") == repository:
        db.execute("DELETE FROM answers WHERE key IN (SELECT key FROM fragile_answers)")
    else:
        db.execute("DELETE FROM answers")
        database.set_fact(db, "answered_for", repository)
    db.execute("DELETE FROM fragile_answers")


def _key(claim: Claim) -> str:
    # The hook has zlib already, and `hashlib` would take longer to import than a text to judge.
    data = f"{claim.path}\n{claim.text}".encode(errors="replace")
    return f"{__version__}:{len(data)}:{zlib.crc32(data)}:{zlib.adler32(data)}"


def _stamp(project: Project, paths: list[str]) -> str:
    return database.stamp_of(*(project.at(path) for path in paths))
