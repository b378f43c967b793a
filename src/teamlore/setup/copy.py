"""Proposes copies of one shelf's records on another. Each copy names its original, so a second run finds the first."""

import dataclasses
import re
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.index import graph, query
from teamlore.index.indexed import IndexedRecord
from teamlore.index.query import Filter
from teamlore.layouts.contract import layout_of
from teamlore.layouts.shelves import shelf_named, shelves
from teamlore.layouts.writing import Writable, writer_of
from teamlore.lookup import resolve, views
from teamlore.markdown import prose
from teamlore.model import limits, names
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.messages import Message
from teamlore.model.record import COPY_OF, RELATIONS, Draft, StoredRecord, originals
from teamlore.model.shelf import Shelf
from teamlore.proposals import drafts, submit
from teamlore.proposals.planning import privacy, steps
from teamlore.proposals.planning.links import may_link
from teamlore.proposals.planning.plan import Duplicate, Plan
from teamlore.proposals.planning.steps import Step
from teamlore.store import apply
from teamlore.system import actors
from teamlore.system.project import Project

_CARRIED = ("title", "tags", "paths", "errors", "date", "stale_after")


@dataclass(frozen=True)
class Copy:
    record: str
    copy: str


@dataclass(frozen=True)
class Copied:
    """`state` is as for `propose`. `present` lists the records that the target has already."""

    proposal: str | None
    state: str
    copies: list[Copy]
    present: list[Copy]
    warnings: list[str]


def copy(
    project: Project, source: str, target: str, chosen: Sequence[str], wanted: Filter
) -> Copied:
    origin, layout = _source(project, source), writer_of(shelf_named(project, target))
    if origin.name == layout.shelf.name:
        raise UsageError(
            Message("Both shelves are `{name}`.", name=origin.name),
            Message("See the others with: teamlore shelf list"),
        )
    by, copies, present = actors.proposer(project), list[Copy](), list[Copy]()

    def plan(code: Verifier, db: sqlite3.Connection) -> Plan | Duplicate:
        resolve.mention_unreadable(project, db)
        rows = [_on(project, db, origin, name) for name in chosen] or [
            row for row in query.records(db) if row.shelf == origin.name and wanted.admits(row)
        ]
        known = _copied_before(db, origin, layout.shelf)
        present[:] = [Copy(row.id, known[row.id]) for row in rows if row.id in known]
        fresh = sorted(
            {r.id: r for r in rows if r.id not in known}.values(), key=lambda r: r.date or ""
        )
        made, notes, warnings = _made(code, db, layout, fresh, by)
        copies[:] = [Copy(name, record.id) for name, record in made.items()]
        if not made:
            return Duplicate(layout.shelf.place, warnings=warnings)
        staged = steps.staged_files(
            project, db, Message("Copied from the shelf {name}.", name=origin.name)
        )
        records = [
            _linked(db, layout, row, made, known, staged.at) for row in fresh if row.id in made
        ]
        steps.stage(project, staged, [Step(None, record) for record in records])
        ids = [record.id for record in records]
        title = Message(
            "{count:,} record{value} from {name} to {other_name}",
            count=len(ids),
            value="s" * (len(ids) != 1),
            name=origin.name,
            other_name=layout.shelf.name,
        )
        key = names.short_hash(
            "copy", layout.shelf.name, *made, *(record.text_key for record in records)
        )
        is_private = layout.shelf.reach != "personal" and bool(
            privacy.private_among(project, fresh)
        )
        notes[:0] = [
            Message("These notes were private. Accepting shares them with the team.")
        ] * is_private
        changes = staged.changes()
        whole = Plan(
            "copy",
            title,
            staged.reason,
            key,
            ids,
            ids,
            changes,
            records[0].path,
            ids[0],
            notes,
            "",
            is_private,
        )
        return dataclasses.replace(whole, warnings=[*whole.notes, *warnings])

    with apply.writing(project):
        receipt = submit.submit(project, views.read(project, plan, verify.WHILE_LISTING), by)
    return Copied(receipt.proposal, receipt.state, copies, present, receipt.warnings)


def _source(project: Project, name: str) -> Shelf:
    try:
        shelf = shelf_named(project, name)
    except TeamloreError as error:
        raise TeamloreError(
            error.code,
            error.message,
            Message("{hint} A folder needs: teamlore shelf add PATH", hint=error.hint),
        ) from None
    if all(other.name != shelf.name for other in shelves(project)):
        raise TeamloreError(
            "not-found",
            Message("This project has no shelf `{name}`.", name=name),
            Message("See them with: teamlore shelf list"),
        )
    return shelf


def _on(project: Project, db: sqlite3.Connection, shelf: Shelf, name: str) -> IndexedRecord:
    """An earlier copy has the same ending as its original, and must not make the name ambiguous."""
    own = [row for row in query.records(db) if row.shelf == shelf.name and row.id.endswith(name)]
    row = query.by_id(db, shelf.id_of(name)) or (
        own[0] if len(own) == 1 else resolve.target(project, db, name)
    )
    if row.shelf != shelf.name:
        raise UsageError(
            Message("{record} is not on the shelf `{name}`.", record=row.id, name=shelf.name),
            Message("Name records of the first shelf."),
        )
    return row


