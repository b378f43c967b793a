"""A reviewer's changes to a pending proposal. Each returns the proposal as it then waits."""

import dataclasses
import functools
import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from teamlore.citations import cite
from teamlore.citations.verify import Verifier
from teamlore.citations.worktree import Worktree
from teamlore.index import current
from teamlore.lookup import resolve, views
from teamlore.markdown.fields import as_text
from teamlore.model import dates
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import FileChange, Proposal
from teamlore.model.record import Draft, StoredRecord
from teamlore.proposals import citing, drafts, replay, secret_check, submit
from teamlore.proposals.planning import (
    changed_record,
    dead_constraints,
    steps,
    steps_from_files,
    superseding,
)
from teamlore.proposals.planning.plan import Plan
from teamlore.proposals.planning.steps import Step
from teamlore.proposals.repeats import attributes, of_record, reach
from teamlore.proposals.review import typed_values
from teamlore.store import apply, inbox
from teamlore.system.project import Project


class Wording(NamedTuple):
    title: str
    body: str


def can_revise(proposal: Proposal) -> bool:
    """Say whether the proposal is about one text, which a reviewer can therefore change."""
    if proposal.kind not in ("add", "edit", "confirm"):
        return False
    if not proposal.records or len(proposal.approves) > 1:
        return False
    return all(change.new is not None for change in proposal.changes)


def editable_text(project: Project, proposal: Proposal) -> str:
    """Return the proposed record's whole text, to be edited and given to `rewrite`."""
    raw = _proposed_record(project, proposal).raw
    if not raw.text:
        return f"{raw.json_half}\n"
    if raw.is_entry:
        return f"{raw.text}\n"
    return raw.text


def one_line_wording(project: Project, proposal: Proposal) -> Wording | None:
    """Return a new record's title and body for `reword`, or None if the body has several lines."""
    if proposal.kind != "add" or not can_revise(proposal):
        return None
    record = _proposed_record(project, proposal)
    body = steps.writer_for(project, record).parts(record.raw).body
    if "\n" in body:
        return None
    return Wording(record.title, body)


def rewrite(project: Project, proposal: Proposal, text: str) -> Proposal:
    """Replace the record's whole text. A typed or altered citation gets its fingerprint here."""
    if not text.strip():
        hint = Message("Write something, or reject the proposal.")
        raise TeamloreError("empty", Message("The text is empty."), hint)
    # The typed text is checked before it is parsed, so that no other error can quote a secret.
    old_text = editable_text(project, proposal)
    typed = FileChange(proposal.path, old_text.encode(), text.encode(errors="replace"))
    secret_check.refuse_in_new_lines([typed])

    before = _proposed_record(project, proposal)
    layout = steps.writer_for(project, before)
    record = layout.reworded(before, text)
    typed_values.refuse_bad(project, before, record)
    citing.refuse_too_many(len(record.cites))
    worktree = Worktree(project)
    cites = []
    for cited in record.cites:
        if cited in before.cites:
            cites.append(cited)
        else:
            cites.append(cite.cite(worktree, str(cited)))
    return _replace_record(project, proposal, layout.recited(record, cites))


def reword(project: Project, proposal: Proposal, wording: Wording) -> Proposal:
    """Replace the record's title and body, and keep its other fields."""
    draft = drafts.validate(Draft(title=wording.title, body=wording.body))
    return _amend(project, proposal, draft)


def add_references(
    project: Project, proposal: Proposal, supersedes: Sequence[str] = (), cites: Sequence[str] = ()
) -> Proposal:
    """Make the record replace others, which are named by their full ids, or cite code."""
    return _amend(project, proposal, Draft(supersedes=supersedes, cites=cites))


def count_as_sighting(project: Project, proposal: Proposal, name: str) -> Proposal:
    """Turn a new record into a dated line on an existing one. The line keeps its words."""
    if proposal.kind != "add":
        message = Message("Only a new record can count as a sighting.")
        raise TeamloreError("not-editable", message, Message("Accept, skip or reject it."))
    record = _proposed_record(project, proposal)
    with apply.writing(project):
        _refuse_unless_pending(project, proposal)
        plan = views.read(
            project, functools.partial(_plan_sighting, record=record, name=name, by=proposal.by)
        )
        revised = dataclasses.replace(
            submit.make_proposal(project, plan, proposal.by),
            id=proposal.id,
            key=proposal.key,
            at=proposal.at,
            revised=True,
        )
        inbox.put(project, revised)
    return revised


