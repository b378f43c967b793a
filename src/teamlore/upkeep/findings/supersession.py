"""Replacements that leave other than exactly one current record."""

from collections.abc import Iterator

from teamlore.index import graph
from teamlore.model.finding import Finding
from teamlore.model.messages import Message
from teamlore.upkeep.scope import Scope


def findings(scope: Scope) -> Iterator[Finding]:
    db = scope.db
    for row in graph.every_superseded(db):
        later = graph.superseding(db, row)
        if all(other.repository for other in (row, *later)):
            continue
        if not later or not any(scope.includes(other.path) for other in (row, *later)):
            continue
        if len(live := [other.id for other in graph.successors(db, row)]) > 1:
            message = Message(
                "It has {count} live successors: {live}. Retire or supersede all but one.",
                count=len(live),
                live=", ".join(live),
            )
            yield Finding("disputed", "error", row.id, row.path, None, message)
        if circle := {other.id for other in later} & {
            other.id for other in graph.superseded(db, row)
        }:
            message = Message(
                "It both supersedes and is superseded by {circle}. Remove one `supersedes`.",
                circle=", ".join(sorted(circle)),
            )
            yield Finding("supersession-cycle", "error", row.id, row.path, None, message)
