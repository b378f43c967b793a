"""Where a record's constraints apply, which joining two records must not change.

A record has one list of paths and one of citations, so their union would move its constraints.
"""

import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from teamlore.index import query
from teamlore.index.indexed import IndexedRecord, RecordFields
from teamlore.model import globs
from teamlore.model.citation import Citation
from teamlore.model.messages import Message
from teamlore.model.record import CONSTRAINTS, Draft, StoredRecord
from teamlore.proposals.planning.dead_constraints import named

_BY_PATHS = ("forbid", "forbid_command", "changes_with")


class Reach(NamedTuple):
    """One constraint, with the paths or the cited places that it applies to."""

    kind: str
    text: str
    places: tuple[str, ...]

    @property
    def name(self) -> str:
        return named(self.kind, self.text)


def of_stored(record: StoredRecord) -> set[Reach]:
    return _of(record, record.paths, record.cites)


def of_indexed(db: sqlite3.Connection, record: IndexedRecord) -> set[Reach]:
    fields = query.fields_of(db, record)
    return _of(fields, fields.paths, record.cites)


def _of(
    fields: StoredRecord | RecordFields, paths: Sequence[str], cites: Sequence[Citation]
) -> set[Reach]:
    reaches = set()
    for kind in CONSTRAINTS:
        if kind in _BY_PATHS:
            places = set(paths)
        else:
            places = {str(cited) for cited in cites}
        for text in getattr(fields, kind):
            reaches.add(Reach(kind, text, tuple(sorted(places))))
    return reaches


def why_not_merge(
    db: sqlite3.Connection, merged: IndexedRecord, kept: IndexedRecord
) -> Message | None:
    """Return what a merge would do to a constraint or an exception, or None if it does nothing."""
    merged_fields = query.fields_of(db, merged)
    kept_fields = query.fields_of(db, kept)
    paths = [*kept_fields.paths, *merged_fields.paths]
    cites = [*kept.cites, *merged.cites]
    for record, fields in ((merged, merged_fields), (kept, kept_fields)):
        moved = of_indexed(db, record) - _of(fields, paths, cites)
        if moved:
            return Message(
                "A merge would change where `{constraint}` of {record} applies.",
                constraint=min(moved).name,
                record=record.id,
            )
        if globs.without_exceptions(fields.paths) and _exceptions(paths) - set(fields.paths):
            return Message("A merge would add exceptions to the paths of {id}.", id=record.id)

    taken_over = of_indexed(db, merged)
    lasts_as_long = (merged.is_in_force, merged.stale_after) == (kept.is_in_force, kept.stale_after)
    if taken_over and not lasts_as_long:
        return Message(
            "A merge would change when `{constraint}` of {record} applies.",
            constraint=min(taken_over).name,
            record=merged.id,
        )
    return None


def is_moved_by_repeat(new: Draft, old: Draft) -> bool:
    """Say whether joining their paths would put a constraint where neither of the two has it.

    A repeat without paths means those of what it repeats.
    """
    if not new.paths:
        return False
    new_constraints = _by_paths(new)
    old_constraints = _by_paths(old)
    only_adds_paths = bool(globs.without_exceptions(old.paths)) and not _exceptions(new.paths)
    if new_constraints == old_constraints and only_adds_paths:
        return False
    if old_constraints and set(new.paths) - set(old.paths):
        return True
    return bool(new_constraints - old_constraints and set(old.paths) - set(new.paths))


def _by_paths(draft: Draft) -> set[tuple[str, str]]:
    return {(kind, text) for kind in _BY_PATHS for text in getattr(draft, kind)}


def _exceptions(paths: Sequence[str]) -> set[str]:
    return set(paths) - set(globs.without_exceptions(paths))
