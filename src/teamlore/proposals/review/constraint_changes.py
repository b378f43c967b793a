"""Tells a reviewer what a yes does to constraints that the changed lines do not show."""

import sqlite3
from collections.abc import Sequence

from teamlore.constraints import constraint
from teamlore.index import query
from teamlore.index.indexed import IndexedRecord
from teamlore.model.messages import Message
from teamlore.proposals.planning import superseding
from teamlore.proposals.planning.steps import Step
from teamlore.proposals.refit import Refitted
from teamlore.proposals.repeats import reach
from teamlore.proposals.repeats.reach import Reach
from teamlore.system.project import Project


def warnings(project: Project, db: sqlite3.Connection, refitted: Refitted) -> list[str]:
    """Return a warning for each constraint in force that would stop, or would apply elsewhere."""
    steps = [step.now for step in refitted.steps]
    before = _changed_records(db, steps)
    if steps and refitted.proposal.kind in ("add", "edit"):
        # A record on a read-only shelf is superseded without a step of its own.
        before += superseding.newly_superseded(project, db, steps[0])

    after: set[Reach] = set()
    for step in steps:
        if step.new and step.new.status == "stable" and not step.new.finished:
            after |= reach.of_stored(step.new)

    found: list[str] = []
    for record in dict.fromkeys(before):
        if constraint.is_binding(record):
            for gone in sorted(reach.of_indexed(db, record) - after):
                found.append(_warning(record, gone, after))
    return found


def _changed_records(db: sqlite3.Connection, steps: Sequence[Step]) -> list[IndexedRecord]:
    records = [query.by_id(db, step.old.id) for step in steps if step.old]
    return [record for record in records if record]


def _warning(record: IndexedRecord, gone: Reach, after: set[Reach]) -> Message:
    for now in sorted(after):
        if (now.kind, now.text) == (gone.kind, gone.text):
            return Message(
                "`{constraint}` of {record} will apply to {new}, instead of {old}.",
                constraint=gone.name,
                record=record.id,
                new=_places(now),
                old=_places(gone),
            )
    return Message(
        "`{constraint}` of {record} will stop applying.", constraint=gone.name, record=record.id
    )


def _places(applied: Reach) -> str:
    return ", ".join(applied.places) or Message("the whole project")
