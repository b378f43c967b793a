"""A step is what happens to one record. Staging it works out the file changes that follow.

Those may include index rows, changelog lines and backups, which the shelf's layout adds.
"""

import os
import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from teamlore.index import graph, query
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts import absent, shelves
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import Writable, writer_of
from teamlore.model import dates
from teamlore.model.errors import Conflict, TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import Proposal
from teamlore.model.record import StoredRecord
from teamlore.system import files
from teamlore.system.project import Project


class Step(NamedTuple):
    """One record before and after. A new record has no `old`, and a deleted one no `new`."""

    old: StoredRecord | None
    new: StoredRecord | None

    @property
    def record(self) -> StoredRecord:
        """Return the record's latest version."""
        record = self.new or self.old
        assert record
        return record

    @property
    def versions(self) -> list[StoredRecord]:
        return [record for record in (self.old, self.new) if record]

    def is_vouched_by(self, proposal: Proposal) -> bool:
        """Say whether a yes to the proposal vouches for this record."""
        if self.new is None:
            return False
        return self.new.id in proposal.approves or self.new.path in proposal.approves


def staged_files(project: Project, db: sqlite3.Connection, reason: str = "") -> StagedFiles:
    """Return a view of the project's files on which changes can be tried out in memory."""
    paths = [*query.paths(db), *absent.paths(project)]
    return StagedFiles(
        lambda path: files.read(project, path),
        paths,
        dates.now(),
        reason,
        graph.superseded_and_gone(db),
        lambda path: os.path.lexists(project.at(path)),
    )


def stage(project: Project, staged: StagedFiles, steps: Sequence[Step]) -> None:
    """Apply the steps to the staged files, and make sure that each record reads back."""
    every_shelf = shelves.every(project)
    written: dict[str, dict[str, StoredRecord]] = {}
    for step in steps:
        shelf = shelves.holder(every_shelf, step.record.path) or every_shelf[0]
        writer_of(shelf).file(staged, step.old, step.new)
        if shelf.repository:
            # This drops a layout's backups, for which that repository has its history.
            staged.drop_outside(shelf)
        if step.new:
            written.setdefault(step.new.path, {})[step.new.id] = step.new
    for path, records in written.items():
        _refuse_unless_read_back(project, staged, path, list(records.values()))


def _refuse_unless_read_back(
    project: Project, staged: StagedFiles, path: str, records: Sequence[StoredRecord]
) -> None:
    shelf = shelves.shelf_holding(project, path)
    text_keys = {record.id: record.text_key for record in staged.records(shelf, path)}
    for record in records:
        if text_keys.get(record.id) != record.text_key:
            raise TeamloreError(
                "does-not-fit",
                Message(
                    "“{title}” would not read back from {path}.", title=record.title, path=path
                ),
                Message("Leave out headings and unusual marks, or use another shelf with --shelf."),
            )


def record_to_change(project: Project, staged: StagedFiles, indexed: IndexedRecord) -> StoredRecord:
    """Return the record as its file has it now. Raise if it is gone or cannot be changed."""
    layout = writer_for(project, indexed)
    in_file = staged.records(layout.shelf, indexed.path)
    matches = [record for record in in_file if record.id == indexed.id]
    if not matches:
        message = Message("{record} went away a moment ago.", record=indexed.id)
        raise Conflict(indexed.path, message, Message("Try again."))
    record = matches[0]
    refusal = layout.refusal(record.path)
    if refusal:
        message = Message("{record} cannot be changed: {reason}.", record=record.id, reason=refusal)
        hint = Message(
            "Replace the record with: teamlore propose TITLE --supersedes {record}",
            record=record.id,
        )
        raise TeamloreError("read-only-shelf", message, hint)
    return record


def editable_record(
    project: Project, staged: StagedFiles, indexed: IndexedRecord, repository: str
) -> StoredRecord | None:
    """Return the record, or None if its shelf is read-only or in another repository."""
    if indexed.repository != repository:
        return None
    try:
        return record_to_change(project, staged, indexed)
    except TeamloreError as error:
        if error.code != "read-only-shelf":
            raise
        return None


def writer_for(project: Project, record: StoredRecord | IndexedRecord) -> Writable:
    """Return the layout that writes this record's shelf. Raise if the shelf is read-only."""
    if isinstance(record, IndexedRecord) and record.is_a_rule:
        return writer_of(shelves.shelf_named(project, record.shelf))
    return writer_of(shelves.shelf_holding(project, record.path))


def repository_of(project: Project, record: StoredRecord) -> str:
    """Return the name of the record's personal or mounted shelf, or "" for this project."""
    if project.is_separate(record.path):
        return record.shelf
    return ""


def name_for_people(record: StoredRecord) -> str:
    """Return the record's path, or its id if it shares its file with others."""
    if record.raw.is_entry:
        return record.id
    return record.path


def identity(record: StoredRecord) -> tuple[str, ...]:
    """Return what recognises an unchanged record even after its id has changed."""
    return record.path, record.raw.section, record.raw.text, record.raw.json_half


def is_same(first: StoredRecord, second: StoredRecord) -> bool:
    """Say whether both have the same text in the same file, under whichever heading."""
    return (
        first.path == second.path
        and first.raw.text == second.raw.text
        and first.raw.json_half == second.raw.json_half
    )
