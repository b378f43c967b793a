"""Plain full-text look-ups, for the ranker and for callers that do not need it."""

import itertools
import json
import math
import sqlite3
from collections.abc import Iterable, Iterator

from teamlore.index import query, terms
from teamlore.index.indexed import IndexedRecord

# BM25, with weights for the title, the summary, the keywords and the body.
_SCORES = "SELECT rowid AS n, -bm25(search, 4.0, 2.0, 2.0, 1.0) AS score FROM search(?1)"
# Few callers read further than this many matches.
_LEADERS = 80
# In FTS5's BM25 a word earns less than this many times its rarity, however often it occurs.
_MOST_PER_RARITY = 2.2
_LEAST_RARITY = 1e-6
# The commonest words of a query count as weak, up to this share of the rarity of all its words.
_WEAK_SHARE = 0.25
# With fewer occurrences of weak words than this, a shortcut saves too little.
_FEWEST_SPARED = 2000


class Shortcut:
    """A match that the expression `strong` does not find scores less than `ceiling`."""

    def __init__(self, strong: str, ceiling: float) -> None:
        self.strong = strong
        self.ceiling = ceiling


def shortcut(counts: dict[str, int], phrases: list[str], record_count: int) -> Shortcut | None:
    """Return a way to find the best matches without scoring those that have only weak words.

    `counts` says how many records each word's expression finds.
    """
    rarities = {word: _rarity(count, record_count) for word, count in counts.items()}
    allowed = _WEAK_SHARE * sum(rarities.values())
    strong = sorted(counts, key=counts.__getitem__)
    weak_rarity = 0.0
    spared = 0
    while strong and weak_rarity + rarities[strong[-1]] <= allowed:
        word = strong.pop()
        weak_rarity += rarities[word]
        spared += counts[word]
    if spared < _FEWEST_SPARED:
        return None
    return Shortcut(" OR ".join([*strong, *phrases]), _MOST_PER_RARITY * weak_rarity)


def _rarity(count: int, record_count: int) -> float:
    """Return the inverse document frequency, as FTS5 works it out."""
    without = max(0, record_count - count)
    return max(_LEAST_RARITY, math.log((without + 0.5) / (count + 0.5)))


def best_first(
    db: sqlite3.Connection, expression: str, mounted_factor: float, cut: Shortcut | None = None
) -> Iterator[tuple[int, float]]:
    """Yield each match's number and BM25 score, best first. A mounted one ranks by a lower score.

    Equal scores go by id, so that the order never depends on when a record was indexed.
    `cut` saves time, and changes nothing else.
    """

    def in_order(scores: str, *values: str) -> Iterator[tuple[int, float]]:
        sql = f"""
            SELECT n, score FROM ({scores}) CROSS JOIN records USING (n)
            ORDER BY score * CASE reach WHEN 'mounted' THEN ?2 ELSE 1 END DESC, id
        """
        return db.execute(sql, (expression, mounted_factor, *values))

    if db.execute("SELECT 1 FROM records WHERE reach = 'mounted'").fetchone():
        yield from in_order(_SCORES)
        return
    # Looking up the id of every match takes as long as scoring it, so begin with the best alone.
    best = f"ORDER BY score DESC LIMIT {_LEADERS}"
    given = 0
    if cut:
        # The `+` keeps SQLite from searching anew for each row.
        has_a_strong_word = "+rowid IN (SELECT rowid FROM search(?3))"
        leaders = list(in_order(f"{_SCORES} WHERE {has_a_strong_word} {best}", cut.strong))
        certain = [(number, score) for number, score in _uncut(leaders) if score > cut.ceiling]
        yield from certain
        given = len(certain)
    leaders = list(in_order(f"{_SCORES} {best}"))
    certain = _uncut(leaders)
    yield from certain[given:]
    if len(leaders) == _LEADERS:
        given = max(given, len(certain))
        yield from itertools.islice(in_order(_SCORES), given, None)


def _uncut(leaders: list[tuple[int, float]]) -> list[tuple[int, float]]:
    """Leave out the lowest score, if the limit may have cut through the matches that have it."""
    if len(leaders) < _LEADERS:
        return leaders
    _, lowest = leaders[-1]
    return [(number, score) for number, score in leaders if score > lowest]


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
