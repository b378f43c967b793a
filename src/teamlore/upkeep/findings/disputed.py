"""Replacements that leave several current records, or none."""

from collections.abc import Iterator, Sequence

from teamlore.index import graph
from teamlore.index.indexed import IndexedRecord
from teamlore.model.messages import Message
from teamlore.upkeep import diagnosis
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope


def find(scope: Scope) -> Iterator[Diagnosis]:
    for record in graph.every_superseded(scope.db):
        newer = graph.superseding(scope.db, record)
        if newer and _concerns_the_check(scope, [record, *newer]):
            yield from _dispute(scope, record)
            yield from _cycle(scope, record, newer)


def _concerns_the_check(scope: Scope, records: list[IndexedRecord]) -> bool:
    if all(record.repository for record in records):
        return False  # They are all personal or mounted.
    return any(scope.includes(record.path) for record in records)


def _dispute(scope: Scope, record: IndexedRecord) -> Iterator[Diagnosis]:
    successor_ids = [successor.id for successor in graph.successors(scope.db, record)]
    if len(successor_ids) > 1:
        message = Message(
            "It has {count} live successors: {records}. Retire or supersede all but one.",
            count=len(successor_ids),
            records=", ".join(successor_ids),
        )
        yield _error(record, "disputed", message)


def _cycle(
    scope: Scope, record: IndexedRecord, newer: Sequence[IndexedRecord]
) -> Iterator[Diagnosis]:
    newer_ids = {other.id for other in newer}
    older_ids = {other.id for other in graph.superseded(scope.db, record)}
    in_both = newer_ids & older_ids
    if in_both:
        message = Message(
            "It both supersedes and is superseded by {records}. Remove one `supersedes`.",
            records=", ".join(sorted(in_both)),
        )
        yield _error(record, "supersession-cycle", message)


def _error(record: IndexedRecord, code: str, message: str) -> Diagnosis:
    return diagnosis.of_file(record.path, code, message, level="error", record_id=record.id)


KINDS = [
    Kind("disputed", Message("two live successors")),
    Kind("supersession-cycle", Message("records that replace each other")),
]
