"""Proposes a new record, having searched for it first."""

import dataclasses
import sqlite3

from teamlore.index import query, similar
from teamlore.layouts.contract import writer_of
from teamlore.layouts.shelves import shelf_named
from teamlore.model import dates, names
from teamlore.model.record import Draft
from teamlore.ops import drafts, plans, submit, views
from teamlore.ops.plans import Plan
from teamlore.ops.submit import Receipt
from teamlore.system import actors
from teamlore.system.project import Project


def propose(project: Project, draft: Draft, by: str | None = None, to_accept_now: bool = False) -> Receipt:
    draft = drafts.checked(dataclasses.replace(draft, title=draft.title or ""))
    author = by or actors.proposer(project)
    return submit.submit(project, author, lambda db: _plan(project, db, draft, author), to_accept_now)


def _plan(project: Project, db: sqlite3.Connection, draft: Draft, by: str) -> tuple[Plan | None, Receipt]:
    draft = drafts.resolved(project, db, draft)
    title, body = draft.title or "", draft.body or ""
    close = similar.closest(db, title, f"{draft.description or ''}\n{body}", similar.SIMILAR)
    hits = [views.hit(project, db, hit, f"{title}\n{body}", hit.score) for hit in close]
    twin = query.with_text(db, names.text_key(title, body))
    if twin and twin["id"] not in draft.targets("supersedes") and (body or _describes(db, twin, draft)):
        return None, Receipt(None, "duplicate", twin["path"], views.record(project, db, twin), hits)
    shelf = shelf_named(project, draft.shelf)
    changes = writer_of(shelf).add(shelf, draft, by, dates.now(), plans.taken(db))
    record = plans.parse(project, changes[0].path, changes[0].new or b"")
    replaced = plans.newly_superseded(project, db, changes[0])
    old_ids = [row["id"] for row in replaced]
    plan = Plan(
        kind="add",
        title=title,
        reason=draft.reason or (f"Replaces {', '.join(old_ids)}." if old_ids else f"A new {record.type}."),
        key=names.text_key(title, body or draft.description or ""),
        records=[record.id, *old_ids],
        approves=[record.path],
        changes=[*changes, *plans.retirements(project, replaced)],
    )
    return plan, dataclasses.replace(submit.checked(project, plan)[1], similar=hits)


def _describes(db: sqlite3.Connection, twin: query.Row, draft: Draft) -> bool:
    """With no body, the description is all the text there is."""
    return not draft.description or query.fields(db, twin)["description"] == draft.description
