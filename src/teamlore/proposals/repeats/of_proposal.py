"""A text that was proposed before, and is pending or was rejected. Its key says which it is."""

import dataclasses
import json
import sqlite3

from teamlore.markdown import exact, prose
from teamlore.model import dates, names
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import Proposal
from teamlore.model.record import CONSTRAINTS, Draft, StoredRecord
from teamlore.proposals.planning import keys, new_record, steps, steps_from_files
from teamlore.proposals.planning.new_record import Candidate
from teamlore.proposals.planning.plan import Plan
from teamlore.proposals.repeats import attributes, reach
from teamlore.store import inbox
from teamlore.system.project import Project


def key_for(project: Project, candidate: Candidate, record: StoredRecord) -> str:
    """Return the key of a new record: that of its text, and then that of any constraints."""
    return _text_key(project, candidate, record) + _constraints_key(record)


def _constraints_key(record: StoredRecord) -> str:
    """A no to one constraint is no answer about another, or about the same one elsewhere."""
    reaches = sorted(reach.of_stored(record))
    if not reaches:
        return ""
    return names.short_hash(json.dumps(reaches))


def _text_key(project: Project, candidate: Candidate, record: StoredRecord) -> str:
    title = candidate.draft.title or ""
    text = candidate.draft.body or candidate.draft.description or ""
    repository = candidate.shelf.repository
    loose_key = names.text_key(title, text)
    if repository:
        loose_key = names.short_hash(loose_key, repository)
    if is_stored_under(project, loose_key, record):
        return loose_key
    return names.short_hash(exact.key(title, text), repository, *prose.observations(text))


def is_stored_under(project: Project, loose_key: str, record: StoredRecord) -> bool:
    """Say whether this very text is pending or rejected under a key of the older kind.

    Proposals that version 0.1.0 stored have a key that ignores case and spacing.
    """
    for proposal in (_pending_with_key(project, loose_key), inbox.rejected(project, loose_key)):
        if proposal and _was_made_from(project, proposal, record):
            return True
    return False


def _was_made_from(project: Project, proposal: Proposal, record: StoredRecord) -> bool:
    if proposal.remains:
        return proposal.revised or proposal.remains.exact_key == record.exact_key
    try:
        proposed = steps_from_files.in_proposal(project, proposal)
    except TeamloreError:
        return False
    if not proposed:
        return False
    # A reviewer's words have replaced the ones that could be compared.
    return proposal.revised or proposed[0].record.exact_key == record.exact_key


def join_with_pending(
    project: Project,
    db: sqlite3.Connection,
    candidate: Candidate,
    plan: Plan,
    record: StoredRecord,
    by: str,
) -> Plan:
    """Return the plan for `record`, with the attributes of any pending proposal of the same text.

    If the two cannot be joined, the plan gets another key, so that both stay.
    """
    constraints_key = _constraints_key(record)
    if constraints_key and inbox.rejected(project, plan.key):
        return plan  # Joined with another, it would be asked again.
    first_key = plan.key.removesuffix(constraints_key)
    for text_key in (first_key, _second_key(first_key, candidate)):
        plan = dataclasses.replace(plan, key=text_key + constraints_key)
        repeats = [other for other in inbox.pending(project) if other.key.startswith(text_key)]
        if any(other.id == keys.proposal_id(project, plan) for other in repeats):
            return plan
        repeats.sort(key=lambda other: (other.key != plan.key, other.by != by))
        for earlier in repeats:
            if joined := _joined_plan(project, db, candidate, earlier, text_key, by):
                return joined
        if not any(other.key == plan.key for other in repeats):
            return plan
    return dataclasses.replace(plan, key=keys.proposal_id(project, plan))


def _second_key(key: str, candidate: Candidate) -> str:
    """Return the key for a repeat that disagrees with the pending proposal in an attribute."""
    draft = candidate.draft
    return names.short_hash(
        key,
        candidate.shelf.name,
        draft.type or "",
        draft.description or "",
        draft.applies_when or "",
        draft.outcome or "",
    )


def _pending_with_key(project: Project, key: str) -> Proposal | None:
    for proposal in inbox.pending(project):
        if proposal.key == key:
            return proposal
    return None


def _joined_plan(
    project: Project,
    db: sqlite3.Connection,
    candidate: Candidate,
    earlier: Proposal,
    text_key: str,
    by: str,
) -> Plan | None:
    """Return the plan that takes the earlier proposal's place, or None if both must stay."""
    if earlier.kind != "add" or not candidate.shelf.holds(earlier.path):
        return None
    pending = steps_from_files.in_proposal(project, earlier)[0].record
    kept = pending
    if earlier.by == by and not earlier.revised:
        kept = _restated(project, pending, candidate.draft)
    record = _joined_record(project, db, kept, candidate)
    if record is None:
        return None

    key = earlier.key
    if reach.of_stored(record) != reach.of_stored(pending):
        key = text_key + _constraints_key(record)
    reason = _joined_reason(earlier, candidate.draft)
    draft = dataclasses.replace(candidate.draft, title=earlier.title, reason=reason)
    plan = new_record.plan_addition(project, db, record, draft, key)
    plan = dataclasses.replace(plan, builds_on=earlier)
    if reach.of_stored(pending) <= reach.of_stored(record):
        return plan
    warning = Message(
        "This takes the place of proposal {id}, which had other constraints or paths.",
        id=earlier.id,
    )
    return dataclasses.replace(plan, warnings=[warning])


def _restated(project: Project, pending: StoredRecord, draft: Draft) -> StoredRecord:
    """Return the record with its author's new paths, and with room for new constraints.

    Adding to the old ones could never narrow a constraint.
    """
    restated: list[str] = []
    if any(getattr(draft, kind) for kind in CONSTRAINTS):
        restated += CONSTRAINTS
    if draft.paths and (restated or reach.of_stored(pending)):
        restated.append("paths")
    if draft.require:
        restated.append("cites")
    if not restated:
        return pending
    layout = steps.writer_for(project, pending)
    return layout.edited(pending, Draft(clear=tuple(restated), paths=draft.paths), dates.now())


def _joined_record(
    project: Project, db: sqlite3.Connection, pending: StoredRecord, candidate: Candidate
) -> StoredRecord | None:
    """Return the pending record with the draft's attributes, or None if some would be lost."""
    known = attributes.of_stored(pending)
    if attributes.clashing(candidate.draft, known):
        return None
    extras = attributes.added(candidate.draft, known)
    layout = steps.writer_for(project, pending)
    joined = layout.edited(pending, extras, dates.now())
    if extras.type:
        return layout.moved(steps.staged_files(project, db), joined, layout.name_for(joined))
    return joined


def _joined_reason(earlier: Proposal, draft: Draft) -> str | None:
    if isinstance(earlier.reason, Message):
        return draft.reason  # Nobody typed the earlier one, so it need not be kept.
    if draft.reason and draft.reason not in earlier.reason:
        return f"{earlier.reason} {draft.reason}"
    return earlier.reason
