"""Finds the records that a new or changed record replaces, and retires them."""

import sqlite3
from collections.abc import Collection, Sequence

from teamlore.index import graph, query
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts.staging import StagedFiles
from teamlore.lookup import resolve
from teamlore.model.errors import Conflict, TeamloreError
from teamlore.model.messages import Message
from teamlore.model.record import StoredRecord
from teamlore.proposals.planning import links, steps
from teamlore.proposals.planning.steps import Step
from teamlore.system.project import Project


def newly_superseded(project: Project, db: sqlite3.Connection, step: Step) -> list[IndexedRecord]:
    """Return the records that the step starts to supersede.

    Raise for a cycle, for a second successor, and for a reference into another repository.
    """
    links.refuse_crossing_references(project, db, step)
    names_before = _superseded_names(step.old)
    names_after = _superseded_names(step.new)

    # The successors that are no rivals: this record, and those that it supersedes as well.
    own_ids = set(names_after)
    superseded = []
    for name in names_after:
        on_own_shelf = query.by_id(db, f"{step.record.shelf}:{name}")
        if on_own_shelf:
            own_ids.add(on_own_shelf.id)
        if name not in names_before:
            superseded.append(on_own_shelf or resolve.one(project, db, name))

    successor = query.by_id(db, step.old.id) if step.old else None
    if successor:
        own_ids.add(successor.id)
    for record in superseded:
        if successor:
            _refuse_cycle(db, successor, record)
        _refuse_rival(db, record, own_ids)
    return superseded


def retirement_steps(
    project: Project, staged: StagedFiles, superseded: Sequence[IndexedRecord], repository: str
) -> list[Step]:
    """Return the steps that mark these records as retired, as far as their files can be changed.

    On a read-only shelf or in another repository, the successor's `supersedes` alone retires one.
    """
    retirements = []
    for indexed in superseded:
        if indexed.stated_status == "deprecated":
            continue
        old = steps.editable_record(project, staged, indexed, repository)
        if old:
            retired = steps.writer_for(project, old).retired(old, staged.at)
            retirements.append(Step(old, retired))
    return retirements


def _superseded_names(record: StoredRecord | None) -> list[str]:
    if record is None:
        return []
    return [link.target for link in record.links if link.relation == "supersedes"]


def _refuse_cycle(db: sqlite3.Connection, successor: IndexedRecord, record: IndexedRecord) -> None:
    ancestor_ids = [ancestor.id for ancestor in graph.superseded(db, record)]
    if successor.id == record.id or successor.id in ancestor_ids:
        message = Message(
            "{successor} cannot supersede {record}: it would then supersede itself.",
            successor=successor.id,
            record=record.id,
        )
        hint = Message("Propose a new record that supersedes the current one.")
        raise TeamloreError("cycle", message, hint)


def _refuse_rival(db: sqlite3.Connection, record: IndexedRecord, own_ids: Collection[str]) -> None:
    rival_ids = [later.id for later in graph.successors(db, record) if later.id not in own_ids]
    if rival_ids:
        rival = min(rival_ids)
        raise Conflict(
            record.path,
            Message("{record} is already superseded by {rival}.", record=record.id, rival=rival),
            Message("Replace that one instead: --supersedes {rival}", rival=rival),
        )
