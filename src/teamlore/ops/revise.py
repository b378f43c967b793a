"""A reviewer's changes to a pending proposal: other words, or making it replace a record."""

import dataclasses
import sqlite3
from collections.abc import Callable

from teamlore.index import current
from teamlore.layouts.contract import writer_of
from teamlore.layouts.shelves import shelf_holding
from teamlore.markdown import lines
from teamlore.model import dates, secrets
from teamlore.model.errors import TeamloreError
from teamlore.model.proposal import FileChange, Proposal
from teamlore.model.record import Draft
from teamlore.ops import drafts, lookup, plans
from teamlore.store import apply, inbox
from teamlore.system.project import Project
from teamlore.system.text import decode


def text_of(proposal: Proposal) -> str:
    if not can_revise(proposal):
        message = "A rename, a retirement or a reversal has no text to edit."
        raise TeamloreError("not-editable", message, "Accept, skip or reject it as it is.")
    return decode(_main(proposal).new or b"")


def rewrite(project: Project, proposal: Proposal, text: str) -> Proposal:
    if not text.strip():
        raise TeamloreError("empty", "The text is empty.", "Write something, or reject the proposal.")
    secrets.refuse(lines.added(text_of(proposal), text), "the record")
    return _revise(project, proposal, lambda db: lines.saved_like(_main(proposal).new, text))


def supersede(project: Project, proposal: Proposal, name: str) -> Proposal:
    def replacing(db: sqlite3.Connection) -> bytes:
        data = _main(proposal).new or b""
        shelf = shelf_holding(project, proposal.path)
        draft = Draft(supersedes=[lookup.one(project, db, name)["id"]])
        record = plans.parse(project, proposal.path, data)
        return writer_of(shelf).edit(shelf, record, data, draft, dates.now())[0].new or b""

    return _revise(project, proposal, replacing)


def can_revise(proposal: Proposal) -> bool:
    return len(proposal.approves) == 1 and all(change.new is not None for change in proposal.changes)


def _main(proposal: Proposal) -> FileChange:
    return next(change for change in proposal.changes if change.path == proposal.path)


def _revise(project: Project, proposal: Proposal, content: Callable[[sqlite3.Connection], bytes]) -> Proposal:
    def revised(db: sqlite3.Connection) -> Proposal:
        path, data = proposal.path, content(db)
        record = plans.parse(project, path, data)
        drafts.check_title(record.title)
        if proposal.kind == "add":
            shelf = shelf_holding(project, path)
            path = writer_of(shelf).place(shelf, record, plans.taken(db))
            record = plans.parse(project, path, data)
        change = FileChange(path, _main(proposal).old, data)
        replaced = plans.newly_superseded(project, db, change)
        replaces = [f"Replaces {row['id']}." for row in replaced if row["id"] not in proposal.reason]
        return dataclasses.replace(
            proposal,
            title=record.title,
            reason=" ".join([proposal.reason, *replaces]),
            records=(record.id, *(row["id"] for row in replaced)),
            approves=(path,),
            changes=(change, *plans.retirements(project, replaced)),
            revised=True,
        )

    with apply.writing(project):
        inbox.get(project, proposal.id)
        result = current.read(project, revised)
        inbox.put(project, result)
    return result
