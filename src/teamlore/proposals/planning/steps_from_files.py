"""A proposal stores only bytes. This works out again what it does to each record."""

from collections import Counter
from collections.abc import Collection, Sequence

from teamlore.layouts import shelves
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import can_write
from teamlore.markdown import conflicts
from teamlore.model.proposal import FileChange, Proposal
from teamlore.model.record import StoredRecord
from teamlore.proposals.planning.steps import Step, identity
from teamlore.system import files
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely

_RecordsById = dict[str, StoredRecord]


def in_proposal(project: Project, proposal: Proposal) -> list[Step]:
    """Return the proposal's steps, beginning with the one that it is about."""
    subjects = {*proposal.approves[:1], *proposal.records[:1]}
    first = []
    others = []
    for step in in_changes(project, proposal.changes, proposal.approves):
        if any(_is_named(record, subjects) for record in step.versions):
            first.append(step)
        else:
            others.append(step)
    return first + others


def in_changes(
    project: Project, changes: Sequence[FileChange], vouched: Collection[str] = ()
) -> list[Step]:
    """Return a step for each record that differs, and for each that is vouched for as it is."""
    before = _records_in(project, {change.path: change.old for change in changes})
    after = _records_in(project, {change.path: change.new for change in changes})

    # Namesakes are numbered in their order, so one that only got another number has not changed.
    unchanged = _count_identities(before) & _count_identities(after)
    vouched_ids = {record.id for record in after.values() if _is_named(record, vouched)}
    before = _without_unchanged(before, unchanged, vouched_ids)
    after = _without_unchanged(after, unchanged, vouched_ids)

    gone = [record for record in before.values() if record.id not in after]
    added = [record for record in after.values() if record.id not in before]
    is_a_rename = len(gone) == len(added) == 1 and gone[0].shelf == added[0].shelf
    if is_a_rename:
        before[added[0].id] = gone.pop()

    steps = [Step(before.get(record.id), record) for record in after.values()]
    return steps + [Step(record, None) for record in gone]


def _is_named(record: StoredRecord, names: Collection[str]) -> bool:
    # Proposals that were stored without `file` name their records by path.
    return record.id in names or record.path in names


def _records_in(project: Project, contents: dict[str, bytes | None]) -> _RecordsById:
    """Return the records that the files would hold with these contents."""
    staged = StagedFiles(lambda path: files.read(project, path), (), "")
    for path, data in contents.items():
        staged.put_data(path, _our_side(data))

    every_shelf = shelves.every(project)
    records = {}
    for path in contents:
        shelf = shelves.holder(every_shelf, path)
        if shelf and can_write(shelf):
            for record in staged.records(shelf, path):
                records[record.id] = record
    return records


def _our_side(data: bytes | None) -> bytes | None:
    """Return our side of a merge conflict, from which a change that settles it starts."""
    if data and b"<<<<<<<" in data:
        return conflicts.side(decode_loosely(data), "ours").encode()
    return data


def _count_identities(records: _RecordsById) -> Counter[tuple[str, ...]]:
    return Counter(identity(record) for record in records.values())


def _without_unchanged(
    records: _RecordsById, unchanged: Counter[tuple[str, ...]], vouched_ids: Collection[str]
) -> _RecordsById:
    unmatched = unchanged.copy()
    kept = {}
    for record in records.values():
        is_unchanged = unmatched[identity(record)] > 0
        unmatched[identity(record)] -= 1
        if not is_unchanged or record.id in vouched_ids:
            kept[record.id] = record
    return kept
