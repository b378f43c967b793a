"""Plain full-text look-ups, for callers that do not need the ranker."""

import json
import sqlite3
from collections.abc import Iterable

from teamlore.index import query, terms
from teamlore.index.indexed import IndexedRecord


def has_phrase(db: sqlite3.Connection, phrase: str) -> bool:
    """Say whether any record, even a retired one, has these words in a row. They hold no quotes."""
    return bool(db.execute("SELECT 1 FROM search(?) LIMIT 1", (f'"{phrase}"',)).fetchone())


def with_phrase(db: sqlite3.Connection, phrase: str) -> list[IndexedRecord]:
    """Return the records for which `has_phrase` is true."""
    return query.where(db, "n IN (SELECT rowid FROM search(?))", f'"{phrase}"')


def with_prefix(db: sqlite3.Connection, prefix: str, most: int) -> list[IndexedRecord]:
    """Return the best records with a word that starts so. The prefix holds no quotes."""
    records = []
    for number in _best_numbers(db, f'"{prefix}"*', most):
        records += query.where(db, "n = ?", number)
    return records


def live_with_any(db: sqlite3.Connection, words: Iterable[str], most: int) -> list[IndexedRecord]:
    """Return the live ones among the records that match some of the words best, by id."""
    expression = " OR ".join(terms.expression(word) for word in words)
    if not expression:
        return []
    numbers = _best_numbers(db, expression, most)
    condition = f"{query.LIVE} AND n IN (SELECT value FROM json_each(?))"
    return query.where(db, condition, json.dumps(numbers))


def _best_numbers(db: sqlite3.Connection, expression: str, most: int) -> list[int]:
    rows = db.execute("SELECT rowid FROM search(?) ORDER BY rank LIMIT ?", (expression, most))
    return [number for (number,) in rows]
