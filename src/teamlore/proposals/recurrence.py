"""A proposed text that a record holds already. On a later day that is a sighting of it, not a new record."""

import dataclasses
import os
import sqlite3
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from teamlore.citations.verify import Verifier
from teamlore.hosts.contract import HOSTS
from teamlore.index import query
from teamlore.index.indexed import IndexedRecord
from teamlore.lookup import views
from teamlore.markdown import exact, prose
from teamlore.model import dates, names
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import Proposal
from teamlore.model.record import Draft, StoredRecord
from teamlore.proposals import details, edit, refit, steps
from teamlore.proposals.plans import Plan
from teamlore.proposals.steps import Step
from teamlore.proposals.submit import Receipt
from teamlore.store import events, inbox
from teamlore.system import actors
from teamlore.system.project import Project

# About one working day: within it, an agent that repeats a record is only repeating what it was told.
_ECHO_HOURS = 12
_AGAIN = Message("Came up again.")
_SIGHTING = Message("It was proposed again, so this notes a sighting rather than adding a twin.")
_DETAILS = Message("Its text was proposed again, with more details.")
_ECHO = Message(
    "This record was just delivered to you, so repeating it does not count as a sighting."
)


def same_text(db: sqlite3.Connection, draft: Draft, repository: str) -> IndexedRecord | None:
    """Return the live record with the draft's very title and body, unless they disagree in a detail."""
    title = draft.title or ""
    row = query.with_text(db, exact.key(title, draft.body or ""), repository)
    if not row and draft.description and not draft.body:
        # Some layouts keep a lone description as the body.
        row = query.with_text(db, exact.key(title, draft.description), repository)
    if row and _agrees(db, draft, row):
        return row
    return None


def same_title(
    db: sqlite3.Connection, draft: Draft, close: Sequence[IndexedRecord]
) -> IndexedRecord | None:
    """Return the one record whose very title is all that the draft says."""
    if draft.body or draft.description:
        return None
    title = exact.plain_title(draft.title or "")
    rows = [row for row in close if exact.plain_title(row.title) == title and row.is_in_force]
    if len(rows) == 1 and _agrees(db, draft, rows[0]):
        return rows[0]
    return None


def _agrees(db: sqlite3.Connection, draft: Draft, row: IndexedRecord) -> bool:
    if row.id in draft.targets("supersedes") or details.clashing(draft, details.of_row(db, row)):
        return False
    return set(prose.sightings(draft.body or "")) <= set(prose.sightings(query.body(db, row)))


def planned(
    code: Verifier,
    db: sqlite3.Connection,
    row: IndexedRecord,
    draft: Draft,
    by: str,
    to_accept_now: bool,
    may_observe: bool,
) -> tuple[Plan | None, Receipt] | None:
    """Plan what the repeat adds to its record: a sighting, new details, both or nothing.

    Returns None if its details cannot be added, so that it needs a record of its own.
    """
    project = code.project
    is_an_echo = may_observe and _is_an_echo(project, row, by)
    is_a_sighting = (
        may_observe and not is_an_echo and _is_a_new_occasion(project, row, to_accept_now)
    )
    has_details = not details.is_empty(_new_details(db, draft, row))
    record = views.record(code, db, row)
    old = steps.editable_record(project, steps.staged_files(project, db), row, row.repository)
    if not has_details and not (old and is_a_sighting):
        return None, Receipt(
            None, "duplicate", row.path, record, warnings=[_ECHO] if is_an_echo else []
        )
    if not old:
        return None
    # A person's own yes must not take an agent's pending details along.
    earlier = None if to_accept_now else _pending_repeat(project, old)
    plan = _plan(code, db, old, earlier, draft, by if is_a_sighting else None)
    if not plan:
        return None
    if to_accept_now and old.review != "approved":
        # The person typed these words, and was not shown the rest of the record.
        plan = dataclasses.replace(plan, approves=[])
    if is_a_sighting:
        return plan, Receipt(None, "observed", plan.path, record, warnings=list(plan.notes))
    warning = Message(
        "{record} has this text already. The new details go to it, as with: teamlore edit",
        record=old.id,
    )
    return plan, Receipt(None, "duplicate", plan.path, record, warnings=[warning, *plan.notes])