def _plan_sighting(
    verifier: Verifier, db: sqlite3.Connection, record: StoredRecord, name: str, by: str
) -> Plan:
    project = verifier.project
    staged = steps.staged_files(project, db, Message("It counts as a sighting of this record."))
    known = steps.record_to_change(project, staged, resolve.target(project, db, name))
    if steps.repository_of(project, known) != steps.repository_of(project, record):
        message = Message("{record} is on a shelf with other readers.", record=known.id)
        raise TeamloreError("separate-shelf", message, Message("Accept it instead."))

    if reach.is_moved_by_repeat(attributes.of_stored(record), attributes.of_stored(known)):
        message = Message(
            "{record} has other paths, so this would change where a constraint applies.",
            record=known.id,
        )
        raise TeamloreError("moves-constraint", message, Message("Accept it instead."))

    extras = attributes.added(attributes.of_stored(record), attributes.of_stored(known))
    # The known record's description must stay true of it, so the dated line takes this one.
    extras = dataclasses.replace(extras, description=None)
    extras = of_record.with_observation(extras, _what_is_new(project, record, known), by)
    observed = steps.writer_for(project, known).edited(known, extras, staged.at)
    plan = changed_record.plan_change(verifier, db, staged, known, observed)
    assert isinstance(plan, Plan)
    return plan


def _what_is_new(project: Project, record: StoredRecord, known: StoredRecord) -> str:
    """Return on one line whatever the record says that is not already so in the known one."""
    layout = steps.writer_for(project, record)
    body = layout.parts(record.raw).body.removeprefix(f"# {record.title}").strip()
    new = attributes.of_stored(record)
    old = attributes.of_stored(known)

    parts = []
    if record.title != known.title:
        parts.append(record.title)
    if body and body not in known.body:
        parts.append(body)
    if new.description and new.description != old.description:
        parts.append(new.description)
    for key, value in attributes.clashing(new, old).items():
        if key != "description":
            parts.append(f"{key}: {value}")
    for key, custom_value in layout.custom_keys(record.raw).items():
        parts.append(f"{key}: {as_text(custom_value)}")
    one_line = " ".join(" — ".join(parts).split())
    return one_line or record.title


def _proposed_record(project: Project, proposal: Proposal) -> StoredRecord:
    if not can_revise(proposal):
        message = Message("This proposal has no one text to edit.")
        raise TeamloreError("not-editable", message, Message("Accept, skip or reject it as it is."))
    return steps_from_files.in_proposal(project, proposal)[0].record


def _refuse_unless_pending(project: Project, proposal: Proposal) -> None:
    inbox.get(project, proposal.id)


def _amend(project: Project, proposal: Proposal, draft: Draft) -> Proposal:
    record = _proposed_record(project, proposal)
    draft = citing.add_fingerprints(project, draft)
    amended = steps.writer_for(project, record).edited(record, draft, dates.now())
    return _replace_record(project, proposal, amended)


def _replace_record(project: Project, proposal: Proposal, record: StoredRecord) -> Proposal:
    """Store the proposal again, with this version of its record."""
    with apply.writing(project):
        _refuse_unless_pending(project, proposal)
        drafts.check_title(record.title)
        revised = current.read(
            project, functools.partial(_plan_again, project, proposal=proposal, record=record)
        )
        secret_check.refuse_secrets(revised)
        inbox.put(project, revised)
    return revised


def _plan_again(
    project: Project, db: sqlite3.Connection, proposal: Proposal, record: StoredRecord
) -> Proposal:
    first, *others = steps_from_files.in_proposal(project, proposal)
    dead_constraints.refuse(project, Step(first.record, record))
    layout = steps.writer_for(project, record)
    staged = steps.staged_files(project, db)
    is_retitled = record.title != first.record.title or record.type != first.record.type
    if first.old is None and is_retitled:
        # A new record's name follows its title and type.
        record = layout.placed(staged, record)
    step = Step(first.old, record)

    superseded = superseding.newly_superseded(project, db, step)
    superseded_ids = [old.id for old in superseded]
    staged.reason = _reason_naming(proposal.reason, superseded_ids)
    # Mended links are kept, but retirements are worked out afresh from the new text.
    relinks = [other for other in others if other.old and other.old.status == other.record.status]
    retirements = superseding.retirement_steps(project, staged, superseded, layout.shelf.repository)
    step = replay.replay_steps(project, staged, [step, *relinks, *retirements])[0]

    subject = step.old or step.record
    relinked_ids = [relink.record.id for relink in relinks]
    return dataclasses.replace(
        proposal,
        title=record.title,
        reason=staged.reason,
        records=(subject.id, *relinked_ids, *superseded_ids),
        approves=(step.record.id,) if proposal.approves else (),
        changes=tuple(staged.changes(unchanged_too=True)),
        revised=True,
        file=step.record.path,
    )


def _reason_naming(reason: str, superseded_ids: Sequence[str]) -> str:
    """Return the reason, followed by each replaced record that it does not name yet.

    It is plain text, since a later repeat would drop a `Message` as one that nobody typed.
    """
    sentences = [reason]
    for record_id in superseded_ids:
        if record_id not in reason:
            sentences.append(f"Replaces {record_id}.")
    return " ".join(sentences)
