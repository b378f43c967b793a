"""The episodes' own small index: the team's folder and this clone's. The error hook reads it as it lies."""

import contextlib
import json
import os
import sqlite3
from collections.abc import Iterator

from teamlore.index import database, errors, stamps, terms
from teamlore.model import episode as episodes
from teamlore.store.episodes import load, paths
from teamlore.system.project import Project

_TABLES = """
CREATE TABLE episodes (n INTEGER PRIMARY KEY, path TEXT UNIQUE, stamp TEXT, id TEXT, date TEXT, data TEXT);
CREATE TABLE recoveries (n INTEGER, pattern TEXT, error TEXT, fix TEXT, at TEXT);
CREATE VIRTUAL TABLE search USING fts5 (task, story, tokenize = "porter unicode61 remove_diacritics 2");
PRAGMA user_version = 1;
"""


class IndexedEpisode:
    def __init__(self, row: sqlite3.Row) -> None:
        self.number: int = row["n"]
        self.id: str = row["id"]
        self.path: str = row["path"]
        self.date: str | None = row["date"]
        self._data: str = row["data"]

    @property
    def content(self) -> episodes.Episode:
        content: episodes.Episode = json.loads(self._data)
        return content


@contextlib.contextmanager
def current(project: Project) -> Iterator[sqlite3.Connection]:
    """It is a cache: a damaged one is replaced, and where none can be written one in memory does."""
    found = {}
    for path in paths(project):
        with contextlib.suppress(OSError):
            found[path] = f"{database.VERSION} {stamps.of_file(os.lstat(project.at(path)))}"
    for where in (database.of_episodes(project), database.of_episodes(project), ":memory:")[
        0 if found or os.path.exists(database.of_episodes(project)) else 2 :
    ]:
        try:
            project.make_state("index") if where != ":memory:" else None
            db = database.connect(where)
            _catch_up(project, db, found)
            break
        except (sqlite3.DatabaseError, OSError) as error:
            if not isinstance(error, sqlite3.OperationalError):
                with contextlib.suppress(OSError):
                    os.unlink(where)
    with contextlib.closing(db):
        yield db


def _catch_up(project: Project, db: sqlite3.Connection, found: dict[str, str]) -> None:
    is_new = not db.execute("PRAGMA user_version").fetchone()[0]
    if not is_new and dict(db.execute("SELECT path, stamp FROM episodes").fetchall()) == found:
        return
    with db:
        db.execute("BEGIN IMMEDIATE")
        for statement in (
            () if db.execute("PRAGMA user_version").fetchone()[0] else _TABLES.strip().split("\n")
        ):
            db.execute(statement)
        known = {row["path"]: row for row in db.execute("SELECT n, path, stamp FROM episodes")}
        for path, row in known.items():
            for table, key in (("episodes", "n"), ("recoveries", "n"), ("search", "rowid")) * (
                found.get(path) != row["stamp"]
            ):
                db.execute(f"DELETE FROM {table} WHERE {key} = ?", (row["n"],))
        for path, stamp in found.items():
            if path not in known or known[path]["stamp"] != stamp:
                _insert(project, db, path, stamp)


def _insert(project: Project, db: sqlite3.Connection, path: str, stamp: str) -> None:
    try:
        episode = load(project, path)
    except ValueError:
        db.execute(
            "INSERT INTO episodes (path, stamp) VALUES (?, ?)", (path, stamp)
        )  # `check` names the cause.
        return
    name = os.path.basename(path).removesuffix(".json")
    row = (path, stamp, name, episodes.day(episode), json.dumps(episode))
    n = db.execute("INSERT INTO episodes VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid
    said = [
        episodes.text(item.get(key))
        for kind in ("events", "decisions")
        for item in episodes.items(episode, kind)
        for key in ("content", "context", "chosen", "rationale")
    ]
    story = " ".join(
        (name, *said, *episodes.texts(episode, "lessons"), *episodes.texts(episode, "files"))
    )
    db.execute(
        "INSERT INTO search (rowid, task, story) VALUES (?, ?, ?)",
        (n, *map(terms.for_index, (episodes.text(episode.get("task")), story))),
    )
    for recovery in episodes.items(episode, "recoveries"):
        error, fix, at = (episodes.text(recovery.get(key)) for key in ("error", "fix", "at"))
        if fix and (pattern := errors.pattern(error)):
            db.execute(
                "INSERT INTO recoveries VALUES (?, ?, ?, ?, ?)", (n, pattern, error, fix, at)
            )


def every(db: sqlite3.Connection) -> list[IndexedEpisode]:
    """Newest first. One that is both local and the team's is listed once."""
    sql = """SELECT min(path NOT LIKE '%/memory/episodes/%'), * FROM episodes
        WHERE id NOT NULL GROUP BY id ORDER BY date DESC, id DESC"""
    return [IndexedEpisode(row) for row in db.execute(sql)]


def matching(db: sqlite3.Connection, words: list[str]) -> list[tuple[IndexedEpisode, float]]:
    """Best first: those that have at least half of the words."""
    expressions = list(map(terms.expression, words[:40]))
    held: dict[int, int] = {}
    for expression in expressions:
        for (n,) in db.execute("SELECT rowid FROM search(?)", (expression,)):
            held[n] = held.get(n, 0) + 1
    sql = "SELECT rowid, -bm25(search, 3, 1) FROM search(?)"
    scores = dict(db.execute(sql, (" OR ".join(expressions),)).fetchall()) if expressions else {}
    rows = [row for row in every(db) if held.get(row.number, 0) * 2 >= max(1, len(expressions))]
    return sorted(
        ((row, scores[row.number] * held[row.number]) for row in rows), key=lambda pair: -pair[1]
    )
