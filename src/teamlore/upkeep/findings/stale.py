"""Lessons that have not been seen for a long time. The fix retires one."""

import dataclasses
from collections.abc import Iterator

from teamlore.constraints import catches
from teamlore.index import query
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts import capabilities
from teamlore.model.messages import Message
from teamlore.upkeep import age, plans
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.findings.marked_obsolete import obsolete_mark
from teamlore.upkeep.findings.status_note import status_sign
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

_LESSON_TYPES = ("bug", "lesson", "failure")
# A pattern gets at least six months, whatever `--days` says.
_LEAST_PATTERN_DAYS = 183


def find(scope: Scope) -> Iterator[Diagnosis]:
    # A mistake that a constraint prevents is not seen again, and retiring it would let it back in.
    at_work = catches.records_at_work(scope.project, scope.db)
    for record in age.open_ended_records(scope):
        if record.id in at_work:
            continue
        days = _days_allowed(scope, record)
        if days is None or not age.is_unseen_for(record, days):
            continue
        body = query.body(scope.db, record)
        if obsolete_mark(record.title, body) or status_sign(record, body):
            continue  # Another finding gives a better reason than age.
        message = Message(
            "This {type} has not been seen since {day}, which is over {days} days.",
            type=record.type,
            day=age.last_seen(record),
            days=days,
        )
        finding = age.nominate(scope, record, "stale", message)
        yield dataclasses.replace(finding, message_drifts=True)


def _days_allowed(scope: Scope, record: IndexedRecord) -> int | None:
    """Return how long the record may go unseen, or None if its type does not age."""
    shelf = scope.shelves[record.shelf]
    if record.type in _LESSON_TYPES or capabilities.of(shelf).ages_every_type:
        return scope.stale_days
    if record.type == "pattern":
        return max(scope.stale_days, _LEAST_PATTERN_DAYS)
    return None


KINDS = [Kind("stale", Message("not seen for a long time"), plan_one=plans.retire, is_weak=True)]
