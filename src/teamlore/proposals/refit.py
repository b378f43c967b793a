"""Fits a proposal to the files as they are now: as proposed, cleanly merged, or not at all."""

import re
import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from teamlore.citations.verify import Verifier
from teamlore.index import query
from teamlore.layouts import shelves
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import writer_of
from teamlore.markdown import conflicts, lines, prose, rules
from teamlore.markdown.rules import INSTRUCTION_FILES
from teamlore.model.episode import TEAM_FOLDERS
from teamlore.model.errors import Conflict, TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import FileChange, Proposal
from teamlore.model.record import StoredRecord
from teamlore.proposals import details, overlap, plans, steps
from teamlore.proposals.steps import Step
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely, same

_AGAIN = Message("Reject it, and propose the change again if it still applies.")


class Fitted(NamedTuple):
    """`desk` holds the outcome. Each of `pairs` is a step as it was proposed, and as it is now."""

    staged: StagedFiles
    pairs: list[tuple[Step, Step]]


def rebased(project: Project, db: sqlite3.Connection, proposal: Proposal) -> Fitted:
    """Raises where the proposal does not fit."""
    extras = (*steps.also_written(project), *(f"{folder}/" for folder in TEAM_FOLDERS))
    known = shelves.every(project)
    for change in proposal.changes:
        if not change.path.startswith(extras) and change.path not in INSTRUCTION_FILES:
            writer_of(
                shelves.holder(known, change.path) or shelves.shelf_holding(project, change.path)
            )
    proposed, staged = (
        steps.of_proposal(project, proposal),
        steps.staged_files(project, db, proposal.reason),
    )
    if proposal.kind == "add" and proposed:
        _refuse_a_twin(project, db, proposal, proposed[0].record)
    if all(_is_untouched(staged, proposal.changes, change) for change in proposal.changes):
        now = proposed
        for change in proposal.changes:
            staged.put_data(change.path, change.new)
    elif proposal.kind == "union":
        raise Conflict(
            proposal.path,
            Message("The conflict has changed since the proposal."),
            Message("Run teamlore tidy again."),
        )
    else:
        now = replayed(project, staged, proposed)
        for change in () if proposed else proposal.changes:
            staged.put_data(change.path, merged_file(staged, change))
    if proposal.kind in ("promote", "merge") and any(
        not _is_live(db, name) for name in proposal.records[: 1 + (proposal.kind == "merge")]
    ):
        raise Conflict(
            proposal.path,
            Message("A record that it is about has been retired or renamed since the proposal."),
            _AGAIN,
        )
    if proposal.finding and proposal.kind == "merge":
        _refuse_a_loss(project, db, proposal)
    for then, step in zip(proposed, now, strict=True) if proposal.finding else ():
        if (
            then.old
            and step.old
            and step.record.status == "deprecated"
            and _wording(then.old) != _wording(step.old)
        ):
            raise Conflict(
                step.old.path,
                Message("{record} has changed since it was nominated.", record=step.old.id),
                Message("Run teamlore tidy again."),
            )
    if now and proposal.kind in ("add", "edit", "merge"):
        plans.newly_superseded(project, db, now[0])
    if proposal.kind in ("confirm", "edit"):
        _refuse_an_outdated_renewal(project, now)
    return Fitted(staged, list(zip(proposed, now, strict=True)))


def _refuse_an_outdated_renewal(project: Project, made: Sequence[Step]) -> None:
    """A review shows today's code, so a yes must not write the fingerprint of some other version."""
    with Verifier(project) as code:
        for old, new in made:
            if not old or not new or not old.cites:
                continue
            for cited in set(new.cites) - set(old.cites):
                if code.verdict(cited, new.path).state in ("changed", "missing"):
                    raise Conflict(
                        new.path,
                        Message("The code at {cited} has changed since the proposal.", cited=cited),
                        _AGAIN,
                    )


def _refuse_a_loss(project: Project, db: sqlite3.Connection, proposal: Proposal) -> None:
    """`tidy` proposed this merge because nothing would be lost, which must still be so."""
    owner, other = (query.by_id(db, name) for name in proposal.records[:2])
    if owner and other and not overlap.loses_nothing(project, db, other, owner):
        message = Message(
            "{record} says something that {other_record} does not.",
            record=other.id,
            other_record=owner.id,
        )
        raise Conflict(other.path, message, Message("Run teamlore tidy again."))


def _wording(record: StoredRecord) -> str:
    """Mended links make no difference to why it was nominated."""
    return re.sub(
        r"\[[^\]\n]*\]\([^)\n]*\)",
        "",
        f"{record.title} {record.severity} {record.last_seen} {record.body}",
    )


