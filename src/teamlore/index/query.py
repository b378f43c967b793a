"""Reads the records that were prepared at index time."""

import json
import sqlite3
from collections.abc import Iterable, Sequence

from teamlore.index.indexed import RECORD_COLUMNS, IndexedRecord, OtherFile
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.system.project import Project

# Not on the personal shelf, and not mounted.
OF_THE_PROJECT = "reach IN ('project', 'outside')"
LIVE = "status != 'deprecated'"
_BY_TYPE_AND_DATE = "type, date DESC, id"
_APPROVED_FIRST = "review != 'approved', date DESC, id"


def where(
    db: sqlite3.Connection, condition: str, *values: object, order: str = "id"
) -> list[IndexedRecord]:
    """Return the records that meet an SQL condition. Only this package calls it."""
    sql = f"SELECT {RECORD_COLUMNS} FROM records WHERE {condition} ORDER BY {order}"
    return [IndexedRecord(row) for row in db.execute(sql, values)]


def _first(found: list[IndexedRecord]) -> IndexedRecord | None:
    return next(iter(found), None)


def records(db: sqlite3.Connection) -> list[IndexedRecord]:
    """Return every record, by type and newest first."""
    return where(db, "1", order=_BY_TYPE_AND_DATE)


def of_the_project(db: sqlite3.Connection) -> list[IndexedRecord]:
    """Return the records that are neither personal nor mounted, by type and newest first."""
    return where(db, OF_THE_PROJECT, order=_BY_TYPE_AND_DATE)


def live(db: sqlite3.Connection) -> list[IndexedRecord]:
    return where(db, LIVE)


def in_this_repository(db: sqlite3.Connection) -> list[IndexedRecord]:
    """Return the records whose files are inside this repository, by type and newest first."""
    return where(db, "reach = 'project'", order=_BY_TYPE_AND_DATE)


def live_in_this_repository(db: sqlite3.Connection) -> list[IndexedRecord]:
    return where(db, f"{LIVE} AND reach = 'project'")


def retired_by_hand(db: sqlite3.Connection) -> list[IndexedRecord]:
    """Return this repository's records that were edited after their approval, and are retired."""
    condition = "reach = 'project' AND stated_status = 'deprecated' AND review = 'edited'"
    return where(db, condition, order=_BY_TYPE_AND_DATE)


def urgent(db: sqlite3.Connection) -> list[IndexedRecord]:
    """Return the live `critical` and `security` records, the approved ones first."""
    return where(db, f"{LIVE} AND severity != 'standard'", order=_APPROVED_FIRST)


def conventions(db: sqlite3.Connection) -> list[IndexedRecord]:
    """Return the live conventions and this person's preferences, the approved ones first."""
    kinds = "type = 'convention' OR (type = 'preference' AND reach = 'personal')"
    return where(db, f"{LIVE} AND ({kinds})", order=_APPROVED_FIRST)


def open_todos(db: sqlite3.Connection) -> list[IndexedRecord]:
    condition = f"{LIVE} AND type = 'todo' AND NOT finished AND reach != 'mounted'"
    return where(db, condition, order=_APPROVED_FIRST)


def cited(db: sqlite3.Connection) -> list[IndexedRecord]:
    """Return the live records that cite this project's code."""
    return where(db, f"{OF_THE_PROJECT} AND cites != '[]' AND {LIVE}")


def has_type(db: sqlite3.Connection, name: str) -> bool:
    return bool(db.execute("SELECT 1 FROM records WHERE type = ?", (name,)).fetchone())


def count_live(db: sqlite3.Connection) -> int:
    return int(db.execute(f"SELECT count(*) FROM records WHERE {LIVE}").fetchone()[0])


def counts(db: sqlite3.Connection) -> dict[str, tuple[int, int]]:
    """Return how many live and how many retired records each shelf has."""
    sql = f"SELECT shelf, sum({LIVE}), sum(status = 'deprecated') FROM records GROUP BY shelf"
    return {shelf: (live, retired) for shelf, live, retired in db.execute(sql)}


def by_id(db: sqlite3.Connection, record_id: str) -> IndexedRecord | None:
    return _first(where(db, "id = ?", record_id, order="path"))


def by_path(db: sqlite3.Connection, path: str) -> IndexedRecord | None:
    """Return the record that is this whole file."""
    return _first(where(db, "path = ? AND NOT is_entry", path))


