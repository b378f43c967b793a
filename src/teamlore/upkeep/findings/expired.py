"""Records that are past their own `stale_after`. The fix retires one."""

from collections.abc import Iterator

from teamlore.model.messages import Message
from teamlore.upkeep import age, plans
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope


def find(scope: Scope) -> Iterator[Diagnosis]:
    for record in scope.records():
        if record.stale_after and record.has_expired:
            day = record.stale_after[: len("YYYY-MM-DD")]
            message = Message("It expired on {day}.", day=day)
            yield age.nominate(scope, record, "expired", message)


KINDS = [Kind("expired", Message("past its own date"), plan_one=plans.retire)]
