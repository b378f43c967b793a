"""The sums of all events by day, which outlive the log's lines.

`save` stores them. `read` adds what has been logged since, so its answers never depend on that.
"""

import contextlib
import os
import sqlite3
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from teamlore.model import dates, limits
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.store import event_counting, events
from teamlore.system.project import Project
from teamlore.system.settings import require_format

_FILE = "totals.sqlite"
_WAIT_SECONDS = 30


class Sum(NamedTuple):
    """Some events: how many, how many of them took tokens, and how many records they named."""

    times: int
    with_tokens: int
    records: int
    tokens: int
    first_day: str
    last_at: str


class Day(NamedTuple):
    """The events of one kind, from one hook of one host, on one day in UTC."""

    day: str
    kind: str
    host: str
    hook: str
    times: int
    records: int
    tokens: int


class RecordSum(NamedTuple):
    """The events that named one record, with its share of their tokens."""

    times: int = 0
    tokens: int = 0
    last_at: str = ""

    def plus(self, other: "RecordSum") -> "RecordSum":
        last_at = max(self.last_at, other.last_at)
        return RecordSum(self.times + other.times, self.tokens + other.tokens, last_at)


class Occasion(NamedTuple):
    at: str
    host: str
    hook: str


class Totals:
    """Answers from the saved sums and the newer events together. `since` is a day or a month."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def total(self, kind: str, since: str = "") -> Sum:
        sql = f"""
            SELECT
                total(times), total(with_tokens), total(records), total(tokens),
                coalesce(min(day), ''), coalesce(max(last_at), '')
            FROM {_both("days")} WHERE kind = ? AND day >= ?
        """
        *counts, first_day, last_at = self._db.execute(sql, (kind, since)).fetchone()
        return Sum._make([*map(int, counts), first_day, last_at])

    def by_day(self, since: str = "") -> list[Day]:
        sql = f"""
            SELECT day, kind, host, hook, sum(times), sum(records), sum(tokens)
            FROM {_both("days")} WHERE day >= ?
            GROUP BY day, kind, host, hook ORDER BY day, kind, host, hook
        """
        return [Day._make(row) for row in self._db.execute(sql, (since,))]

    def by_record(self, kind: str, since: str = "") -> dict[str, RecordSum]:
        """Return the sums under the ids that the records had at the time."""
        if since:
            return self._by_record("record_days", "kind = ? AND day >= ?", kind, since)
        return self._by_record("records", "kind = ?", kind)

    def of_record(self, kind: str, record_id: str) -> RecordSum:
        stored_id = event_counting.storable(record_id)
        sums = self._by_record("records", "kind = ? AND record = ?", kind, stored_id)
        return sums.get(stored_id, RecordSum())

    def _by_record(self, table: str, condition: str, *values: str) -> dict[str, RecordSum]:
        sql = f"""
            SELECT record, sum(times), sum(tokens), max(last_at)
            FROM {_both(table)} WHERE {condition} GROUP BY record
        """
        return {record: RecordSum(*sums) for record, *sums in self._db.execute(sql, values)}

    def latest(self, kind: str, record_id: str) -> list[Occasion]:
        """Return the last few events that named the record, newest first."""
        occasions = []
        for schema in ("unsaved", "main"):
            sql = f"""
                SELECT at, host, hook FROM {schema}.latest
                WHERE kind = ? AND record = ? ORDER BY n DESC
            """
            rows = self._db.execute(sql, (kind, event_counting.storable(record_id)))
            occasions += [Occasion._make(row) for row in rows]
        return occasions[: event_counting.LATEST]

    def last_by_host(self, *kinds: str) -> dict[str, str]:
        """Return when each host last had an event of one of these kinds."""
        places = ", ".join("?" for _ in kinds)
        sql = f"SELECT host, max(last_at) FROM {_both('days')} WHERE kind IN ({places}) GROUP BY 1"
        return dict(self._db.execute(sql, kinds))

    def renames(self) -> list[tuple[str, str]]:
        """Return the old and the new id of each rename, newest first."""
        pairs = []
        for schema in ("unsaved", "main"):
            sql = f"SELECT old, new FROM {schema}.renames ORDER BY rowid DESC"
            pairs += self._db.execute(sql).fetchall()
        return pairs


def _both(table: str) -> str:
    return f"(SELECT * FROM main.{table} UNION ALL SELECT * FROM unsaved.{table})"


@contextlib.contextmanager
def read(project: Project, holding: Sequence[str] = ()) -> Iterator[Totals]:
    """Yield the totals of everything that was ever logged. This writes nothing.

    A caller that asks only about certain kinds or records saves time by naming them in `holding`.
    """
    with _plain_errors(project), contextlib.closing(_open_to_read(project)) as db:
        for name in events.file_names(project):
            with contextlib.suppress(FileNotFoundError):
                newer, _bookmark = event_counting.uncounted(project, db, name, holding)
                event_counting.add(db, "unsaved", newer)
        yield Totals(db)


def _open_to_read(project: Project) -> sqlite3.Connection:
    location = _location(project)
    if os.path.isfile(location):
        try:
            if db := _begin_reading(location):
                return db
        except sqlite3.DatabaseError as error:
            notice = Message(
                "{location} cannot be read ({error}), so older deliveries are not counted.",
                location=location,
                error=error,
            )
            project.notify(notice)
    db = sqlite3.connect(":memory:", isolation_level=None)
    event_counting.create_tables(db, "main")
    _attach_unsaved(db)
    return db


def _begin_reading(location: str) -> sqlite3.Connection | None:
    """Open the saved totals, or return None if there are none yet."""
    db = sqlite3.connect(location, timeout=_WAIT_SECONDS, isolation_level=None)
    with contextlib.ExitStack() as unless_returned:
        unless_returned.callback(db.close)
        _attach_unsaved(db)
        if not _has_tables(db, location):
            return None
        unless_returned.pop_all()
    return db


def _attach_unsaved(db: sqlite3.Connection) -> None:
    db.execute("ATTACH ':memory:' AS unsaved")
    # Until the transaction ends, no pruning can move a bookmark, or delete what lies after one.
    db.execute("BEGIN")
    event_counting.create_tables(db, "unsaved")


def _has_tables(db: sqlite3.Connection, location: str) -> bool:
    (version,) = db.execute("PRAGMA main.user_version").fetchone()
    if version:
        require_format(version, location)
    return bool(version)


def prune(project: Project) -> None:
    """Delete the months that are past their time, once they are in the totals."""
    first_month_kept = dates.since(f"{events.KEPT_DAYS}d")[: len("YYYY-MM")]
    names = events.file_names(project)
    old_names = [name for name in names if events.month_of(name) < first_month_kept]
    _save_files(project, old_names)
    # Hooks append only to this month's file, so an old one has no more to count.
    for name in old_names:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(events.location_of(project, name))


def save(project: Project) -> None:
    """Add what has been logged to the saved totals, so that readers need not count it."""
    _save_files(project, events.file_names(project))


def _save_files(project: Project, names: list[str]) -> None:
    if not names:
        return
    with _plain_errors(project):
        db = sqlite3.connect(_location(project), timeout=_WAIT_SECONDS, isolation_level=None)
        with contextlib.closing(db):
            for name in names:
                with contextlib.suppress(FileNotFoundError):
                    _save_file(project, db, name)


def _save_file(project: Project, db: sqlite3.Connection, name: str) -> None:
    with db:
        db.execute("BEGIN IMMEDIATE")
        if not _has_tables(db, _location(project)):
            event_counting.create_tables(db, "main")
            db.execute(f"PRAGMA user_version = {limits.FORMAT}")
        newer, bookmark = event_counting.uncounted(project, db, name)
        if newer:
            event_counting.add(db, "main", newer)
            event_counting.put_bookmark(db, name, bookmark)


@contextlib.contextmanager
def _plain_errors(project: Project) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        location = _location(project)
        message = Message("{location} cannot be used: {error}.", location=location, error=error)
        if isinstance(error, sqlite3.OperationalError):
            raise TeamloreError("busy", message, Message("Try again.")) from None
        hint = Message("Move it away. Totals then start again from the events that still exist.")
        raise TeamloreError("damaged-state", message, hint) from None


def _location(project: Project) -> str:
    return events.location_of(project, _FILE)
