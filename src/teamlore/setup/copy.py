"""Proposes copies of one shelf's records on another.

Each copy names its original, so a second run finds what the first one copied.
"""

import functools
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.index import query
from teamlore.index.indexed import IndexedRecord
from teamlore.index.query import Filter
from teamlore.layouts.shelves import rule_shelves, shelf_named, shelves
from teamlore.layouts.writing import Writable, writer_of
from teamlore.lookup import resolve, views
from teamlore.model import messages, names
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.messages import Message
from teamlore.model.record import originals
from teamlore.model.shelf import Shelf
from teamlore.proposals import submit
from teamlore.proposals.planning import privacy, steps
from teamlore.proposals.planning.plan import Duplicate, Plan
from teamlore.proposals.planning.steps import Step
from teamlore.setup import copy_records
from teamlore.setup.copy_records import Batch
from teamlore.store import apply
from teamlore.system import actors
from teamlore.system.project import Project


@dataclass(frozen=True)
class Copy:
    """This is the id of an original record, with the id of its copy."""

    record: str
    copy: str


@dataclass(frozen=True)
class Copied:
    """`state` is as for `propose`. `present` lists the records that the target has already."""

    proposal: str | None
    state: str
    copies: list[Copy]
    present: list[Copy]
    warnings: list[str]


class _Request(NamedTuple):
    """`layout` writes the target shelf. `wanted` applies only if no record is `chosen` by name."""

    origin: Shelf
    layout: Writable
    chosen: Sequence[str]
    wanted: Filter
    by: str


class _Planned(NamedTuple):
    plan: Plan | Duplicate
    copies: list[Copy]
    present: list[Copy]


def copy(
    project: Project,
    source: str,
    target: str,
    chosen: Sequence[str],
    wanted: Filter,
    by: str | None = None,
) -> Copied:
    """Propose copies of the chosen records, or else of all the wanted ones, as one proposal."""
    origin = _source_shelf(project, source)
    layout = writer_of(shelf_named(project, target))
    if origin.name == layout.shelf.name:
        raise UsageError(
            Message("Both shelves are `{name}`.", name=origin.name),
            Message("See the others with: teamlore shelf list"),
        )
    request = _Request(origin, layout, chosen, wanted, by=by or actors.proposer(project))

    with apply.writing(project):
        plan_copies = functools.partial(_plan, request=request)
        planned = views.read(project, plan_copies, verify.WHILE_LISTING)
        receipt = submit.submit(project, planned.plan, request.by)
    return Copied(
        proposal=receipt.proposal,
        state=receipt.state,
        copies=planned.copies,
        present=planned.present,
        warnings=receipt.warnings,
    )


def _source_shelf(project: Project, name: str) -> Shelf:
    try:
        shelf = shelf_named(project, name)
    except TeamloreError as error:
        hint = Message("{hint} A folder needs: teamlore shelf add PATH", hint=error.hint)
        raise TeamloreError(error.code, error.message, hint) from None
    existing_names = {existing.name for existing in [*shelves(project), *rule_shelves(project)]}
    if shelf.name not in existing_names:
        raise TeamloreError(
            "not-found",
            Message("This project has no shelf `{name}`.", name=name),
            Message("See them with: teamlore shelf list"),
        )
    return shelf


def _plan(verifier: Verifier, db: sqlite3.Connection, request: _Request) -> _Planned:
    project = verifier.project
    target = request.layout.shelf
    resolve.mention_unreadable(project, db)
    earlier_copies = _earlier_copies(db, request.origin, target)

    present = []
    missing = {}
    for record in _requested_records(project, db, request):
        if record.id in earlier_copies:
            present.append(Copy(record.id, earlier_copies[record.id]))
        else:
            missing[record.id] = record
    oldest_first = sorted(missing.values(), key=lambda record: record.date or "")

    batch = copy_records.create(verifier, db, request.layout, oldest_first, request.by)
    if not batch.copies:
        return _Planned(Duplicate(target.place, warnings=batch.left_out), [], present)
    copies = [Copy(original_id, record.id) for original_id, record in batch.copies.items()]
    return _Planned(_plan_batch(project, db, request, batch, earlier_copies), copies, present)


