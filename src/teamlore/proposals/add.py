"""A person writes a record and approves it at once.

It has two halves, since a terminal shows the record and asks in between: `begin`, and then
`finish` for a yes or `decline` for a no. Unlike `propose`, it is not held to an earlier
rejection, is not joined with an agent's pending proposal, and never goes to a pull request.
"""

import dataclasses
import functools
import sqlite3
from typing import NamedTuple, NoReturn

from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.index.indexed import IndexedRecord
from teamlore.lookup import views
from teamlore.model import messages
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import Proposal
from teamlore.model.record import Draft
from teamlore.proposals import accept, citing, drafts, reject, submit, trials
from teamlore.proposals.accept import Accepted, Refusal
from teamlore.proposals.planning import new_record
from teamlore.proposals.planning.new_record import Candidate
from teamlore.proposals.planning.plan import Duplicate, Plan
from teamlore.proposals.receipt import Receipt, read_record
from teamlore.proposals.repeats import of_proposal, of_record
from teamlore.store import apply
from teamlore.system import actors
from teamlore.system.project import Project


class Added(NamedTuple):
    receipt: Receipt
    accepted: Accepted


def begin(project: Project, draft: Draft, has_agreed: bool) -> Receipt:
    """Queue the draft for its author's yes. A receipt without a proposal means a duplicate.

    Unless the yes has been given already, whoever typed the command may be an agent.
    """
    author = actors.person(project) if has_agreed else actors.proposer(project)
    draft = drafts.validate_new(draft)
    draft = citing.add_fingerprints(project, draft)

    with apply.writing(project):
        plan, similar = views.read(
            project,
            functools.partial(_classify_and_plan, draft=draft, by=author),
            verify.WHILE_LISTING,
        )
        receipt = submit.queue_for_author(project, plan, author)

    receipt = trials.added_to(receipt, project, plan)
    suggested_cites = citing.suggest_for_receipt(project, draft, receipt)
    return dataclasses.replace(receipt, similar=similar, suggested_cites=suggested_cites)


def finish(project: Project, receipt: Receipt, proposal: Proposal) -> Added:
    """Accept the proposal that `begin` queued. Raise if it cannot be written."""
    verdicts = accept.accept(project, [proposal])
    if verdicts.conflicts:
        raise _error_for(verdicts.conflicts[0])
    (accepted,) = verdicts.accepted
    written = dataclasses.replace(
        receipt,
        state="written",
        path=accepted.path,
        record=read_record(project, accepted.record),
        warnings=receipt.warnings + verdicts.warnings,
    )
    return Added(written, accepted)


def decline(project: Project, proposal: Proposal) -> NoReturn:
    """Reject the proposal that `begin` queued, and raise the error that says so."""
    reject.reject(project, [proposal.id])
    hint = Message(
        "To put it in the inbox after all: teamlore undo {proposal}", proposal=proposal.id
    )
    raise TeamloreError("not-confirmed", Message("You said no, so nothing was added."), hint)


def _classify_and_plan(
    verifier: Verifier, db: sqlite3.Connection, draft: Draft, by: str
) -> tuple[Plan | Duplicate, list[views.Hit]]:
    candidate = new_record.look_up(verifier.project, db, draft)
    similar = candidate.hits(verifier, db)
    known = of_record.with_same_text(db, candidate)
    if known:
        repeat = plan_own_repeat(verifier, db, known, candidate.draft, seen_by=None)
        if repeat:
            return repeat, similar
    return plan_own_record(verifier.project, db, candidate, by, similar), similar


def plan_own_repeat(
    verifier: Verifier,
    db: sqlite3.Connection,
    known: IndexedRecord,
    draft: Draft,
    seen_by: str | None,
) -> Plan | Duplicate | None:
    """Plan what a person's repeat adds to its record. Return None if it needs its own record."""
    # A person's own yes must not take an agent's pending attributes along.
    repeat = of_record.plan_repeat(verifier, db, known, draft, seen_by=seen_by, earlier=None)
    if isinstance(repeat, Plan) and known.stated_review != "approved":
        # The person typed these words, and was not shown the rest of the record.
        return dataclasses.replace(repeat, approves=[])
    return repeat


def plan_own_record(
    project: Project,
    db: sqlite3.Connection,
    candidate: Candidate,
    by: str,
    similar: list[views.Hit],
) -> Plan:
    """Plan a new record that holds this person's words alone."""
    record = new_record.create(project, db, candidate, by)
    key = of_proposal.key_for(project, candidate, record)
    plan = new_record.plan_addition(project, db, record, candidate.draft, key)
    return new_record.warn_of_similar(project, db, plan, record, candidate, similar)


def _error_for(refusal: Refusal) -> TeamloreError:
    hints = [refusal.hint]
    if refusal.stays_pending:
        hints.append(Message("It is pending as {proposal}.", proposal=refusal.proposal))
    return TeamloreError(refusal.code, refusal.message, messages.joined(hints))