def _copied_before(db: sqlite3.Connection, origin: Shelf, target: Shelf) -> dict[str, str]:
    """In either direction, and also where the copy has since been edited or retired."""
    rows = [row for row in query.records(db) if row.shelf in (origin.name, target.name)]
    there = {row.id: row for row in rows if row.shelf == target.name}
    by_text = {row.exact_key: name for name, row in there.items()}
    known = {row.id: by_text[row.exact_key] for row in rows if row.exact_key in by_text}
    for row in rows:
        fields: dict[str, Any] = query.fields(db, row)
        for name in originals(fields["sources"]):
            if row.id in there:
                known[name] = row.id
            elif name in there or name.startswith(f"{target.name}:"):
                known[row.id] = name
    return known


def _made(
    code: Verifier, db: sqlite3.Connection, layout: Writable, rows: Sequence[IndexedRecord], by: str
) -> tuple[dict[str, StoredRecord], list[str], list[str]]:
    """Each copy under its own name, tried out on a desk of its own; what they lose; and what was left out."""
    project, made, notes, warnings = (
        code.project,
        dict[str, StoredRecord](),
        list[str](),
        list[str](),
    )
    staged, source = (
        steps.staged_files(project, db),
        layout_of(shelf_named(project, rows[0].shelf)) if rows else layout,
    )
    for row in rows:
        try:
            _refuse_private_links(db, row, rows, layout.shelf)
            draft = _draft(
                code, db, row, source.own_words(query.whole_text(db, row), query.body(db, row))
            )
            if draft.citations and (layout.shelf.repository or row.repository):
                draft = dataclasses.replace(draft, citations=())
                notes.append(
                    Message(
                        "Citations are not copied, since they are of another repository's code."
                    )
                )
            record = layout.created(staged, draft, by)
            record = layout.retired(record, staged.at) if row.status == "deprecated" else record
            layout.file(staged, None, record)
        except TeamloreError as error:
            if error.code in (
                "bad-json",
                "conflict-markers",
                "symlink",
                "unreadable",
            ) and row.path not in str(error):
                raise
            warnings.append(Message("Left out {record}: {error}", record=row.id, error=error))
            continue
        made[row.id] = record
        notes += layout.notes(None, record, draft)
        notes += [Message("A frequency that has no dated lines behind it is not copied.")] * (
            record.frequency < row.frequency
        )
    return made, list(dict.fromkeys(notes)), warnings


def _refuse_private_links(
    db: sqlite3.Connection, row: IndexedRecord, along: Sequence[IndexedRecord], target: Shelf
) -> None:
    """An id spells out its record's title. Links in the keys are left behind, but the text is copied as it is."""
    for link in (
        graph.links_from(db, row) if row.reach == "personal" and target.reach != "personal" else ()
    ):
        is_in_the_text = link.target_id and link.relation == "links_to" and link.target_id != row.id
        if is_in_the_text and all(link.target_id != other.id for other in along):
            hint = Message("Copy that too, or edit the link out first.")
            raise TeamloreError(
                "separate-shelf",
                Message(
                    "Its text links to the private record {target_id}.", target_id=link.target_id
                ),
                hint,
            )


def _draft(code: Verifier, db: sqlite3.Connection, row: IndexedRecord, body: str) -> Draft:
    fields: dict[str, Any] = query.fields(db, row)
    is_implied = fields["description"] in (prose.lead(prose.outside_fences(body)), "")
    draft = Draft(
        **{key: fields[key] for key in _CARRIED},
        type=re.sub(r"[/\\.]", " ", fields["type"])[: limits.SLUG_CHARACTERS].strip() or "fact",
        applies_when=fields["applies_when"] or None,
        outcome=fields["outcome"] or None,
        body=body.removeprefix(f"# {fields['title']}\n") if body != f"# {fields['title']}" else "",
        description=None if is_implied else fields["description"],
        severity=None if fields["severity"] == "standard" else fields["severity"],
        status="done" if fields["finished"] else "draft" if row.status == "draft" else None,
        sources=[*fields["sources"], COPY_OF + row.id],
    )
    cites = [code.with_fingerprint(cited, row.path)[0] for cited in row.cites]
    return dataclasses.replace(drafts.validate(draft), citations=cites)


def _linked(
    db: sqlite3.Connection,
    layout: Writable,
    row: IndexedRecord,
    made: dict[str, StoredRecord],
    known: dict[str, str],
    at: str,
) -> StoredRecord:
    """With its links leading to the other copies, or else still to the originals."""
    links = [link for link in graph.links_from(db, row) if link.target_id]
    targets = {link.target: made[link.target_id].target for link in links if link.target_id in made}
    stays_here = row.reach == "project" and not layout.shelf.repository
    record = layout.relinked(made[row.id], targets, row.path if stays_here else None)
    relations = []
    for link in links:
        assert link.target_id
        name = made[link.target_id].id if link.target_id in made else known.get(link.target_id)
        if (
            not name
            and (target := query.by_id(db, link.target_id))
            and not may_link(layout.shelf.repository, target)
        ):
            continue
        # The original keeps its own successor, and a second one would dispute it.
        if link.relation not in ("links_to", "superseded_by") and (
            name or link.relation != "supersedes"
        ):
            relations.append(
                f"{link.relation if link.relation in RELATIONS else 'related_to'}:{name or link.target_id}"
            )
    return layout.edited(record, Draft(links=relations), at) if relations else record
