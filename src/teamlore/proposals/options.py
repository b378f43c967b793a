"""Says which changes to a record can work, so that no other is offered."""

import functools
import sqlite3
from dataclasses import dataclass

from teamlore.constraints import constraint
from teamlore.index import current
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts.staging import StagedFiles
from teamlore.lookup import resolve, views
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.proposals import approvals, inbox, revive
from teamlore.proposals.planning import steps
from teamlore.proposals.planning.steps import Step
from teamlore.system.project import Project


@dataclass(frozen=True)
class Options:
    """Each `why_not` is "" if nothing is in the way. A record that can be edited can be retired.

    `is_binding` says that its constraints are in force.
    """

    why_not_edit: str
    why_not_confirm: str
    why_not_revive: str
    is_binding: bool


def of_record(project: Project, record: views.Record) -> Options:
    return current.read(project, functools.partial(_options, project, record))


def waiting_for(project: Project, record_id: str) -> list[inbox.Pending]:
    """Return the pending proposals that would change the record."""
    return [proposal for proposal in inbox.inbox(project) if record_id in proposal.records]


def _options(project: Project, view: views.Record, db: sqlite3.Connection) -> Options:
    indexed = resolve.one(project, db, view.id)
    staged = steps.staged_files(project, db)
    why_not_edit = ""
    try:
        stored = steps.record_to_change(project, staged, indexed)
    except TeamloreError as error:
        why_not_edit = _why_read_only(indexed, error)
        why_not_confirm = why_not_edit
    else:
        why_not_confirm = _why_not_confirm(view, Step(stored, stored))
    return Options(
        why_not_edit=why_not_edit,
        why_not_confirm=why_not_confirm,
        why_not_revive=_why_not_revive(project, db, staged, indexed),
        is_binding=constraint.is_binding(indexed),
    )


def _why_read_only(record: IndexedRecord, error: TeamloreError) -> str:
    if record.is_a_rule:
        return Message(
            "It is part of {path}, an instruction file that teamlore only reads."
            " An agent that loads that file still gets the rule until you change it there.",
            path=record.path,
        )
    if record.is_mounted:
        return Message(
            "It is on the shelf `{shelf}`, a read-only copy from another repository.",
            shelf=record.shelf,
        )
    return error.message


def _why_not_confirm(view: views.Record, unchanged: Step) -> str:
    if approvals.has_unseen_secret(unchanged):
        return Message(
            "It holds what looks like a secret, so it cannot be confirmed."
            " Edit it to take that out."
        )
    for cited in view.citations:
        if cited.state == "missing" and not cited.renamed_to:
            return Message(
                "Code that it cites is gone, so it cannot be confirmed as it is."
                " Re-point or drop that citation, or retire the record."
            )
    return ""


def _why_not_revive(
    project: Project, db: sqlite3.Connection, staged: StagedFiles, record: IndexedRecord
) -> str:
    if not record.is_retired:
        return Message("It is not retired.")
    try:
        needed = revive.steps_for(project, db, staged, record)
    except TeamloreError as error:
        return error.message
    if not needed:
        return Message("Another record's text retires it.")
    return ""
