"""Counts how often each record has stopped an agent in this clone."""

import contextlib
import sqlite3

from teamlore.constraints import constraint
from teamlore.index import query
from teamlore.store import events
from teamlore.system.project import Project


def times_by_record(project: Project, db: sqlite3.Connection) -> dict[str, list[str]]:
    """Return when each record caught something, newest first, under the id that it has today."""
    times: dict[str, list[str]] = {}
    for event in every(project):
        for record_id in event.records:
            times.setdefault(str(record_id), []).append(event.at)
    if not times:
        return times

    other_ids = _other_ids(project)
    for record_id in [record_id for record_id in times if record_id in other_ids]:
        if current_id := _current_id(db, record_id, other_ids):
            moved = times.pop(record_id)
            times[current_id] = sorted(times.get(current_id, []) + moved, reverse=True)
    return times


def every(project: Project) -> list[events.Event]:
    """Return the catches, newest first."""
    return [event for event in events.newest_first(project, "catch") if event.kind == "catch"]


def records_at_work(project: Project, db: sqlite3.Connection) -> set[str]:
    """Return the ids of the records that have a constraint in force, or have caught something."""
    constraining = {one.record for one in constraint.in_force(db)}
    return constraining | times_by_record(project, db).keys()


def note_rename(project: Project, old_id: str, new_id: str) -> None:
    """Let a record that has caught something keep its count."""
    known_ids = {str(record_id) for event in every(project) for record_id in event.records}
    if old_id in known_ids or old_id in _other_ids(project):
        # The record is written by now, and a count is not worth an error.
        with contextlib.suppress(OSError):
            events.log(project, "rename", records=[old_id, new_id])


def _other_ids(project: Project) -> dict[str, list[str]]:
    """Return all the ids that each renamed record has had. An undo may bring back any of them."""
    groups: dict[str, list[str]] = {}
    for event in events.newest_first(project, "rename"):
        if event.kind != "rename":
            continue
        ids = [str(record_id) for record_id in reversed(event.records)]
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
