"""Fits a proposal to the files as they are now: as proposed, cleanly merged, or not at all."""

import sqlite3

from teamlore.index import query
from teamlore.layouts.contract import writer_of
from teamlore.layouts.shelves import shelf_holding
from teamlore.markdown import lines, merge
from teamlore.model import names
from teamlore.model.errors import Conflict, TeamloreError
from teamlore.model.proposal import FileChange, Proposal
from teamlore.ops import plans
from teamlore.system import files
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely, same

_AGAIN = "Reject it, and propose the change again if it still applies."


def rebased(project: Project, db: sqlite3.Connection, proposal: Proposal) -> list[FileChange]:
    """One change for each of the proposal's, in the same order. Raises where one does not fit."""
    changes = []
    for change in proposal.changes:
        shelf_holding(project, change.path)
        if proposal.kind == "add" and change.path == proposal.path:
            fitted = _placed(project, db, proposal, change)
        else:
            fitted = _merged(project, change)
        if change.path in proposal.approves and (change.old or proposal.kind == "add"):
            plans.newly_superseded(project, db, fitted)
        changes.append(fitted)
    return changes


def _placed(project: Project, db: sqlite3.Connection, proposal: Proposal, change: FileChange) -> FileChange:
    record = plans.parse(project, change.path, change.new or b"")
    twin = query.with_text(db, names.text_key(record.title, record.body))
    if twin and twin["id"] not in proposal.records[1:] and query.fields(db, twin)["description"] == record.description:
        raise Conflict(twin["path"], f"{twin['id']} already says the same.", "Reject the proposal.")
    taken = plans.taken(db)
    if names.folded(change.path) not in taken:
        return change
    shelf = shelf_holding(project, change.path)
    return FileChange(writer_of(shelf).place(shelf, record, taken), None, change.new)


def _merged(project: Project, change: FileChange) -> FileChange:
    path, now = change.path, files.read(project, change.path)
    if now == change.old:
        return change
    if same(now, change.new):
        return FileChange(path, now, now)
    if now is None:
        raise Conflict(path, f"{path} has been moved or deleted since the proposal.", _AGAIN)
    if change.new is None and same(now, change.old):
        return FileChange(path, now, None)
    if change.old is not None and change.new is not None:
        text = merge.merged(*map(decode_loosely, (change.old, change.new, now)))
        if text is not None and _reads(project, path, data := lines.saved_like(now, text)):
            return FileChange(path, now, data)
    raise Conflict(path, f"{path} has changed since the proposal, and the two changes do not merge.", _AGAIN)


def _reads(project: Project, path: str, data: bytes) -> bool:
    try:
        plans.parse(project, path, data)
    except TeamloreError:
        return False
    return True
