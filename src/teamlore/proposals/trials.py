"""Chooses the constraints that a proposal brings into force or changes, and tries them."""

import dataclasses
from collections.abc import Sequence

from teamlore.constraints import constraint, trial
from teamlore.constraints.constraint import Constraint
from teamlore.constraints.trial import Trial
from teamlore.model.record import StoredRecord
from teamlore.proposals.planning import steps, steps_from_files
from teamlore.proposals.planning.plan import Duplicate, Plan
from teamlore.proposals.planning.steps import Step
from teamlore.proposals.receipt import Receipt
from teamlore.system.project import Project


def of_steps(project: Project, all_steps: Sequence[Step], vouched: Sequence[Step]) -> list[Trial]:
    """Return the trials. `vouched` are those of the steps whose records a yes approves."""
    constraints = []
    for step in all_steps:
        constraints += _worth_trying(project, step, is_vouched=step in vouched)
    return trial.run(project, constraints)


def added_to(receipt: Receipt, project: Project, plan: Plan | Duplicate) -> Receipt:
    """Return the receipt with the plan's trials. They take a moment, so hold no lock."""
    if isinstance(plan, Duplicate) or receipt.state == "rejected-before":
        return receipt
    planned = steps_from_files.in_changes(project, plan.changes, plan.approves)
    vouched = [step for step in planned if step.record.id in plan.approves]
    return dataclasses.replace(receipt, trials=of_steps(project, planned, vouched))


def _worth_trying(project: Project, step: Step, is_vouched: bool) -> list[Constraint]:
    old, new = step
    if new is None or new.status == "deprecated":
        return []
    constraints = constraint.of_record(new)
    if constraints and steps.repository_of(project, new):
        # The code that such a record cites is not this repository's.
        for one in constraints:
            one.cites = ()
    if old is None or _reach(old) != _reach(new):
        return constraints
    if is_vouched and old.review != "approved":
        return constraints
    return [one for one in constraints if one.text not in getattr(old, one.kind)]


def _reach(record: StoredRecord) -> tuple[object, ...]:
    """Return what decides where and whether a record's constraints apply."""
    places = {str(cited) for cited in record.cites}
    return set(record.paths), places, record.status, record.finished, record.stale_after
