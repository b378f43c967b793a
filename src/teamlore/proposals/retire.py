"""Proposes taking a record out of recall, or deleting its file."""

import functools
import sqlite3

from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.index import graph
from teamlore.index.indexed import IndexedRecord
from teamlore.lookup import resolve, views
from teamlore.model import messages, names
from teamlore.model.messages import Message
from teamlore.model.record import StoredRecord
from teamlore.proposals import drafts, submit
from teamlore.proposals.planning import steps
from teamlore.proposals.planning.plan import Duplicate, Plan
from teamlore.proposals.planning.steps import Step
from teamlore.proposals.receipt import Receipt
from teamlore.store import apply
from teamlore.system import actors
from teamlore.system.project import Project


def retire(
    project: Project,
    name: str,
    delete: bool = False,
    reason: str | None = None,
    by: str | None = None,
) -> Receipt:
    reason = drafts.validate_reason(reason)
    author = by or actors.proposer(project)
    with apply.writing(project):
        plan = views.read(
            project,
            functools.partial(plan_retirement, name=name, delete=delete, reason=reason),
            verify.WHILE_LISTING,
        )
        return submit.submit(project, plan, author)


def plan_retirement(
    verifier: Verifier, db: sqlite3.Connection, name: str, delete: bool, reason: str | None
) -> Plan | Duplicate:
    project = verifier.project
    indexed = resolve.target(project, db, name)
    staged = steps.staged_files(project, db)
    record = steps.record_to_change(project, staged, indexed)
    if delete:
        action = "delete"
        staged.reason = _deletion_reason(db, indexed, reason)
        step = Step(record, None)
    elif record.status == "deprecated":
        return Duplicate(record.path, views.record(verifier, db, indexed))
    else:
        action = "retire"
        staged.reason = reason or _retirement_reason(record)
        step = Step(record, steps.writer_for(project, record).retired(record, staged.at))

    steps.stage(project, staged, [step])
    return Plan(
        kind="retire",
        title=record.title,
        reason=staged.reason,
        # With the text in the key, a record that was kept can be nominated again once it changes.
        key=names.short_hash(action, record.id, record.raw.text or record.raw.json_half),
        records=[record.id],
        approves=[],
        changes=staged.changes(),
        path=step.record.path,
        subject=record.id,
    )


def _retirement_reason(record: StoredRecord) -> str:
    if record.raw.is_entry:
        return Message("Takes it out of recall; the text stays.")
    return Message("Takes it out of recall; the file stays.")


def _deletion_reason(db: sqlite3.Connection, record: IndexedRecord, reason: str | None) -> str:
    """Return the typed reason, followed by what the deletion does."""
    sentences = [reason or ""]
    if record.is_entry:
        sentences.append(Message("Deletes the entry."))
    else:
        sentences.append(Message("Deletes the file."))
    linking_ids = sorted({link.source.id for link in graph.links_to(db, record)})
    if linking_ids:
        sentences.append(
            Message("Links to it from {records} break.", records=", ".join(linking_ids))
        )
    return messages.joined(sentences)
