"""The parts from which the modules in `findings` build their fixes."""

from collections.abc import Sequence

from teamlore.layouts.staging import StagedFiles
from teamlore.lookup import resolve
from teamlore.model.errors import Conflict
from teamlore.model.messages import Message
from teamlore.model.record import StoredRecord
from teamlore.proposals.planning import steps
from teamlore.proposals.planning.plan import Plan
from teamlore.proposals.planning.steps import Step
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.scope import Scope


def stored_record(scope: Scope, staged: StagedFiles, record_id: str | None) -> StoredRecord:
    """Read a finding's record from its file, or raise if it is gone or cannot be changed."""
    indexed = resolve.one(scope.project, scope.db, record_id or "")
    return steps.record_to_change(scope.project, staged, indexed)


def retire(scope: Scope, staged: StagedFiles, finding: Diagnosis) -> Plan:
    """Plan to retire the finding's record. Several kinds of finding have this fix."""
    old = stored_record(scope, staged, finding.record)
    retired = steps.writer_for(scope.project, old).retired(old, staged.at)
    return change_records(scope, staged, "retire", [Step(old, retired)], approves=False)


def change_records(
    scope: Scope, staged: StagedFiles, kind: str, edits: Sequence[Step], *, approves: bool
) -> Plan:
    """Stage the edits, and return a plan that is named after the first of their records.

    With `approves`, accepting the proposal also approves each record as it then stands.
    """
    steps.stage(scope.project, staged, edits)
    subject = edits[0].record
    record_ids = [edit.record.id for edit in edits]
    # A confirmation changes no text until it is accepted, but it still needs its file.
    keep_unchanged = kind == "confirm"
    return Plan(
        kind=kind,
        title=subject.title,
        reason=staged.reason,
        key="",
        records=record_ids,
        approves=record_ids if approves else [],
        changes=staged.changes(keep_unchanged),
        path=subject.path,
        subject=subject.id,
    )


def repair(
    scope: Scope,
    staged: StagedFiles,
    findings: Sequence[Diagnosis],
    title: str,
    edits: Sequence[Step] = (),
) -> Plan:
    """Return the plan for a mechanical repair: these edits, and whatever is staged already.

    A record that was approved stays approved.
    """
    staged.reason = f"{title}."
    steps.stage(scope.project, staged, edits)
    example = findings[0]
    changes = staged.changes()
    if not changes:
        message = Message("{path} needs mending by hand.", path=example.path)
        raise Conflict(example.path, message, example.message)

    if edits:
        record_ids = [edit.record.id for edit in edits]
    else:
        record_ids = [finding.record for finding in findings if finding.record]
    approved_ids = [edit.record.id for edit in edits if edit.old and edit.old.review == "approved"]
    reason = Message(
        "A mechanical repair. For example, {path}: {message}",
        path=example.path,
        message=example.message,
    )
    return Plan(
        kind="repair",
        title=title,
        reason=reason,
        key="",
        records=record_ids,
        approves=approved_ids,
        changes=changes,
        path=changes[0].path,
    )
