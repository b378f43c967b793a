"""Every response's token counts, kept so that totals outlive the transcripts.

It is local state, not a cache. `intake.py` reads the transcripts into it.
"""

import contextlib
import json
import os
import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.model import limits
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.sessions.transcript import Transcript
from teamlore.system.project import Project
from teamlore.system.settings import require_format

# Prices change with the size of a request, at these numbers of input tokens. A request's band is
# how many of them it exceeds.
BANDS = (32_000, 128_000, 200_000, 256_000, 272_000, 512_000, 1_000_000)
# How long to wait for another process that is reading the transcripts.
_WAIT_SECONDS = 120
_CACHE_KIB = 30_000

_TABLES = f"""
CREATE TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, value TEXT);
CREATE TABLE IF NOT EXISTS roots (root TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS files (
    name TEXT PRIMARY KEY, stamp TEXT, position INTEGER, head INTEGER, state TEXT, skipped INTEGER
);
CREATE TABLE IF NOT EXISTS sessions (
    n INTEGER PRIMARY KEY, host TEXT, id TEXT, task TEXT, UNIQUE (host, id)
);
CREATE TABLE IF NOT EXISTS usage (
    key TEXT PRIMARY KEY, at TEXT, model TEXT,
    input INTEGER, output INTEGER, cache_read INTEGER, cache_write INTEGER,
    cache_write_1h INTEGER, reasoning INTEGER, cost REAL,
    message TEXT, side INTEGER, session INTEGER
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS sums (
    session, day, model, band, has_cost, last,
    input, output, cache_read, cache_write, cache_write_1h, reasoning, cost
);
CREATE TABLE IF NOT EXISTS rates (key TEXT PRIMARY KEY, rates TEXT);
CREATE TABLE IF NOT EXISTS logged (
    at TEXT, task TEXT, tier TEXT, estimate INTEGER, status TEXT, model TEXT
);
PRAGMA user_version = {limits.FORMAT};
"""
# Of two reports of one response, the main conversation's wins, and then the larger.
_PUT_RESPONSE = """
    INSERT INTO usage VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET
        input = excluded.input,
        output = excluded.output,
        cache_read = excluded.cache_read,
        cache_write = excluded.cache_write,
        cache_write_1h = excluded.cache_write_1h,
        reasoning = excluded.reasoning,
        cost = excluded.cost,
        side = excluded.side
    WHERE (
        NOT excluded.side,
        excluded.input + excluded.output + excluded.cache_read + excluded.cache_write
            + excluded.cache_write_1h + excluded.reasoning
    ) > (NOT side, input + output + cache_read + cache_write + cache_write_1h + reasoning)
"""
_BAND = " + ".join(f"(input + cache_read + cache_write > {size})" for size in BANDS)
# A side chain's replay of a message of the main conversation is left out.
_FILL_SUMS = f"""
    INSERT INTO sums SELECT
        session, coalesce(date(at), ''), model, {_BAND}, cost NOT NULL, max(at),
        sum(input), sum(output), sum(cache_read), sum(cache_write),
        sum(cache_write_1h), sum(reasoning), sum(cost)
    FROM usage
    WHERE NOT side OR message NOT IN (SELECT message FROM usage WHERE NOT side)
    GROUP BY 1, 2, 3, 4, 5
"""
_SUMS = """
    SELECT
        host, id, task, day, model, band, last,
        input, output, cache_read, cache_write, cache_write_1h, reasoning, cost
    FROM sums JOIN sessions ON n = session
"""


class Response(NamedTuple):
    """A row of the table `usage`. `session` is a number that `session_number` gave."""

    key: str
    at: str
    model: str
    input: int
    output: int
    cache_read: int
    cache_write: int
    cache_write_1h: int
    reasoning: int
    cost: float | None
    message: str
    is_side_chain: bool
    session: int


class Sum(NamedTuple):
    """One session's responses with one model, on one day, in one band.

    `reported_cost` is None unless the host gave their cost itself.
    """

    host: str
    session: str
    task: str | None
    day: str
    model: str
    band: int
    last_at: str
    input: int
    output: int
    cache_read: int
    cache_write: int
    cache_write_1h: int
    reasoning: int
    reported_cost: float | None


class Bookmark(NamedTuple):
    """Where the reading of a transcript stopped, and what its reader knew there."""

    position: int
    checksum: int
    state: dict[str, str]
    skipped: int


class LoggedTask(NamedTuple):
    """A task that has no transcript, as `budget log` notes it."""

    at: str
    task: str
    tier: str
    estimate: int
    status: str
    model: str | None


