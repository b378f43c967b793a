"""Reads rows that were prepared at index time."""

import json
import sqlite3
from collections.abc import Iterable, Sequence

from teamlore.model import dates
from teamlore.model.errors import TeamloreError
from teamlore.model.shelf import SEPARATE
from teamlore.system.project import Project

Row = sqlite3.Row
# Not on the personal shelf, and not mounted.
OF_THE_PROJECT = "reach IN ('project', 'outside')"


def realm(row: Row) -> str:
    """As `Shelf.realm`."""
    return str(row["shelf"]) if row["reach"] in SEPARATE else ""


def records(db: sqlite3.Connection, condition: str = "1", *values: str) -> list[Row]:
    """By type, newest first."""
    return db.execute(f"SELECT * FROM records WHERE {condition} ORDER BY type, date DESC, id", values).fetchall()


def counts(db: sqlite3.Connection) -> list[Row]:
    """How many records each `shelf` has that are `live`, and how many `retired`."""
    sql = "SELECT shelf, sum(status != 'deprecated') AS live, sum(status = 'deprecated') AS retired FROM records"
    return db.execute(f"{sql} GROUP BY shelf").fetchall()


def by_id(db: sqlite3.Connection, record_id: str) -> Row | None:
    row: Row | None = db.execute("SELECT * FROM records WHERE id = ? ORDER BY path", (record_id,)).fetchone()
    return row


def by_path(db: sqlite3.Connection, path: str) -> Row | None:
    """The record that is this whole file."""
    row: Row | None = db.execute("SELECT * FROM records WHERE path = ? AND NOT is_entry", (path,)).fetchone()
    return row


def in_file(db: sqlite3.Connection, path: str) -> list[Row]:
    return db.execute("SELECT * FROM records WHERE path = ? ORDER BY line", (path,)).fetchall()


def with_text(db: sqlite3.Connection, key: str, within: str) -> Row | None:
    """A record of that realm. Not another's, since a record may be worth sharing more widely, or keeping."""
    rows = db.execute("SELECT * FROM records WHERE exact_key = ? ORDER BY id", (key,))
    return next((row for row in rows if realm(row) == within and is_in_force(row)), None)


def is_in_force(row: Row) -> bool:
    """Whether it is neither retired, a draft, finished nor expired. To say such a text again is news."""
    has_expired = row["stale_after"] and row["stale_after"] <= dates.now()
    return row["status"] == "stable" and not row["finished"] and not has_expired


def fields(db: sqlite3.Connection, row: Row) -> "dict[str, object]":
    """The record's fields as its layout read them, with what the other records imply."""
    stored = json.loads(_content(db, row, "fields"))
    return {**stored, "status": row["status"], "review": row["review"]}


def body(db: sqlite3.Connection, row: Row) -> str:
    return _content(db, row, "body")


def whole_text(db: sqlite3.Connection, row: Row) -> str:
    """As it stands in its file, from the record's `line` on. Without a tail, the head is all of it."""
    return _content(db, row, "coalesce(head || body || tail, head)")


def _content(db: sqlite3.Connection, row: Row, column: str) -> str:
    found = db.execute(f"SELECT {column} FROM contents WHERE n = ?", (row["n"],)).fetchone()
    if not found or not isinstance(found[0], str):
        raise sqlite3.DatabaseError(f"{row['id']} has no content")
    return found[0]


def paths(db: sqlite3.Connection) -> list[str]:
    return [path for (path,) in db.execute("SELECT path FROM files ORDER BY path")]


def accounted_for(db: sqlite3.Connection) -> list[Row]:
    """The `path` and `role` of each file that holds no record."""
    return db.execute("SELECT * FROM files WHERE role IS NOT NULL ORDER BY path").fetchall()


def findings(db: sqlite3.Connection) -> list[Row]:
    return db.execute("SELECT * FROM findings ORDER BY path, line").fetchall()


def cited(db: sqlite3.Connection) -> list[Row]:
    """The live records that cite this project's code."""
    sql = f"SELECT * FROM records WHERE {OF_THE_PROJECT} AND cites != '[]' AND status != 'deprecated' ORDER BY id"
    return db.execute(sql).fetchall()


def ties(db: sqlite3.Connection, relation: str, target: str | None = None) -> list[Row]:
    """Each live record, once a `target` that it `cites`, `mentions` (at `line`), `covers` or has as an `error`."""
    sql = "SELECT * FROM ties CROSS JOIN records USING (n) WHERE relation = ? AND status != 'deprecated'"
    if target is None:
        return db.execute(f"{sql} ORDER BY id, ties.line", (relation,)).fetchall()
    return db.execute(f"{sql} AND target = ?", (relation, target)).fetchall()


