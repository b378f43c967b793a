"""Proposes a new record, having searched for it first."""

import dataclasses
import sqlite3

from teamlore.citations.verify import Verifier
from teamlore.index import query, similar
from teamlore.layouts.contract import can_write, writer_of
from teamlore.layouts.shelves import shelf_holding, shelf_named
from teamlore.model import dates, names
from teamlore.model.proposal import FileChange
from teamlore.model.record import Draft, Record
from teamlore.ops import citing, drafts, plans, submit, views
from teamlore.ops.plans import Plan
from teamlore.ops.submit import Receipt
from teamlore.store import inbox
from teamlore.system import actors
from teamlore.system.project import Project


def propose(project: Project, draft: Draft, by: str | None = None, to_accept_now: bool = False) -> Receipt:
    draft = citing.fingerprinted(project, drafts.checked(dataclasses.replace(draft, title=draft.title or "")))
    author = by or actors.proposer(project)
    receipt = submit.submit(
        project, author, lambda code, db: _plan(code, db, draft, author, to_accept_now), to_accept_now
    )
    if receipt.state not in ("pending", "written"):
        return receipt
    text = [draft.title or "", draft.description or "", draft.body or ""]
    return dataclasses.replace(receipt, suggested_cites=citing.offered(project, text, draft.citations))


def _plan(code: Verifier, db: sqlite3.Connection, draft: Draft, by: str, alone: bool) -> tuple[Plan | None, Receipt]:
    project = code.project
    draft = drafts.resolved(project, db, draft)
    title, body = draft.title or "", draft.body or ""
    close = similar.closest(db, title, f"{draft.description or ''}\n{body}", similar.SIMILAR)
    hits = [views.hit(code, db, row, f"{title}\n{body}", score) for row, score in close]
    twin = query.with_text(db, names.text_key(title, body))
    if twin and twin["id"] not in draft.targets("supersedes") and (body or _describes(db, twin, draft)):
        unused = f"Its other details were not applied. To add them: teamlore edit {twin['id']} with the same flags."
        warnings = [unused] if _adds_details(project, draft, *plans.on_disk(project, twin)) else []
        return None, Receipt(None, "duplicate", twin["path"], views.record(code, db, twin), hits, warnings=warnings)
    shelf, key = shelf_named(project, draft.shelf), names.text_key(title, body or draft.description or "")
    changes = writer_of(shelf).add(shelf, draft, by, dates.now(), plans.taken(db))
    # A repeat adds its details to the pending proposal's, so that neither is lost.
    earlier = None if alone else next((other for other in inbox.pending(project) if other.key == key), None)
    if earlier and shelf.holds(earlier.path):
        data = earlier.changes[0].new or b""
        data = _adds_details(project, draft, plans.parse(project, earlier.path, data), data) or data
        changes[0] = FileChange(earlier.path, None, data)
        draft = dataclasses.replace(draft, reason=draft.reason or (None if draft.supersedes else earlier.reason))
    record = plans.parse(project, changes[0].path, changes[0].new or b"")
    replaced = plans.newly_superseded(project, db, changes[0])
    old_ids = [row["id"] for row in replaced]
    plan = Plan(
        kind="add",
        title=title,
        reason=draft.reason or (f"Replaces {', '.join(old_ids)}." if old_ids else f"A new {record.type}."),
        key=key,
        records=[record.id, *old_ids],
        approves=[record.path],
        changes=[*changes, *plans.retirements(project, replaced)],
    )
    return plan, dataclasses.replace(submit.checked(project, plan)[1], similar=hits)


def _adds_details(project: Project, draft: Draft, record: Record, data: bytes) -> bytes | None:
    """The record's file with the draft's flags applied, if that changes it."""
    details = dataclasses.replace(draft, title=None, body=None)
    shelf = shelf_holding(project, record.path)
    new = writer_of(shelf).edit(shelf, record, data, details, dates.now())[0].new if can_write(shelf) else data
    return None if new == data else new


def _describes(db: sqlite3.Connection, twin: query.Row, draft: Draft) -> bool:
    """With no body, the description is all the text there is."""
    return not draft.description or query.fields(db, twin)["description"] == draft.description
