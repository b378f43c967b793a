"""A proposed text that a record holds already. On a later day that is a sighting of the record."""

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
from teamlore.proposals import refit
from teamlore.proposals.planning import changed_record, steps
from teamlore.proposals.planning.new_record import Candidate
from teamlore.proposals.planning.plan import Duplicate, Plan
from teamlore.proposals.repeats import attributes
from teamlore.store import events, inbox
from teamlore.system import actors
from teamlore.system.project import Project

# About one working day. Within it, an agent that repeats a record only repeats what it was told.
_ECHO_HOURS = 12
ECHO_WARNING = Message(
    "This record was just delivered to you, so repeating it does not count as a sighting."
)
_CAME_UP_AGAIN = "Came up again."
_SIGHTING_REASON = Message(
    "It was proposed again, so this notes a sighting rather than adding a second record."
)
_ATTRIBUTES_REASON = Message("Its text was proposed again, with more details.")


def with_same_text(db: sqlite3.Connection, candidate: Candidate) -> IndexedRecord | None:
    """Return the live record with the draft's very title and body, unless an attribute clashes."""
    draft = candidate.draft
    title = draft.title or ""
    repository = candidate.shelf.repository
    record = query.with_text(db, exact.key(title, draft.body or ""), repository)
    if not record and draft.description and not draft.body:
        # Some layouts keep a lone description as the body.
        record = query.with_text(db, exact.key(title, draft.description), repository)
    if record and _agrees(db, draft, record):
        return record
    return None


def with_same_title(
    db: sqlite3.Connection, draft: Draft, among: Sequence[IndexedRecord]
) -> IndexedRecord | None:
    """Return the one record whose very title is all that the draft says."""
    if draft.body or draft.description:
        return None
    title = exact.plain_title(draft.title or "")
    namesakes = [
        record
        for record in among
        if exact.plain_title(record.title) == title and record.is_in_force
    ]
    if len(namesakes) == 1 and _agrees(db, draft, namesakes[0]):
        return namesakes[0]
    return None


def _agrees(db: sqlite3.Connection, draft: Draft, record: IndexedRecord) -> bool:
    """Say whether the draft can be folded into the record without losing anything."""
    if record.id in draft.targets("supersedes"):
        return False
    if attributes.clashing(draft, attributes.of_indexed(db, record)):
        return False
    return set(prose.sightings(draft.body or "")) <= set(prose.sightings(query.body(db, record)))


def is_an_echo(project: Project, record: IndexedRecord, by: str) -> bool:
    """Say whether a hook has just delivered the record to this agent."""
    if actors.is_person(by):
        return False
    # An agent that does not say which host it is may be any.
    hosts = [host for host in HOSTS if host in by.lower()] or HOSTS
    since = dates.stamp(datetime.now(UTC) - timedelta(hours=_ECHO_HOURS))
    for event in events.recent(project, since, record.id):
        if event.host in hosts and record.id in event.records:
            return True
    return False


def was_last_seen_before_today(project: Project, record: IndexedRecord) -> bool:
    """Say whether a repeat is a new occasion. For an undated record, its file's time has to do."""
    last_seen = record.last_seen
    if not last_seen:
        modified = os.stat(project.at(record.path)).st_mtime
        last_seen = datetime.fromtimestamp(modified, UTC).date().isoformat()
    return last_seen < _today()


def was_sighting_rejected_today(project: Project, record: IndexedRecord) -> bool:
    return inbox.rejected(project, _sighting_key(record.id)) is not None


def pending_repeat(project: Project, record: IndexedRecord) -> Proposal | None:
    """Return the pending proposal that an earlier repeat of the record made, if there is one."""
    for proposal in inbox.pending(project):
        if proposal.key == _sighting_key(record.id):
            return proposal
        if proposal.key.startswith(_attributes_key_prefix(record.id)):
            return proposal
    return None


