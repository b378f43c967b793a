"""The cache of what a checkout has and has lost, kept beside the index. Losing it costs time."""

import os
import sqlite3

from teamlore.system.project import Project

# Raise this when the tables, or the way in which history is read, change.
_VERSION = 3
# How long to wait for another process that has the file locked.
_BUSY_SECONDS = 0.2
# Stands for the commit of a change that has none yet.
UNCOMMITTED = ""

_TABLES = """
    CREATE TABLE IF NOT EXISTS facts (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;

    -- HEAD's history. A later commit has a higher position.
    CREATE TABLE IF NOT EXISTS commits (
        id TEXT PRIMARY KEY, position INTEGER, made_at INTEGER,
        unread_paths INTEGER, unread_code INTEGER
    ) WITHOUT ROWID;

    -- Each file that a commit removed or renamed, and its folders. `name` is the last part.
    CREATE TABLE IF NOT EXISTS removals (
        name TEXT, path TEXT, commit_id TEXT, is_folder INTEGER, successor TEXT,
        PRIMARY KEY (name, path, commit_id)
    ) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS removals_successor ON removals (successor);

    -- Each note that a commit added or changed.
    CREATE TABLE IF NOT EXISTS writings (
        path TEXT, commit_id TEXT, PRIMARY KEY (path, commit_id)
    ) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS writings_commit ON writings (commit_id);

    -- Whether the record at `path` had a word before the commit in which the thing was lost.
    CREATE TABLE IF NOT EXISTS timings (
        path TEXT, word TEXT, commit_id TEXT, stamp TEXT, timing TEXT,
        PRIMARY KEY (path, word, commit_id)
    ) WITHOUT ROWID;

    -- Today's files and folders. `absence` is empty, or why one is not on the disk and not lost.
    CREATE TABLE IF NOT EXISTS paths (
        name TEXT, path TEXT, absence TEXT, PRIMARY KEY (name, path, absence)
    ) WITHOUT ROWID;

    -- Each identifier that a commit began or ceased to define, and each dependency.
    CREATE TABLE IF NOT EXISTS definitions (
        name TEXT, commit_id TEXT, path TEXT, is_removal INTEGER, successor TEXT,
        PRIMARY KEY (name, commit_id)
    ) WITHOUT ROWID;

    -- A file in which an identifier was last seen. `path` is empty if no file had it.
    CREATE TABLE IF NOT EXISTS searches (
        name TEXT PRIMARY KEY, path TEXT, searched_at_ns INTEGER
    ) WITHOUT ROWID;

    -- The doubts about each record that was judged since the other tables last changed.
    CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, answer TEXT) WITHOUT ROWID;

    -- The answers that rest on more than these tables and the files that they watch.
    CREATE TABLE IF NOT EXISTS fragile_answers (key TEXT PRIMARY KEY) WITHOUT ROWID;

    -- The technologies with no file left, and the last file of each.
    CREATE TABLE IF NOT EXISTS technologies (
        name TEXT PRIMARY KEY, path TEXT, commit_id TEXT
    ) WITHOUT ROWID;
"""


def location(project: Project) -> str:
    return os.path.join(project.state, "index", f"{project.checkout}.sqlite-losses-{_VERSION}")


def open_to_read(project: Project) -> sqlite3.Connection:
    """Open the cache. Where there is none, raise as SQLite does for one that it cannot read."""
    if not os.path.exists(location(project)):
        raise sqlite3.OperationalError("no cache")
    return sqlite3.connect(location(project), timeout=_BUSY_SECONDS)


def open_to_write(project: Project) -> sqlite3.Connection:
    project.make_state("index")
    return _with_tables(location(project))


def open_in_memory() -> sqlite3.Connection:
    return _with_tables(":memory:")


def _with_tables(file: str) -> sqlite3.Connection:
    # The garbage collector closes it, on whichever thread that runs.
    db = sqlite3.connect(file, timeout=_BUSY_SECONDS, check_same_thread=False)
    try:
        db.execute("PRAGMA synchronous = OFF")
        db.executescript(_TABLES)
    except sqlite3.DatabaseError:
        db.close()
        raise
    return db


def fact(db: sqlite3.Connection, key: str) -> str:
    row = db.execute("SELECT value FROM facts WHERE key = ?", (key,)).fetchone()
    if row is None:
        return ""
    return str(row[0])


def set_fact(db: sqlite3.Connection, key: str, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (key, value))


def is_current(project: Project, db: sqlite3.Connection) -> bool:
    """Say whether all history was read, and git has changed neither HEAD nor its index since."""
    return fact(db, "finished") == stamp(project)


def stamp(project: Project) -> str:
    """Return a text that changes with HEAD, git's index and the depth of the clone."""
    own = project.git_dir or ""
    common = project.common_dir or ""
    return stamp_of(
        *project.head_files(),
        os.path.join(own, "index"),
        os.path.join(common, "shallow"),
    )


def depth_stamp(project: Project) -> str:
    """Return a text that changes when a shallow clone gets more history, or less."""
    return stamp_of(os.path.join(project.common_dir or "", "shallow"))


def stamp_of(*files: str) -> str:
    """Return a text that changes when one of these files is written, made or removed."""
    parts = []
    for file in files:
        try:
            status = os.stat(file)
            parts.append(f"{status.st_mtime_ns}:{status.st_size}:{status.st_ino}")
        except (OSError, ValueError):
            parts.append("none")
    return " ".join(parts)
