"""Every response's token counts, kept so that totals outlive the transcripts. It is local state, not a cache."""

import contextlib
import json
import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator

from teamlore.model import dates, limits
from teamlore.model.errors import TeamloreError
from teamlore.sessions import wording
from teamlore.sessions.contract import Unknown, reader_for
from teamlore.sessions.transcript import Transcript
from teamlore.system.project import Project
from teamlore.system.settings import require_format

# Prices change with the size of a request, at these numbers of input tokens.
BANDS = (32_000, 128_000, 200_000, 256_000, 272_000, 512_000, 1_000_000)
_BATCH = 20_000
_HEAD_BYTES = 1000
_TABLES = f"""
CREATE TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, value TEXT);
CREATE TABLE IF NOT EXISTS roots (root TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS files (
    name TEXT PRIMARY KEY, stamp TEXT, position INTEGER, head INTEGER, state TEXT, skipped INTEGER
);
CREATE TABLE IF NOT EXISTS sessions (n INTEGER PRIMARY KEY, host TEXT, id TEXT, task TEXT, UNIQUE (host, id));
CREATE TABLE IF NOT EXISTS usage (
    key TEXT PRIMARY KEY, at TEXT, model TEXT, input INTEGER, output INTEGER, cache_read INTEGER, cache_write INTEGER,
    cache_write_1h INTEGER, reasoning INTEGER, cost REAL, message TEXT, side INTEGER, session INTEGER
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS sums (
    session, day, model, band, has_cost, last, input, output, cache_read, cache_write, cache_write_1h, reasoning, cost
);
CREATE TABLE IF NOT EXISTS rates (key TEXT PRIMARY KEY, rates TEXT);
CREATE TABLE IF NOT EXISTS logged (at TEXT, task TEXT, tier TEXT, estimate INTEGER, status TEXT, model TEXT);
PRAGMA user_version = {limits.FORMAT};
"""
_COLUMNS = ("input", "output", "cache_read", "cache_write", "cache_write_1h", "reasoning", "cost")
_PUT = f"""
    INSERT INTO usage VALUES (?{", ?" * 12}) ON CONFLICT DO UPDATE
    SET {", ".join(f"{column} = excluded.{column}" for column in (*_COLUMNS, "side"))}
    WHERE (NOT excluded.side, {" + ".join(f"excluded.{column}" for column in _COLUMNS[:-1])})
        > (NOT side, {" + ".join(_COLUMNS[:-1])})
"""
_SUM = f"""
    INSERT INTO sums SELECT
        session, coalesce(date(at), ''), model,
        {" + ".join(f"(input + cache_read + cache_write > {size})" for size in BANDS)},
        cost NOT NULL, max(at), {", ".join(f"sum({column})" for column in _COLUMNS)}
    FROM usage WHERE NOT side OR message NOT IN (SELECT message FROM usage WHERE NOT side) GROUP BY 1, 2, 3, 4, 5
"""


@contextlib.contextmanager
def opened(project: Project, name: str = "ledger") -> Iterator[sqlite3.Connection]:
    """Where state is read-only, a copy in memory."""
    location = os.path.join(project.state, "usage", f"{name}.sqlite")
    try:
        with contextlib.closing(_connect(project, location)) as db:
            yield db
    except sqlite3.DatabaseError as error:
        if "BUSY" in getattr(error, "sqlite_errorname", ""):
            raise TeamloreError(
                "busy", "Another process is reading the transcripts.", "Try again."
            ) from None
        hint = "Move it away. Totals then start again from the transcripts that still exist."
        raise TeamloreError("damaged-state", f"{location} cannot be used: {error}.", hint) from None


def _connect(project: Project, location: str) -> sqlite3.Connection:
    with contextlib.suppress(OSError):
        project.make_state("usage")
    folder = os.path.dirname(location)
    is_writable = os.access(folder, os.W_OK) and (
        not os.path.exists(location) or os.access(location, os.W_OK)
    )
    db = sqlite3.connect(location if is_writable else ":memory:", timeout=120, isolation_level=None)
    if not is_writable and os.path.isfile(location):
        with contextlib.closing(sqlite3.connect(location)) as saved:
            saved.backup(db)
    db.row_factory = sqlite3.Row
    if version := db.execute("PRAGMA user_version").fetchone()[0]:
        require_format(version, location)
    else:
        db.executescript(_TABLES)
    db.execute("PRAGMA cache_size = -30000")
    return db


def roots(project: Project, db: sqlite3.Connection) -> list[str]:
    """Also those of worktrees that have been removed."""
    known = [root for (root,) in db.execute("SELECT root FROM roots")]
    new = [root for root in project.checkouts() if root not in known and root.isprintable()]
    db.executemany("INSERT OR IGNORE INTO roots VALUES (?)", ((root,) for root in new))
    return known + new


