"""Rewrites records in another shelf's layout, and points their links at the copies."""

import dataclasses
import re
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, field

from teamlore.citations.verify import Verifier
from teamlore.index import graph, query
from teamlore.index.indexed import IndexedLink, IndexedRecord
from teamlore.layouts.contract import layout_of
from teamlore.layouts.relinking import Origin
from teamlore.layouts.shelves import shelf_named
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import Writable
from teamlore.markdown import prose
from teamlore.model import limits
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.record import RELATIONS, Draft, StoredRecord
from teamlore.model.shelf import COPY_OF
from teamlore.proposals import drafts, secret_check
from teamlore.proposals.planning import steps
from teamlore.proposals.planning.links import may_link

# An error with one of these codes is about a file, which need not be the record's own.
_FILE_ERRORS = ("bad-json", "conflict-markers", "symlink", "unreadable")
# A type may become a folder's name, so it cannot have these.
_PATH_CHARACTER = re.compile(r"[/\\.]")
_CITATIONS_LOST = Message("Citations are not copied, since they are of another repository's code.")
_REQUIRE_LOST = Message("`require` is not copied, since it needs those citations.")
_FREQUENCY_LOST = Message("A frequency that has no dated lines behind it is not copied.")


@dataclass
class Batch:
    """These are the records to copy, and the copies of them by the id of the original.

    `notes` say what the copies lose, and `left_out` says why an original has no copy.
    """

    originals: Sequence[IndexedRecord]
    copies: dict[str, StoredRecord] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


def create(
    verifier: Verifier,
    db: sqlite3.Connection,
    layout: Writable,
    originals: Sequence[IndexedRecord],
    by: str,
) -> Batch:
    """Return a copy of each record that the layout can hold. Their links are not set yet."""
    batch = Batch(originals)
    if not originals:
        return batch
    source_layout = layout_of(shelf_named(verifier.project, originals[0].shelf))
    # Filing the copies here, as a trial, gives each one a name of its own.
    trial = steps.staged_files(verifier.project, db)
    for original in originals:
        try:
            if original.reach == "personal" and layout.shelf.reach != "personal":
                _refuse_private_links(db, original, originals)
            exact_text = query.whole_text(db, original)
            body = source_layout.own_words(exact_text, query.exact_body(db, original))
            draft = _draft_of(verifier, db, original, body)
            if draft.citations and (layout.shelf.repository or original.repository):
                batch.notes.append(_CITATIONS_LOST)
                if draft.require:
                    batch.notes.append(_REQUIRE_LOST)
                draft = dataclasses.replace(draft, citations=(), require=())
            copy = layout.created(trial, draft, by)
            secret_check.refuse_redacted(copy.raw.text, exact_text, original.id)
            if original.is_retired:
                copy = layout.retired(copy, trial.at)
            layout.file(trial, None, copy)
        except TeamloreError as error:
            is_about_another_file = error.code in _FILE_ERRORS and original.path not in str(error)
            if is_about_another_file:
                raise
            warning = Message("Left out {record}: {error}", record=original.id, error=error)
            batch.left_out.append(warning)
            continue
        batch.copies[original.id] = copy
        batch.notes += layout.notes(None, copy, draft)
        if copy.frequency < original.frequency:
            batch.notes.append(_FREQUENCY_LOST)
    batch.notes = list(dict.fromkeys(batch.notes))
    return batch


def _refuse_private_links(
    db: sqlite3.Connection, original: IndexedRecord, copied_too: Sequence[IndexedRecord]
) -> None:
    """Raise if a private record's text links to a record that is not copied with it.

    An id spells out its record's title. Links in the keys are left behind, but the text is copied
    as it is.
    """
    for link in graph.links_from(db, original):
        is_in_the_text = link.relation == "links_to"
        if not is_in_the_text or not link.target_id or link.target_id == original.id:
            continue
        if all(link.target_id != record.id for record in copied_too):
            raise TeamloreError(
                "separate-shelf",
                Message("Its text links to the private record {record}.", record=link.target_id),
                Message("Copy that too, or edit the link out first."),
            )


