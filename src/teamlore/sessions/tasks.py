"""Tasks from every source, and their sums. What was measured and what was only estimated never meet in one figure."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from teamlore.model import episode, secrets
from teamlore.model.errors import TeamloreError
from teamlore.sessions import cost_log, prices
from teamlore.system.project import Project

# Each tier's upper limit in tokens, and the estimate that it stands for.
TIERS = {
    "trivial": (5_000, 3_000),
    "standard": (20_000, 12_000),
    "complex": (100_000, 60_000),
    "intensive": (None, 150_000),
}
Key = TypeVar("Key")
_COUNTS = ("input", "output", "cache_read", "cache_write", "reasoning")


class Spent(NamedTuple):
    """One task's tokens with one model on one day, or its `estimate`. `cost` is None where the model has no price."""

    task: tuple[str, str]
    title: str
    at: str
    day: str
    model: str
    counts: tuple[int, ...] = (0, 0, 0, 0, 0)
    cost: float | None = None
    estimate: int | None = None
    tier: str = ""
    status: str | None = None


@dataclass(frozen=True)
class Totals:
    """`cost_usd` leaves out the `unpriced` tokens, and is None if all are. `estimated` is in no other field."""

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


def totals(items: Iterable[Spent]) -> Totals:
    items = list(items)
    counts = [sum(item.counts[at] for item in items) for at in range(len(_COUNTS))]
    costs, unpriced = (
        [item.cost for item in items if item.cost is not None],
        sum(sum(i.counts) for i in items if i.cost is None),
    )
    cost = round(sum(costs), 6) if costs or not unpriced else None
    estimated, tasks = sum(item.estimate or 0 for item in items), len({item.task for item in items})
    return Totals(
        **dict(zip(_COUNTS, counts, strict=True)),
        total=sum(counts),
        cost_usd=cost,
        unpriced=unpriced,
        estimated=estimated,
        tasks=tasks,
    )


def grouped(items: Iterable[Spent], by: Callable[[Spent], Key]) -> dict[Key, list[Spent]]:
    groups = defaultdict(list)
    for item in items:
        groups[by(item)].append(item)
    return groups


def tier_of(tokens: int) -> str:
    return next(name for name, (most, _) in TIERS.items() if most is None or tokens < most)


def with_tiers(items: list[Spent]) -> list[Spent]:
    """Cache reads are left out, since they count the same context again for each response."""
    sizes = {
        task: sum((i.estimate or 0) + sum(i.counts) - i.counts[2] for i in group)
        for task, group in grouped(items, lambda i: i.task).items()
    }
    return [item if item.tier else item._replace(tier=tier_of(sizes[item.task])) for item in items]


def measured(db: sqlite3.Connection) -> list[Spent]:
    db.execute("BEGIN IMMEDIATE")  # For the prices that are looked up on the way.
    rows = db.execute("SELECT * FROM sums JOIN sessions ON n = session").fetchall()
    found = [
        Spent(
            (r["host"], r["id"]),
            r["task"] or "",
            r["last"],
            r["day"],
            r["model"],
            tuple(r[key] for key in _COUNTS),
            prices.cost(db, r),
        )
        for r in rows
    ]
    db.execute("COMMIT")
    return found


def logged(db: sqlite3.Connection) -> Iterator[Spent]:
    for row in db.execute("SELECT rowid, * FROM logged"):
        about = {"estimate": row["estimate"], "tier": row["tier"], "status": row["status"]}
        yield Spent(
            ("logged", str(row["rowid"])),
            row["task"],
            row["at"],
            row["at"][:10],
            row["model"] or "unknown",
            **about,
        )


def from_cost_logs(project: Project, db: sqlite3.Connection, known: set[str]) -> Iterator[Spent]:
    """A session whose transcript has been read is not counted again."""
    for path in cost_log.paths(project, archives_too=True):
        try:
            entries = cost_log.read(project, path)[1]
        except TeamloreError as error:
            project.notify(f"Skipped: {error}")
            continue
        for number, entry in enumerate(entries, 1):
            try:
                if str(entry.get("session_id")) not in known:
                    yield _from_entry(db, entry, f"{path}#{number}")
            except (ValueError, AttributeError):
                project.notify(f"Skipped entry {number} of {path}: its numbers cannot be read.")


def _from_entry(db: sqlite3.Connection, entry: cost_log.Entry, place: str) -> Spent:
    text = {
        key: secrets.scrubbed(episode.text(entry.get(key)))
        for key in ("task_summary", "command", "model", "time", "tier", "status", "session_id")
    }
    day, model = cost_log.day_of(entry), text["model"] or "unknown"
    item = Spent(
        ("cost-log", text["session_id"] or place),
        text["task_summary"] or text["command"],
        f"{day}T{text['time']}",
        day,
        model,
        status=text["status"] or None,
    )
    counts = [
        cost_log.amount(entry, key)
        for key in ("tokens_in", "tokens_out", "cache_read_tokens", "cache_write_tokens")
    ]
    cost, tier = (
        cost_log.amount(entry, "cost_usd"),
        text["tier"].lower() * (text["tier"].lower() in TIERS),
    )
    if not any(counts) and not cost:
        return item._replace(
            estimate=round(cost_log.amount(entry, "estimated_tokens") or 0), tier=tier
        )
    whole = [round(count or 0) for count in counts]
    if not cost and (rates := prices.rates_for(db, model, day, 0)):
        cost = sum(count * rate for count, rate in zip(whole, rates, strict=False))
    return item._replace(counts=(*whole, 0), cost=cost or None, tier=tier)