def _name(found: Transcript) -> str:
    return f"{found.location!a} {found.part!a}"


def knows(db: sqlite3.Connection, found: Transcript) -> bool:
    return db.execute("SELECT 1 FROM files WHERE name = ?", (_name(found),)).fetchone() is not None


def take_in(project: Project, db: sqlite3.Connection, transcripts: Iterable[Transcript]) -> None:
    """Reads what is new. A place is saved with the counts before it, so an interruption loses and repeats nothing."""
    stamps = dict(db.execute("SELECT name, stamp FROM files").fetchall())
    changed = [found for found in transcripts if stamps.get(_name(found)) != found.stamp]
    db.execute("BEGIN IMMEDIATE")
    waiting = 0
    for done, found in enumerate(changed, 1):
        try:
            waiting += _read(db, found)
        except OSError as error:
            project.notify(f"Skipped {found.location}: {error.strerror}.")
        if found.too_long:
            project.notify(f"Skipped {found.too_long} line(s) of over 50 MiB in {found.location}.")
        if waiting > _BATCH:
            waiting = 0
            db.execute("COMMIT")
            db.execute("BEGIN IMMEDIATE")
        project.progress(done, len(changed))
    if db.execute("DELETE FROM meta WHERE key = 'unsummed'").rowcount:
        db.execute("DELETE FROM sums")
        db.execute(_SUM)
    db.execute("COMMIT")


def _read(db: sqlite3.Connection, found: Transcript) -> int:
    known = db.execute("SELECT * FROM files WHERE name = ?", (_name(found),)).fetchone()
    state: dict[str, str] = {}
    # A file that was replaced or cut is read again. What it held before still counts, once.
    if known and known["position"] and known["head"] == _head(found, known["position"]):
        found.position, found.skipped, state = (
            known["position"],
            known["skipped"],
            json.loads(known["state"]),
        )
    reader, rows, count = reader_for(found.host)(state), [], 0
    db.execute("INSERT OR IGNORE INTO meta VALUES ('unsummed', '')")
    sessions: dict[str | None, int] = {}
    for line in found.lines():
        try:
            for usage in reader.usage(line):
                if (session := state.get("session")) not in sessions:
                    sessions[session] = _session(db, found, session)
                if (
                    usage.input
                    or usage.output
                    or usage.cache_read
                    or usage.cache_write
                    or usage.reasoning
                ):
                    rows.append(
                        (
                            f"{found.host} {usage.key!a}",
                            *map(_safe, usage[1:3]),
                            *usage[3:10],
                            ascii(usage.message),
                            usage.side,
                            sessions[session],
                        )
                    )
            if "task" not in state:
                for act in reader.acts(line):
                    if act.kind == "prompt" and (task := wording.request(act.text)):
                        state.setdefault("task", task)
        except Unknown:
            found.skipped += 1
        if len(rows) >= _BATCH:
            count += len(rows)
            db.executemany(_PUT, rows)
            rows.clear()
    db.executemany(_PUT, rows)
    if "task" in state:
        n = _session(db, found, state.get("session"))
        db.execute("UPDATE sessions SET task = ? WHERE n = ? AND task IS NULL", (state["task"], n))
    place = (
        found.stamp,
        found.position,
        _head(found, found.position),
        json.dumps(state),
        found.skipped + found.too_long,
    )
    db.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?)", (_name(found), *place))
    return count + len(rows)


def _safe(text: object) -> str:
    return (
        text
        if type(text) is str and text.isascii()
        else str(text).encode(errors="replace").decode()
    )


def _session(db: sqlite3.Connection, found: Transcript, name: str | None) -> int:
    key = (found.host, _safe(name or os.path.basename(found.location).rpartition(".")[0]))
    db.execute("INSERT OR IGNORE INTO sessions (host, id) VALUES (?, ?)", key)
    return int(db.execute("SELECT n FROM sessions WHERE host = ? AND id = ?", key).fetchone()[0])


def _head(found: Transcript, position: int) -> int:
    """A checksum of the first and the last bytes before this place."""
    if not position:
        return 0
    with open(found.location, "rb") as file:
        start = file.read(min(position, _HEAD_BYTES))
        file.seek(max(0, position - _HEAD_BYTES))
        return zlib.crc32(start + file.read(min(position, _HEAD_BYTES)))


def log(
    db: sqlite3.Connection, task: str, tier: str, estimate: int, status: str, model: str | None
) -> None:
    db.execute(
        "INSERT INTO logged VALUES (?, ?, ?, ?, ?, ?)",
        (dates.now(), task, tier, estimate, status, model),
    )
