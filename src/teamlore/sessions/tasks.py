"""Tasks from every source, and their sums.

What was measured and what was only estimated never meet in one figure.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from teamlore.model import episode, secrets
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.sessions import cost_log, ledger, prices
from teamlore.system.project import Project

Key = TypeVar("Key")

_COST_DECIMALS = 6


class Tier(NamedTuple):
    """A size of task: the tokens that it stays under, and the estimate that it stands for."""

    limit: int | None
    estimate: int


TIERS = {
    "trivial": Tier(limit=5_000, estimate=3_000),
    "standard": Tier(limit=20_000, estimate=12_000),
    "complex": Tier(limit=100_000, estimate=60_000),
    "intensive": Tier(limit=None, estimate=150_000),
}


class TaskId(NamedTuple):
    """A host and a session. For a task without a transcript, the host is `logged` or `cost-log`."""

    host: str
    name: str


class Tokens(NamedTuple):
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    reasoning: int = 0

    @property
    def total(self) -> int:
        return sum(self)


class Spent(NamedTuple):
    """One task's tokens with one model on one day, or its `estimate`.

    `cost` is None if the model has no price.
    """

    task: TaskId
    title: str
    at: str
    day: str
    model: str
    tokens: Tokens = Tokens()
    cost: float | None = None
    estimate: int = 0
    tier: str = ""
    status: str | None = None

    @property
    def is_unpriced(self) -> bool:
        return self.cost is None and self.tokens.total > 0


@dataclass(frozen=True)
class Totals:
    """The sums of some tasks.

    `cost_usd` leaves out the `unpriced` tokens, and is None if all are. `estimated` is part of no
    other field.
    """

    input: int
    output: int
    cache_read: int
    cache_write: int
    reasoning: int
    total: int
    cost_usd: float | None
    unpriced: int
    estimated: int
    tasks: int


def totals(items: list[Spent]) -> Totals:
    # Years of tasks pass through here several times, so each column is summed in one call.
    tokens = Tokens(*map(sum, zip(*[item.tokens for item in items], strict=True)))
    unpriced = sum(item.tokens.total for item in items if item.cost is None)
    costs = [item.cost for item in items if item.cost is not None]
    if unpriced and not costs:
        cost = None
    else:
        cost = round(sum(costs), _COST_DECIMALS)
    return Totals(
        input=tokens.input,
        output=tokens.output,
        cache_read=tokens.cache_read,
        cache_write=tokens.cache_write,
        reasoning=tokens.reasoning,
        total=tokens.total,
        cost_usd=cost,
        unpriced=unpriced,
        estimated=sum(item.estimate for item in items),
        tasks=len({item.task for item in items}),
    )


def grouped(items: Iterable[Spent], by: Callable[[Spent], Key]) -> dict[Key, list[Spent]]:
    groups = defaultdict(list)
    for item in items:
        groups[by(item)].append(item)
    return groups


def tier_of(tokens: int) -> str:
    for name, tier in TIERS.items():
        if tier.limit is None or tokens < tier.limit:
            return name
    raise AssertionError("The last tier has no limit.")


def with_tiers(items: list[Spent]) -> list[Spent]:
    """Give each item that has no tier the one that the size of its whole task calls for."""
    task_sizes: dict[TaskId, int] = defaultdict(int)
    for item in items:
        # Cache reads are left out, since they count the same context again for each response.
        task_sizes[item.task] += item.estimate + item.tokens.total - item.tokens.cache_read
    return [item._replace(tier=item.tier or tier_of(task_sizes[item.task])) for item in items]


def measured(db: sqlite3.Connection) -> list[Spent]:
    """Return what the transcripts in the ledger have spent."""
    db.execute("BEGIN IMMEDIATE")  # The prices that are looked up on the way are stored.
    items = [_from_sum(db, responses) for responses in ledger.sums(db)]
    db.execute("COMMIT")
    return items


def _from_sum(db: sqlite3.Connection, responses: ledger.Sum) -> Spent:
    tokens = Tokens(
        input=responses.input,
        output=responses.output,
        cache_read=responses.cache_read,
        cache_write=responses.cache_write,
        reasoning=responses.reasoning,
    )
    return Spent(
        task=TaskId(responses.host, responses.session),
        title=responses.task or "",
        at=responses.last_at,
        day=responses.day,
        model=responses.model,
        tokens=tokens,
        cost=prices.cost(db, responses),
    )


def logged(db: sqlite3.Connection) -> Iterator[Spent]:
    """Yield the estimates that `budget log` has noted."""
    for number, task in enumerate(ledger.logged_tasks(db), 1):
        yield Spent(
            task=TaskId("logged", str(number)),
            title=task.task,
            at=task.at,
            day=task.at[:10],
            model=task.model or "unknown",
            estimate=task.estimate,
            tier=task.tier,
            status=task.status,
        )


def from_cost_logs(
    project: Project, db: sqlite3.Connection, measured_sessions: set[str]
) -> Iterator[Spent]:
    """Yield the entries of mk:memory's cost logs, except for sessions that have been measured."""
    folders_seen: dict[str, str] = {}
    for path in cost_log.paths(project, archives_too=True):
        try:
            entries = cost_log.read(project, path).entries
        except TeamloreError as error:
            project.notify(Message("Skipped: {error}", error=error))
            continue
        for number, entry in enumerate(entries, 1):
            if not isinstance(entry, dict):
                project.notify(_unreadable(path, number))
            elif cost_log.is_a_copy(entry, path, folders_seen):
                continue
            elif str(entry.get("session_id")) not in measured_sessions:
                try:
                    yield _from_entry(db, entry, place=f"{path}#{number}")
                except ValueError:
                    project.notify(_unreadable(path, number))


def _unreadable(path: str, number: int) -> Message:
    return Message(
        "Skipped entry {number} of {path}: its numbers cannot be read.", number=number, path=path
    )


def _from_entry(db: sqlite3.Connection, entry: cost_log.Entry, place: str) -> Spent:
    """Return what an entry has spent, or raise ValueError if its numbers cannot be read."""
    day = cost_log.day_of(entry)
    tier = _text(entry, "tier").lower()
    if tier not in TIERS:
        tier = ""
    item = Spent(
        task=TaskId("cost-log", _text(entry, "session_id") or place),
        title=_text(entry, "task_summary") or _text(entry, "command"),
        at=f"{day}T{_text(entry, 'time')}",
        day=day,
        model=_text(entry, "model") or "unknown",
        tier=tier,
        status=_text(entry, "status") or None,
    )
    tokens_in = cost_log.amount(entry, "tokens_in")
    tokens_out = cost_log.amount(entry, "tokens_out")
    cache_read = cost_log.amount(entry, "cache_read_tokens")
    cache_write = cost_log.amount(entry, "cache_write_tokens")
    cost = cost_log.amount(entry, "cost_usd")
    if not (tokens_in or tokens_out or cache_read or cache_write or cost):
        return item._replace(estimate=round(cost_log.amount(entry, "estimated_tokens")))

    tokens = Tokens(round(tokens_in), round(tokens_out), round(cache_read), round(cache_write))
    if not cost:
        rates = prices.rates_for(db, item.model, day, band=0)
        if rates:
            cost = rates.cost_of(tokens.input, tokens.output, tokens.cache_read, tokens.cache_write)
    return item._replace(tokens=tokens, cost=cost or None)


def _text(entry: cost_log.Entry, key: str) -> str:
    return secrets.scrubbed(episode.text(entry.get(key)))
