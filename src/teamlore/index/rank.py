"""The one ranker. BM25 and the nearest vectors find candidates; a closer look at each puts them in order."""

import sqlite3
from collections.abc import Callable, Iterator

from teamlore.index import graph, query
from teamlore.index.evidence import Evidence
from teamlore.index.indexed import IndexedRecord
from teamlore.index.query import Filter
from teamlore.index.question import Question
from teamlore.meaning import lexicon

_COLUMNS = "4.0, 2.0, 2.0, 1.0"
_CANDIDATES = 20
_NEAREST = 6
# Comparing with every record is worth its time in a store up to this size, or when keywords find little.
_ALWAYS_COMPARED = 3000
_RELATED = 0.25
_PASSAGE = 1.0
_MEANING = 2.5
_DATED = 0.3
_LINKED = 0.05
_URGENT = 1.1
_RETIRED = 0.5
_MOUNTED = 0.6
_TRUST = {"changed": 0.7, "expired": 0.7, "missing": 0.5}


class Ranked:
    """`matched` is the record whose text matched: this one, or one that it replaced.

    The score is the sum of `parts`, times each of `factors`.
    """

    def __init__(
        self, row: IndexedRecord, matched: IndexedRecord, evidence: Evidence, keywords: float
    ) -> None:
        self.row = row
        self.matched = matched
        self.evidence = evidence
        self.parts = {"keywords": keywords}
        self.factors: dict[str, float] = {}

    @property
    def score(self) -> float:
        score = sum(self.parts.values())
        for factor in self.factors.values():
            score *= factor
        return score


def trust(freshness: str) -> float:
    return _TRUST.get(freshness, 1.0)


def ranked(
    db: sqlite3.Connection,
    question: Question,
    wanted: Filter,
    limit: int,
    freshness: Callable[[IndexedRecord], str] | None = None,
) -> list[Ranked]:
    hits = _candidates(db, question, wanted, max(_CANDIDATES, limit + 10))
    if not hits:
        return []
    keywords = max(hit.parts["keywords"] for hit in hits) or 1
    passage = max(hit.evidence.passage for hit in hits) or 1
    # A record in a script that the model does not know must not lose by it, so it gets the best of the others.
    meanings = [hit.evidence.meaning for hit in hits if hit.evidence.meaning is not None]
    for hit in hits:
        hit.parts = {
            "keywords": hit.parts["keywords"] / keywords,
            "passage": _PASSAGE * hit.evidence.passage / passage,
        }
        if meanings:
            meaning = hit.evidence.meaning
            hit.parts["meaning"] = _MEANING * max(0, max(meanings) if meaning is None else meaning)
        if question.period and (day := hit.row.date or "").startswith(question.period[:7]):
            hit.parts["date"] = _DATED * (1 + (day == question.period))
        if hit.row.severity != "standard":
            hit.factors["severity"] = _URGENT
        if hit.row.status == "deprecated":
            hit.factors["retired"] = _RETIRED
        if hit.row.reach == "mounted":
            hit.factors["mounted"] = _MOUNTED
        if freshness and (factor := trust(freshness(hit.row))) != 1:
            hit.factors["freshness"] = factor
    best = _in_order(hits)[0].row
    linked = {
        link[0] for link in db.execute("SELECT resolved FROM links WHERE n = ?", (best.number,))
    } - {best.id}
    for hit in hits:
        if hit.row.id in linked and hit.row.status != "deprecated":
            hit.parts["link"] = _LINKED
    return _in_order(hits)[:limit]


def _in_order(hits: list[Ranked]) -> list[Ranked]:
    by_id = sorted(hits, key=lambda hit: str(hit.row.id))
    return sorted(by_id, key=lambda hit: (round(hit.score, 9), hit.row.date or ""), reverse=True)


def _candidates(
    db: sqlite3.Connection, question: Question, wanted: Filter, most: int
) -> list[Ranked]:
    found: dict[int, Ranked] = {}
    for row, keywords in _by_keywords(db, question):
        found |= _leading_to(db, question, wanted, row, keywords, found)
        if len(found) >= most:
            break
    if question.vector and (question.records <= _ALWAYS_COMPARED or len(found) < most):
        for row in _by_meaning(db, question.vector):
            near = _leading_to(db, question, wanted, row, 0.0, found)
            found |= {n: hit for n, hit in near.items() if (hit.evidence.meaning or 0) >= _RELATED}
    return list(found.values())


def _leading_to(
    db: sqlite3.Connection,
    question: Question,
    wanted: Filter,
    row: IndexedRecord,
    keywords: float,
    known: dict[int, Ranked],
) -> dict[int, Ranked]:
    """The record itself, and those that have replaced it."""
    rows = [
        other
        for other in (row, *graph.successors(db, row))
        if other.number not in known and wanted.admits(other)
    ]
    evidence = Evidence(db, question, row.number) if rows else None
    return {other.number: Ranked(other, row, evidence, keywords) for other in rows if evidence}


def _by_keywords(
    db: sqlite3.Connection, question: Question
) -> Iterator[tuple[IndexedRecord, float]]:
    if not question.expression:
        return
    # Ties go by id, so that the order never depends on when a record was indexed.
    sql = (
        f"SELECT n, -bm25(search, {_COLUMNS}) AS score FROM search(?) CROSS JOIN records ON n = search.rowid"
        f" ORDER BY score * CASE reach WHEN 'mounted' THEN {_MOUNTED} ELSE 1 END DESC, id"
    )
    for n, score in db.execute(sql, (question.expression,)):
        yield _row(db, n), score


def _by_meaning(db: sqlite3.Connection, vector: tuple[float, ...]) -> list[IndexedRecord]:
    number = int.from_bytes
    signs = number(lexicon.signs(bytes([255 * (value >= 128) for value in vector])))
    cursor = db.cursor()
    cursor.row_factory = None
    apart = [
        ((signs ^ number(bits)).bit_count(), bits, n)
        for n, bits in cursor.execute("SELECT * FROM signs")
        if bits
    ]
    return [_row(db, n) for _, _, n in sorted(apart)[:_NEAREST]]


def _row(db: sqlite3.Connection, n: int) -> IndexedRecord:
    found = query.where(db, "n = ?", n)
    if not found:
        raise sqlite3.DatabaseError("the index names a record that is not there")
    return found[0]
