"""Cited code that has changed, moved or gone."""

from collections.abc import Iterator

from teamlore.citations import blame, causes
from teamlore.citations.causes import Cause
from teamlore.citations.worktree import OutOfTime
from teamlore.index import query
from teamlore.index.indexed import IndexedRecord
from teamlore.model import citation as citations
from teamlore.model.citation import Citation, Verdict
from teamlore.model.finding import Finding
from teamlore.model.messages import Message
from teamlore.upkeep import changes, unchecked
from teamlore.upkeep.scope import Scope

_LEVELS = {"missing": "error", "changed": "warning", "moved": "info"}


def findings(scope: Scope) -> Iterator[Finding]:
    change = blame.Change(scope.verifier, scope.base, scope.before or {})
    earlier = changes.EarlierRecords(scope)
    for row in query.cited(scope.db):
        for cited in row.cites:
            verdict = scope.verifier.verdict(cited, row.path)
            if verdict.state == "holds":
                continue
            is_new = earlier.lacked(row, cited)
            if verdict.state == "unknown":
                cause = causes.behind(verdict.reason)
                if is_new is not False or blame.may_concern(change, cited, cause):
                    _note_unchecked(scope, row, cited, cause)
                continue
            if not _is_in_scope(scope, change, row, cited, verdict, is_new):
                continue
            advice = Message(
                "If the record is still true: teamlore confirm {record}", record=row.id
            )
            if verdict.state == "missing":
                places = (scope.verifier.verdict(one, row.path) for one in row.cites)
                kept = [one.now for one in places if one.now]
                advice = Message(
                    "Retire it, or cite other code: {record}",
                    record=citations.to_replace(row.id, kept),
                )
            text = query.whole_text(scope.db, row)
            at = text.find(cited.fingerprint or cited.path)
            place = f"{verdict.path}:{verdict.line or 1}" if verdict.now else None
            message = Message(
                "It cites {cited}: {reason}. {advice}",
                cited=cited,
                reason=verdict.reason,
                advice=advice,
            )
            line = text.count("\n", 0, max(at, 0)) + row.line
            yield Finding(
                f"citation-{verdict.state}",
                _LEVELS[verdict.state],
                row.id,
                row.path,
                line,
                message,
                place,
            )


def _is_in_scope(
    scope: Scope,
    change: blame.Change,
    row: IndexedRecord,
    cited: Citation,
    verdict: Verdict,
    is_new: bool | None,
) -> bool:
    if is_new:
        return True
    try:
        is_to_blame = blame.is_to_blame(change, cited, verdict, row.path)
    except OutOfTime:
        _note_unchecked(scope, row, cited, causes.NO_TIME)
        return False
    if is_to_blame:
        return True
    if is_to_blame is None or is_new is None:
        message = Message("It cites {cited}: {reason}.", cited=cited, reason=verdict.reason)
        cause = scope.verifier.tree.why_no_history()
        code = f"citation-{verdict.state}"
        scope.unchecked.append(unchecked.blame(code, row.id, row.path, message, cause))
    return False


def _note_unchecked(scope: Scope, row: IndexedRecord, cited: Citation, cause: Cause) -> None:
    scope.unchecked.append(unchecked.of("citation", row.id, row.path, str(cited), cause))
