"""Proposes a change to one record: its fields, an observation, or its name."""

import dataclasses
import functools
import sqlite3
from collections.abc import Iterable

from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.index import graph
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts.shelves import shelf_named
from teamlore.lookup import resolve, views
from teamlore.markdown import prose
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.messages import Message
from teamlore.model.record import Draft
from teamlore.proposals import citing, drafts, submit, trials, uncite
from teamlore.proposals.planning import changed_record, steps
from teamlore.proposals.planning.plan import Duplicate, Plan
from teamlore.proposals.receipt import Receipt
from teamlore.store import apply
from teamlore.system import actors
from teamlore.system.project import Project

# What a reason calls those fields whose flag has another name.
_FIELD_LABELS = {
    "observe": "observations",
    "rename": "name",
    "cites": "citations",
    "uncites": "citations",
}
_OBSERVATIONS_STAY = Message(
    "Its dated observations stay. To take them out too, add: --clear observations"
)


def edit(
    project: Project,
    name: str,
    draft: Draft,
    by: str | None = None,
    is_private: bool = False,
    may_reopen: bool = True,
) -> Receipt:
    """Propose to change the named record by whatever the draft sets."""
    draft = drafts.validate_typed(draft)
    if not _changed_fields(draft):
        raise UsageError(
            Message("The edit changes nothing."),
            Message("Say what to change, such as --body, --tag or --observe."),
        )
    draft = citing.add_fingerprints(project, draft)
    author = by or actors.proposer(project)
    if draft.observe and not draft.sources and not actors.is_person(author):
        draft = dataclasses.replace(draft, sources=[author.removeprefix("process:")])

    with apply.writing(project):
        plan = views.read(
            project, functools.partial(_plan, name=name, draft=draft), verify.WHILE_LISTING
        )
        receipt = submit.submit(project, plan, author, is_private, may_reopen)
    return trials.added_to(receipt, project, plan)


def _plan(verifier: Verifier, db: sqlite3.Connection, name: str, draft: Draft) -> Plan | Duplicate:
    project = verifier.project
    indexed = resolve.target(project, db, name)
    _refuse_other_shelf(project, indexed, draft)
    if "status" in draft.clear:
        _refuse_reviving_superseded(db, indexed)

    layout = steps.writer_for(project, indexed)
    staged = steps.staged_files(project, db, draft.reason or reason_for(_changed_fields(draft)))
    old = steps.record_to_change(project, staged, indexed)
    new = old
    if draft.uncites:
        new = uncite.without_citations(verifier, old, draft.uncites)
    new = layout.edited(new, drafts.with_full_ids(project, db, draft, layout.shelf), staged.at)
    notes = list(layout.notes(old, new, draft))
    if draft.body is not None and _keeps_observations(layout.parts(new.raw).body, draft):
        notes.append(_OBSERVATIONS_STAY)
    if draft.rename:
        new = layout.renamed(staged, new, draft.rename)
    return changed_record.plan_change(verifier, db, staged, old, new, notes)


def _changed_fields(draft: Draft) -> list[str]:
    """Return the names of the record's fields that the draft sets or clears."""
    incidental = {"shelf", "reason", "clear", "citations"}
    if draft.observe:
        incidental.add("sources")  # They then say who made the observation.
    given = [field for field, value in vars(draft).items() if value not in (None, ())]
    changed = [field for field in given if field not in incidental]
    return [*changed, *draft.clear]


def reason_for(fields: Iterable[str]) -> str:
    """Return the reason of an edit whose author gave none."""
    labels = [_FIELD_LABELS.get(field, field) for field in fields]
    return Message("Changes its {fields}.", fields=", ".join(dict.fromkeys(labels)))


def _refuse_other_shelf(project: Project, record: IndexedRecord, draft: Draft) -> None:
    if draft.shelf and shelf_named(project, draft.shelf).name != record.shelf:
        raise UsageError(
            Message("{record} is on the shelf `{shelf}`.", record=record.id, shelf=record.shelf),
            Message("An edit does not move it. Drop --shelf, or use: teamlore shelf copy"),
        )


def _refuse_reviving_superseded(db: sqlite3.Connection, record: IndexedRecord) -> None:
    for link in graph.links_to(db, record):
        if link.relation != "supersedes":
            continue
        message = Message(
            "{record} stays retired while {successor} supersedes it.",
            record=record.id,
            successor=link.source.id,
        )
        hint = Message(
            "First take that away: teamlore edit {successor} --clear supersedes",
            successor=link.source.id,
        )
        raise TeamloreError("superseded", message, hint)


def _keeps_observations(new_body: str, draft: Draft) -> bool:
    """Say whether the new body has more observations than the draft itself brings."""
    brought = len(prose.observations(draft.body or ""))
    if draft.observe:
        brought += 1
    return len(prose.observations(new_body)) > brought