def _is_live(db: sqlite3.Connection, name: str) -> bool:
    row = query.by_id(db, name)
    return row is not None and row.status != "deprecated"


def _is_untouched(staged: StagedFiles, changes: Sequence[FileChange], change: FileChange) -> bool:
    only_case_changes = any(
        other.new is None and other.path.lower() == change.path.lower() for other in changes
    )
    is_taken = change.old is None and staged.has(change.path) and not only_case_changes
    return not is_taken and staged.original(change.path) == change.old


def _refuse_a_twin(
    project: Project, db: sqlite3.Connection, proposal: Proposal, record: StoredRecord
) -> None:
    """Only if nothing at all would be lost. With other details it is for the reviewer to judge."""
    twin = query.with_text(db, record.exact_key, steps.repository(project, record))
    if not twin or twin.id in proposal.records[1:]:
        return
    new, old = details.of_record(record), details.of_row(db, twin)
    if details.clashing(new, old) or not details.is_empty(details.added(new, old)):
        return
    if set(prose.sightings(record.body)) <= set(prose.sightings(query.body(db, twin))):
        raise Conflict(
            twin.path,
            Message("{record} already says the same.", record=twin.id),
            Message("Reject the proposal."),
        )


def replayed(
    project: Project, staged: StagedFiles, proposed: Sequence[Step], may_merge: bool = True
) -> list[Step]:
    """Files each record afresh, so that others' entries and index rows in the same files are no obstacle."""
    done = []
    for step in proposed:
        done.append(_fitted(project, staged, step, may_merge))
        steps.file(project, staged, done[-1:])
    return done


def _fitted(project: Project, staged: StagedFiles, step: Step, may_merge: bool) -> Step:
    layout, (old, new) = steps.writer(project, step.record), step
    if old is None:
        is_taken = layout.is_taken(staged, step.record.raw.name)
        return Step(None, layout.placed(staged, step.record)) if is_taken else step
    now = _as_it_is_now(old, staged.records(layout.shelf, old.path))
    what = old.id if old.raw.is_entry else old.path
    if now is None:
        raise Conflict(
            old.path,
            Message("{what} has been moved or deleted since the proposal.", what=what),
            _AGAIN,
        )
    if new and new.id.casefold() != old.id.casefold() and layout.is_taken(staged, new.raw.name):
        raise Conflict(
            new.path,
            Message("{record} has come to exist since the proposal.", record=new.id),
            _AGAIN,
        )
    if steps.is_same(now, old) or (new and steps.is_same(now, new)):
        return Step(now, new)
    try:
        merged = layout.merged(old, new, now) if new and may_merge else None
    except TeamloreError:
        merged = None
    if merged is None:
        raise Conflict(
            old.path,
            Message(
                "{what} has changed since the proposal, and the two changes do not merge.",
                what=what,
            ),
            _AGAIN,
        )
    return Step(now, merged)


def _as_it_is_now(old: StoredRecord, records: Sequence[StoredRecord]) -> StoredRecord | None:
    """Of namesakes in one file only the text tells which is which, since their numbers shift."""
    same = [record for record in records if steps.identity(record) == steps.identity(old)]
    stem = re.sub(r"--\d+$", "", old.id)
    has_namesakes = old.raw.is_entry and (
        stem != old.id or any(r.id.startswith(f"{stem}--") for r in records)
    )
    named = [record for record in same or (() if has_namesakes else records) if record.id == old.id]
    return next(iter(named or same), None)


def merged_file(staged: StagedFiles, change: FileChange) -> bytes | None:
    """For a file without records, such as an index."""
    now = staged.original(change.path)
    if same(now, change.old) or same(now, change.new):
        return (
            now
            if same(now, change.new)
            else change.new and lines.saved_like(now, decode_loosely(change.new))
        )
    texts = [decode_loosely(data) for data in (change.old, change.new, now)]
    if change.path in INSTRUCTION_FILES and (now is not None or change.old is None):
        return lines.saved_like(now, text) if (text := rules.replayed(*texts)) else None
    # A new record brings its own row, and an agent that follows Serena's protocol proposes another.
    texts[2] = conflicts.without_rival_rows(*texts)
    if (
        None not in (now, change.old, change.new)
        and (merged := lines.merged(*texts, both_add=True)) is not None
    ):
        return lines.saved_like(now, merged)
    message = Message(
        "{path} has changed since the proposal, and the two changes do not merge.", path=change.path
    )
    raise Conflict(change.path, message, _AGAIN)
