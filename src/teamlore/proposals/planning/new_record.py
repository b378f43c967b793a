"""Plans a new record, having searched for similar ones first."""

import dataclasses
import difflib
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass

from teamlore.citations.verify import Verifier
from teamlore.index import query, similar
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts.shelves import shelf_named
from teamlore.layouts.writing import writer_of
from teamlore.lookup import views
from teamlore.model import names
from teamlore.model.messages import Message
from teamlore.model.record import Draft, StoredRecord
from teamlore.model.shelf import Shelf
from teamlore.proposals import citing, drafts
from teamlore.proposals.planning import dead_constraints, privacy, steps, superseding
from teamlore.proposals.planning.plan import Plan
from teamlore.proposals.planning.steps import Step
from teamlore.proposals.repeats import close_wording
from teamlore.system.project import Project

# A draft that scores this close to a private record would publish it in a pull request.
_PRIVATE_REPEAT_SCORE = 0.8
# One that scores this close to a rule is told of it, and is proposed all the same.
_RULE_REPEAT_SCORE = 0.8
# An unknown type that is spelled this much like a usual one is taken for a slip.
_MISSPELLED_TYPE_RATIO = 0.8


@dataclass(frozen=True)
class Candidate:
    """A draft for a new record, with its shelf, and the closest records with their scores."""

    draft: Draft
    shelf: Shelf
    closest: list[tuple[IndexedRecord, float]]

    @property
    def neighbours(self) -> list[IndexedRecord]:
        """Return the closest records in the draft's own repository, apart from rules."""
        records = [record for record, _ in self.closest if not record.is_a_rule]
        return [record for record in records if record.repository == self.shelf.repository]

    def hits(self, verifier: Verifier, db: sqlite3.Connection) -> list[views.Hit]:
        """Return the closest records as a search would show them."""
        text = f"{self.draft.title or ''}\n{self.draft.body or ''}"
        return [views.hit(verifier, db, record, text, score) for record, score in self.closest]


def look_up(project: Project, db: sqlite3.Connection, draft: Draft) -> Candidate:
    """Find the draft's shelf, the records that it names, and those that resemble it."""
    shelf = shelf_named(project, draft.shelf)
    writer_of(shelf)  # This refuses a read-only shelf, whatever the text.
    draft = drafts.with_full_ids(project, db, draft, shelf)
    text = f"{draft.description or ''}\n{draft.body or ''}"
    closest = similar.closest(
        db, draft.title or "", text, similar.SIMILAR, reading_in=project, with_a_rule=True
    )
    return Candidate(draft, shelf, closest)


def create(project: Project, db: sqlite3.Connection, candidate: Candidate, by: str) -> StoredRecord:
    """Return the draft as its shelf's layout would write it."""
    return writer_of(candidate.shelf).created(steps.staged_files(project, db), candidate.draft, by)


def plan_addition(
    project: Project, db: sqlite3.Connection, record: StoredRecord, draft: Draft, key: str
) -> Plan:
    """Plan to add the record under a free name, and to retire those that it supersedes."""
    layout = steps.writer_for(project, record)
    staged = steps.staged_files(project, db)
    if layout.is_taken(staged, record.raw.name):
        record = layout.placed(staged, record)
    addition = Step(None, record)
    dead_constraints.refuse(project, addition)

    superseded = superseding.newly_superseded(project, db, addition)
    superseded_ids = [old.id for old in superseded]
    staged.reason = draft.reason or _default_reason(record, superseded_ids)
    citing.refuse_too_many(len(record.cites))
    retirements = superseding.retirement_steps(project, staged, superseded, layout.shelf.repository)
    steps.stage(project, staged, [addition, *retirements])
    return Plan(
        kind="add",
        title=draft.title or "",
        reason=staged.reason,
        key=key,
        records=[record.id, *superseded_ids],
        approves=[record.id],
        changes=staged.changes(),
        path=record.path,
        subject=record.id,
        notes=[*_misspelled_type_notes(db, record), *layout.notes(None, record, draft)],
    )


def warn_of_similar(
    project: Project,
    db: sqlite3.Connection,
    plan: Plan,
    record: StoredRecord,
    candidate: Candidate,
    visible: Sequence[views.Hit],
) -> Plan:
    """Return the plan with a warning for each private or nearly equal record that it resembles.

    The author is told how it differs only from the `visible` records.
    """
    private_notes = _private_repeat_notes(project, candidate)
    notes = [*private_notes, *plan.notes]
    warnings = [*(plan.warnings or ()), *notes]
    compared_ids = {hit.id for hit in visible} - set(plan.records)
    for existing, score in candidate.closest:
        if existing.id not in compared_ids:
            continue
        if existing.is_a_rule:
            if score >= _RULE_REPEAT_SCORE or _is_quoted_from(db, existing, record):
                warnings.append(_repeats_a_rule(existing))
            continue
        difference = close_wording.compare(project, db, existing, record)
        if difference:
            warnings.append(difference.warning)
    return dataclasses.replace(plan, notes=notes, warnings=warnings, is_private=bool(private_notes))


def _is_quoted_from(db: sqlite3.Connection, rule: IndexedRecord, record: StoredRecord) -> bool:
    words = (record.body or record.title).casefold().split()
    return " ".join(words) in " ".join(query.whole_text(db, rule).casefold().split())


def _repeats_a_rule(rule: IndexedRecord) -> str:
    return Message(
        "{path} says much the same already, in {record}.", path=rule.path, record=rule.id
    )


def _default_reason(record: StoredRecord, superseded_ids: Sequence[str]) -> str:
    if superseded_ids:
        return Message("Replaces {records}.", records=", ".join(superseded_ids))
    return Message("A new {type}.", type=record.type)


def _private_repeat_notes(project: Project, candidate: Candidate) -> list[str]:
    if candidate.shelf.reach == "personal":
        return []
    repeated = [record for record, score in candidate.closest if score >= _PRIVATE_REPEAT_SCORE]
    return [
        Message(
            "It repeats your private record {record}. Accepting shares that with the team.",
            record=record.id,
        )
        for record in privacy.private_among(project, repeated)
    ]


def _misspelled_type_notes(db: sqlite3.Connection, record: StoredRecord) -> list[str]:
    """Point out a likely slip. Any type is valid, so it would quietly start a new one."""
    if record.type in names.TYPES:
        return []
    meant = difflib.get_close_matches(record.type, names.TYPES, n=1, cutoff=_MISSPELLED_TYPE_RATIO)
    if not meant or query.has_type(db, record.type):
        return []
    note = Message(
        "`{type}` would be a new type. Did you mean: {meant}", type=record.type, meant=meant[0]
    )
    return [note]
