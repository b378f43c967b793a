"""Records that nobody has approved as they stand. The fix asks a person to confirm one."""

from collections.abc import Iterator

from teamlore.index.indexed import IndexedRecord
from teamlore.layouts.staging import StagedFiles
from teamlore.model import messages
from teamlore.model.messages import Message
from teamlore.proposals.planning.plan import Plan
from teamlore.proposals.planning.steps import Step
from teamlore.upkeep import diagnosis, plans
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope


def find(scope: Scope) -> Iterator[Diagnosis]:
    for record in scope.records():
        if scope.project.settings.only_approved and not record.is_approved:
            yield _withheld(scope, record)
        elif record.review == "edited":
            message = Message(
                "It has changed since it was approved. If it is right: teamlore confirm {record}",
                record=record.id,
            )
            fix = scope.if_changeable(record, "confirm")
            yield diagnosis.of_record(record, "edited", message, fix=fix)


def _withheld(scope: Scope, record: IndexedRecord) -> Diagnosis:
    """Report a record that agents do not get. It is a warning only if a person can confirm it."""
    level = "info"
    fix = None
    if scope.project.settings.review == "pull-request":
        advice = Message("Merging it is the approval.")
    elif not scope.can_change(record):
        advice = Message(
            "Approve a copy: teamlore shelf copy {shelf} lore {record}",
            shelf=record.shelf,
            record=record.id,
        )
    else:
        advice = Message("If it is right: teamlore confirm {record}", record=record.id)
        level = "warning"
        fix = "confirm"
    problem = Message("Nobody has approved it as it stands, so agents do not get it.")
    message = messages.joined([problem, advice])
    return diagnosis.of_record(record, "unapproved", message, level=level, fix=fix)


def confirm(scope: Scope, staged: StagedFiles, finding: Diagnosis) -> Plan:
    record = plans.stored_record(scope, staged, finding.record)
    staged.reason = Message("It has changed since it was approved.")
    return plans.change_records(scope, staged, "confirm", [Step(record, record)], approves=True)


KINDS = [
    Kind("unapproved", Message("kept from agents until it is approved"), plan_one=confirm),
    Kind("edited", Message("changed since its approval"), plan_one=confirm),
]
