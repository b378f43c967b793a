"""A proposal as what happens to each record. Index rows, changelog lines and backups follow from that."""

import contextlib
import sqlite3
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from teamlore.index import graph, query
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts import absent, shelves
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import Writable, can_write, writer_of
from teamlore.markdown import conflicts
from teamlore.model import dates
from teamlore.model.errors import Conflict, TeamloreError
from teamlore.model.proposal import Change, FileChange, Proposal
from teamlore.model.record import StoredRecord
from teamlore.model.shelf import Mount, Shelf
from teamlore.store import apply as gate
from teamlore.store import branches, personal
from teamlore.system import files, lock
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely


class Step(NamedTuple):
    old: StoredRecord | None
    new: StoredRecord | None

    @property
    def record(self) -> StoredRecord:
        record = self.new or self.old
        assert record
        return record


def staged_files(project: Project, db: sqlite3.Connection, reason: str = "") -> StagedFiles:
    paths = [*query.paths(db), *absent.paths(project)]
    return StagedFiles(
        lambda path: files.read(project, path),
        paths,
        dates.now(),
        reason,
        graph.superseded_and_gone(db),
    )


def writer(project: Project, record: StoredRecord | IndexedRecord) -> Writable:
    return writer_of(shelves.shelf_holding(project, record.path))


def repository(project: Project, record: StoredRecord) -> str:
    return record.shelf if project.is_separate(record.path) else ""


def staged_record(project: Project, staged: StagedFiles, row: IndexedRecord) -> StoredRecord:
    """The record as its file has it now, for changing."""
    layout = writer(project, row)
    record = next((r for r in staged.records(layout.shelf, row.path) if r.id == row.id), None)
    if record is None:
        raise Conflict(row.path, f"{row.id} went away a moment ago.", "Try again.")
    if refusal := layout.refusal(record.path):
        hint = f"Replace the record with: teamlore propose TITLE --supersedes {record.id}"
        raise TeamloreError("read-only-shelf", f"{record.id} cannot be changed: {refusal}.", hint)
    return record


def editable_record(
    project: Project, staged: StagedFiles, row: IndexedRecord, repository: str
) -> StoredRecord | None:
    """By a proposal that changes that realm."""
    if row.repository != repository:
        return None
    try:
        return staged_record(project, staged, row)
    except TeamloreError as error:
        if error.code != "read-only-shelf":
            raise
        return None


def file(project: Project, staged: StagedFiles, steps: Sequence[Step]) -> None:
    """Puts them on the desk, and makes sure that each record reads back from there."""
    known = shelves.every(project)
    written: dict[str, list[StoredRecord]] = {}
    for step in steps:
        writer_of(shelf := shelves.holder(known, step.record.path) or known[0]).file(
            staged, step.old, step.new
        )
        if shelf.repository:
            staged.drop_outside(
                shelf
            )  # A layout's backups, for which that repository has its history.
        if step.new:
            written.setdefault(step.new.path, []).append(step.new)
    read_back(project, staged, written)


def read_back(
    project: Project, staged: StagedFiles, written: dict[str, list[StoredRecord]]
) -> None:
    for path, records in written.items():
        found = {r.id: r for r in staged.records(shelves.shelf_holding(project, path), path)}
        for record in {record.id: record for record in records}.values():
            if record.id not in found or found[record.id].text_key != record.text_key:
                hint = "Leave out headings and unusual marks, or use another shelf with --shelf."
                raise TeamloreError(
                    "does-not-fit", f"“{record.title}” would not read back from {path}.", hint
                )


