"""Plain full-text look-ups, for the ranker and for callers that do not need it."""

import itertools
import json
import sqlite3
from collections.abc import Iterable, Iterator

from teamlore.index import query, terms
from teamlore.index.indexed import IndexedRecord

# BM25, with weights for the title, the summary, the keywords and the body.
_SCORES = "SELECT rowid AS n, -bm25(search, 4.0, 2.0, 2.0, 1.0) AS score FROM search(?1)"
# Few callers read further than this many matches.
_LEADERS = 200


def best_first(
    db: sqlite3.Connection, expression: str, mounted_factor: float
) -> Iterator[tuple[int, float]]:
    """Yield each match's number and BM25 score, best first. A mounted one ranks by a lower score.

    Equal scores go by id, so that the order never depends on when a record was indexed.
    """

    def in_order(scores: str) -> Iterator[tuple[int, float]]:
        sql = f"""
            SELECT n, score FROM ({scores}) CROSS JOIN records USING (n)
            ORDER BY score * CASE reach WHEN 'mounted' THEN ?2 ELSE 1 END DESC, id
        """
        return db.execute(sql, (expression, mounted_factor))

    if db.execute("SELECT 1 FROM records WHERE reach = 'mounted'").fetchone():
        yield from in_order(_SCORES)
        return
    # Looking up the id of every match takes as long as scoring it, so begin with the best alone.
    leaders = list(in_order(f"{_SCORES} ORDER BY score DESC LIMIT {_LEADERS}"))
    if len(leaders) < _LEADERS:
        yield from leaders
        return
    # The limit may have cut through equal scores.
    _, lowest = leaders[-1]
    certain = [(number, score) for number, score in leaders if score > lowest]
    yield from certain
    yield from itertools.islice(in_order(_SCORES), len(certain), None)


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