def _draft_of(
    verifier: Verifier, db: sqlite3.Connection, original: IndexedRecord, body: str
) -> Draft:
    """Return a draft that says all that the record does, but for the links in its keys."""
    fields = query.fields_of(db, original)
    draft = Draft(
        title=original.title,
        type=_safe_type(original.type),
        body=_without_heading(body, original.title),
        description=_explicit_description(fields.description, body),
        tags=fields.tags,
        severity=original.severity if original.is_urgent else None,
        paths=fields.paths,
        errors=fields.errors,
        forbid=fields.forbid,
        require=fields.require,
        forbid_command=fields.forbid_command,
        changes_with=fields.changes_with,
        applies_when=fields.applies_when or None,
        outcome=fields.outcome or None,
        sources=[*fields.sources, COPY_OF + original.id],
        date=original.date,
        status=_draft_status(original),
        stale_after=original.stale_after,
    )
    citations = []
    for cited in original.cites:
        with_fingerprint, _ = verifier.with_fingerprint(cited, original.path)
        citations.append(with_fingerprint)
    return dataclasses.replace(drafts.validate(draft), citations=citations)


def _safe_type(record_type: str) -> str:
    words = _PATH_CHARACTER.sub(" ", record_type)
    return words[: limits.SLUG_CHARACTERS].strip() or "fact"


def _without_heading(body: str, title: str) -> str:
    """Return the body without a first line that only repeats the title."""
    heading = f"# {title}"
    if body == heading:
        return ""
    return body.removeprefix(f"{heading}\n")


def _explicit_description(description: str, body: str) -> str | None:
    """Return the description, or None if it is empty or only the start of the body."""
    implied = prose.lead(prose.outside_fences(body))
    if description in (implied, ""):
        return None
    return description


def _draft_status(original: IndexedRecord) -> str | None:
    if original.finished:
        return "done"
    if original.is_draft:
        return "draft"
    return None


def with_links(
    db: sqlite3.Connection,
    layout: Writable,
    batch: Batch,
    earlier_copies: dict[str, str],
    staged: StagedFiles,
) -> list[StoredRecord]:
    """Return the copies with links that lead to other copies, or else still to the originals."""
    new_copies = {original_id: copy.id for original_id, copy in batch.copies.items()}
    copy_ids = earlier_copies | new_copies
    linked = []
    for original in batch.originals:
        if original.id not in batch.copies:
            continue
        links = graph.links_from(db, original)
        copy = _with_text_relinked(layout, original, links, batch.copies, staged)
        relations = _relations(db, layout.shelf.repository, links, copy_ids)
        if relations:
            copy = layout.edited(copy, Draft(links=relations), staged.at)
        linked.append(copy)
    return linked


def _with_text_relinked(
    layout: Writable,
    original: IndexedRecord,
    links: Sequence[IndexedLink],
    copies: dict[str, StoredRecord],
    staged: StagedFiles,
) -> StoredRecord:
    """Return the original's copy, in whose text the links to copied records lead to the copies."""
    new_targets = {}
    for link in links:
        if link.target_id and link.target_id in copies:
            new_targets[link.target] = copies[link.target_id].target
    # Other relative links can allow for the move only within one repository.
    origin = None
    if original.is_in_this_repository and not layout.shelf.repository:
        origin = Origin(original.path, staged.exists)
    return layout.relinked(copies[original.id], new_targets, origin)


def _relations(
    db: sqlite3.Connection, repository: str, links: Sequence[IndexedLink], copy_ids: dict[str, str]
) -> list[str]:
    """Return the links for the keys of a copy in that repository, each as `relation:id`."""
    relations = []
    for link in links:
        if not link.target_id or link.relation in ("links_to", "superseded_by"):
            continue
        copy_id = copy_ids.get(link.target_id)
        if not copy_id and not _may_lead_to_original(db, repository, link):
            continue
        relation = link.relation
        if relation not in RELATIONS:
            relation = "related_to"
        relations.append(f"{relation}:{copy_id or link.target_id}")
    return relations


def _may_lead_to_original(db: sqlite3.Connection, repository: str, link: IndexedLink) -> bool:
    """Say whether a copy in that repository may keep this link to a record that has no copy."""
    if link.relation == "supersedes":
        # The original keeps its own successor, and a second one would dispute it.
        return False
    target = query.by_id(db, link.target_id or "")
    return target is None or may_link(repository, target)