def _new_details(db: sqlite3.Connection, draft: Draft, row: IndexedRecord) -> Draft:
    extras = details.added(draft, details.of_row(db, row))
    if extras.description in (query.fields(db, row)["description"], query.body(db, row)):
        return dataclasses.replace(extras, description=None)
    return extras


def _plan(
    code: Verifier,
    db: sqlite3.Connection,
    old: StoredRecord,
    earlier: Proposal | None,
    draft: Draft,
    seen_by: str | None,
) -> Plan | None:
    """Build on the earlier repeat, so that one proposal has the details of them all. None if they disagree."""
    project = code.project
    try:
        base = refit.rebased(project, db, earlier).pairs[0][1].record if earlier else old
    except TeamloreError:
        return None
    if details.clashing(draft, details.of_record(base)):
        return None
    extras = details.added(draft, details.of_record(base))
    if extras.description in (base.description, base.body):
        extras = dataclasses.replace(extras, description=None)
    was_seen_today = earlier is not None and earlier.key == _sighting_key(old.id)
    if seen_by and (not was_seen_today or (draft.reason and draft.reason not in base.body)):
        extras = observation(extras, draft.reason or _AGAIN, seen_by)
    is_a_sighting = bool(seen_by) or was_seen_today
    own_reason = _SIGHTING if is_a_sighting else _DETAILS
    typed_reason = None if seen_by else draft.reason
    layout, staged = (
        steps.writer(project, old),
        steps.staged_files(project, db, typed_reason or own_reason),
    )
    new = layout.edited(base, extras, staged.at)
    plan = edit.planned(code, db, staged, Step(old, new), list(layout.notes(old, new, extras)))[0]
    if not plan:
        return None
    return dataclasses.replace(
        plan,
        key=_sighting_key(old.id) if is_a_sighting else _details_prefix(old.id) + plan.key,
        builds_on=earlier,
    )


def _sighting_key(name: str) -> str:
    """One occasion is one proposal, however often it is reported."""
    return names.short_hash("observe", name, dates.now()[:10])


def _details_prefix(name: str) -> str:
    return names.short_hash("details", name)


def _pending_repeat(project: Project, record: StoredRecord) -> Proposal | None:
    for proposal in inbox.pending(project):
        if proposal.key == _sighting_key(record.id) or proposal.key.startswith(
            _details_prefix(record.id)
        ):
            return proposal
    return None


def observation(extras: Draft, words: str, by: str) -> Draft:
    """Return the details with a dated line, whose source is their first one or else the proposer."""
    proposer = "user" if actors.is_person(by) else by.removeprefix("process:")
    first, *others = extras.sources or [proposer]
    return dataclasses.replace(extras, observe=words, sources=[first.replace("]", ")"), *others])


def _is_a_new_occasion(project: Project, row: IndexedRecord, to_accept_now: bool) -> bool:
    """An occasion is a day. For an undated record, its file's time has to do."""
    if not to_accept_now and inbox.rejected(project, _sighting_key(row.id)):
        return False
    day = (
        row.last_seen
        or datetime.fromtimestamp(os.stat(project.at(row.path)).st_mtime, UTC).date().isoformat()
    )
    return bool(day < dates.now()[:10])


def _is_an_echo(project: Project, row: IndexedRecord, by: str) -> bool:
    """Whether a hook has just told this agent. One that does not say which it is may be any."""
    if actors.is_person(by):
        return False
    hosts = [host for host in HOSTS if host in by.lower()] or HOSTS
    since = dates.stamp(datetime.now(UTC) - timedelta(hours=_ECHO_HOURS))
    recent = (event for event in events.newest_first(project, row.id) if event.at >= since)
    return any(event.host in hosts and row.id in event.records for event in recent)
