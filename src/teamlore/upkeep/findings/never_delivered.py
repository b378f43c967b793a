"""Records that no hook has sent to an agent in this clone."""

from collections.abc import Iterator

from teamlore.constraints import catches
from teamlore.model import dates
from teamlore.model.messages import Message
from teamlore.upkeep import diagnosis
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

# Silence means little until the hooks have sent this many briefs, or have run for this many days.
# The record too must be that old.
_ENOUGH_BRIEFS = 20
_ENOUGH_DAYS = 14


def find(scope: Scope) -> Iterator[Diagnosis]:
    if not scope.is_everything:
        return
    briefs = scope.deliveries.total
    if not briefs.times:
        return
    cutoff = dates.since(f"{_ENOUGH_DAYS}d")
    if briefs.times < _ENOUGH_BRIEFS and briefs.first_day > cutoff:
        return

    # A constraint does its work without being delivered.
    used_ids = catches.records_at_work(scope.project, scope.db)
    used_ids.update(scope.deliveries.by_record)
    message = Message(
        "No hook has delivered it in this clone."
        " Citations, paths or error texts would give it a trigger."
    )
    for record in scope.records():
        if record.id not in used_ids and (record.date or "") <= cutoff:
            yield diagnosis.of_record(record, "never-delivered", message)


KINDS = [Kind("never-delivered", Message("no hook has sent it"))]
