"""Proposes a new record: validate, cite, lock, classify, plan, check, then queue or write."""

import dataclasses
import functools
import sqlite3

from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.index.indexed import IndexedRecord
from teamlore.lookup import views
from teamlore.model.record import Draft
from teamlore.proposals import citing, drafts, submit, trials
from teamlore.proposals.planning import new_record
from teamlore.proposals.planning.new_record import Candidate
from teamlore.proposals.planning.plan import Duplicate, Plan
from teamlore.proposals.receipt import Receipt
from teamlore.proposals.repeats import of_proposal, of_record
from teamlore.store import apply
from teamlore.system import actors
from teamlore.system.project import Project


def propose(
    project: Project,
    draft: Draft,
    by: str | None = None,
    is_private: bool = False,
    may_reopen: bool = True,
) -> Receipt:
    """Put a draft before a person, as a new record or as a repeat of an existing one.

    `is_private` says that the text is not in git yet, so it waits for a yes in pull-request
    mode too. Without `may_reopen`, a rejected text stays rejected even for a person.
    """
    draft = drafts.validate_new(draft)
    draft = citing.add_fingerprints(project, draft)
    author = by or actors.proposer(project)

    with apply.writing(project):
        plan, similar = views.read(
            project,
            functools.partial(_classify_and_plan, draft=draft, by=author),
            verify.WHILE_LISTING,
        )
        # This checks for secrets, and then queues the plan or writes it for a pull request.
        receipt = submit.submit(project, plan, author, is_private, may_reopen)

    receipt = trials.added_to(receipt, project, plan)
    suggested_cites = citing.suggest_for_receipt(project, draft, receipt)
    return dataclasses.replace(receipt, similar=similar, suggested_cites=suggested_cites)


def _classify_and_plan(
    verifier: Verifier, db: sqlite3.Connection, draft: Draft, by: str
) -> tuple[Plan | Duplicate, list[views.Hit]]:
    """Return what the draft would change, and the similar records that its author may see."""
    project = verifier.project
    candidate = new_record.look_up(project, db, draft)
    similar = [hit for hit in candidate.hits(verifier, db) if views.is_delivered(project, hit)]

    known = _repeated_record(db, candidate)
    if known:
        repeat = _plan_repeat(verifier, db, known, candidate.draft, by)
        if repeat:
            return repeat, similar

    record = new_record.create(project, db, candidate, by)
    key = of_proposal.key_for(project, candidate, record)
    plan = new_record.plan_addition(project, db, record, candidate.draft, key)
    plan = of_proposal.join_with_pending(project, db, candidate, plan, record, by)
    plan = new_record.warn_of_similar(project, db, plan, record, candidate, similar)
    return plan, similar


def _repeated_record(db: sqlite3.Connection, candidate: Candidate) -> IndexedRecord | None:
    """Return the record that says the same already, or None if the draft is new."""
    same_text = of_record.with_same_text(db, candidate)
    return same_text or of_record.with_same_title(db, candidate.draft, candidate.neighbours)


def _plan_repeat(
    verifier: Verifier, db: sqlite3.Connection, known: IndexedRecord, draft: Draft, by: str
) -> Plan | Duplicate | None:
    """Plan what a repeat adds to its record. Return None if it needs a record of its own."""
    project = verifier.project
    is_an_echo = of_record.is_an_echo(project, known, by)
    is_a_sighting = (
        not is_an_echo
        and not of_record.was_sighting_rejected_today(project, known)
        and of_record.was_last_seen_before_today(project, known)
    )
    repeat = of_record.plan_repeat(
        verifier,
        db,
        known,
        draft,
        seen_by=by if is_a_sighting else None,
        earlier=of_record.pending_repeat(project, known),
    )
    if is_an_echo and isinstance(repeat, Duplicate):
        return dataclasses.replace(repeat, warnings=[of_record.ECHO_WARNING])
    return repeat
