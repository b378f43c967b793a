"""Adds the event log's lines to tables of totals, each line once.

A bookmark says how far a month's file has been counted. It is saved in the same transaction as the
counts, and the file is never rewritten, so neither a crash nor a hook that appends can upset them.
"""

import json
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from teamlore.store import events
from teamlore.store.events import Event
from teamlore.system.project import Project

# This many of each record's last deliveries, and of its last catches, stay known one by one.
LATEST = 8
# No brief is so large. A damaged line must not overflow a sum.
_MOST_TOKENS = 10**9

TABLES = {
    "bookmarks": "(file PRIMARY KEY, head, position)",
    "days": """(
        kind, day, host, hook, times, with_tokens, records, tokens, last_at,
        PRIMARY KEY (kind, day, host, hook)
    ) WITHOUT ROWID""",
    "record_days": """(
        kind, day, record, times, tokens, last_at, PRIMARY KEY (kind, day, record)
    ) WITHOUT ROWID""",
    # It repeats the sums of `record_days`, which grows too long to add up for every check.
    "records": "(kind, record, times, tokens, last_at, PRIMARY KEY (kind, record)) WITHOUT ROWID",
    "latest": "(kind, record, n, at, host, hook, PRIMARY KEY (kind, record, n)) WITHOUT ROWID",
    "renames": "(old, new)",
}
_ADDED = """
    times = times + excluded.times,
    tokens = tokens + excluded.tokens,
    last_at = max(last_at, excluded.last_at)
"""


class Bookmark(NamedTuple):
    """`head` is a checksum of the first line, which tells a file from a later one of its name."""

    head: int
    position: int


class _Count:
    def __init__(self) -> None:
        self.times = 0
        self.with_tokens = 0
        self.records = 0
        self.tokens = 0
        self.last_at = ""

    def add(self, at: str, tokens: int, records: int) -> None:
        self.times += 1
        if tokens:
            self.with_tokens += 1
        self.records += records
        self.tokens += tokens
        self.last_at = max(self.last_at, at)


def create_tables(db: sqlite3.Connection, schema: str) -> None:
    for name, columns in TABLES.items():
        db.execute(f"CREATE TABLE IF NOT EXISTS {schema}.{name} {columns}")


def uncounted(
    project: Project, db: sqlite3.Connection, name: str, holding: Sequence[str] = ()
) -> tuple[list[Event], Bookmark]:
    """Return the events after a file's bookmark, and the bookmark that would follow them.

    With `holding`, only those are returned that have one of its texts as a value.
    """
    saved = db.execute("SELECT head, position FROM main.bookmarks WHERE file = ?", (name,))
    bookmark = Bookmark._make(saved.fetchone() or (0, 0))
    with open(events.location_of(project, name), "rb") as file:
        head = zlib.crc32(file.readline().partition(b"}")[0])
        start = 0
        if head == bookmark.head:
            size = file.seek(0, 2)
            start = min(bookmark.position, size)
        file.seek(start)
        lines = file.readlines()
    is_half_written = lines and not lines[-1].endswith(b"\n") and not events.parse(lines[-1])
    if is_half_written:
        lines.pop()
    end = start + sum(map(len, lines))

    if holding:
        wanted = [json.dumps(text).encode() for text in holding]
        lines = [line for line in lines if any(text in line for text in wanted)]
    return [event for event in map(events.parse, lines) if event], Bookmark(head, end)


def put_bookmark(db: sqlite3.Connection, name: str, bookmark: Bookmark) -> None:
    db.execute("INSERT OR REPLACE INTO main.bookmarks VALUES (?, ?, ?)", (name, *bookmark))


def add(db: sqlite3.Connection, schema: str, oldest_first: Iterable[Event]) -> None:
    """Add the events to the tables of this schema."""
    days: dict[tuple[str, ...], _Count] = defaultdict(_Count)
    record_days: dict[tuple[str, ...], _Count] = defaultdict(_Count)
    occasions = defaultdict(list)
    for event in oldest_first:
        kind, at, host, hook = map(storable, (event.kind, event.at, event.host, event.hook))
        day = at[: len("YYYY-MM-DD")]
        ids = [storable(str(record_id)) for record_id in event.records]
        tokens = event.tokens if 0 <= event.tokens <= _MOST_TOKENS else 0
        days[kind, day, host, hook].add(at, tokens, len(ids))
        if kind == "rename":
            if len(ids) == 2:
                db.execute(f"INSERT INTO {schema}.renames VALUES (?, ?)", ids)
            continue
        for record_id in dict.fromkeys(ids):
            # The log has only the brief's total, so its records share that evenly.
            record_days[kind, day, record_id].add(at, tokens // len(ids), 1)
            occasions[kind, record_id].append((at, host, hook))

    _add_days(db, schema, days)
    _add_records(db, schema, record_days)
    for (kind, record_id), newer in occasions.items():
        _keep_latest(db, schema, kind, record_id, newer)


def _add_days(db: sqlite3.Connection, schema: str, days: dict[tuple[str, ...], _Count]) -> None:
    sql = f"""
        INSERT INTO {schema}.days VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (kind, day, host, hook) DO UPDATE SET {_ADDED},
            with_tokens = with_tokens + excluded.with_tokens,
            records = records + excluded.records
    """
    for key, count in days.items():
        sums = (count.times, count.with_tokens, count.records, count.tokens, count.last_at)
        db.execute(sql, (*key, *sums))


def _add_records(db: sqlite3.Connection, schema: str, days: dict[tuple[str, ...], _Count]) -> None:
    rows = [(*key, count.times, count.tokens, count.last_at) for key, count in days.items()]
    sql = f"""
        INSERT INTO {schema}.record_days VALUES (?, ?, ?, ?, ?, ?)
        ON CONFLICT (kind, day, record) DO UPDATE SET {_ADDED}
    """
    db.executemany(sql, rows)
    sql = f"""
        INSERT INTO {schema}.records VALUES (?, ?, ?, ?, ?)
        ON CONFLICT (kind, record) DO UPDATE SET {_ADDED}
    """
    db.executemany(sql, [(kind, *rest) for kind, _day, *rest in rows])


def _keep_latest(
    db: sqlite3.Connection,
    schema: str,
    kind: str,
    record_id: str,
    newer: list[tuple[str, str, str]],
) -> None:
    sql = f"SELECT at, host, hook FROM {schema}.latest WHERE kind = ? AND record = ? ORDER BY n"
    kept = (db.execute(sql, (kind, record_id)).fetchall() + newer)[-LATEST:]
    rows = [(kind, record_id, number, *occasion) for number, occasion in enumerate(kept)]
    db.executemany(f"INSERT OR REPLACE INTO {schema}.latest VALUES (?, ?, ?, ?, ?, ?)", rows)


def storable(text: str) -> str:
    """Return the text without any half of a character, which SQLite would refuse."""
    if text.isascii():
        return text
    return text.encode(errors="backslashreplace").decode()
