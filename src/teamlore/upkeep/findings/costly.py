"""The records on which the hooks have spent the most tokens in this clone."""

from collections.abc import Iterator

from teamlore.model.messages import Message
from teamlore.upkeep import diagnosis
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

_MOST_REPORTED = 3
# A record that has gone out less often than this is not reported, whatever it cost.
_LEAST_DELIVERIES = 3


def find(scope: Scope) -> Iterator[Diagnosis]:
    if not scope.is_everything:
        return
    delivered = scope.deliveries.by_record
    if not delivered:
        return

    def cost_then_recency(record_id: str) -> tuple[int, str, str]:
        return delivered[record_id].tokens, delivered[record_id].last_at, record_id

    average = sum(spent.tokens for spent in delivered.values()) / len(delivered)
    for record_id in sorted(delivered, key=cost_then_recency, reverse=True)[:_MOST_REPORTED]:
        times = delivered[record_id].times
        tokens = delivered[record_id].tokens
        if record_id not in scope.live or times < _LEAST_DELIVERIES or tokens < average:
            continue
        message = Message(
            "It is among the costliest: about {tokens:,} tokens in {times:,} deliveries."
            " A shorter description or a narrower path would help.",
            tokens=tokens,
            times=times,
        )
        yield diagnosis.of_record(scope.live[record_id], "costly", message, message_drifts=True)


KINDS = [Kind("costly", Message("takes the most tokens"))]
