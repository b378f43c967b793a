"""Cited code that has changed, moved or gone. If a symbol was renamed, the fix cites it anew."""

import dataclasses
import shlex
from collections.abc import Iterator

from teamlore.briefs.freshness import FreshnessChecker
from teamlore.citations import blame, causes
from teamlore.citations.causes import Cause
from teamlore.citations.worktree import OutOfTime
from teamlore.doubt import judge
from teamlore.doubt.evidence import Doubt
from teamlore.index import query
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts.staging import StagedFiles
from teamlore.model.citation import Citation, Verdict, to_replace
from teamlore.model.messages import Message, joined
from teamlore.proposals import renamed_symbols
from teamlore.proposals.planning import steps
from teamlore.proposals.planning.plan import Plan
from teamlore.upkeep import changes, diagnosis, plans, unchecked
from teamlore.upkeep.diagnosis import Diagnosis, line_at
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

_LEVELS = {"missing": "error", "changed": "warning", "moved": "info"}


def find(scope: Scope) -> Iterator[Diagnosis]:
    change = blame.Change(scope.verifier, scope.base, scope.before or {})
    earlier = changes.EarlierRecords(scope)
    checker = FreshnessChecker(scope.project, scope.verifier)
    for record in query.cited(scope.db):
        doubts = checker.doubts(scope.db, record)
        yield from _about_what_it_rests_on(scope, record, doubts)
        for cited in record.cites:
            verdict = scope.verifier.verdict(cited, record.path)
            own_doubts = [doubt for doubt in doubts if doubt.cited == cited]
            _note_what_was_not_compared(scope, record, cited, verdict, own_doubts)
            if verdict.state == "holds":
                continue
            # This is None if the clone cannot tell, and always true without `--since`.
            is_new = earlier.lacked(record, cited)
            if verdict.state == "unknown":
                cause = causes.behind(verdict.reason)
                if is_new is not False or blame.may_concern(change, cited, cause):
                    _note_unchecked(scope, record, cited, cause)
            elif _is_due_to_the_change(scope, change, record, cited, verdict, is_new):
                yield _finding(scope, record, cited, verdict, own_doubts)


def _about_what_it_rests_on(
    scope: Scope, record: IndexedRecord, doubts: list[Doubt]
) -> Iterator[Diagnosis]:
    """The cited code is the same, but a constant, import or helper that it uses is not."""
    for doubt in doubts:
        if doubt.level != "high" or doubt.cited is None:
            continue
        # Code that has changed or gone has a finding of its own.
        state = scope.verifier.verdict(doubt.cited, record.path).state
        if state not in ("changed", "missing") and scope.includes(doubt.path):
            message = joined([_evidence(doubt), _how_to_confirm(record)])
            finding = diagnosis.of_record(record, "citation-changed", message, level="warning")
            code_at = f"{doubt.path}:1"
            yield dataclasses.replace(finding, doubt="high", code_at=code_at, key_text=doubt.path)
            return


def _note_what_was_not_compared(
    scope: Scope, record: IndexedRecord, cited: Citation, verdict: Verdict, doubts: list[Doubt]
) -> None:
    """Note a citation whose constants, imports or helpers the clone lacks as they were."""
    uncompared = [doubt for doubt in doubts if not doubt.is_compared]
    if not uncompared:
        return
    if verdict.state == "changed" and uncompared == doubts:
        return  # Its finding is a warning that claims no level of doubt.
    paths = [record.path, cited.path, *(doubt.path for doubt in doubts)]
    if any(scope.includes(path) for path in paths):
        entry = unchecked.surroundings(
            record.id, record.path, str(cited), causes.behind(uncompared[0].reason)
        )
        scope.unchecked.append(entry)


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


def _finding(
    scope: Scope, record: IndexedRecord, cited: Citation, verdict: Verdict, doubts: list[Doubt]
) -> Diagnosis:
    advice = _advice(record, cited, verdict)
    doubt = None
    if verdict.state == "missing":
        doubt = "high"
    elif verdict.state == "changed" and judge.level(doubts) == "high":
        doubt = "high"
        if not doubts[0].reason.startswith(verdict.reason):
            advice = joined([_evidence(doubts[0]), advice])
    elif verdict.state == "changed" and any(one.is_compared for one in doubts):
        doubt = "low"
    message = Message(
        "It cites {cited}: {reason}. {advice}", cited=cited, reason=verdict.reason, advice=advice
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
        doubt=doubt,
        key_text=_key_text(scope, record, cited, verdict),
    )


def _key_text(scope: Scope, record: IndexedRecord, cited: Citation, verdict: Verdict) -> str:
    """Stored mutes hold a hash of exactly these words, so they must never change."""
    if verdict.state != "missing":
        advice = f"If the record is still true: teamlore confirm {record.id}"
        return f"It cites {cited}: {verdict.reason}. {advice}"
    reason = verdict.reason
    if verdict.renamed_to:
        has_file = scope.verifier.file_hash(cited.path)
        reason = "it is no longer in the file" if has_file else "the file is gone"
    verdicts = [scope.verifier.verdict(other, record.path) for other in record.cites]
    flags = "".join(f" --cite {shlex.quote(other.now)}" for other in verdicts if other.now)
    command = f"teamlore edit {shlex.quote(record.id)} --clear cites{flags} --cite PATH#SYMBOL"
    return f"It cites {cited}: {reason}. Retire it, or cite other code: {command}"


def _evidence(doubt: Doubt) -> str:
    return Message("In doubt: {reason}.", reason=doubt.reason)


def _how_to_confirm(record: IndexedRecord) -> str:
    return Message("If the record is still true: teamlore confirm {record}", record=record.id)


def _advice(record: IndexedRecord, cited: Citation, verdict: Verdict) -> str:
    if verdict.renamed_to:
        return Message("To cite the new name: teamlore confirm {record}", record=record.id)
    if verdict.state != "missing":
        return _how_to_confirm(record)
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
