"""A reviewer's changes to a pending proposal: other words, a record to replace, or code to cite."""

import dataclasses
import sqlite3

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
from teamlore.proposals import (
    citing,
    details,
    drafts,
    edit,
    plans,
    recurrence,
    refit,
    steps,
    submit,
)
from teamlore.proposals.steps import Step
from teamlore.store import apply, inbox
from teamlore.system.project import Project


def text_of(project: Project, proposal: Proposal) -> str:
    raw = _subject(project, proposal).raw
    return raw.text + "\n" * raw.is_entry if raw.text else f"{raw.json_half}\n"


def one_line_fields(project: Project, proposal: Proposal) -> dict[str, str] | None:
    """Return a new record's title and body, if the body is one line too."""
    if proposal.kind != "add" or not can_revise(proposal):
        return None
    record = _subject(project, proposal)
    body = steps.writer(project, record).parts(record.raw).body
    return None if "\n" in body else {"title": record.title, "body": body}


def rewrite(project: Project, proposal: Proposal, text: str) -> Proposal:
    """A citation that the reviewer typed or altered gets its fingerprint here."""
    if not text.strip():
        raise TeamloreError(
            "empty",
            Message("The text is empty."),
            Message("Write something, or reject the proposal."),
        )
    typed = FileChange(
        proposal.path, text_of(project, proposal).encode(), text.encode(errors="replace")
    )
    plans.refuse_secrets([typed])
    before = _subject(project, proposal)
    layout, tree = steps.writer(project, before), Worktree(project)
    record = layout.reworded(before, text)
    citing.refuse_too_many(len(record.cites))
    cites = [
        cited if cited in before.cites else cite.cite(tree, str(cited)) for cited in record.cites
    ]
    return _revise(project, proposal, layout.recited(record, cites))


def amend(project: Project, proposal: Proposal, draft: Draft) -> Proposal:
    """Adds to it, such as a record to supersede, by its full id, or code to cite."""
    record, draft = _subject(project, proposal), citing.fingerprinted(project, draft)
    return _revise(
        project, proposal, steps.writer(project, record).edited(record, draft, dates.now())
    )


def as_sighting(project: Project, proposal: Proposal, name: str) -> Proposal:
    """Turns a new record into a dated line on an existing one. The line keeps its words."""
    if proposal.kind != "add":
        raise TeamloreError(
            "not-editable",
            Message("Only a new record can count as a sighting."),
            Message("Accept, skip or reject it."),
        )
    record = _subject(project, proposal)

    def sighted(code: Verifier, db: sqlite3.Connection) -> Proposal:
        staged = steps.staged_files(project, db, Message("It counts as a sighting of this record."))
        old = steps.staged_record(project, staged, resolve.target(project, db, name))
        if steps.repository(project, old) != steps.repository(project, record):
            raise TeamloreError(
                "separate-shelf",
                Message("{record} is on a shelf with other readers.", record=old.id),
                Message("Accept it instead."),
            )
        extras = details.added(details.of_record(record), details.of_record(old))
        # The record's summary must stay true of the record, so the line takes this one.
        extras = dataclasses.replace(extras, description=None)
        seen = recurrence.observation(extras, _in_one_line(project, record, old), proposal.by)
        plan = edit.planned(
            code, db, staged, Step(old, steps.writer(project, old).edited(old, seen, staged.at))
        )[0]
        assert plan
        made = submit.proposal_from(project, plan, proposal.by)
        return dataclasses.replace(
            made, id=proposal.id, key=proposal.key, at=proposal.at, revised=True
        )

    with apply.writing(project):
        inbox.get(project, proposal.id)
        result = views.read(project, sighted)
        inbox.put(project, result)
    return result


def _in_one_line(project: Project, record: StoredRecord, known: StoredRecord) -> str:
    """Return whatever the record says that is not already so in the known one."""
    body = (
        steps.writer(project, record)
        .parts(record.raw)
        .body.removeprefix(f"# {record.title}")
        .strip()
    )
    parts = []
    if record.title != known.title:
        parts.append(record.title)
    if body and body not in known.body:
        parts.append(body)
    new, old = details.of_record(record), details.of_record(known)
    if new.description and new.description != old.description:
        parts.append(new.description)
    for key, value in details.clashing(dataclasses.replace(new, description=None), old).items():
        parts.append(f"{key}: {value}")
    for key, custom in steps.writer(project, record).custom_keys(record.raw).items():
        parts.append(f"{key}: {as_text(custom)}")
    return " ".join(" — ".join(parts).split()) or record.title


def can_revise(proposal: Proposal) -> bool:
    is_one_text = (
        proposal.kind in ("add", "edit", "confirm")
        and len(proposal.approves) <= 1
        and bool(proposal.records)
    )
    return is_one_text and all(change.new is not None for change in proposal.changes)


def _subject(project: Project, proposal: Proposal) -> StoredRecord:
    if not can_revise(proposal):
        message = Message("This proposal has no one text to edit.")
        raise TeamloreError("not-editable", message, Message("Accept, skip or reject it as it is."))
    return steps.of_proposal(project, proposal)[0].record


def _revise(project: Project, proposal: Proposal, record: StoredRecord) -> Proposal:
    def revised(db: sqlite3.Connection) -> Proposal:
        drafts.check_title(record.title)
        first, *others = steps.of_proposal(project, proposal)
        layout, staged = steps.writer(project, record), steps.staged_files(project, db)
        is_retitled = not first.old and (record.title, record.type) != (
            first.record.title,
            first.record.type,
        )
        step = Step(first.old, layout.placed(staged, record) if is_retitled else record)
        replaced = plans.newly_superseded(project, db, step)
        replaces = [
            Message("Replaces {record}.", record=row.id)
            for row in replaced
            if row.id not in proposal.reason
        ]
        staged.reason = " ".join([proposal.reason, *replaces])
        mended = [
            other for other in others if other.old and other.old.status == other.record.status
        ]
        done = refit.replayed(
            project,
            staged,
            [step, *mended, *plans.retirements(project, staged, replaced, layout.shelf.repository)],
        )
        return dataclasses.replace(
            proposal,
            title=record.title,
            reason=staged.reason,
            records=(
                (done[0].old or done[0].record).id,
                *(other.record.id for other in mended),
                *(row.id for row in replaced),
            ),
            approves=(done[0].record.id,) if proposal.approves else (),
            changes=tuple(staged.changes(unchanged_too=True)),
            revised=True,
            file=done[0].record.path,
        )

    with apply.writing(project):
        inbox.get(project, proposal.id)
        result = current.read(project, revised)
        inbox.put(project, result)
    return result