def plan_repeat(
    verifier: Verifier,
    db: sqlite3.Connection,
    known: IndexedRecord,
    draft: Draft,
    seen_by: str | None,
    earlier: Proposal | None,
) -> Plan | Duplicate | None:
    """Plan what the repeat adds to its record: a sighting, new attributes, both or nothing.

    `seen_by` names who saw it, if it counts as a sighting. The plan builds on the `earlier`
    repeat, so that one proposal has the attributes of them all. Return None if the draft's
    attributes cannot be added, so that it needs a record of its own.
    """
    project = verifier.project
    repeated = views.record(verifier, db, known)
    old = steps.editable_record(project, steps.staged_files(project, db), known, known.repository)
    adds_a_sighting = old is not None and seen_by is not None
    if not adds_a_sighting and not _brings_attributes(db, draft, known):
        return Duplicate(known.path, repeated)
    if old is None:
        return None

    plan = _plan_edit(verifier, db, old, draft, seen_by, earlier)
    if plan is None:
        return None
    if adds_a_sighting:
        return dataclasses.replace(plan, state="observed", repeated=repeated)
    warning = Message(
        "{record} has this text already. The new details go to it, as with: teamlore edit",
        record=old.id,
    )
    return dataclasses.replace(
        plan, state="duplicate", repeated=repeated, warnings=[warning, *plan.notes]
    )


def _brings_attributes(db: sqlite3.Connection, draft: Draft, known: IndexedRecord) -> bool:
    extras = attributes.added(draft, attributes.of_indexed(db, known))
    if extras.description in (query.fields_of(db, known).description, query.body(db, known)):
        extras = dataclasses.replace(extras, description=None)
    return not attributes.is_empty(extras)


def _plan_edit(
    verifier: Verifier,
    db: sqlite3.Connection,
    old: StoredRecord,
    draft: Draft,
    seen_by: str | None,
    earlier: Proposal | None,
) -> Plan | None:
    """Return the edit, or None if it changes nothing or disagrees with the earlier repeat."""
    project = verifier.project
    base = _after_earlier_repeat(project, db, old, earlier)
    if base is None or attributes.clashing(draft, attributes.of_stored(base)):
        return None
    extras = attributes.added(draft, attributes.of_stored(base))
    if extras.description in (base.description, base.body):
        extras = dataclasses.replace(extras, description=None)

    was_seen_today = earlier is not None and earlier.key == _sighting_key(old.id)
    has_new_words = bool(draft.reason and draft.reason not in base.body)
    if seen_by and (not was_seen_today or has_new_words):
        extras = with_observation(extras, draft.reason or _CAME_UP_AGAIN, seen_by)

    reason: str
    if seen_by:
        reason = _SIGHTING_REASON  # The typed reason has become the observation.
    elif was_seen_today:
        reason = draft.reason or _SIGHTING_REASON
    else:
        reason = draft.reason or _ATTRIBUTES_REASON

    layout = steps.writer_for(project, old)
    staged = steps.staged_files(project, db, reason)
    new = layout.edited(base, extras, staged.at)
    notes = list(layout.notes(old, new, extras))
    plan = changed_record.plan_change(verifier, db, staged, old, new, notes)
    if isinstance(plan, Duplicate):
        return None
    if seen_by or was_seen_today:
        key = _sighting_key(old.id)
    else:
        key = _attributes_key_prefix(old.id) + plan.key
    return dataclasses.replace(plan, key=key, builds_on=earlier)


def _after_earlier_repeat(
    project: Project, db: sqlite3.Connection, record: StoredRecord, earlier: Proposal | None
) -> StoredRecord | None:
    """Return the record as the earlier repeat would leave it, or None if that no longer fits."""
    if earlier is None:
        return record
    try:
        return refit.refit_on(project, db, earlier).subject
    except TeamloreError:
        return None


def with_observation(extras: Draft, words: str, by: str) -> Draft:
    """Return the attributes with a dated line, whose source is their first one or the proposer."""
    proposer = "user" if actors.is_person(by) else by.removeprefix("process:")
    first_source, *other_sources = extras.sources or [proposer]
    # The line has its source in square brackets.
    sources = [first_source.replace("]", ")"), *other_sources]
    return dataclasses.replace(extras, observe=words, sources=sources)


def _sighting_key(record_id: str) -> str:
    """Return today's key for the record. One day is one proposal, however often it is reported."""
    return names.short_hash("observe", record_id, _today())


def _attributes_key_prefix(record_id: str) -> str:
    return names.short_hash("details", record_id)


def _today() -> str:
    return dates.now()[:10]