def links_from(db: sqlite3.Connection, row: Row) -> list[Row]:
    sql = (
        "SELECT links.*, records.id, records.title FROM links LEFT JOIN records ON records.id = resolved"
        " WHERE links.n = ? ORDER BY links.line, links.rowid"
    )
    return db.execute(sql, (row["n"],)).fetchall()


def links_to(db: sqlite3.Connection, row: Row) -> list[Row]:
    sql = "SELECT * FROM links JOIN records USING (n) WHERE resolved = ? ORDER BY id, links.line"
    return db.execute(sql, (row["id"],)).fetchall()


def every_link(db: sqlite3.Connection, condition: str = "1") -> list[Row]:
    """`at` is the link's own line."""
    sql = "SELECT records.*, relation, target, by_path, resolved, links.line AS at FROM links JOIN records USING (n)"
    return db.execute(f"{sql} WHERE {condition} ORDER BY id, at").fetchall()


def superseded_and_gone(db: sqlite3.Connection) -> list[str]:
    """Return the target of each `supersedes` that names no record."""
    return [
        target
        for (target,) in db.execute("SELECT target FROM links WHERE resolved IS NULL AND relation = 'supersedes'")
    ]


def successors(db: sqlite3.Connection, row: Row) -> list[Row]:
    """The live records at the end of each chain that supersedes this one."""
    return [later for later in superseding(db, row) if later["status"] != "deprecated"]


def is_disputed(db: sqlite3.Connection, row: Row) -> bool:
    """Whether another live record replaces something that this one does."""
    return row["status"] != "deprecated" and any(len(successors(db, old)) > 1 for old in superseded(db, row))


def superseding(db: sqlite3.Connection, row: Row) -> list[Row]:
    step = "SELECT records.id FROM chain JOIN links ON resolved = chain.id JOIN records USING (n)"
    return _chain(db, row, step) if row["status"] == "deprecated" else []


def superseded(db: sqlite3.Connection, row: Row) -> list[Row]:
    step = "SELECT resolved FROM chain JOIN records ON records.id = chain.id JOIN links USING (n)"
    return _chain(db, row, step)


def replaced(project: Project, db: sqlite3.Connection, row: Row) -> list[Row]:
    """Those that it supersedes, as far as an agent may be told."""
    return [old for old in superseded(db, row) if old["review"] == "approved" or not project.settings.only_approved]


def _chain(db: sqlite3.Connection, row: Row, step: str) -> list[Row]:
    sql = (
        f"WITH RECURSIVE chain (id) AS (SELECT ?1 UNION {step} WHERE relation = 'supersedes')"
        " SELECT records.* FROM chain CROSS JOIN records USING (id) WHERE id != ?1 ORDER BY date DESC, id"
    )
    return db.execute(sql, (row["id"],)).fetchall()


def named(project: Project, db: sqlite3.Connection, name: str) -> Row | None:
    """The record with this id, file path, or unique ending of an id. Never a guess."""
    name = name.strip().encode(errors="replace").decode()
    if row := by_id(db, name):
        return row
    rows = next(filter(None, (in_file(db, path) for path in (*project.possible_paths(name), name))), [])
    fault = f"`{name}` holds {len(rows)} records."
    if not rows and (ending := name.replace("\\", "/").removesuffix(".md")):
        rows = db.execute("SELECT * FROM records WHERE substr(id, -length(?1)) = ?1 ORDER BY id", (ending,)).fetchall()
        rows = _whole_names(rows, ending) or rows
        rows = [row for row in rows if row["reach"] != "mounted"] or rows
        fault = f"`{name}` is the ending of {len(rows)} ids."
    if len(rows) > 1:
        shown = ", ".join(row["id"] for row in rows[:5]) + (", …" if len(rows) > 5 else "")
        raise TeamloreError("ambiguous", fault, f"Name one: {shown}")
    return rows[0] if rows else None


def _whole_names(rows: Iterable[Row], ending: str) -> list[Row]:
    return [row for row in rows if row["id"].removesuffix(ending)[-1:] in ("", "/", ":")]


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
        return Filter(self.types, [*self.tags], self.since, self.retired, self.shelves, project.settings.only_approved)

    def admits(self, row: Row) -> bool:
        return (
            (self.retired or row["status"] != "deprecated")
            and (not self.types or row["type"] in self.types)
            and (not self.shelves or row["shelf"] in self.shelves)
            and (not self.only_approved or row["review"] == "approved")
            and self.tags.issubset(row["tags"].split("\n"))
            and (row["date"] or "") >= self.since
        )
