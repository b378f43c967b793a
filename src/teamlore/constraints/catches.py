"""Counts how often each record has stopped an agent in this clone."""

import contextlib
import sqlite3

from teamlore.constraints import constraint
from teamlore.index import query
from teamlore.model.errors import TeamloreError
from teamlore.store import event_totals, events
from teamlore.system.project import Project

_CATCH_OR_RENAME = ("catch", "rename")


def by_record(project: Project, db: sqlite3.Connection) -> dict[str, event_totals.RecordSum]:
    """Return how often and when last each record caught something, under its id of today."""
    with event_totals.read(project, holding=_CATCH_OR_RENAME) as counted:
        sums = counted.by_record("catch")
        other_ids = _other_ids(counted)
    for record_id in [record_id for record_id in sums if record_id in other_ids]:
        if current_id := _current_id(db, record_id, other_ids):
            moved = sums.pop(record_id)
            sums[current_id] = moved.plus(sums.get(current_id, event_totals.RecordSum()))
    return sums


def latest(project: Project, db: sqlite3.Connection, record_id: str) -> list[event_totals.Occasion]:
    """Return the record's last catches, newest first, also those from before a rename."""
    with event_totals.read(project, holding=_CATCH_OR_RENAME) as counted:
        other_ids = _other_ids(counted)
        occasions = counted.latest("catch", record_id)
        for other_id in other_ids.get(record_id, []):
            if other_id != record_id and _current_id(db, other_id, other_ids) == record_id:
                occasions += counted.latest("catch", other_id)
    return sorted(occasions, key=lambda occasion: occasion.at, reverse=True)


def records_at_work(project: Project, db: sqlite3.Connection) -> set[str]:
    """Return the ids of the records that have a constraint in force, or have caught something."""
    constraining = {one.record for one in constraint.in_force(db)}
    return constraining | by_record(project, db).keys()


def note_rename(project: Project, old_id: str, new_id: str) -> None:
    """Let a record that has caught something keep its count."""
    # The record is written by now, and a count is not worth an error.
    with contextlib.suppress(OSError, TeamloreError):
        with event_totals.read(project, holding=_CATCH_OR_RENAME) as counted:
            has_a_count = old_id in counted.by_record("catch") or old_id in _other_ids(counted)
        if has_a_count:
            events.log(project, "rename", records=[old_id, new_id])


def _other_ids(counted: event_totals.Totals) -> dict[str, list[str]]:
    """Return all the ids that each renamed record has had. An undo may bring back any of them."""
    groups: dict[str, list[str]] = {}
    for old_id, new_id in counted.renames():
        ids = [new_id, old_id]
        group = [other for record_id in ids for other in groups.get(record_id, [record_id])]
        distinct = list(dict.fromkeys(group))
        for record_id in distinct:
            groups[record_id] = distinct
    return groups


def _current_id(
    db: sqlite3.Connection, record_id: str, other_ids: dict[str, list[str]]
) -> str | None:
    for candidate in [record_id, *other_ids[record_id]]:
        if query.by_id(db, candidate):
            return candidate
    return None
