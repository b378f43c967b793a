"""Proposes that one record takes over another: its sightings, citations, keys and inbound links."""

import dataclasses
import sqlite3
from typing import Any

from teamlore.citations.verify import Verifier
from teamlore.index import graph, query
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts.contract import layout_of
from teamlore.layouts.shelves import shelf_named
from teamlore.lookup import resolve
from teamlore.markdown import prose
from teamlore.model import secrets
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.messages import Message
from teamlore.model.record import RELATIONS, SEVERITIES, Draft, Sighting, StoredRecord
from teamlore.proposals import citing, drafts, edit, overlap, plans, steps, submit
from teamlore.proposals.plans import Plan
from teamlore.proposals.steps import Step
from teamlore.proposals.submit import Receipt
from teamlore.system import actors
from teamlore.system.project import Project


def merge(project: Project, name: str, into: str, reason: str | None = None) -> Receipt:
    why = drafts.checked(Draft(reason=reason)).reason

    def plan(code: Verifier, db: sqlite3.Connection) -> tuple[Plan | None, Receipt]:
        other, owner = (resolve.target(project, db, typed) for typed in (name, into))
        if other.id == owner.id:
            raise UsageError(
                Message("Both name {record}.", record=owner.id),
                Message("Name the record that is to stay after --into."),
            )
        if other.repository != owner.repository:
            hint = Message(
                "First: teamlore shelf copy {shelf} {other_shelf} {record}",
                shelf=other.shelf,
                other_shelf=owner.shelf,
                record=other.id,
            )
            raise TeamloreError(
                "separate-shelf",
                Message("A personal or mounted record merges only on its own shelf."),
                hint,
            )
        for row in (other, owner):
            if row.status == "deprecated":
                raise TeamloreError(
                    "superseded",
                    Message("{record} is retired already.", record=row.id),
                    Message("Merge two live records."),
                )
        made = planned(
            project, db, other, owner, why or Message("Merges {record} into it.", record=other.id)
        )
        return submit.checked(made)

    return submit.submit(project, actors.proposer(project), plan)


def planned(
    project: Project,
    db: sqlite3.Connection,
    other: IndexedRecord,
    owner: IndexedRecord,
    reason: str,
) -> Plan:
    staged, layout = steps.staged_files(project, db, reason), steps.writer(project, owner)
    old = steps.staged_record(project, staged, owner)
    body = layout_of(shelf_named(project, other.shelf)).own_words(
        query.whole_text(db, other), query.body(db, other)
    )
    draft = _taken_over(db, other, body, old, staged.at)
    new = layout.edited(old, draft, staged.at)
    citing.refuse_too_many(len(new.cites))
    retired = plans.retirements(
        project,
        staged,
        plans.newly_superseded(project, db, Step(old, new)),
        layout.shelf.repository,
    )
    relinked = [
        Step(
            record,
            steps.writer(project, record).relinked(record, dict.fromkeys(targets, new.target)),
        )
        for record, targets in edit.linking(project, db, staged, other)
        if record.id not in (old.id, other.id)
    ]
    every = [Step(old, new), *retired, *relinked]
    steps.file(project, staged, every)
    notes = list(layout.notes(old, new, draft))
    if lost := overlap.lost_statements(project, db, other, owner):
        first = secrets.redacted(lost[0])[:200]
        notes.append(
            Message(
                "Lines that only {record} has stay there, out of recall ({count}): {first}",
                record=other.id,
                count=len(lost),
                first=first,
            )
        )
    if new.frequency < (draft.frequency or 0):
        notes.append(
            Message(
                "The frequencies add up to {frequency}, but only {other_frequency} have a dated line.",
                frequency=draft.frequency,
                other_frequency=new.frequency,
            )
        )
    approves = [
        step.record.id
        for step in (every[0], *relinked)
        if step.old and step.old.review == "approved"
    ]
    needs_approval = layout.every_edit_approves or other.review == "approved"
    approves += [old.id] * (needs_approval and old.id not in approves)
    records = [old.id, other.id, *(step.record.id for step in relinked)]
    return Plan(
        "merge",
        old.title,
        reason,
        plans.key_of_steps("merge", every),
        records,
        approves,
        staged.changes(),
        new.path,
        new.id,
        notes,
    )


def _taken_over(
    db: sqlite3.Connection, other: IndexedRecord, body: str, owner: StoredRecord, at: str
) -> Draft:
    fields: dict[str, Any] = query.fields(db, other)
    first = Sighting(
        other.date or owner.date or at[:10],
        "merge",
        Message("Also recorded as “{title}”.", title=other.title),
    )
    cited, links = set(map(str, owner.cites)), graph.links_from(db, other)
    severity = max(owner.severity, other.severity, key=SEVERITIES.index)
    draft = Draft(
        **{key: fields[key] for key in ("tags", "paths", "errors", "sources")},
        severity=severity if severity != owner.severity else None,
        applies_when=None if owner.applies_when else fields["applies_when"] or None,
        outcome=None if owner.outcome else fields["outcome"] or None,
        citations=[one for one in other.cites if str(one) not in cited],
        supersedes=[other.id],
        links=[
            f"{link.relation}:{link.target_id}"
            for link in links
            if link.relation in RELATIONS[1:] and link.target_id not in (None, owner.id)
        ],
    )
    return dataclasses.replace(
        draft,
        sightings=sorted([first, *prose.sightings(body)]),
        frequency=owner.frequency + other.frequency,
    )
