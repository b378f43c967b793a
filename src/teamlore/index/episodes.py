"""The episodes' own small index, of the team's folder and of this clone's.

The error hook reads it without refreshing it; see `recoveries`.
"""

import contextlib
import json
import os
import sqlite3
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.index import database, errors, terms
from teamlore.model import episode as fields
from teamlore.store.episodes import load, paths
from teamlore.system import stamps
from teamlore.system.project import Project

# Separate statements, because `executescript` would end the transaction that they run in.
_TABLES = (
    """CREATE TABLE episodes (
        n INTEGER PRIMARY KEY, path TEXT UNIQUE, stamp TEXT, id TEXT, date TEXT, data TEXT
    )""",
    "CREATE TABLE recoveries (n INTEGER, pattern TEXT, error TEXT, fix TEXT, at TEXT)",
    """CREATE VIRTUAL TABLE search USING fts5 (
        task, story, tokenize = "porter unicode61 remove_diacritics 2"
    )""",
    "PRAGMA user_version = 1",
)
# A damaged file is deleted at the first attempt, and made anew at the second.
_ATTEMPTS_ON_DISK = 2
_MOST_QUERY_WORDS = 40


class IndexedEpisode:
    def __init__(self, row: sqlite3.Row) -> None:
        self.number: int = row["n"]
        self.id: str = row["id"]
        self.path: str = row["path"]
        self.date: str | None = row["date"]
        self._data: str = row["data"]

    @property
    def content(self) -> fields.Episode:
        content: fields.Episode = json.loads(self._data)
        return content


class Match(NamedTuple):
    episode: IndexedEpisode
    score: float


@contextlib.contextmanager
def current(project: Project) -> Iterator[sqlite3.Connection]:
    """Open the index and bring it up to date.

    It is a cache: a damaged one is replaced, and where none can be written one in memory does.
    """
    with contextlib.closing(_open(project)) as db:
        yield db


def every(db: sqlite3.Connection) -> list[IndexedEpisode]:
    """Return the episodes, newest first. One that is both local and the team's is listed once."""
    # With `min`, SQLite takes the other columns from the row that has the minimum: the team's.
    sql = """
        SELECT min(path NOT LIKE '%/memory/episodes/%'), * FROM episodes
        WHERE id NOT NULL GROUP BY id ORDER BY date DESC, id DESC
    """
    return [IndexedEpisode(row) for row in db.execute(sql)]


def matching(db: sqlite3.Connection, words: list[str]) -> list[Match]:
    """Return the episodes that have at least half of the words, best first."""
    expressions = [terms.expression(word) for word in words[:_MOST_QUERY_WORDS]]
    if not expressions:
        return []
    words_held: Counter[int] = Counter()
    for expression in expressions:
        for (number,) in db.execute("SELECT rowid FROM search(?)", (expression,)):
            words_held[number] += 1
    # A word in the task weighs three times as much as one in the story.
    sql = "SELECT rowid, -bm25(search, 3, 1) FROM search(?)"
    scores = dict(db.execute(sql, (" OR ".join(expressions),)))
    matches = []
    for episode in every(db):
        count = words_held[episode.number]
        if count >= len(expressions) / 2:
            matches.append(Match(episode, scores[episode.number] * count))
    return sorted(matches, key=lambda match: -match.score)


def _open(project: Project) -> sqlite3.Connection:
    file_stamps = _file_stamps(project)
    location = database.of_episodes(project)
    if file_stamps or os.path.exists(location):
        for _ in range(_ATTEMPTS_ON_DISK):
            try:
                project.make_state("index")
                return _open_and_catch_up(project, location, file_stamps)
            except sqlite3.OperationalError:
                pass  # It is busy or read-only, but not damaged.
            except (sqlite3.DatabaseError, OSError):
                with contextlib.suppress(OSError):
                    os.unlink(location)
    return _open_and_catch_up(project, ":memory:", file_stamps)


def _file_stamps(project: Project) -> dict[str, str]:
    file_stamps = {}
    for path in paths(project):
        with contextlib.suppress(OSError):
            stamp = stamps.of_file(os.lstat(project.at(path)))
            file_stamps[path] = f"{database.VERSION} {stamp}"
    return file_stamps


def _open_and_catch_up(
    project: Project, location: str, file_stamps: dict[str, str]
) -> sqlite3.Connection:
    db = database.connect(location)
    with contextlib.ExitStack() as on_failure:
        on_failure.callback(db.close)
        _catch_up(project, db, file_stamps)
        on_failure.pop_all()
    return db


def _catch_up(project: Project, db: sqlite3.Connection, file_stamps: dict[str, str]) -> None:
    if _has_tables(db) and _indexed_stamps(db) == file_stamps:
        return
    with db:
        db.execute("BEGIN IMMEDIATE")
        # Ask again: another process may have done the work while this one waited for the lock.
        if not _has_tables(db):
            for statement in _TABLES:
                db.execute(statement)
        indexed_stamps = _indexed_stamps(db)
        for path, stamp in indexed_stamps.items():
            if file_stamps.get(path) != stamp:
                _forget(db, path)
        for path, stamp in file_stamps.items():
            if indexed_stamps.get(path) != stamp:
                _insert(project, db, path, stamp)


def _has_tables(db: sqlite3.Connection) -> bool:
    (version,) = db.execute("PRAGMA user_version").fetchone()
    return bool(version)


def _indexed_stamps(db: sqlite3.Connection) -> dict[str, str]:
    return dict(db.execute("SELECT path, stamp FROM episodes"))


def _forget(db: sqlite3.Connection, path: str) -> None:
    (number,) = db.execute("SELECT n FROM episodes WHERE path = ?", (path,)).fetchone()
    db.execute("DELETE FROM episodes WHERE n = ?", (number,))
    db.execute("DELETE FROM recoveries WHERE n = ?", (number,))
    db.execute("DELETE FROM search WHERE rowid = ?", (number,))


def _insert(project: Project, db: sqlite3.Connection, path: str, stamp: str) -> None:
    try:
        episode = load(project, path)
    except ValueError:
        # Only note that the file was seen. `check` names the cause.
        db.execute("INSERT INTO episodes (path, stamp) VALUES (?, ?)", (path, stamp))
        return
    name = os.path.basename(path).removesuffix(".json")
    values = (path, stamp, name, fields.day(episode), json.dumps(episode))
    sql = "INSERT INTO episodes (path, stamp, id, date, data) VALUES (?, ?, ?, ?, ?)"
    number = db.execute(sql, values).lastrowid

    task = terms.for_index(fields.text(episode.get("task")))
    story = terms.for_index(_story(name, episode))
    db.execute("INSERT INTO search (rowid, task, story) VALUES (?, ?, ?)", (number, task, story))

    for recovery in fields.items(episode, "recoveries"):
        error = fields.text(recovery.get("error"))
        fix = fields.text(recovery.get("fix"))
        at = fields.text(recovery.get("at"))
        pattern = errors.pattern(error)
        if fix and pattern:
            sql = "INSERT INTO recoveries (n, pattern, error, fix, at) VALUES (?, ?, ?, ?, ?)"
            db.execute(sql, (number, pattern, error, fix, at))


def _story(name: str, episode: fields.Episode) -> str:
    """Return all that a search should find an episode by, apart from its task."""
    parts = [name]
    for item in fields.items(episode, "events") + fields.items(episode, "decisions"):
        for key in ("content", "context", "chosen", "rationale"):
            parts.append(fields.text(item.get(key)))
    parts += fields.texts(episode, "lessons")
    parts += fields.texts(episode, "files")
    return " ".join(parts)
