"""Records that cite nothing, and are about something that the repository has lost."""

from collections.abc import Iterator

from teamlore.briefs.freshness import FreshnessChecker
from teamlore.doubt import uncited
from teamlore.doubt.evidence import Doubt
from teamlore.index import query
from teamlore.index.indexed import IndexedRecord
from teamlore.model.messages import Message, joined
from teamlore.upkeep import diagnosis
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

_MOST_REASONS = 3


def find(scope: Scope) -> Iterator[Diagnosis]:
    records = [record for record in scope.live.values() if not record.cites]
    records += query.rules(scope.db)
    if not records:
        return
    uncited.refresh(scope.verifier)
    checker = FreshnessChecker(scope.project, scope.verifier)
    for record in records:
        reasons = []
        for doubt in checker.doubts(scope.db, record):
            is_in_scope = scope.includes_file(record.path) or scope.includes(doubt.path)
            if doubt.level == "high" and is_in_scope and not _is_a_dead_path(scope, record, doubt):
                reasons.append(doubt.reason)
        if reasons:
            evidence = joined(reasons[:_MOST_REASONS], "; ")
            message = Message("It may be outdated: {evidence}.", evidence=evidence)
            yield diagnosis.of_record(record, "outdated", message, message_drifts=True)


def _is_a_dead_path(scope: Scope, record: IndexedRecord, doubt: Doubt) -> bool:
    """Say whether the doubt is about a path that `dead-path` reports, or about what was in it."""
    named_in = record.path if record.is_a_rule else record.id
    return any(f"{doubt.path}/".startswith(f"{path}/") for path in scope.dead_paths[named_in])


KINDS = [Kind("outdated", Message("is about something that is gone"))]
