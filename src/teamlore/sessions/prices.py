"""What a token costs, by genai-prices. Asking it about every response would take longer than reading them."""

import functools
import importlib.metadata
import json
import sqlite3
from datetime import UTC, datetime
from typing import NamedTuple

from teamlore.sessions.ledger import BANDS


class Rates(NamedTuple):
    """In dollars for one token."""

    input: float
    output: float
    cache_read: float
    cache_write: float
    cache_write_1h: float


def cost(db: sqlite3.Connection, row: sqlite3.Row) -> float | None:
    """Of one row of the ledger's sums. None for a model that has no known price."""
    if row["has_cost"]:
        return float(row["cost"])
    if (rates := rates_for(db, row["model"], row["day"], row["band"])) is None:
        return None
    counts = (
        row["input"],
        row["output"] + row["reasoning"],
        row["cache_read"],
        row["cache_write"] - row["cache_write_1h"],
        row["cache_write_1h"],
    )
    return float(sum(count * rate for count, rate in zip(counts, rates, strict=True)))


def rates_for(db: sqlite3.Connection, model: str, day: str, band: int) -> Rates | None:
    key = f"{_version()} {model} {day} {band}"
    if not (known := db.execute("SELECT rates FROM rates WHERE key = ?", (key,)).fetchone()):
        known = [json.dumps(_asked(model, day, (*BANDS, 2 * BANDS[-1])[band]))]
        db.execute("INSERT OR REPLACE INTO rates VALUES (?, ?)", (key, known[0]))
    return Rates(*rates) if (rates := json.loads(known[0])) else None


@functools.cache
def _version() -> str:
    return importlib.metadata.version("genai-prices")


def _asked(model: str, day: str, size: int) -> Rates | None:
    """Within a band a price is linear, so one request of each kind gives its rates."""
    from genai_prices import Usage, calc_price  # It takes longer to load than a second run does.

    try:
        moment = datetime.fromisoformat(day).replace(hour=12, tzinfo=UTC)
    except ValueError:
        moment = None  # Undated, so at today's price.

    def price(**counts: int) -> float:
        # Its input includes what is read from the cache and written to it.
        return (
            float(
                calc_price(
                    Usage(input_tokens=size, **counts), name, genai_request_timestamp=moment
                ).total_price
            )
            / size
        )

    for name in dict.fromkeys((model, model.rpartition("/")[2])):  # noqa: B007
        try:
            plain, hour = price(), price(cache_write_tokens=size, cache_write_1h_tokens=size)
            return Rates(
                plain,
                price(output_tokens=size) - plain,
                price(cache_read_tokens=size),
                price(cache_write_tokens=size),
                hour,
            )
        except (LookupError, ValueError):
            continue
    return None
