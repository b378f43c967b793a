"""What the hooks' log in this clone says: records that never go out, and those that cost the most."""

from collections import Counter
from collections.abc import Iterator

from teamlore.model import dates
from teamlore.model.messages import Message
from teamlore.store import events
from teamlore.upkeep.notice import Notice, about
from teamlore.upkeep.scope import Scope

# Silence means little until the hooks have had this many chances, over the record's own lifetime.
_ENOUGH_BRIEFS = 20
_YOUNG_DAYS = 14
_COSTLIEST, _LEAST_DELIVERIES = 3, 3


def findings(scope: Scope) -> Iterator[Notice]:
    log = (
        [event for event in events.newest_first(scope.project) if event.kind == "delivery"]
        if scope.before is None
        else []
    )
    times, spent = Counter[str](), Counter[str]()
    for event in log:
        times.update(map(str, event.records))
        spent.update({str(name): event.tokens // len(event.records) for name in event.records})
    grown = dates.since(f"{_YOUNG_DAYS}d")
    is_long_enough = len(log) >= _ENOUGH_BRIEFS or (log and log[-1].at[:10] <= grown)
    for name, row in scope.live.items() if is_long_enough else ():
        if name not in times and (row.date or "") <= grown:
            message = Message(
                "No hook has delivered it in this clone. Citations, paths or error texts would give it a trigger."
            )
            yield about(row, "never-delivered", message)
    average = spent.total() / (len(spent) or 1)
    for name, tokens in spent.most_common(_COSTLIEST):
        if name in scope.live and times[name] >= _LEAST_DELIVERIES and tokens >= average:
            message = Message(
                "It is among the costliest: about {tokens:,} tokens in {times:,} deliveries. A"
                " shorter description or a narrower path would help.",
                tokens=tokens,
                times=times[name],
            )
            yield about(scope.live[name], "costly", message, weight=tokens)
