"""Vectors by the hash of their text, for the whole clone. Losing them only costs time."""

import contextlib
import os
import sqlite3

from teamlore.system.project import Project

# Waiting longer would cost more than computing a few vectors again.
_BUSY_SECONDS = 0.1
# A damaged cache is deleted at the first attempt, and made anew at the second.
_ATTEMPTS_ON_DISK = 2


def opened(project: Project, name: str) -> sqlite3.Connection:
    """Open a cache, replacing a damaged one. If there can be none on disk, one in memory does."""
    location = os.path.join(project.state, "index", name)
    for _ in range(_ATTEMPTS_ON_DISK):
        try:
            return _connect(location)
        except sqlite3.OperationalError:
            pass  # It is busy or read-only, but not damaged.
        except sqlite3.DatabaseError:
            with contextlib.suppress(OSError):
                os.unlink(location)
    return _connect(":memory:")


def _connect(location: str) -> sqlite3.Connection:
    cache = sqlite3.connect(location, timeout=_BUSY_SECONDS)
    try:
        # A cache that a power cut damages is made anew, so nobody need wait for the disk.
        cache.execute("PRAGMA synchronous = OFF")
        cache.execute("CREATE TABLE IF NOT EXISTS vectors (key TEXT UNIQUE, data BLOB)")
    except sqlite3.DatabaseError:
        cache.close()  # Windows does not remove an open file.
        raise
    return cache


def get(cache: sqlite3.Connection, key: str) -> bytes | None:
    with contextlib.suppress(sqlite3.DatabaseError):
        row = cache.execute("SELECT data FROM vectors WHERE key = ?", (key,)).fetchone()
        if row:
            return bytes(row[0])
    return None


def put(cache: sqlite3.Connection, key: str, data: bytes) -> None:
    with contextlib.suppress(sqlite3.DatabaseError):
        cache.execute("INSERT OR IGNORE INTO vectors VALUES (?, ?)", (key, data))


def trim_and_save(cache: sqlite3.Connection, most_entries: int) -> None:
    """Drop the oldest entries beyond `most_entries`, and commit the new ones."""
    with contextlib.suppress(sqlite3.DatabaseError):
        sql = "DELETE FROM vectors WHERE rowid < (SELECT max(rowid) FROM vectors) - ?"
        cache.execute(sql, (most_entries,))
        cache.commit()
