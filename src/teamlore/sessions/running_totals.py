"""Brings a session's responses into line with the running totals that its host has written.

A total also counts the requests that have no line of their own, such as compaction. It carries on
through a resume, and a fork starts from its parent's. So only the growth from one total to the next
is used, and it is compared with the responses in between.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from teamlore.sessions.contract import Spend
from teamlore.sessions.ledger import Checkpoint, Counted


class Growth(NamedTuple):
    """What each model has spent between a checkpoint and the one before it."""

    checkpoint: Checkpoint
    spends: dict[str, Spend]


def growths_by_session(checkpoints: list[Checkpoint]) -> dict[int, list[Growth]]:
    """Return each session's growths. The checkpoints must be in order of time."""
    earlier_by_start: dict[str, list[Checkpoint]] = defaultdict(list)
    growths = defaultdict(list)
    for checkpoint in checkpoints:
        earlier = earlier_by_start[checkpoint.total.since]
        spends = _by_plain_name(checkpoint.total.spends)
        base = _base_of(checkpoint, earlier)
        if base:
            before = _by_plain_name(base.total.spends)
            spends = {model: spends[model].minus(before.get(model, Spend())) for model in spends}
        if not checkpoint.is_settled:
            growths[checkpoint.session].append(Growth(checkpoint, spends))
        earlier.append(checkpoint)
    return growths


def _base_of(checkpoint: Checkpoint, earlier: list[Checkpoint]) -> Checkpoint | None:
    """Return the checkpoint from which this one counted on, among those with the same start."""
    own = [other for other in earlier if other.session == checkpoint.session]
    if own:
        return own[-1]
    # It is a fork's first. The parent may have gone on since, and may have other forks.
    at_the_fork = [other for other in earlier if other.answered_at == checkpoint.forked_at]
    if at_the_fork:
        return at_the_fork[-1]
    # The latest of the others may take away too much, but then nothing is counted twice.
    return earlier[-1] if earlier else None


def reconciled(responses: Iterable[Counted], growths: list[Growth]) -> Iterator[Counted]:
    """Yield the responses with the host's costs, and with what only the host has counted.

    Both arguments must be in order of time.
    """
    waiting = deque(responses)
    for growth in growths:
        total = growth.checkpoint.total
        covered = []
        # A sub-agent may answer after the main conversation's last line.
        while waiting and (waiting[0].at <= total.at or waiting[0].is_side_chain):
            response = waiting.popleft()
            if response.at < total.since:
                yield response
            else:
                covered.append(response)
        yield from _reconciled_with(growth, covered)
    yield from waiting


def _reconciled_with(growth: Growth, responses: list[Counted]) -> Iterator[Counted]:
    checkpoint = growth.checkpoint
    if any(response.model not in growth.spends for response in responses):
        # Behind a gateway the total may have other names for the models, so all are taken as one.
        spend = _sum(growth.spends.values())
        yield from _of_one_model(checkpoint, responses[-1].model, spend, responses)
        return
    for model, spend in growth.spends.items():
        of_model = [response for response in responses if response.model == model]
        yield from _of_one_model(checkpoint, model, spend, of_model)


def _of_one_model(
    checkpoint: Checkpoint, model: str, spend: Spend, responses: list[Counted]
) -> list[Counted]:
    rest = spend.minus(_sum(_spend_of(response) for response in responses))
    unlisted = _unlisted(checkpoint, model, rest)
    if unlisted.tokens:
        responses = [*responses, unlisted]
    # A run that was killed has its lines, but never added to the total.
    covers_all = min(rest.input, rest.output, rest.cache_read, rest.cache_write) >= 0
    if not covers_all or not checkpoint.total.is_priced or spend.cost <= 0:
        return responses
    # The host gives one cost for them all. Shares by size keep each day's sum near its own.
    tokens = sum(response.tokens for response in responses)
    return [response._replace(cost=spend.cost * response.tokens / tokens) for response in responses]


def _unlisted(checkpoint: Checkpoint, model: str, rest: Spend) -> Counted:
    """Return the requests that have no line, as one response at the time of the checkpoint."""
    cache_write = max(0, rest.cache_write)
    return Counted(
        at=checkpoint.total.at,
        day=checkpoint.day,
        model=model,
        band=0,  # The size of each request is not known.
        input=max(0, rest.input),
        output=max(0, rest.output),
        cache_read=max(0, rest.cache_read),
        cache_write=cache_write,
        cache_write_1h=min(max(0, rest.cache_write_1h), cache_write),
        reasoning=0,
        cost=None,
        is_side_chain=False,
    )


def _spend_of(response: Counted) -> Spend:
    return Spend(
        input=response.input,
        output=response.output,
        cache_read=response.cache_read,
        cache_write=response.cache_write,
        cache_write_1h=response.cache_write_1h,
    )


def _sum(spends: Iterable[Spend]) -> Spend:
    return Spend(*map(sum, zip(*spends, strict=True)))


def _by_plain_name(spends: dict[str, Spend]) -> dict[str, Spend]:
    """Return the spends under the names that responses have, without a suffix such as `[1m]`."""
    by_name = defaultdict(list)
    for model, spend in spends.items():
        by_name[model.partition("[")[0]].append(spend)
    return {model: _sum(group) for model, group in by_name.items()}
