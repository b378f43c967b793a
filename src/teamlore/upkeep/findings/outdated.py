"""Records that cite nothing, and are about something that the repository has lost."""

import os
from collections.abc import Iterator

from teamlore.briefs import suspects
from teamlore.briefs.freshness import FreshnessChecker
from teamlore.doubt.evidence import Doubt
from teamlore.index import query
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts.rules import places
from teamlore.markdown import mentions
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
    checker = FreshnessChecker(scope.project, scope.verifier)
    for record in suspects.among(scope.verifier, scope.db, scope.memo, records):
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
    """Say whether the doubt is about a path in a rule, which is the finding `dead-path`."""
    if not record.is_a_rule or os.path.lexists(scope.project.at(doubt.path)):
        return False
    place = places.of(record.path)
    base = place.base if place else ""
    for path in mentions.paths(query.whole_text(scope.db, record)):
        if f"{doubt.path}/".startswith((f"{path}/", f"{base}/{path}/")):
            return True
    return False


KINDS = [Kind("outdated", Message("is about something that is gone"))]
