"""Fits a proposal to the files as they are now: as proposed, cleanly merged, or not at all."""

import functools
import re
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from teamlore.citations.verify import Verifier
from teamlore.index import current, query
from teamlore.layouts import shelves
from teamlore.layouts.shelves.known import MK_TELEMETRY
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import writer_of
from teamlore.markdown import prose
from teamlore.markdown.rules import INSTRUCTION_FILES
from teamlore.model.episode import TEAM_FOLDERS
from teamlore.model.errors import Conflict
from teamlore.model.messages import Message
from teamlore.model.proposal import FileChange, Proposal
from teamlore.model.record import StoredRecord
from teamlore.proposals import citing, replay, writing
from teamlore.proposals.planning import dead_constraints, steps, steps_from_files, superseding
from teamlore.proposals.planning.steps import Step
from teamlore.proposals.repeats import attributes, merge_losses, reach
from teamlore.system.project import Project

_TIDY_AGAIN = Message("Run teamlore tidy again.")
# Such as `[label](path.md)`.
_MARKDOWN_LINK = re.compile(r"\[[^\]\n]*\]\([^)\n]*\)")


class RefittedStep(NamedTuple):
    proposed: Step
    now: Step


@dataclass(frozen=True)
class Refitted:
    """A proposal as it would be written now. `staged` holds the files that result."""

    proposal: Proposal
    staged: StagedFiles
    steps: list[RefittedStep]

    @property
    def subject(self) -> StoredRecord | None:
        """Return the record that the proposal is about, or None if it changes no record."""
        if not self.steps:
            return None
        return self.steps[0].now.record

    @property
    def path(self) -> str:
        if self.subject:
            return self.subject.path
        return self.proposal.path

    @property
    def vouched_steps(self) -> list[Step]:
        """Return the steps whose records a yes vouches for."""
        return [now for proposed, now in self.steps if proposed.is_vouched_by(self.proposal)]


def refit(project: Project, proposal: Proposal) -> Refitted:
    """Return the proposal as it fits the files now. Raise if it does not."""
    return current.read(project, functools.partial(refit_on, project, proposal=proposal))


def refit_on(project: Project, db: sqlite3.Connection, proposal: Proposal) -> Refitted:
    """Do as `refit` does, on an index that is open already."""
    _refuse_unwritable_files(project, proposal)
    proposed = steps_from_files.in_proposal(project, proposal)
    if proposal.kind == "add" and proposed:
        _refuse_duplicate(project, db, proposal, proposed[0].record)

    staged = steps.staged_files(project, db, proposal.reason)
    now = _stage_again(project, staged, proposal, proposed)
    refitted_steps = [RefittedStep(*pair) for pair in zip(proposed, now, strict=True)]

    _refuse_retired_subjects(db, proposal)
    if proposal.finding and proposal.kind == "merge":
        _refuse_lossy_merge(project, db, proposal)
    if proposal.kind == "merge":
        _refuse_moved_constraints(db, proposal, now)
    _refuse_stranded_constraints(project, refitted_steps)
    if proposal.kind in ("add", "edit"):
        _refuse_vanished_code(project, now)
    if proposal.finding:
        refuse_changed_nominees(refitted_steps)
    if now and proposal.kind in ("add", "edit", "merge"):
        # Another record may have come to supersede the same one, for which this raises.
        superseding.newly_superseded(project, db, now[0])
    if proposal.kind in ("confirm", "edit"):
        _refuse_outdated_citations(project, now)
    return Refitted(proposal, staged, refitted_steps)


def _stage_again(
    project: Project, staged: StagedFiles, proposal: Proposal, proposed: list[Step]
) -> list[Step]:
    """Stage the proposal on today's files, and return its steps as they are then."""
    if all(_is_untouched(staged, proposal, change) for change in proposal.changes):
        for change in proposal.changes:
            staged.put_data(change.path, change.new)
        return proposed
    if proposal.kind == "union":
        message = Message("The conflict has changed since the proposal.")
        raise Conflict(proposal.path, message, _TIDY_AGAIN)
    if not proposed:
        replay.replay_files(staged, proposal.changes)
        return []
    return replay.replay_steps(project, staged, proposed)


def _is_untouched(staged: StagedFiles, proposal: Proposal, change: FileChange) -> bool:
    """Say whether the file is as it was when the proposal was made."""
    only_case_changes = any(
        other.new is None and other.path.lower() == change.path.lower()
        for other in proposal.changes
    )
    is_name_taken = change.old is None and staged.has(change.path) and not only_case_changes
    return not is_name_taken and staged.original(change.path) == change.old


def _refuse_unwritable_files(project: Project, proposal: Proposal) -> None:
    """Raise unless each file is on a writable shelf, or is one that teamlore writes elsewhere."""
    episode_folders = tuple(f"{folder}/" for folder in TEAM_FOLDERS)
    other_folders = (*writing.backup_folders(project), *episode_folders, f"{MK_TELEMETRY}/")
    every_shelf = shelves.every(project)
    for change in proposal.changes:
        if change.path.startswith(other_folders) or change.path in INSTRUCTION_FILES:
            continue
        shelf = shelves.holder(every_shelf, change.path)
        writer_of(shelf or shelves.shelf_holding(project, change.path))