@contextlib.contextmanager
def opened(project: Project, name: str = "ledger") -> Iterator[sqlite3.Connection]:
    """Open the ledger, or a copy of it in memory if the state is read-only."""
    location = os.path.join(project.state, "usage", f"{name}.sqlite")
    try:
        with contextlib.closing(_connect(project, location)) as db:
            yield db
    except sqlite3.DatabaseError as error:
        if "BUSY" in getattr(error, "sqlite_errorname", ""):
            message = Message("Another process is reading the transcripts.")
            raise TeamloreError("busy", message, Message("Try again.")) from None
        raise TeamloreError(
            "damaged-state",
            Message("{location} cannot be used: {error}.", location=location, error=error),
            Message("Move it away. Totals then start again from the transcripts that still exist."),
        ) from None


def _connect(project: Project, location: str) -> sqlite3.Connection:
    with contextlib.suppress(OSError):
        project.make_state("usage")
    if _is_writable(location):
        db = sqlite3.connect(location, timeout=_WAIT_SECONDS, isolation_level=None)
    else:
        db = _copy_in_memory(location)
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version:
        require_format(version, location)
    else:
        db.executescript(_TABLES)
    db.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
    return db


def _is_writable(location: str) -> bool:
    if not os.access(os.path.dirname(location), os.W_OK):
        return False
    return not os.path.exists(location) or os.access(location, os.W_OK)


def _copy_in_memory(location: str) -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", isolation_level=None)
    if os.path.isfile(location):
        with contextlib.closing(sqlite3.connect(location)) as saved:
            saved.backup(db)
    return db


def remember_checkouts(project: Project, db: sqlite3.Connection) -> list[str]:
    """Note the project's checkouts, and return them with those that have since been removed."""
    roots = [root for (root,) in db.execute("SELECT root FROM roots")]
    new_roots = [root for root in project.checkouts() if root not in roots and root.isprintable()]
    for root in new_roots:
        db.execute("INSERT OR IGNORE INTO roots VALUES (?)", (root,))
    return roots + new_roots


def stamp_of(db: sqlite3.Connection, transcript: Transcript) -> str | None:
    """Return the stamp that the transcript had when it was last read, or None if it never was."""
    row = db.execute("SELECT stamp FROM files WHERE name = ?", (_name(transcript),)).fetchone()
    return str(row[0]) if row else None


def bookmark_of(db: sqlite3.Connection, transcript: Transcript) -> Bookmark | None:
    sql = "SELECT position, head, state, skipped FROM files WHERE name = ?"
    row = db.execute(sql, (_name(transcript),)).fetchone()
    if row is None:
        return None
    position, checksum, state, skipped = row
    return Bookmark(position, checksum, json.loads(state), skipped)


def put_bookmark(db: sqlite3.Connection, transcript: Transcript, bookmark: Bookmark) -> None:
    values = (
        _name(transcript),
        transcript.stamp,
        bookmark.position,
        bookmark.checksum,
        json.dumps(bookmark.state),
        bookmark.skipped,
    )
    db.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?)", values)


def _name(transcript: Transcript) -> str:
    return f"{transcript.location!a} {transcript.database_session!a}"


def skipped_lines(db: sqlite3.Connection) -> int:
    """Return how many lines of all transcripts were unknown, broken or too long."""
    (count,) = db.execute("SELECT total(skipped) FROM files").fetchone()
    return int(count)


def session_number(db: sqlite3.Connection, host: str, session: str) -> int:
    """Return the ledger's number for a session, which is added if it is new."""
    key = (host, session)
    db.execute("INSERT OR IGNORE INTO sessions (host, id) VALUES (?, ?)", key)
    (number,) = db.execute("SELECT n FROM sessions WHERE host = ? AND id = ?", key).fetchone()
    return int(number)


def name_task(db: sqlite3.Connection, session: int, task: str) -> None:
    """Give the session its task, unless it has one."""
    db.execute("UPDATE sessions SET task = ? WHERE n = ? AND task IS NULL", (task, session))


def put_responses(db: sqlite3.Connection, responses: list[Response]) -> None:
    """Store the responses, and note that the sums are out of date."""
    db.execute("INSERT OR IGNORE INTO meta VALUES ('unsummed', '')")
    db.executemany(_PUT_RESPONSE, responses)


def refresh_sums(db: sqlite3.Connection) -> None:
    were_out_of_date = db.execute("DELETE FROM meta WHERE key = 'unsummed'").rowcount > 0
    if were_out_of_date:
        db.execute("DELETE FROM sums")
        db.execute(_FILL_SUMS)


def sums(db: sqlite3.Connection) -> list[Sum]:
    return [Sum._make(row) for row in db.execute(_SUMS)]


def log(db: sqlite3.Connection, task: LoggedTask) -> None:
    db.execute("INSERT INTO logged VALUES (?, ?, ?, ?, ?, ?)", task)


def logged_tasks(db: sqlite3.Connection) -> list[LoggedTask]:
    rows = db.execute("SELECT at, task, tier, estimate, status, model FROM logged")
    return [LoggedTask._make(row) for row in rows]
