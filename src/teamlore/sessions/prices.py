"""What a token costs, according to genai-prices.

Asking it about every response would take longer than reading them, so the ledger keeps the rates.
"""

import functools
import importlib.metadata
import json
import sqlite3
from datetime import UTC, datetime
from typing import NamedTuple

from teamlore.sessions.ledger import BANDS, Sum

# For each band, the size of a request that lies in it. The last band has no upper limit.
_SIZE_IN_BAND = (*BANDS, 2 * BANDS[-1])


class Rates(NamedTuple):
    """The price of one token of each kind, in dollars."""

    input: float
    output: float
    cache_read: float
    cache_write: float
    cache_write_1h: float

    def cost_of(
        self, input: int, output: int, cache_read: int, cache_write: int, cache_write_1h: int = 0
    ) -> float:
        costs = [
            input * self.input,
            output * self.output,
            cache_read * self.cache_read,
            cache_write * self.cache_write,
            cache_write_1h * self.cache_write_1h,
        ]
        return sum(costs)


def cost(db: sqlite3.Connection, responses: Sum) -> float | None:
    """Return what the responses cost, or None if their model has no known price."""
    if responses.reported_cost is not None:
        return responses.reported_cost
    rates = rates_for(db, responses.model, responses.day, responses.band)
    if rates is None:
        return None
    return rates.cost_of(
        input=responses.input,
        output=responses.output + responses.reasoning,
        cache_read=responses.cache_read,
        cache_write=responses.cache_write - responses.cache_write_1h,
        cache_write_1h=responses.cache_write_1h,
    )


def rates_for(db: sqlite3.Connection, model: str, day: str, band: int) -> Rates | None:
    """Return the model's rates on that day, or None if it has no known price."""
    key = f"{_price_list_version()} {model} {day} {band}"
    row = db.execute("SELECT rates FROM rates WHERE key = ?", (key,)).fetchone()
    if row is None:
        rates = _look_up(model, day, _SIZE_IN_BAND[band])
        db.execute("INSERT OR REPLACE INTO rates VALUES (?, ?)", (key, json.dumps(rates)))
        return rates
    stored_rates = json.loads(row[0])
    if stored_rates is None:
        return None
    return Rates._make(stored_rates)


@functools.cache
def _price_list_version() -> str:
    return importlib.metadata.version("genai-prices")


def _look_up(model: str, day: str, size: int) -> Rates | None:
    try:
        noon = datetime.fromisoformat(day).replace(hour=12, tzinfo=UTC)
    except ValueError:
        noon = None  # It is undated, so today's price holds.
    names = [model]
    if "/" in model:
        names.append(model.rpartition("/")[2])  # Without its provider.
    for name in names:
        try:
            return _rates_of(name, noon, size)
        except (LookupError, ValueError):
            continue
    return None


def _rates_of(model: str, moment: datetime | None, size: int) -> Rates:
    """Price one request of each kind. Within a band a price is linear, so that gives the rates."""
    from genai_prices import Usage, calc_price  # It takes longer to load than a second run does.

    def price_of_a_token(**counts: int) -> float:
        # Its input includes what is read from the cache and written to it.
        usage = Usage(input_tokens=size, **counts)
        price = calc_price(usage, model, genai_request_timestamp=moment)
        return float(price.total_price) / size

    input_rate = price_of_a_token()
    return Rates(
        input=input_rate,
        output=price_of_a_token(output_tokens=size) - input_rate,
        cache_read=price_of_a_token(cache_read_tokens=size),
        cache_write=price_of_a_token(cache_write_tokens=size),
        cache_write_1h=price_of_a_token(cache_write_tokens=size, cache_write_1h_tokens=size),
    )
