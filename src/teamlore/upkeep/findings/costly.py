"""The records on which the hooks have spent the most tokens in this clone."""

from collections import Counter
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
    times_delivered: Counter[str] = Counter()
    tokens_spent: Counter[str] = Counter()
    for delivery in scope.deliveries:
        record_ids = [str(record_id) for record_id in delivery.records]
        times_delivered.update(record_ids)
        # The log has only the brief's total, so its records share that evenly.
        for record_id in dict.fromkeys(record_ids):
            tokens_spent[record_id] += delivery.tokens // len(record_ids)
    if not tokens_spent:
        return

    average = tokens_spent.total() / len(tokens_spent)
    for record_id, tokens in tokens_spent.most_common(_MOST_REPORTED):
        times = times_delivered[record_id]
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
