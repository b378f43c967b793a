"""The index file: where it is, its tables, and whether it matches the shelves."""

import os
import sqlite3

from teamlore import __version__
from teamlore.system.project import Project

# Raise the number when the tables or anything that a layout reads changes. The index is then rebuilt.
VERSION = f"{__version__}/11"
_BUSY_SECONDS = 60
_TABLES = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE files (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, hash TEXT NOT NULL, role TEXT) WITHOUT ROWID;
CREATE TABLE records (
    n INTEGER PRIMARY KEY, id TEXT, path TEXT, shelf TEXT, type TEXT, title TEXT, date TEXT, tags TEXT,
    stated_status TEXT, status TEXT, stated_review TEXT, review TEXT, text_key TEXT, exact_key TEXT,
    keywords TEXT, cites TEXT, stale_after TEXT, severity TEXT, finished INTEGER, line INTEGER, is_entry INTEGER,
    frequency INTEGER, occasions INTEGER, last_seen TEXT, approved_on TEXT, reach TEXT
);
CREATE INDEX records_id ON records (id);
CREATE INDEX records_path ON records (path);
CREATE INDEX records_exact_key ON records (exact_key);
CREATE INDEX records_reach ON records (reach);
CREATE TABLE contents (n INTEGER PRIMARY KEY, fields TEXT, head TEXT, body TEXT, tail TEXT);
CREATE TABLE links (n INTEGER, relation TEXT, target TEXT, by_path INTEGER, line INTEGER, resolved TEXT);
CREATE INDEX links_n ON links (n);
CREATE INDEX links_resolved ON links (resolved);
CREATE TABLE refs (n INTEGER, relation TEXT, target TEXT, line INTEGER);
CREATE INDEX refs_n ON refs (n);
CREATE INDEX refs_target ON refs (relation, target);
CREATE TABLE keywords (path TEXT, target TEXT, words TEXT);
CREATE INDEX keywords_path ON keywords (path);
CREATE INDEX keywords_target ON keywords (target);
CREATE TABLE vectors (n INTEGER PRIMARY KEY, data BLOB);
CREATE TABLE signs (n INTEGER PRIMARY KEY, bits BLOB);
CREATE TABLE findings (code TEXT, level TEXT, record TEXT, path TEXT, line INTEGER, message TEXT, code_at TEXT);
CREATE INDEX findings_path ON findings (path);
CREATE VIRTUAL TABLE search USING fts5 (
    title, summary, keywords, body,
    tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M*'"
);
"""


def location(project: Project) -> str:
    return os.path.join(project.state, "index", f"{project.checkout}.sqlite")


def of_episodes(project: Project) -> str:
    return os.path.join(project.state, "index", f"{project.checkout}.episodes")


def connect(where: str, busy_seconds: float = _BUSY_SECONDS) -> sqlite3.Connection:
    # The rollback journal, not WAL: it needs no mode switch on a cold start, and reads on a read-only disk.
    db = sqlite3.connect(where, timeout=busy_seconds, isolation_level=None)
    db.row_factory = sqlite3.Row
    return db


def create(db: sqlite3.Connection) -> None:
    db.executescript(f"BEGIN; {_TABLES} INSERT INTO meta VALUES ('version', '{VERSION}'); COMMIT;")


def is_this_version(db: sqlite3.Connection) -> bool:
    has_tables = db.execute("SELECT 1 FROM sqlite_master WHERE name = 'meta'").fetchone()
    return bool(has_tables) and meta(db, "version") == VERSION


def meta(db: sqlite3.Connection, key: str) -> str | None:
    row = db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
    return row[0] if row else None


def set_meta(db: sqlite3.Connection, key: str, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))


def is_busy(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")


def cannot_write(error: sqlite3.Error) -> bool:
    causes = ("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_PERM")
    return getattr(error, "sqlite_errorname", "").startswith(causes)
