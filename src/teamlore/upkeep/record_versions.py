"""Pairs each record that a change touched with what it was before."""

import os
from collections.abc import Callable, Hashable
from typing import NamedTuple

from teamlore.layouts import shelves
from teamlore.layouts.staging import StagedFiles
from teamlore.model.errors import TeamloreError
from teamlore.model.record import StoredRecord
from teamlore.model.shelf import Shelf
from teamlore.system.clone import UNFETCHED
from teamlore.upkeep.scope import Scope


class Versions(NamedTuple):
    """One record before and after. `old` is None if it was added, and `new` if it was deleted."""

    shelf: Shelf
    old: StoredRecord | None
    new: StoredRecord | None

    @property
    def existing(self) -> list[StoredRecord]:
        return [record for record in (self.old, self.new) if record]

    @property
    def latest(self) -> StoredRecord:
        return self.existing[-1]


def written(record: StoredRecord) -> tuple[str, str, str]:
    """Return what a record's files say of it, whichever line it starts on."""
    return record.raw.section, record.raw.text.strip(), record.raw.json_half


# The ways to recognise a record, surest first. The last two follow one that was renamed.
_MARKS: tuple[Callable[[StoredRecord], Hashable], ...] = (
    lambda record: (record.path, written(record)),
    lambda record: record.id,
    lambda record: record.title,
    lambda record: record.body.strip(),
)


class RecordVersions:
    """`changed` has the records that differ from the base.

    `unfetched` has the shelves' changed files whose old content the clone lacks.
    """

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._before = scope.before or {}
        self._old_files = StagedFiles(self._old_data, (), "")
        self._old: dict[str, StoredRecord] = {}
        self._new: dict[str, StoredRecord] = {}
        self._shelves: dict[str, Shelf] = {}
        self.unfetched: list[str] = []

        project = scope.project
        removed = [path for path in self._before if not os.path.lexists(project.at(path))]
        # The change may have removed a whole shelf.
        every_shelf = shelves.every(project) + shelves.shelves(project, removed)
        for path in self._before:
            shelf = shelves.holder(every_shelf, path)
            if shelf and _may_hold_records(shelf, path):
                self._read(shelf, path)
        self.changed = [pair for pair in self._paired() if _differs(pair)]

    def _old_data(self, path: str) -> bytes | None:
        if path in self._before:
            return self._before[path]
        return self._scope.staged.data(path)

    def _read(self, shelf: Shelf, path: str) -> None:
        if any(self._before.get(half) == UNFETCHED for half in shelves.both_halves(shelf, path)):
            self.unfetched.append(path)
            return
        try:
            new_records = self._scope.staged.records(shelf, path)
        except TeamloreError:
            return  # Its records are not deleted, but damaged, which is a finding.
        self._shelves[shelf.name] = shelf
        self._new.update((record.id, record) for record in new_records)
        self._old.update((record.id, record) for record in readable(self._old_files, shelf, path))

    def _paired(self) -> list[Versions]:
        old_left = dict(self._old)
        new_left = dict(self._new)
        pairs = []
        for mark in _MARKS:
            candidates = {mark(old): old for old in old_left.values() if mark(old)}
            for new in list(new_left.values()):
                old = candidates.pop(mark(new), None)
                if old and old.shelf == new.shelf:
                    pairs.append(Versions(self._shelves[new.shelf], old, new))
                    del old_left[old.id], new_left[new.id]
        pairs += [Versions(self._shelves[old.shelf], old, None) for old in old_left.values()]
        pairs += [Versions(self._shelves[new.shelf], None, new) for new in new_left.values()]
        return pairs


def readable(files: StagedFiles, shelf: Shelf, path: str) -> list[StoredRecord]:
    """Return the records in a past version of a file, or none if it could not be read then."""
    try:
        return list(files.records(shelf, path))
    except TeamloreError:
        return []


def _may_hold_records(shelf: Shelf, path: str) -> bool:
    if shelf.only or path.lower().endswith(".md"):
        return True
    return path.endswith(".json") and shelves.has_json_halves(shelf)


def _differs(pair: Versions) -> bool:
    if not pair.old or not pair.new:
        return True
    return pair.old.path != pair.new.path or written(pair.old) != written(pair.new)
