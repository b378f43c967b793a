"""The one ranker: BM25 over title, summary, index keywords and body."""

import sqlite3
from collections.abc import Callable

from teamlore.index import query, terms
from teamlore.index.query import Filter, Row
from teamlore.model import limits

_WEIGHTS = "4.0, 2.0, 2.0, 1.0"
_RETIRED = 0.5
_TRUST = {"changed": 0.7, "expired": 0.7, "missing": 0.5}


class Ranked:
    """`matched` is the record whose words matched: this one, or one that it replaced."""

    def __init__(self, row: Row, score: float, matched: Row) -> None:
        self.row = row
        self.score = score
        self.matched = matched


def trust(freshness: str) -> float:
    return _TRUST.get(freshness, 1.0)


def ranked(
    db: sqlite3.Connection,
    text: str,
    wanted: Filter,
    limit: int,
    freshness: Callable[[Row], str] = lambda row: "unknown",
) -> list[Ranked]:
    """`freshness` is asked only about records that could make the list."""
    expression = terms.match(text[: limits.QUERY_CHARACTERS])
    if not expression:
        return []
    sql = f"SELECT rowid, -bm25(search, {_WEIGHTS}) AS score FROM search WHERE search MATCH ? ORDER BY score DESC"
    best: dict[int, Ranked] = {}
    floor = 0.0
    for n, score in db.execute(sql, (expression,)):
        if score < floor:
            break
        row = db.execute("SELECT * FROM records WHERE n = ?", (n,)).fetchone()
        if row is None:
            raise sqlite3.DatabaseError("the search table names a record that is not there")
        own = Ranked(row, score * (_RETIRED if row["status"] == "deprecated" else 1), row)
        for hit in (own, *(Ranked(later, score, row) for later in query.successors(db, row))):
            if wanted.admits(hit.row) and hit.row["n"] not in best:
                hit.score *= trust(freshness(hit.row))
                best[hit.row["n"]] = hit
        # Read on through ties, so that the order never depends on when a record was indexed.
        if len(best) >= limit and len(best) % limit == 0:
            floor = sorted(hit.score for hit in best.values())[-limit]
    hits = sorted(best.values(), key=lambda hit: hit.row["id"])
    return sorted(hits, key=lambda hit: (hit.score, hit.row["date"] or ""), reverse=True)[:limit]
