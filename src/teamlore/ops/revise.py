"""A reviewer's changes to a pending proposal: other words, a record to replace, or code to cite."""

import dataclasses
import sqlite3

from teamlore.citations import cite
from teamlore.citations.worktree import Worktree
from teamlore.index import current
from teamlore.layouts.contract import writer_of
from teamlore.layouts.shelves import shelf_holding
from teamlore.markdown import lines
from teamlore.model import dates, secrets
from teamlore.model.errors import TeamloreError
from teamlore.model.proposal import FileChange, Proposal
from teamlore.model.record import Draft
from teamlore.ops import citing, drafts, plans
from teamlore.store import apply, inbox
from teamlore.system.project import Project
from teamlore.system.text import decode


def text_of(proposal: Proposal) -> str:
    if not can_revise(proposal):
        message = "A rename, a retirement or a reversal has no text to edit."
        raise TeamloreError("not-editable", message, "Accept, skip or reject it as it is.")
    return decode(_main(proposal).new or b"")


def rewrite(project: Project, proposal: Proposal, text: str) -> Proposal:
    """A citation that the reviewer typed or altered gets its fingerprint here."""
    if not text.strip():
        raise TeamloreError("empty", "The text is empty.", "Write something, or reject the proposal.")
    secrets.refuse(lines.added(text_of(proposal), text), "the record")
    data = lines.saved_like(_main(proposal).new, text)
    known = plans.parse(project, proposal.path, _main(proposal).new or b"").cites
    record, tree = plans.parse(project, proposal.path, data), Worktree(project)
    citing.refuse_too_many(len(record.cites))
    cites = [cited if cited in known else cite.cite(tree, str(cited)) for cited in record.cites]
    shelf = shelf_holding(project, proposal.path)
    return _revise(project, proposal, writer_of(shelf).recite(shelf, record, data, cites)[0].new or b"")


def amend(project: Project, proposal: Proposal, draft: Draft) -> Proposal:
    """Adds to it, such as a record to supersede, by its full id, or code to cite."""
    data, shelf = _main(proposal).new or b"", shelf_holding(project, proposal.path)
    record, draft = plans.parse(project, proposal.path, data), citing.fingerprinted(project, draft)
    return _revise(project, proposal, writer_of(shelf).edit(shelf, record, data, draft, dates.now())[0].new or b"")


def can_revise(proposal: Proposal) -> bool:
    return len(proposal.approves) == 1 and all(change.new is not None for change in proposal.changes)


def _main(proposal: Proposal) -> FileChange:
    return next(change for change in proposal.changes if change.path == proposal.path)


def _revise(project: Project, proposal: Proposal, data: bytes) -> Proposal:
    def revised(db: sqlite3.Connection) -> Proposal:
        path = proposal.path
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