def of(
    project: Project, changes: Sequence[FileChange], vouched: Collection[str] = ()
) -> list[Step]:
    """The records that differ between the two sides, and those that are vouched for as they are."""
    known = shelves.every(project)
    sides: list[dict[str, StoredRecord]] = []
    for data_at in (
        {change.path: change.old for change in changes},
        {change.path: change.new for change in changes},
    ):
        seen = StagedFiles(lambda path: files.read(project, path), (), "")
        for path, data in data_at.items():
            # A change that settles a conflict starts from our side of it.
            text = decode_loosely(data) if data and b"<<<<<<<" in data else ""
            seen.put_data(path, conflicts.side(text, "ours").encode() if text else data)
        on_shelves = ((shelves.holder(known, path), path) for path in data_at)
        sides.append(
            {
                r.id: r
                for shelf, path in on_shelves
                if shelf and can_write(shelf)
                for r in seen.records(shelf, path)
            }
        )
    olds, news = sides
    # Namesakes are numbered in their order, so one that only got another number has not changed.
    unchanged = Counter(map(identity, olds.values())) & Counter(map(identity, news.values()))
    kept = {name for name, new in news.items() if name in vouched or new.path in vouched}
    for side, left in ((olds, unchanged.copy()), (news, unchanged)):
        for name, record in list(side.items()):
            left[identity(record)] -= 1
            if left[identity(record)] >= 0 and name not in kept:
                del side[name]
    steps = [Step(olds.get(name), new) for name, new in news.items()]
    gone, added = (
        [old for name, old in olds.items() if name not in news],
        [step for step in steps if not step.old],
    )
    if len(gone) == len(added) == 1 and gone[0].shelf == added[0].record.shelf:
        return [Step(gone[0], step.new) if step is added[0] else step for step in steps]
    return [*steps, *(Step(old, None) for old in gone)]


def identity(record: StoredRecord) -> tuple[str, ...]:
    return record.path, record.raw.section, record.raw.text, record.raw.json_half


def is_same(one: StoredRecord, other: StoredRecord) -> bool:
    return (one.path, one.raw.text, one.raw.json_half) == (
        other.path,
        other.raw.text,
        other.raw.json_half,
    )


def of_proposal(project: Project, proposal: Proposal) -> list[Step]:
    """The one that the proposal is about comes first."""
    subjects = (*proposal.approves[:1], *proposal.records[:1])
    steps = of(project, proposal.changes, proposal.approves)
    return sorted(
        steps,
        key=lambda step: not any(r and (r.id in subjects or r.path in subjects) for r in step),
    )


def is_vouched(proposal: Proposal, step: Step) -> bool:
    return step.new is not None and (
        step.new.id in proposal.approves or step.new.path in proposal.approves
    )


def also_written(project: Project) -> list[str]:
    """The folders outside the shelves that a layout writes to, each with its final `/`."""
    return [
        f"{folder}/"
        for shelf in shelves.shelves(project)
        if can_write(shelf)
        for folder in writer_of(shelf).also_writes
    ]


def separate_shelf(project: Project, paths: Sequence[str]) -> Shelf | None:
    """The personal or mounted shelf that the paths are on, or None for the project."""
    if not any(map(project.is_separate, paths)):
        return None
    shelf = shelves.shelf_holding(project, paths[0])
    if not shelf.repository or not all(map(shelf.holds, paths)):
        message = "One proposal cannot change a personal or mounted shelf together with another."
        raise TeamloreError(
            "separate-shelf", message, "Propose the change for each shelf by itself."
        )
    return shelf


def apply(project: Project, changes: Sequence[FileChange], **entry: Any) -> Change:
    """Through the gate, holding whatever locks the shelves' own scripts go by."""
    known, separate = (
        shelves.every(project),
        separate_shelf(project, [change.path for change in changes]),
    )
    if isinstance(separate, Mount):
        branches.commit(project, separate, changes, entry["title"], entry["proposal"])
        return gate.apply(project, [], **entry | {"kind": branches.KIND})
    with contextlib.ExitStack() as held:
        if separate:
            held.enter_context(personal.locked(project))
        for path in sorted(change.path for change in changes):
            shelf = shelves.holder(known, path)
            for folder in writer_of(shelf).locks(path) if shelf and can_write(shelf) else ():
                held.enter_context(lock.by_folder(files.located(project, folder)))
        return gate.apply(project, changes, **entry)
