"""Opens the ledger's database, and gives it the tables that it lacks."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator

from teamlore.model import limits
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.system import requirements
from teamlore.system.project import Project
from teamlore.system.settings import require_format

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
# A ledger that lacks these was filled without regard to running totals and forks. So its
# transcripts are read again, and any of its responses may turn out to be a copy.
_LATER_PARTS = (
    """
    CREATE TABLE checkpoints (
        since TEXT, duration INTEGER, at TEXT, spends TEXT, is_priced INTEGER,
        answered_at TEXT, forked_at TEXT, session INTEGER,
        PRIMARY KEY (since, duration, spends)
    )
    """,
    "ALTER TABLE usage ADD COLUMN copied INTEGER DEFAULT 1",
    "UPDATE files SET stamp = '', position = 0, skipped = 0",
)
# What `settled.py` keeps of a session whose single responses it has dropped.
_SETTLED_TABLES = (
    "CREATE TABLE IF NOT EXISTS settled_sums AS SELECT * FROM sums WHERE 0",
    "CREATE TABLE IF NOT EXISTS settled_checkpoints AS SELECT * FROM checkpoints WHERE 0",
    "CREATE INDEX IF NOT EXISTS settled_starts ON settled_checkpoints (since)",
    "CREATE TABLE IF NOT EXISTS settled_hashes (hash INTEGER PRIMARY KEY)",
)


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
        requirements.require_sqlite()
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
    _add_later_parts(db)
    db.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
    return db


def _add_later_parts(db: sqlite3.Connection) -> None:
    db.execute("BEGIN IMMEDIATE")
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'checkpoints'").fetchone():
        for statement in _LATER_PARTS:
            db.execute(statement)
    for statement in _SETTLED_TABLES:
        db.execute(statement)
    db.execute("COMMIT")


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