def _requested_records(
    project: Project, db: sqlite3.Connection, request: _Request
) -> list[IndexedRecord]:
    if request.chosen:
        return [_named_record(project, db, request.origin, name) for name in request.chosen]
    return [record for record in _records_on(db, request.origin) if request.wanted.admits(record)]


def _records_on(db: sqlite3.Connection, shelf: Shelf) -> list[IndexedRecord]:
    return [record for record in query.records(db) if record.shelf == shelf.name]


def _named_record(
    project: Project, db: sqlite3.Connection, shelf: Shelf, name: str
) -> IndexedRecord:
    """Return the record that has this name, and refuse one that is on another shelf."""
    record = _find_on_shelf(db, shelf, name) or resolve.target(project, db, name)
    if record.shelf != shelf.name:
        raise UsageError(
            Message("{record} is not on the shelf `{name}`.", record=record.id, name=shelf.name),
            Message("Name records of the first shelf."),
        )
    return record


def _find_on_shelf(db: sqlite3.Connection, shelf: Shelf, name: str) -> IndexedRecord | None:
    """Return the shelf's record with this id, or else its only one whose id ends so.

    An earlier copy has the same ending as its original, and must not make the name ambiguous.
    """
    exact_match = query.by_id(db, shelf.id_of(name))
    if exact_match:
        return exact_match
    matches = [record for record in _records_on(db, shelf) if record.id.endswith(name)]
    if len(matches) == 1:
        return matches[0]
    return None


def _earlier_copies(db: sqlite3.Connection, origin: Shelf, target: Shelf) -> dict[str, str]:
    """Map the id of each record that the target has already to its id there.

    A copy counts in either direction, and also if it has since been edited or retired.
    """
    records = [record for record in query.records(db) if record.shelf in (origin.name, target.name)]
    on_target = [record for record in records if record.shelf == target.name]
    target_ids = {record.id for record in on_target}
    target_id_by_text = {record.exact_key: record.id for record in on_target}

    copies = {}
    for record in records:
        if record.exact_key in target_id_by_text:
            copies[record.id] = target_id_by_text[record.exact_key]
    for record in records:
        for original_id in originals(query.fields_of(db, record).sources):
            if record.id in target_ids:
                copies[original_id] = record.id
            elif original_id in target_ids or original_id.startswith(f"{target.name}:"):
                copies[record.id] = original_id
    return copies


def _plan_batch(
    project: Project,
    db: sqlite3.Connection,
    request: _Request,
    batch: Batch,
    earlier_copies: dict[str, str],
) -> Plan:
    """Link the copies to each other, and plan to add them all."""
    target = request.layout.shelf
    reason = Message("Copied from the shelf {name}.", name=request.origin.name)
    staged = steps.staged_files(project, db, reason)
    records = copy_records.with_links(db, request.layout, batch, earlier_copies, staged)
    steps.stage(project, staged, [Step(None, record) for record in records])

    notes = list(batch.notes)
    is_private = False
    if target.reach != "personal" and privacy.private_among(project, batch.originals):
        is_private = True
        notes.insert(0, Message("These notes were private. Accepting shares them with the team."))
    title = messages.plural(
        "{n:,} record from {source} to {target}",
        "{n:,} records from {source} to {target}",
        len(records),
        source=request.origin.name,
        target=target.name,
    )
    ids = [record.id for record in records]
    text_keys = [record.text_key for record in records]
    return Plan(
        kind="copy",
        title=title,
        reason=staged.reason,
        key=names.short_hash("copy", target.name, *batch.copies, *text_keys),
        records=ids,
        approves=ids,
        changes=staged.changes(),
        path=records[0].path,
        subject=ids[0],
        notes=notes,
        is_private=is_private,
        warnings=[*notes, *batch.left_out],
    )
