"""Records that cite nothing, and are about something that the repository has lost."""

import os
from collections import defaultdict
from collections.abc import Iterator

from teamlore.briefs.freshness import FreshnessChecker
from teamlore.doubt import uncited
from teamlore.index import references
from teamlore.model.messages import Message, joined
from teamlore.upkeep import diagnosis
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

_MOST_REASONS = 3


def find(scope: Scope) -> Iterator[Diagnosis]:
    records = [record for record in scope.live.values() if not record.cites]
    if not records:
        return
    uncited.refresh(scope.verifier)
    dead_paths = _left_to_dead_path(scope)
    checker = FreshnessChecker(scope.project, scope.verifier)
    for record in records:
        reasons = []
        for doubt in checker.doubts(scope.db, record):
            is_in_scope = scope.includes_file(record.path) or scope.includes(doubt.path)
            is_dead_path = doubt.path in dead_paths[record.id] and not _exists(scope, doubt.path)
            if doubt.level == "high" and is_in_scope and not is_dead_path:
                reasons.append(doubt.reason)
        if reasons:
            evidence = joined(reasons[:_MOST_REASONS], "; ")
            message = Message("It may be outdated: {evidence}.", evidence=evidence)
            yield diagnosis.of_record(record, "outdated", message, message_drifts=True)


def _left_to_dead_path(scope: Scope) -> dict[str, set[str]]:
    """Return the paths that each record names in full. `dead-path` reports those that are gone."""
    paths: dict[str, set[str]] = defaultdict(set)
    if "dead-path" not in scope.project.settings.muted:
        for reference in references.of_kind(scope.db, "mentions"):
            paths[reference.record.id].add(reference.target)
    return paths


def _exists(scope: Scope, path: str) -> bool:
    return os.path.lexists(scope.project.at(path))


KINDS = [Kind("outdated", Message("is about something that is gone"))]