def in_file(db: sqlite3.Connection, path: str) -> list[IndexedRecord]:
    return where(db, "path = ?", path, order="line")


def with_text(db: sqlite3.Connection, key: str, within: str) -> IndexedRecord | None:
    """A record of that realm. Not another's, since a record may be worth sharing more widely, or keeping."""
    for record in where(db, "exact_key = ?", key):
        if record.repository == within and record.is_in_force:
            return record
    return None


def fields(db: sqlite3.Connection, row: IndexedRecord) -> "dict[str, object]":
    """The record's fields as its layout read them, with what the other records imply."""
    stored = json.loads(_content(db, row, "fields"))
    return {**stored, "status": row.status, "review": row.review}


def body(db: sqlite3.Connection, row: IndexedRecord) -> str:
    return _content(db, row, "body")


def whole_text(db: sqlite3.Connection, row: IndexedRecord) -> str:
    """As it stands in its file, from the record's `line` on. Without a tail, the head is all of it."""
    return _content(db, row, "coalesce(head || body || tail, head)")


def _content(db: sqlite3.Connection, row: IndexedRecord, column: str) -> str:
    found = db.execute(f"SELECT {column} FROM contents WHERE n = ?", (row.number,)).fetchone()
    if not found or not isinstance(found[0], str):
        raise sqlite3.DatabaseError(Message("{record} has no content", record=row.id))
    return found[0]


def paths(db: sqlite3.Connection) -> list[str]:
    return [path for (path,) in db.execute("SELECT path FROM files ORDER BY path")]


def stamp_of(db: sqlite3.Connection, path: str) -> str | None:
    """Return the stamp that a file had when it was indexed."""
    for (stamp,) in db.execute("SELECT stamp FROM files WHERE path = ?", (path,)):
        return str(stamp)
    return None


def accounted_for(db: sqlite3.Connection) -> list[OtherFile]:
    """Return the files on the shelves that hold no record."""
    sql = "SELECT path, role FROM files WHERE role IS NOT NULL ORDER BY path"
    return [OtherFile(row) for row in db.execute(sql)]


def named(project: Project, db: sqlite3.Connection, name: str) -> IndexedRecord | None:
    """The record with this id, file path, or unique ending of an id. Never a guess."""
    name = name.strip().encode(errors="replace").decode()
    if row := by_id(db, name):
        return row
    rows = next(
        filter(None, (in_file(db, path) for path in (*project.possible_paths(name), name))), []
    )
    fault = Message("`{name}` holds {count} records.", name=name, count=len(rows))
    if not rows and (ending := name.replace("\\", "/").removesuffix(".md")):
        rows = where(db, "substr(id, -length(?1)) = ?1", ending)
        rows = _whole_names(rows, ending) or rows
        rows = [row for row in rows if row.reach != "mounted"] or rows
        fault = Message("`{name}` is the ending of {count} ids.", name=name, count=len(rows))
    if len(rows) > 1:
        shown = ", ".join(row.id for row in rows[:5]) + (", …" if len(rows) > 5 else "")
        raise TeamloreError("ambiguous", fault, Message("Name one: {shown}", shown=shown))
    return rows[0] if rows else None


def _whole_names(rows: Iterable[IndexedRecord], ending: str) -> list[IndexedRecord]:
    return [row for row in rows if row.id.removesuffix(ending)[-1:] in ("", "/", ":")]


class Filter:
    """Which records a search or a list wants. Tags are case-folded, and a record needs all of them."""

    def __init__(
        self,
        types: Sequence[str] = (),
        tags: Sequence[str] = (),
        since: str = "",
        retired: bool = False,
        shelves: Sequence[str] = (),
        only_approved: bool = False,
    ) -> None:
        self.types = types
        self.tags = set(tags)
        self.since = since
        self.retired = retired
        self.shelves = shelves
        self.only_approved = only_approved

    def as_delivered(self, project: Project) -> "Filter":
        """Without what a strict team keeps from its agents."""
        return Filter(
            self.types,
            [*self.tags],
            self.since,
            self.retired,
            self.shelves,
            project.settings.only_approved,
        )

    def admits(self, row: IndexedRecord) -> bool:
        return (
            (self.retired or row.status != "deprecated")
            and (not self.types or row.type in self.types)
            and (not self.shelves or row.shelf in self.shelves)
            and (not self.only_approved or row.review == "approved")
            and self.tags.issubset(row.tags)
            and (row.date or "") >= self.since
        )
