"""Cited code that has changed, moved or gone. If a symbol was renamed, the fix cites it anew."""

import dataclasses
from collections.abc import Iterator

from teamlore.citations import blame, causes
from teamlore.citations.causes import Cause
from teamlore.citations.worktree import OutOfTime
from teamlore.index import query
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts.staging import StagedFiles
from teamlore.model.citation import Citation, Verdict, to_replace
from teamlore.model.messages import Message
from teamlore.proposals import renamed_symbols
from teamlore.proposals.planning import steps
from teamlore.proposals.planning.plan import Plan
from teamlore.upkeep import changes, plans, unchecked
from teamlore.upkeep.diagnosis import Diagnosis, line_at
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

_LEVELS = {"missing": "error", "changed": "warning", "moved": "info"}


def find(scope: Scope) -> Iterator[Diagnosis]:
    change = blame.Change(scope.verifier, scope.base, scope.before or {})
    earlier = changes.EarlierRecords(scope)
    for record in query.cited(scope.db):
        for cited in record.cites:
            verdict = scope.verifier.verdict(cited, record.path)
            if verdict.state == "holds":
                continue
            # This is None if the clone cannot tell, and always true without `--since`.
            is_new = earlier.lacked(record, cited)
            if verdict.state == "unknown":
                cause = causes.behind(verdict.reason)
                if is_new is not False or blame.may_concern(change, cited, cause):
                    _note_unchecked(scope, record, cited, cause)
            elif _is_due_to_the_change(scope, change, record, cited, verdict, is_new):
                yield _finding(scope, record, cited, verdict)


def _is_due_to_the_change(
    scope: Scope,
    change: blame.Change,
    record: IndexedRecord,
    cited: Citation,
    verdict: Verdict,
    is_new: bool | None,
) -> bool:
    """Say whether the change added the citation or broke it. If that is unclear, note it."""
    if is_new:
        return True
    try:
        is_to_blame = blame.is_to_blame(change, cited, verdict, record.path)
    except OutOfTime:
        _note_unchecked(scope, record, cited, causes.NO_TIME)
        return False
    if is_to_blame:
        return True
    if is_to_blame is None or is_new is None:
        message = Message("It cites {cited}: {reason}.", cited=cited, reason=verdict.reason)
        cause = scope.verifier.tree.why_no_history()
        code = f"citation-{verdict.state}"
        scope.unchecked.append(unchecked.finding(code, record.id, record.path, message, cause))
    return False


def _note_unchecked(scope: Scope, record: IndexedRecord, cited: Citation, cause: Cause) -> None:
    entry = unchecked.question("citation", record.id, record.path, str(cited), cause)
    scope.unchecked.append(entry)


def _finding(scope: Scope, record: IndexedRecord, cited: Citation, verdict: Verdict) -> Diagnosis:
    message = Message(
        "It cites {cited}: {reason}. {advice}",
        cited=cited,
        reason=verdict.reason,
        advice=_advice(record, cited, verdict),
    )
    text = query.whole_text(scope.db, record)
    offset = max(text.find(cited.fingerprint or cited.path), 0)
    code_at = None
    if verdict.now:
        code_at = f"{verdict.path}:{verdict.line or 1}"
    fix = None
    if verdict.renamed_to:
        fix = scope.if_changeable(record, "recite")
    return Diagnosis(
        code=f"citation-{verdict.state}",
        level=_LEVELS[verdict.state],
        record=record.id,
        path=record.path,
        line=line_at(record, text, offset),
        message=message,
        code_at=code_at,
        fix=fix,
    )


def _advice(record: IndexedRecord, cited: Citation, verdict: Verdict) -> str:
    if verdict.renamed_to:
        return Message("To cite the new name: teamlore confirm {record}", record=record.id)
    if verdict.state != "missing":
        return Message("If the record is still true: teamlore confirm {record}", record=record.id)
    command = to_replace(record.id, cited)
    return Message("Retire it, or cite other code: {command}", command=command)


def cite_new_names(scope: Scope, staged: StagedFiles, finding: Diagnosis) -> Plan:
    """Plan to follow the record's renamed symbols. Its other citations are not renewed."""
    old = plans.stored_record(scope, staged, finding.record)
    cites = [renamed_symbols.followed(scope.verifier, old, cited) for cited in old.cites]
    new = steps.writer_for(scope.project, old).recited(old, cites)
    notes = renamed_symbols.old_name_notes(scope.verifier, old)
    staged.reason = Message("Cites renamed code by its new name.")
    edits = [steps.Step(old, new)]
    plan = plans.change_records(scope, staged, "edit", edits, approves=old.review == "approved")
    return dataclasses.replace(plan, notes=notes)


KINDS = [
    Kind("citation-missing", Message("cited code that is gone"), plan_one=cite_new_names),
    Kind("citation-changed", Message("cited code that has changed")),
    Kind("citation-moved", Message("cited code that has moved")),
]
