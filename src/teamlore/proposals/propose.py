"""Proposes a new record, having searched for it first."""

import dataclasses
import difflib
import sqlite3

from teamlore.citations.verify import Verifier
from teamlore.index import query, similar
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts.shelves import shelf_named
from teamlore.layouts.writing import writer_of
from teamlore.lookup import views
from teamlore.model import names
from teamlore.model.messages import Message
from teamlore.model.record import Draft, StoredRecord
from teamlore.model.shelf import Shelf
from teamlore.proposals import citing, difference, drafts, plans, recurrence, repeats, steps, submit
from teamlore.proposals.plans import Plan
from teamlore.proposals.steps import Step
from teamlore.proposals.submit import Receipt
from teamlore.system import actors
from teamlore.system.project import Project

# So close to a private record that a pull request would publish it.
_REPEATS = 0.8


def propose(
    project: Project,
    draft: Draft,
    by: str | None = None,
    to_accept_now: bool = False,
    may_observe: bool = True,
    is_private: bool = False,
) -> Receipt:
    """With `is_private`, the text is not in git yet, so it waits for a yes in pull-request mode too."""
    draft = citing.fingerprinted(
        project, drafts.checked(dataclasses.replace(draft, title=draft.title or ""))
    )
    author = by or actors.proposer(project)

    def planner(code: Verifier, db: sqlite3.Connection) -> tuple[Plan | None, Receipt]:
        return _plan(code, db, draft, author, to_accept_now, may_observe)

    receipt = submit.submit(project, author, planner, to_accept_now, is_private)
    if receipt.state not in ("pending", "written") or project.is_separate(receipt.path):
        return receipt
    text = [draft.title or "", draft.description or "", draft.body or ""]
    return dataclasses.replace(
        receipt, suggested_cites=citing.offered(project, text, draft.citations)
    )


def _plan(
    code: Verifier,
    db: sqlite3.Connection,
    draft: Draft,
    by: str,
    to_accept_now: bool,
    may_observe: bool,
) -> tuple[Plan | None, Receipt]:
    project = code.project
    shelf = shelf_named(project, draft.shelf)
    writer_of(shelf)  # Refuses a shelf that is only read, whatever the text.
    draft = drafts.resolved(project, db, draft, shelf)
    title, body = draft.title or "", draft.body or ""
    close = similar.closest(db, title, f"{draft.description or ''}\n{body}", similar.SIMILAR)
    hits = [views.hit(code, db, row, f"{title}\n{body}", score) for row, score in close]
    hits = [hit for hit in hits if to_accept_now or views.is_delivered(project, hit)]

    known = recurrence.same_text(db, draft, shelf.repository)
    if not known and may_observe:
        rows = [row for row, _ in close if row.repository == shelf.repository]
        # A person's own words must end up approved, which they would not be inside an unreviewed record.
        rows = [row for row in rows if row.review == "approved" or not to_accept_now]
        known = recurrence.same_title(db, draft, rows)
    if known and (
        repeated := recurrence.planned(code, db, known, draft, by, to_accept_now, may_observe)
    ):
        plan, receipt = repeated
        return plan, dataclasses.replace(receipt, similar=hits)

    record = writer_of(shelf).created(steps.staged_files(project, db), draft, by)
    plan = _addition(project, db, record, draft, repeats.key_for(project, shelf, draft, record))
    if not to_accept_now:
        plan = _joined_with_a_pending_one(project, db, shelf, draft, plan)
    private = _private_notes(project, shelf, close)
    plan = dataclasses.replace(plan, notes=[*private, *plan.notes], is_private=bool(private))
    receipt = submit.checked(plan)[1]
    shown = {hit.id for hit in hits} - set(plan.records)
    near = [difference.between(project, db, row, record) for row, _ in close if row.id in shown]
    warnings = [*receipt.warnings, *(difference.described(one) for one in near if one)]
    return plan, dataclasses.replace(receipt, similar=hits, warnings=warnings)


def _addition(
    project: Project, db: sqlite3.Connection, record: StoredRecord, draft: Draft, key: str
) -> Plan:
    layout, staged = steps.writer(project, record), steps.staged_files(project, db)
    if layout.is_taken(staged, record.raw.name):
        record = layout.placed(staged, record)
    replaced = plans.newly_superseded(project, db, Step(None, record))
    old_ids = [row.id for row in replaced]
    staged.reason = draft.reason or (
        Message("Replaces {old_ids}.", old_ids=", ".join(old_ids))
        if old_ids
        else Message("A new {type}.", type=record.type)
    )
    citing.refuse_too_many(len(record.cites))
    steps.file(
        project,
        staged,
        [
            Step(None, record),
            *plans.retirements(project, staged, replaced, layout.shelf.repository),
        ],
    )
    return Plan(
        kind="add",
        title=draft.title or "",
        reason=staged.reason,
        key=key,
        records=[record.id, *old_ids],
        approves=[record.id],
        changes=staged.changes(),
        path=record.path,
        subject=record.id,
        notes=[*_doubts_about_the_type(db, record), *layout.notes(None, record, draft)],
    )


def _joined_with_a_pending_one(
    project: Project, db: sqlite3.Connection, shelf: Shelf, draft: Draft, plan: Plan
) -> Plan:
    """A repeat adds its details to the pending proposal's. If they cannot be added, both stay."""
    for key in (plan.key, repeats.key_apart(plan.key, shelf, draft)):
        plan = dataclasses.replace(plan, key=key)
        earlier = repeats.pending(project, key)
        if not earlier or earlier.id == submit.proposal_id(project, plan):
            return plan
        if record := repeats.joined(project, earlier, shelf, draft):
            both = dataclasses.replace(
                draft, title=earlier.title, reason=repeats.joined_reason(earlier, draft)
            )
            return dataclasses.replace(_addition(project, db, record, both, key), builds_on=earlier)
    return dataclasses.replace(plan, key=submit.proposal_id(project, plan))


def _private_notes(
    project: Project, shelf: Shelf, close: list[tuple[IndexedRecord, float]]
) -> list[str]:
    if shelf.reach == "personal":
        return []
    private = [
        row.id
        for row in plans.private_among(project, [row for row, score in close if score >= _REPEATS])
    ]
    return [
        Message(
            "It repeats your private record {name}. Accepting shares that with the team.", name=name
        )
        for name in private
    ]


def _doubts_about_the_type(db: sqlite3.Connection, record: StoredRecord) -> list[str]:
    """Any type is valid, so a slip would quietly start a new one."""
    near = (
        []
        if record.type in names.TYPES
        else difflib.get_close_matches(record.type, names.TYPES, 1, 0.8)
    )
    if not near or query.has_type(db, record.type):
        return []
    return [
        Message(
            "`{type}` would be a new type. Did you mean: {near}", type=record.type, near=near[0]
        )
    ]
