"""Reads the errors that earlier episodes overcame. The error hook uses this."""

import contextlib
import sqlite3

from teamlore.index import database
from teamlore.system.project import Project

# How long the hook waits for another process that holds the index.
_BUSY_SECONDS = 0.3
_SELECT = "SELECT pattern, error, fix, id, date, path FROM recoveries JOIN episodes USING (n)"


class Recovery:
    """An error and what ended it, with the id, date and file of the episode."""

    def __init__(self, row: sqlite3.Row) -> None:
        self.pattern: str = row["pattern"]
        self.error: str = row["error"]
        self.fix: str = row["fix"]
        self.episode: str = row["id"]
        self.date: str | None = row["date"]
        self.path: str = row["path"]


def newest_first(project: Project) -> list[Recovery]:
    """Return the recoveries without refreshing the index, or none if it cannot be read now."""
    try:
        db = database.connect(database.of_episodes(project), _BUSY_SECONDS)
        with contextlib.closing(db):
            return [Recovery(row) for row in db.execute(f"{_SELECT} ORDER BY date DESC, id DESC")]
    except sqlite3.Error:
        return []


def elsewhere(db: sqlite3.Connection, pattern: str, episode: str, at: str) -> list[Recovery]:
    """Return one recovery from this error for each other episode, oldest first.

    An episode that overcame it at the same moment is a fork of this one, and is left out.
    """
    sql = f"""
        {_SELECT} WHERE pattern = :pattern AND id != :episode
        AND n NOT IN (SELECT n FROM recoveries WHERE at = :at AND pattern = :pattern)
        GROUP BY id ORDER BY date
    """
    rows = db.execute(sql, {"pattern": pattern, "episode": episode, "at": at})
    return [Recovery(row) for row in rows]
