"""Proposes to give some of a record's fields new values, and leaves the rest as it is written."""

import dataclasses
import functools
import sqlite3
from dataclasses import dataclass

from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.index import graph
from teamlore.layouts.writing import Writable
from teamlore.lookup import resolve, views
from teamlore.markdown import prose
from teamlore.model.citation import Citation, Verdict
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.record import CLEARABLE, Draft, StoredRecord
from teamlore.proposals import citing, edit, submit, trials, uncite
from teamlore.proposals.by_field import checks, values
from teamlore.proposals.by_field.checks import BadFields, Fault
from teamlore.proposals.by_field.values import Values
from teamlore.proposals.planning import changed_record, steps
from teamlore.proposals.planning.plan import Duplicate, Plan
from teamlore.proposals.receipt import Receipt
from teamlore.store import apply
from teamlore.system.project import Project


@dataclass(frozen=True)
class Opened:
    """A record as an editor shows it.

    `values` has only the fields that can change. `verdicts` has the state of each cited place.
    """

    id: str
    path: str
    version: str
    values: Values
    verdicts: dict[str, Verdict]
    has_a_secret: bool
    is_mounted: bool


class Outdated(TeamloreError):
    """The record is no longer the one that was opened."""

    def __init__(self) -> None:
        super().__init__(
            "outdated",
            Message("The record has changed since you opened it, so nothing was saved."),
            Message("Your changes are kept. Check them against the record, and save again."),
        )
        self.args = ()


def open_record(project: Project, name: str) -> Opened:
    """Return the record's fields. Raise if it is gone, or if teamlore cannot change it."""
    return views.read(project, functools.partial(_open, name=name), verify.WHILE_LISTING)


def _open(verifier: Verifier, db: sqlite3.Connection, name: str) -> Opened:
    project = verifier.project
    indexed = resolve.target(project, db, name)
    layout = steps.writer_for(project, indexed)
    record = steps.record_to_change(project, steps.staged_files(project, db), indexed)
    stored = values.of_record(layout, record)
    usable = values.fields_on(layout.shelf)
    # A field that has a value stays on offer, so that the value can be taken out.
    offered = {field: items for field, items in stored.items() if items or field in usable}
    if graph.superseding(db, indexed):
        del offered["status"]  # Its successor decides that.
    return Opened(
        id=record.id,
        path=record.path,
        version=values.version_of(record),
        values=values.as_shown(offered),
        verdicts={str(cited): verifier.verdict(cited, record.path) for cited in record.cites},
        has_a_secret=values.has_a_secret(stored),
        is_mounted=indexed.is_mounted,
    )


def change(project: Project, name: str, version: str, changes: Values, by: str) -> Receipt:
    """Propose to give these fields these whole values. `changes` may also have a `reason`.

    Raise `Outdated` unless the record is still that `version`, and `BadFields` for bad values.
    """
    plan_it = functools.partial(_plan, name=name, version=version, changes=changes)
    with apply.writing(project):
        plan = views.read(project, plan_it, verify.WHILE_LISTING)
        receipt = submit.submit(project, plan, by)
    return trials.added_to(receipt, project, plan)


def _plan(
    verifier: Verifier, db: sqlite3.Connection, name: str, version: str, changes: Values
) -> Plan | Duplicate:
    project = verifier.project
    indexed = resolve.target(project, db, name)
    layout = steps.writer_for(project, indexed)
    staged = steps.staged_files(project, db)
    old = steps.record_to_change(project, staged, indexed)
    if values.version_of(old) != version:
        raise Outdated

    stored = values.of_record(layout, old)
    changes = values.with_hidden_characters(changes, stored)
    fields = [field for field in changes if field in values.FIELDS]
    draft = _draft_of(project, stored, changes)
    staged.reason = draft.reason or edit.reason_for(fields)
    try:
        new = old
        if "cites" in changes:
            new = _with_places(verifier, layout, old, changes["cites"], draft)
        rest = dataclasses.replace(draft, citations=_not_yet_cited(new, draft))
        new = layout.edited(new, rest, staged.at)
        _refuse_what_did_not_take(layout, new, changes, draft)
        notes = list(layout.notes(old, new, dataclasses.replace(draft, clear=())))
        return changed_record.plan_change(verifier, db, staged, old, new, notes)
    except TeamloreError as error:
        raise checks.placed(error, stored | changes) from None


def _draft_of(project: Project, stored: Values, changes: Values) -> Draft:
    """Return a draft that first clears each changed field, and then fills it."""
    # An item that was there before is not judged again. Its code may well be gone.
    news = dict(changes)
    for field in values.LIST_FIELDS:
        if field in changes:
            news[field] = tuple(item for item in changes[field] if item not in stored[field])
    draft = citing.add_fingerprints(project, checks.draft_of(project, news))

    clear = [field for field in changes if field in CLEARABLE and field != "cites"]
    if draft.body is not None and not prose.observations(draft.body):
        clear.append("observations")  # They were in the text, so they were taken out on purpose.
    if draft.status == "stable":
        draft = dataclasses.replace(draft, status=None)
    lists = {field: changes.get(field, ()) for field in values.LIST_FIELDS}
    return dataclasses.replace(
        draft,
        clear=clear,
        paths=lists["paths"],
        forbid=lists["forbid"],
        require=lists["require"],
        forbid_command=lists["forbid_command"],
        changes_with=lists["changes_with"],
    )


def _with_places(
    verifier: Verifier,
    layout: Writable,
    record: StoredRecord,
    places: tuple[str, ...],
    draft: Draft,
) -> StoredRecord:
    """Take out the citations that are not among the places. A new one takes an old one's line."""
    retyped = [str(cited) for cited in draft.citations]
    unwanted = [cited for cited in record.cites if str(cited) not in (*places, *retyped)]
    replacements = dict(zip(unwanted, _not_yet_cited(record, draft), strict=False))
    record = layout.recited(record, [replacements.get(cited, cited) for cited in record.cites])
    dropped = [str(cited) for cited in unwanted if cited not in replacements]
    if dropped:
        return uncite.without_citations(verifier, record, dropped)
    return record


def _not_yet_cited(record: StoredRecord, draft: Draft) -> list[Citation]:
    places = {str(cited) for cited in record.cites}
    return [cited for cited in draft.citations if str(cited) not in places]


def _refuse_what_did_not_take(
    layout: Writable, new: StoredRecord, changes: Values, draft: Draft
) -> None:
    """Raise for a value that was taken out of its field, but that the layout finds in the text."""
    result = values.of_record(layout, new) | {"tags": new.tags}
    wanted = changes | {
        "tags": tuple(draft.tags),
        "cites": (*changes.get("cites", ()), *map(str, draft.citations)),
    }
    faults = []
    for field in ("tags", "status", "cites"):
        left_over = [item for item in result[field] if item not in wanted.get(field, ())]
        if field in changes and left_over:
            faults.append(Fault(field, _part_of_the_text(layout, left_over)))
    if faults:
        raise BadFields(faults)


def _part_of_the_text(layout: Writable, items: list[str]) -> TeamloreError:
    message = Message(
        "The {layout} layout reads `{value}` from the record's own text.",
        layout=layout.shelf.layout,
        value=", ".join(items),
    )
    return TeamloreError("part-of-the-text", message, Message("Take it out of the text too."))