def _refuse_duplicate(
    project: Project, db: sqlite3.Connection, proposal: Proposal, record: StoredRecord
) -> None:
    """Raise if another record holds all of this one. With other attributes, the reviewer judges."""
    existing = query.with_text(db, record.exact_key, steps.repository_of(project, record))
    replaced_ids = proposal.records[1:]
    if not existing or existing.id in replaced_ids:
        return
    new = attributes.of_stored(record)
    old = attributes.of_indexed(db, existing)
    if attributes.clashing(new, old) or not attributes.is_empty(attributes.added(new, old)):
        return
    if set(prose.sightings(record.body)) <= set(prose.sightings(query.body(db, existing))):
        message = Message("{record} already says the same.", record=existing.id)
        raise Conflict(existing.path, message, Message("Reject the proposal."))


def subjects_to_stay(proposal: Proposal) -> Sequence[str]:
    """Return the ids of the records that a promotion or a merge was judged by."""
    if proposal.kind == "promote":
        return proposal.records[:1]
    if proposal.kind == "merge":
        return proposal.records[:2]
    return ()


def _refuse_retired_subjects(db: sqlite3.Connection, proposal: Proposal) -> None:
    for record_id in subjects_to_stay(proposal):
        record = query.by_id(db, record_id)
        if record is None or record.is_retired:
            message = Message(
                "A record that it is about has been retired or renamed since the proposal."
            )
            raise Conflict(proposal.path, message, replay.PROPOSE_AGAIN)


def _refuse_lossy_merge(project: Project, db: sqlite3.Connection, proposal: Proposal) -> None:
    """Raise if a merge that `tidy` proposed because it lost nothing would now lose something."""
    kept = query.by_id(db, proposal.records[0])
    merged = query.by_id(db, proposal.records[1])
    if kept and merged and not merge_losses.loses_nothing(project, db, merged, kept):
        message = Message(
            "{merged} says something that {kept} does not.", merged=merged.id, kept=kept.id
        )
        raise Conflict(merged.path, message, _TIDY_AGAIN)


def _refuse_moved_constraints(
    db: sqlite3.Connection, proposal: Proposal, now: Sequence[Step]
) -> None:
    """Raise unless the merge still keeps every constraint of both records, each where it was."""
    before: set[reach.Reach] = set()
    for record_id in proposal.records[:2]:
        if record := query.by_id(db, record_id):
            before |= reach.of_indexed(db, record)
    after: set[reach.Reach] = set()
    for old, new in now:
        if old and new and old.id == proposal.records[0]:
            after = reach.of_stored(new)
    if before != after:
        message = Message(
            "The merge would now drop or move `{constraint}`.", constraint=min(before ^ after).name
        )
        raise Conflict(proposal.path, message, replay.PROPOSE_AGAIN)


def _refuse_stranded_constraints(project: Project, refitted_steps: Sequence[RefittedStep]) -> None:
    """Raise if two changes, each sound by itself, together leave a constraint that cannot apply."""
    for proposed, now in refitted_steps:
        if proposed.old and now.old and not steps.is_same(proposed.old, now.old):
            dead_constraints.refuse(project, now)


def _refuse_vanished_code(project: Project, now: Sequence[Step]) -> None:
    """Raise if the code that a new `require` names has gone since the proposal."""
    for step in now:
        if step.new and step.new.require:
            dead_constraints.refuse(project, step)


def refuse_changed_nominees(refitted_steps: Sequence[RefittedStep]) -> None:
    """Raise if a record that `tidy` would retire has changed since."""
    for proposed, now in refitted_steps:
        if not proposed.old or not now.old or proposed.record.status != "deprecated":
            continue
        if _substance(proposed.old) != _substance(now.old):
            message = Message("{record} has changed since it was nominated.", record=now.old.id)
            raise Conflict(now.old.path, message, _TIDY_AGAIN)


def _substance(record: StoredRecord) -> str:
    """Return what a nomination rests on. Mended links make no difference to it."""
    text = f"{record.title} {record.severity} {record.last_seen} {record.body}"
    return _MARKDOWN_LINK.sub("", text) + str(sorted(reach.of_stored(record)))


def _refuse_outdated_citations(project: Project, now: Sequence[Step]) -> None:
    """Raise if a yes would write the fingerprint of other code than the review shows today."""
    with Verifier(project) as verifier:
        for old, new in now:
            if not old or not new or not old.cites:
                continue
            for cited in set(new.cites) - set(old.cites):
                if verifier.verdict(cited, new.path).state in citing.OUTDATED:
                    message = Message(
                        "The code at {cited} has changed since the proposal.", cited=cited
                    )
                    raise Conflict(new.path, message, replay.PROPOSE_AGAIN)
