"""Tells a reviewer what a yes does to constraints that the changed lines do not show."""

import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from teamlore.constraints import constraint
from teamlore.index import query
from teamlore.index.indexed import IndexedRecord
from teamlore.model import globs
from teamlore.model.messages import Message
from teamlore.proposals.planning import superseding
from teamlore.proposals.planning.steps import Step
from teamlore.proposals.refit import Refitted
from teamlore.proposals.repeats import reach
from teamlore.proposals.repeats.reach import Reach
from teamlore.system.project import Project


class Loss(NamedTuple):
    """A constraint in force that stops, or that applies elsewhere if there is a `now`."""

    record: str
    was: Reach
    now: Reach | None


def losses(project: Project, db: sqlite3.Connection, refitted: Refitted) -> list[Loss]:
    """Return what a yes does to the constraints in force. Ask before it is written."""
    steps = [step.now for step in refitted.steps]
    before = _changed_records(db, steps)
    if steps and refitted.proposal.kind in ("add", "edit"):
        # A record on a read-only shelf is superseded without a step of its own.
        before += superseding.newly_superseded(project, db, steps[0])

    after: set[Reach] = set()
    for step in steps:
        if step.new and step.new.status == "stable" and not step.new.finished:
            after |= reach.of_stored(step.new)

    found = []
    for record in dict.fromkeys(before):
        if constraint.is_binding(record):
            for gone in sorted(reach.of_indexed(db, record) - after):
                found.append(Loss(record.id, gone, _successor(gone, after)))
    return found


def _changed_records(db: sqlite3.Connection, steps: Sequence[Step]) -> list[IndexedRecord]:
    records = [query.by_id(db, step.old.id) for step in steps if step.old]
    return [record for record in records if record]


def _successor(gone: Reach, after: set[Reach]) -> Reach | None:
    for now in sorted(after):
        if (now.kind, now.text) == (gone.kind, gone.text):
            return now
    return None


def before_a_yes(loss: Loss) -> Message:
    name = loss.was.name
    if loss.now is None:
        return Message(
            "`{constraint}` of {record} will stop applying.", constraint=name, record=loss.record
        )
    return Message(
        "`{constraint}` of {record} will apply to {new}, instead of {old}.",
        constraint=name,
        record=loss.record,
        new=_places(loss.now),
        old=_places(loss.was),
    )


def after_a_yes(loss: Loss) -> Message:
    name = loss.was.name
    if loss.now is None:
        return Message(
            "`{constraint}` of {record} no longer applies.", constraint=name, record=loss.record
        )
    return Message(
        "`{constraint}` of {record} now applies to {new}, instead of {old}.",
        constraint=name,
        record=loss.record,
        new=_places(loss.now),
        old=_places(loss.was),
    )


def _places(applied: Reach) -> str:
    covered = globs.without_exceptions(applied.places)
    places = ", ".join(covered) or Message("the whole project")
    excepted = [place.removeprefix("!") for place in applied.places if place not in covered]
    if not excepted:
        return places
    return Message("{places} except {files}", places=places, files=", ".join(excepted))
