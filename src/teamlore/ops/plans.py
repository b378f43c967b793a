"""What the verbs that change records share: reading a record for editing, and retiring what it replaces."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass

from teamlore.index import query
from teamlore.index.query import Row
from teamlore.layouts.contract import can_write, layout_of, writer_of
from teamlore.layouts.shelves import shelf_holding
from teamlore.markdown import lines
from teamlore.model import limits, names, secrets
from teamlore.model.errors import Conflict, TeamloreError, Unreadable
from teamlore.model.proposal import FileChange
from teamlore.model.record import Record
from teamlore.ops import lookup
from teamlore.system import files
from teamlore.system.project import Project
from teamlore.system.text import decode, decode_loosely


@dataclass(frozen=True)
class Plan:
    """A proposal's substance, before it has an author and a place in the inbox."""

    kind: str
    title: str
    reason: str
    key: str
    records: Sequence[str]
    approves: Sequence[str]
    changes: Sequence[FileChange]


def parse(project: Project, path: str, data: bytes) -> Record:
    """The record that these bytes would be at this path."""
    if len(data) > limits.RECORD_BYTES:
        raise TeamloreError("too-large", f"{path} would be over the limit of 1 MiB.", "Split it into several records.")
    shelf = shelf_holding(project, path)
    try:
        return layout_of(shelf).read(shelf, path, decode(data)).records[0]
    except Unreadable as error:
        raise error.inside(path) from None


def on_disk(project: Project, row: Row) -> tuple[Record, bytes]:
    data = files.read(project, row["path"])
    if data is None:
        raise Conflict(row["path"], f"{row['path']} went away a moment ago.", "Try again.")
    return parse(project, row["path"], data), data


def taken(db: sqlite3.Connection) -> set[str]:
    return {names.folded(path) for path in query.paths(db)}


def newly_superseded(project: Project, db: sqlite3.Connection, change: FileChange) -> list[Row]:
    """The records that the change starts to supersede. Refuses a second successor, and a cycle."""
    before, after = (_supersedes(project, change.path, data) for data in (change.old, change.new))
    this = query.by_path(db, change.path) if change.old else None
    rows = [lookup.one(project, db, name) for name in after if name not in before]
    for row in rows:
        if this and this["id"] in (row["id"], *(old["id"] for old in query.superseded(db, row))):
            message = f"{this['id']} cannot supersede {row['id']}: it would then supersede itself."
            raise TeamloreError("cycle", message, "Propose a new record that supersedes the current one.")
        rivals = {later["id"] for later in query.successors(db, row)} - {*after, this and this["id"]}
        if rivals:
            message = f"{row['id']} is already superseded by {min(rivals)}."
            raise Conflict(row["path"], message, f"Replace that one instead: --supersedes {min(rivals)}")
    return rows


def _supersedes(project: Project, path: str, data: bytes | None) -> list[str]:
    links = parse(project, path, data).links if data else ()
    return [link.target for link in links if link.relation == "supersedes"]


def retirements(project: Project, rows: Sequence[Row]) -> list[FileChange]:
    """On a shelf that is only read, the successor's `supersedes` alone deprecates a record."""
    changes = []
    for row in rows:
        shelf = shelf_holding(project, row["path"])
        if can_write(shelf) and row["stated_status"] != "deprecated":
            changes += writer_of(shelf).retire(shelf, *on_disk(project, row))
    return changes


def new_text(changes: Sequence[FileChange], change: FileChange) -> str:
    """The lines that the change brings in. A line that only moves to another file is not new."""
    gone = [other.old for other in changes if other is change or other.new is None]
    return lines.added("\n".join(map(decode_loosely, gone)), decode_loosely(change.new))


def refuse_secrets(changes: Sequence[FileChange]) -> None:
    """Only in new lines, so that a proposal can take an existing secret out."""
    for change in changes:
        secrets.refuse(new_text(changes, change), "the record")


def key_of(kind: str, changes: Sequence[FileChange]) -> str:
    diffs = [lines.unified(decode_loosely(change.old), decode_loosely(change.new), 0) for change in changes]
    kept = [line for diff in diffs for line in diff.split("\n") if not line.startswith("@@")]
    return names.short_hash(kind, *(change.path for change in changes), *kept)
