"""Proposes to bring a retired record back into recall."""

import functools
import sqlite3

from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.index import graph
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts.staging import StagedFiles
from teamlore.lookup import resolve, views
from teamlore.markdown.fields import as_texts
from teamlore.model import messages
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.record import Draft, StoredRecord
from teamlore.proposals import submit
from teamlore.proposals.planning import keys, steps
from teamlore.proposals.planning.plan import Duplicate, Plan
from teamlore.proposals.planning.steps import Step
from teamlore.proposals.receipt import Receipt
from teamlore.store import apply
from teamlore.system.project import Project


def revive(project: Project, name: str, by: str) -> Receipt:
    """Take away the record's retired status, and each `supersedes` that names it."""
    with apply.writing(project):
        plan = views.read(project, functools.partial(_plan, name=name), verify.WHILE_LISTING)
        return submit.submit(project, plan, by)


def steps_for(
    project: Project, db: sqlite3.Connection, staged: StagedFiles, record: IndexedRecord
) -> list[Step]:
    """Return the changes that bring the record back. Raise if teamlore cannot make them."""
    needed = []
    if record.stated_status == "deprecated":
        old = steps.record_to_change(project, staged, record)
        new = steps.writer_for(project, old).edited(old, Draft(clear=["status"]), staged.at)
        if new.status == "deprecated":
            message = Message("Its own text says that it is retired.")
            raise TeamloreError("retired", message, Message("Edit the text."))
        needed.append(Step(old, new))

    names_by_successor: dict[IndexedRecord, list[str]] = {}
    for link in graph.links_to(db, record):
        if link.relation == "supersedes":
            names_by_successor.setdefault(link.source, []).append(link.target)
    for successor, names in names_by_successor.items():
        repository = record.repository if needed else successor.repository
        superseding = steps.editable_record(project, staged, successor, repository)
        if superseding is None:
            message = Message(
                "{successor} replaces it, and cannot be changed along with it.",
                successor=successor.id,
            )
            raise TeamloreError("superseded", message, Message("Write it as a new record."))
        needed.append(Step(superseding, _without_superseding(project, superseding, names)))
    return needed


def _without_superseding(project: Project, record: StoredRecord, names: list[str]) -> StoredRecord:
    layout = steps.writer_for(project, record)
    written = layout.parts(record.raw).values.get("supersedes", "")
    kept = [name for name in as_texts("supersedes", written) if name not in names]
    return layout.parsed(layout.changed(record.raw, {"supersedes": [*kept] or None}))


def _plan(verifier: Verifier, db: sqlite3.Connection, name: str) -> Plan | Duplicate:
    project = verifier.project
    indexed = resolve.target(project, db, name)
    staged = steps.staged_files(project, db)
    needed = steps_for(project, db, staged, indexed)
    if not needed:
        return Duplicate(indexed.path, views.record(verifier, db, indexed))

    sentences = [Message("Brings it back into recall.")]
    approves = []
    for step in needed:
        if step.record.id != indexed.id:
            sentences.append(Message("{record} no longer replaces it.", record=step.record.id))
        if step.old and step.old.review == "approved":
            approves.append(step.record.id)
    staged.reason = messages.joined(sentences)
    steps.stage(project, staged, needed)
    return Plan(
        kind="edit",
        title=indexed.title,
        reason=staged.reason,
        key=keys.of_steps("edit", needed),
        records=[step.record.id for step in needed],
        approves=approves,
        changes=staged.changes(),
        path=needed[0].record.path,
        subject=needed[0].record.id,
    )
