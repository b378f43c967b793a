"""The index file: where it is, its tables, and how to open it."""

import json
import os
import sqlite3

from teamlore import __version__
from teamlore.system.project import Project

# Raise the number when the tables or anything that a layout reads changes.
# The index is then rebuilt.
VERSION = f"{__version__}/19"
# How long to wait for another process that holds the index.
_BUSY_SECONDS = 60
_FEW_PAGES = 64
# In every table `n` is the record's number, which is also its rowid in `search`.
_TABLES = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);

-- Every file on a shelf. `role` says what one that holds no record is instead.
-- `has_rules` marks one on a shelf of rule files.
CREATE TABLE files (
    path TEXT PRIMARY KEY, stamp TEXT NOT NULL, hash TEXT NOT NULL, role TEXT,
    has_rules INTEGER
) WITHOUT ROWID;

-- See `tally`. `names` are those of some files in the folder, joined by slashes.
CREATE TABLE tallies (folder TEXT, names TEXT, totals TEXT);

-- See IndexedRecord. The rules that are always on have an `always_position` among themselves.
CREATE TABLE records (
    n INTEGER PRIMARY KEY, id TEXT, path TEXT, shelf TEXT, type TEXT, title TEXT, date TEXT,
    tags TEXT, stated_status TEXT, status TEXT, stated_review TEXT, review TEXT, text_key TEXT,
    exact_key TEXT, keywords TEXT, cites TEXT, stale_after TEXT, severity TEXT, finished INTEGER,
    line INTEGER, is_entry INTEGER, frequency INTEGER, occasions INTEGER, last_seen TEXT,
    approved_on TEXT, reach TEXT, loaded_by TEXT DEFAULT '', copy_on TEXT DEFAULT '',
    always_position INTEGER, is_amended INTEGER
);
CREATE INDEX records_id ON records (id);
CREATE INDEX records_path ON records (path);
CREATE INDEX records_exact_key ON records (exact_key);
CREATE INDEX records_reach ON records (reach);
-- These spare `relations` a look at every record.
CREATE INDEX records_retired ON records (n) WHERE status != stated_status;
CREATE INDEX records_listed ON records (path, keywords) WHERE keywords != '';

-- `fields` is JSON. `head` and `tail` are the record's text before and after its body.
-- A body that holds a secret is handed out as `redacted_body`.
CREATE TABLE contents (
    n INTEGER PRIMARY KEY, fields TEXT, head TEXT, body TEXT, tail TEXT, redacted_body TEXT
);

-- See IndexedLink. `resolved` is the id of the record that the link leads to.
-- `name` is its rough name.
CREATE TABLE links (
    n INTEGER, relation TEXT, target TEXT, by_path INTEGER, line INTEGER, resolved TEXT,
    is_doubtful INTEGER, name TEXT
);
CREATE INDEX links_n ON links (n);
CREATE INDEX links_resolved ON links (resolved, relation);
CREATE INDEX links_name ON links (name);
CREATE INDEX links_relation ON links (relation, n);

-- See `link_names`. `unsettled` has those of the records that were read or removed since the links
-- were last resolved.
CREATE TABLE names (n INTEGER, name TEXT, PRIMARY KEY (n, name)) WITHOUT ROWID;
CREATE INDEX names_name ON names (name);
CREATE TABLE unsettled (name TEXT PRIMARY KEY) WITHOUT ROWID;

-- See Reference.
CREATE TABLE refs (n INTEGER, relation TEXT, target TEXT, line INTEGER);
CREATE INDEX refs_n ON refs (n);
CREATE INDEX refs_target ON refs (relation, target);

-- The index file at `path` lists the file `target` under these words.
CREATE TABLE keywords (path TEXT, target TEXT, words TEXT);
CREATE INDEX keywords_path ON keywords (path);
CREATE INDEX keywords_target ON keywords (target);

-- A record's vectors, and one bit for each dimension to find the nearest ones quickly.
CREATE TABLE vectors (n INTEGER PRIMARY KEY, data BLOB);
CREATE TABLE signs (n INTEGER PRIMARY KEY, bits BLOB);

CREATE TABLE findings (
    code TEXT, level TEXT, record TEXT, path TEXT, line INTEGER, message TEXT, code_at TEXT
);
CREATE INDEX findings_path ON findings (path);

CREATE VIRTUAL TABLE search USING fts5 (
    title, summary, keywords, body,
    tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M*'"
);
"""
_WRITE_FAILURES = (
    "SQLITE_READONLY",
    "SQLITE_CANTOPEN",
    "SQLITE_FULL",
    "SQLITE_IOERR",
    "SQLITE_PERM",
)


def location(project: Project) -> str:
    """Return the path of this checkout's index of records."""
    return os.path.join(project.state, "index", f"{project.checkout}.sqlite")


def of_episodes(project: Project) -> str:
    """Return the path of this checkout's index of episodes."""
    return os.path.join(project.state, "index", f"{project.checkout}.episodes")


def connect(where: str, busy_seconds: float = _BUSY_SECONDS) -> sqlite3.Connection:
    # The rollback journal, not WAL: it needs no mode switch on a cold start,
    # and reads on a read-only disk.
    db = sqlite3.connect(where, timeout=busy_seconds, isolation_level=None)
    db.row_factory = sqlite3.Row
    return db


def create(db: sqlite3.Connection) -> None:
    db.executescript(f"BEGIN; {_TABLES} INSERT INTO meta VALUES ('version', '{VERSION}'); COMMIT;")


def keep_few_pages(db: sqlite3.Connection) -> None:
    """Suit a short reading, which needs most pages once. Fresh memory costs more than a read."""
    db.execute(f"PRAGMA cache_size = {_FEW_PAGES}")


def begin_reading(db: sqlite3.Connection) -> None:
    """Make the queries that follow see one state of the index, whoever writes meanwhile."""
    db.execute("BEGIN")


def commit_and_go_on(db: sqlite3.Connection) -> None:
    """Save the work so far, so that an interrupted refresh can resume from here."""
    db.execute("COMMIT")
    db.execute("BEGIN IMMEDIATE")


def is_this_version(db: sqlite3.Connection) -> bool:
    has_tables = db.execute("SELECT 1 FROM sqlite_master WHERE name = 'meta'").fetchone()
    if not has_tables:
        return False
    return meta(db, "version") == VERSION


def meta(db: sqlite3.Connection, key: str) -> str | None:
    """Return a fact about the index as a whole, or None if it was never set."""
    row = db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
    if row is None:
        return None
    return str(row["value"])


def last_updated(db: sqlite3.Connection) -> str | None:
    """Return when a change on the shelves last reached the index."""
    return meta(db, "updated")


def folder_stamps(db: sqlite3.Connection) -> dict[str, str]:
    """Return each shelf folder's stamp from when it was last listed."""
    return dict(json.loads(meta(db, "folders") or "{}"))


def set_meta(db: sqlite3.Connection, key: str, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))


def is_busy(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")


def cannot_write(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(_WRITE_FAILURES)
