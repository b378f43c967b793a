"""What the findings about a record whose time may be over have in common.

A record gets at most one of them, the first that applies: `expired`, `finished-todo`,
`marked-obsolete`, `status-note`, `stale`.
"""

from collections.abc import Iterator

from teamlore.index.indexed import IndexedRecord
from teamlore.model import dates
from teamlore.upkeep import diagnosis
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.scope import Scope


def open_ended_records(scope: Scope) -> Iterator[IndexedRecord]:
    """Yield the records that have not expired and are not todos, which end by being done."""
    for record in scope.records():
        if record.type != "todo" and not record.has_expired:
            yield record


def last_seen(record: IndexedRecord) -> str:
    """Return the day on which the record was last seen or approved, or "" if it is undated."""
    if not record.last_seen:
        return ""
    return max(record.last_seen, record.approved_on or "")


def is_unseen_for(record: IndexedRecord, days: int) -> bool:
    """Say whether the record is that old. A critical, security or undated record never is."""
    day = last_seen(record)
    if not day or record.is_urgent or record.type == "security":
        return False
    return day <= dates.since(f"{days}d")


def nominate(scope: Scope, record: IndexedRecord, code: str, message: str) -> Diagnosis:
    """Make a finding whose fix retires the record. `tidy` takes the longest unseen first."""
    day_as_number = int((record.last_seen or "0").replace("-", ""))
    fix = scope.if_changeable(record, "retire")
    return diagnosis.of_record(record, code, message, fix=fix, weight=-day_as_number)
