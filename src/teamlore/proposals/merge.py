"""Proposes that one record takes over another's sightings, citations, keys and inbound links.

`kept` is the record that stays, and `merged` the one that is retired.
"""

import functools
import sqlite3
from collections.abc import Sequence

from teamlore.index import current, graph, query
from teamlore.index.indexed import IndexedRecord
from teamlore.lookup import resolve
from teamlore.markdown import prose
from teamlore.model import secrets
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.messages import Message
from teamlore.model.record import RELATIONS, SEVERITIES, Draft, Sighting, StoredRecord
from teamlore.proposals import citing, drafts, submit
from teamlore.proposals.planning import keys, links, steps, superseding
from teamlore.proposals.planning.plan import Plan
from teamlore.proposals.planning.steps import Step
from teamlore.proposals.receipt import Receipt
from teamlore.proposals.repeats import merge_losses, reach
from teamlore.store import apply
from teamlore.system import actors
from teamlore.system.project import Project

# How much of each lost line a warning quotes.
_QUOTED_CHARACTERS = 200


def merge(
    project: Project, name: str, into: str, reason: str | None = None, by: str | None = None
) -> Receipt:
    reason = drafts.validate_reason(reason)
    author = by or actors.proposer(project)
    with apply.writing(project):
        plan = current.read(
            project, functools.partial(_plan_by_name, project, name=name, into=into, reason=reason)
        )
        return submit.submit(project, plan, author)


def _plan_by_name(
    project: Project, db: sqlite3.Connection, name: str, into: str, reason: str | None
) -> Plan:
    merged = resolve.target(project, db, name)
    kept = resolve.target(project, db, into)
    _refuse_unmergeable(merged, kept)
    reason = reason or Message("Merges {record} into it.", record=merged.id)
    return plan_merge(project, db, merged, kept, reason)


def _refuse_unmergeable(merged: IndexedRecord, kept: IndexedRecord) -> None:
    if merged.id == kept.id:
        raise UsageError(
            Message("Both name {record}.", record=kept.id),
            Message("Name the record that is to stay after --into."),
        )
    if merged.repository != kept.repository:
        message = Message("A personal or mounted record merges only on its own shelf.")
        hint = Message(
            "First: teamlore shelf copy {from_shelf} {to_shelf} {record}",
            from_shelf=merged.shelf,
            to_shelf=kept.shelf,
            record=merged.id,
        )
        raise TeamloreError("separate-shelf", message, hint)
    for record in (merged, kept):
        if record.is_retired:
            message = Message("{record} is retired already.", record=record.id)
            raise TeamloreError("superseded", message, Message("Merge two live records."))


def plan_merge(
    project: Project,
    db: sqlite3.Connection,
    merged: IndexedRecord,
    kept: IndexedRecord,
    reason: str,
) -> Plan:
    if obstacle := reach.why_not_merge(db, merged, kept):
        hint = Message(
            "Keep both, or first give them the same paths, citations and status with: teamlore edit"
        )
        raise TeamloreError("moves-constraint", obstacle, hint)
    staged = steps.staged_files(project, db, reason)
    layout = steps.writer_for(project, kept)
    old = steps.record_to_change(project, staged, kept)
    taken_over = _what_is_taken_over(project, db, merged, old, staged.at)
    new = layout.edited(old, taken_over, staged.at)
    citing.refuse_too_many(len(new.cites))

    growth = Step(old, new)
    superseded = superseding.newly_superseded(project, db, growth)
    retirements = superseding.retirement_steps(project, staged, superseded, layout.shelf.repository)
    relinks = []
    for source, targets in links.editable_backlinks(project, db, staged, merged):
        if source.id not in (old.id, merged.id):
            relinks.append(Step(source, links.redirect(project, source, targets, new.target)))
    every_step = [growth, *retirements, *relinks]
    steps.stage(project, staged, every_step)

    approves = _ids_approved_before([growth, *relinks])
    needs_approval = layout.every_edit_approves or merged.is_approved
    if needs_approval and old.id not in approves:
        approves.append(old.id)
    notes = list(layout.notes(old, new, taken_over))
    notes += _frequency_notes(taken_over, new)
    relinked_ids = [step.record.id for step in relinks]
    return Plan(
        kind="merge",
        title=old.title,
        reason=reason,
        key=keys.of_steps("merge", every_step),
        records=[old.id, merged.id, *relinked_ids],
        approves=approves,
        changes=staged.changes(),
        path=new.path,
        subject=new.id,
        notes=notes,
        warnings=[*notes, *_lost_line_warnings(project, db, merged, kept)],
    )


def _what_is_taken_over(
    project: Project, db: sqlite3.Connection, merged: IndexedRecord, kept: StoredRecord, now: str
) -> Draft:
    """Return the edit that gives the kept record whatever it can take from the merged one."""
    fields = query.fields_of(db, merged)
    severity = None
    if SEVERITIES.index(merged.severity) > SEVERITIES.index(kept.severity):
        severity = merged.severity
    applies_when = None
    if not kept.applies_when:
        applies_when = fields.applies_when or None
    outcome = None
    if not kept.outcome:
        outcome = fields.outcome or None

    today = now[:10]
    first_sighting = Sighting(
        day=merged.date or kept.date or today,
        source="merge",
        text=f"Also recorded as “{merged.title}”.",
    )
    later_sightings = prose.sightings(merge_losses.own_body(project, db, merged))
    cited_places = {str(cited) for cited in kept.cites}
    return Draft(
        tags=fields.tags,
        paths=fields.paths,
        errors=fields.errors,
        forbid=fields.forbid,
        require=fields.require,
        forbid_command=fields.forbid_command,
        changes_with=fields.changes_with,
        sources=fields.sources,
        severity=severity,
        applies_when=applies_when,
        outcome=outcome,
        citations=[cited for cited in merged.cites if str(cited) not in cited_places],
        supersedes=[merged.id],
        links=_links_taken_over(db, merged, kept),
        sightings=sorted([first_sighting, *later_sightings]),
        frequency=kept.frequency + merged.frequency,
    )


def _links_taken_over(
    db: sqlite3.Connection, merged: IndexedRecord, kept: StoredRecord
) -> list[str]:
    taken_over = []
    for link in graph.links_from(db, merged):
        if link.relation == "supersedes" or link.relation not in RELATIONS:
            continue
        if link.target_id not in (None, kept.id):
            taken_over.append(f"{link.relation}:{link.target_id}")
    return taken_over


def _ids_approved_before(changed: Sequence[Step]) -> list[str]:
    return [step.record.id for step in changed if step.old and step.old.review == "approved"]


def _lost_line_warnings(
    project: Project, db: sqlite3.Connection, merged: IndexedRecord, kept: IndexedRecord
) -> list[str]:
    """Tell the author. A review works these out afresh, since either record may change."""
    warnings: list[str] = []
    for statement in merge_losses.lost_statements(project, db, merged, kept):
        quote = secrets.redacted(statement)[:_QUOTED_CHARACTERS]
        warnings.append(Message("This would leave recall: {line}", line=quote))
    return warnings


def _frequency_notes(taken_over: Draft, new: StoredRecord) -> list[str]:
    if new.frequency >= (taken_over.frequency or 0):
        return []
    note = Message(
        "The frequencies add up to {total}, but only {dated} have a dated line.",
        total=taken_over.frequency,
        dated=new.frequency,
    )
    return [note]
