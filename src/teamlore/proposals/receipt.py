"""What the author of a draft is told."""

import functools
import sqlite3
from dataclasses import dataclass, field

from teamlore.citations.verify import Verifier
from teamlore.constraints.trial import Trial
from teamlore.index import query
from teamlore.lookup import views
from teamlore.proposals.planning.plan import Duplicate, Plan
from teamlore.system.project import Project


@dataclass(frozen=True)
class Receipt:
    """What became of a draft.

    `state` is `pending`, `observed`, `written`, `duplicate` or `rejected-before`.
    `record` is the record that was written, or the one that is repeated.
    A `duplicate` that brings new details has a `proposal`, which adds them to its record.
    `confirms` has the id of each record of a confirmation.
    `trials` say what each new or changed constraint would do.
    """

    proposal: str | None
    state: str
    path: str
    record: views.Record | None = None
    similar: list[views.Hit] = field(default_factory=list)
    suggested_cites: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    confirms: list[str] = field(default_factory=list)
    trials: list[Trial] = field(default_factory=list)


def receipt_for(plan: Plan | Duplicate) -> Receipt:
    """Return as much of the receipt as is known before the plan is queued or written."""
    if isinstance(plan, Duplicate):
        return Receipt(None, "duplicate", plan.path, plan.record, warnings=list(plan.warnings))
    warnings = plan.notes if plan.warnings is None else plan.warnings
    confirms = list(plan.records) if plan.kind == "confirm" else []
    return Receipt(
        None, plan.state, plan.path, plan.repeated, warnings=list(warnings), confirms=confirms
    )


def read_record(project: Project, record_id: str | None) -> views.Record | None:
    """Return the record as it is after a write, or None if it is gone."""
    return views.read(project, functools.partial(_find_record, record_id=record_id or ""))


def _find_record(verifier: Verifier, db: sqlite3.Connection, record_id: str) -> views.Record | None:
    indexed = query.by_id(db, record_id)
    if indexed is None:
        return None
    return views.record(verifier, db, indexed)
