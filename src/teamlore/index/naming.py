"""Finds the record that a name means: an id, a file's path, or the ending of an id."""

import sqlite3

from teamlore.index import query
from teamlore.index.indexed import IndexedRecord
from teamlore.model.errors import TeamloreError, Unresolved
from teamlore.model.messages import Message
from teamlore.system.project import Project

_MOST_IDS_IN_A_HINT = 5


def named(project: Project, db: sqlite3.Connection, name: str) -> IndexedRecord | None:
    """Return the record with this name, or None. A name that fits several is an error."""
    name = name.strip().encode(errors="replace").decode()
    record = query.by_id(db, name)
    if record:
        return record

    records = _in_file(project, db, name)
    if len(records) > 1:
        message = Message("`{name}` holds {count} records.", name=name, count=len(records))
        raise _ambiguous(message, records)
    if records:
        return records[0]

    records = _with_ending(db, name.replace("\\", "/").removesuffix(".md"))
    if len(records) > 1:
        message = Message("`{name}` is the ending of {count} ids.", name=name, count=len(records))
        raise _ambiguous(message, records)
    if records:
        return records[0]
    return None


def _in_file(project: Project, db: sqlite3.Connection, typed_path: str) -> list[IndexedRecord]:
    for path in [*project.possible_paths(typed_path), typed_path]:
        records = query.in_file(db, path)
        if records:
            return records
    return []


def _with_ending(db: sqlite3.Connection, ending: str) -> list[IndexedRecord]:
    """Return the records whose id ends so. Whole names win, and then records that are our own."""
    if not ending:
        return []
    records = query.where(db, "substr(id, -length(?1)) = ?1", ending)
    whole_names = [record for record in records if _is_whole_name(record.id, ending)]
    records = whole_names or records
    nearest = min(map(_distance, records), default=None)
    return [record for record in records if _distance(record) == nearest]


def _distance(record: IndexedRecord) -> tuple[bool, bool, bool]:
    return record.is_a_rule, bool(record.copy_on), record.is_mounted


def _is_whole_name(record_id: str, ending: str) -> bool:
    before = record_id.removesuffix(ending)
    return not before or before.endswith(("/", ":"))


def _ambiguous(message: Message, records: list[IndexedRecord]) -> TeamloreError:
    ids = [record.id for record in records[:_MOST_IDS_IN_A_HINT]]
    if len(records) > _MOST_IDS_IN_A_HINT:
        ids.append("…")
    hint = Message("Name one: {ids}", ids=", ".join(ids))
    return Unresolved("ambiguous", message, hint, {record.id: record.title for record in records})
