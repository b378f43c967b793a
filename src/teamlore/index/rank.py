"""The one ranker. BM25 and the nearest vectors find candidates, and a closer look orders them."""

import sqlite3
from collections.abc import Callable, Iterator

from teamlore.index import fulltext, graph, query
from teamlore.index.evidence import Evidence
from teamlore.index.indexed import IndexedRecord
from teamlore.index.query import Filter
from teamlore.index.question import Question
from teamlore.meaning import lexicon

TYPE_CHECKING = False
if TYPE_CHECKING:
    from teamlore.system.project import Project

# Keywords find at least this many candidates, and this many more than the caller wants.
_FEWEST_CANDIDATES = 20
_SPARE_CANDIDATES = 10
# Meaning adds up to this many of the nearest records, if their cosine is at least this.
_NEAREST = 6
_RELATED = 0.25
# Comparing with every record is worth its time in a store up to this size,
# or when keywords find little.
_ALWAYS_COMPARED = 3000

# The sentence model reads this many of the best.
_READ_CLOSELY = 20

# The weights of the parts that add up to a score. Keywords weigh 1.
_PASSAGE_WEIGHT = 1.0
_MEANING_WEIGHT = 2.5
_SENTENCES_WEIGHT = 2.0
# Once the sentence model has read a record, this share of its `meaning` is left.
_MEANING_BESIDE_SENTENCES = 0.5
_SAME_MONTH = 0.3
_SAME_DAY = 0.6
_LINKED_FROM_THE_BEST = 0.05

# The factors that the sum is multiplied by.
_URGENT_FACTOR = 1.1
_RETIRED_FACTOR = 0.5
_MOUNTED_FACTOR = 0.6
DOUBT_FACTOR = 0.6
_FRESHNESS_FACTORS = {"changed": 0.7, "expired": 0.7, "missing": 0.5}

# Scores that agree to this many digits are equal.
_SCORE_DIGITS = 9


class Ranked:
    """A record that a question found. Its score is the sum of `parts`, times each of `factors`.

    `matched` is the record whose text matched: `record` itself, or one that it replaced.
    """

    def __init__(
        self, record: IndexedRecord, matched: IndexedRecord, evidence: Evidence, bm25: float
    ) -> None:
        self.record = record
        self.matched = matched
        self.evidence = evidence
        self.bm25 = bm25
        self.parts: dict[str, float] = {}
        self.factors: dict[str, float] = {}

    @property
    def text_score(self) -> float:
        """Return how well the record matches, before any factor."""
        return sum(self.parts.values())

    @property
    def score(self) -> float:
        score = self.text_score
        for factor in self.factors.values():
            score *= factor
        return score


def trust(freshness: str) -> float:
    """Return the factor, at most 1, for a record of this freshness."""
    return _FRESHNESS_FACTORS.get(freshness, 1.0)


def ranked(
    db: sqlite3.Connection,
    question: Question,
    wanted: Filter,
    limit: int,
    freshness: Callable[[IndexedRecord], str] | None = None,
    reading_in: "Project | None" = None,
    is_doubtful: Callable[[IndexedRecord], bool] | None = None,
) -> list[Ranked]:
    """Return the best records for a question.

    With `freshness`, stale ones rank lower, and with `is_doubtful` those in high doubt.
    With `reading_in`, the sentence model orders the best, and its cache is that project's.
    """
    hits = _candidates(db, question, wanted, max(_FEWEST_CANDIDATES, limit + _SPARE_CANDIDATES))
    if not hits:
        return []
    _score_words(hits)
    _score_meaning(hits)
    for hit in hits:
        _score_date(hit, question.period)
        hit.factors = _factors(hit.record, freshness)
        if is_doubtful and is_doubtful(hit.record):
            hit.factors["doubt"] = DOUBT_FACTOR
    _score_links(db, hits)
    hits = _best_first(hits)
    if reading_in and question.sentence_model and len(hits) > 1:
        hits = _read_closely(reading_in, db, question, hits)
    return hits[:limit]


def every_match(db: sqlite3.Connection, question: Question, wanted: Filter) -> list[IndexedRecord]:
    """Return all the wanted records that keywords find, by BM25 alone, which is cheap."""
    records = []
    for matched, _ in _by_keywords(db, question):
        records += [matched, *graph.successors(db, matched)]
    return [record for record in dict.fromkeys(records) if wanted.admits(record)]


def _read_closely(
    project: "Project", db: sqlite3.Connection, question: Question, hits: list[Ranked]
) -> list[Ranked]:
    """Add the sentence model's judgement to the best hits' scores, and sort those again."""
    from teamlore.index.close_reading import Reader

    best = hits[:_READ_CLOSELY]
    readable = [hit for hit in best if hit.evidence.meaning is not None]
    if not readable:
        return hits
    results = Reader(project).closeness_or_none(db, question, [hit.matched for hit in readable])
    if results is None:
        return hits
    closeness = {hit.record: result.best for hit, result in zip(readable, results, strict=True)}
    # A record in a script that the model does not know must not lose by it.
    highest = max(closeness.values())
    for hit in best:
        hit.parts["meaning"] *= _MEANING_BESIDE_SENTENCES
        hit.parts["sentences"] = _SENTENCES_WEIGHT * closeness.get(hit.record, highest)
    best = _best_first(best)
    rest = hits[_READ_CLOSELY:]
    # The rest were not read, so none of them may score higher than one that was.
    for hit in rest:
        if hit.score > best[-1].score:
            hit.factors["unread"] = round(best[-1].score / hit.score, _SCORE_DIGITS)
    return best + rest


def _score_words(hits: list[Ranked]) -> None:
    """Score each hit's keywords and passage as a share of the best among the hits."""
    best_bm25 = max(hit.bm25 for hit in hits) or 1
    best_passage = max(hit.evidence.passage for hit in hits) or 1
    for hit in hits:
        hit.parts["keywords"] = hit.bm25 / best_bm25
        hit.parts["passage"] = _PASSAGE_WEIGHT * hit.evidence.passage / best_passage


def _score_meaning(hits: list[Ranked]) -> None:
    meanings = [hit.evidence.meaning for hit in hits if hit.evidence.meaning is not None]
    if not meanings:
        return
    for hit in hits:
        meaning = hit.evidence.meaning
        if meaning is None:
            # A record in a script that the model does not know must not lose by it.
            meaning = max(meanings)
        hit.parts["meaning"] = _MEANING_WEIGHT * max(0, meaning)


def _score_date(hit: Ranked, period: str) -> None:
    if not period or not hit.record.date:
        return
    month = period[: len("YYYY-MM")]
    if hit.record.date == period:
        hit.parts["date"] = _SAME_DAY
    elif hit.record.date.startswith(month):
        hit.parts["date"] = _SAME_MONTH


def _factors(
    record: IndexedRecord, freshness: Callable[[IndexedRecord], str] | None
) -> dict[str, float]:
    factors = {}
    if record.is_urgent:
        factors["severity"] = _URGENT_FACTOR
    if record.is_retired:
        factors["retired"] = _RETIRED_FACTOR
    if record.is_mounted:
        factors["mounted"] = _MOUNTED_FACTOR
    if freshness:
        factor = trust(freshness(record))
        if factor != 1:
            factors["freshness"] = factor
    return factors


def _score_links(db: sqlite3.Connection, hits: list[Ranked]) -> None:
    """Give a little more to the live records that the best hit links to."""
    best = _best_first(hits)[0].record
    rows = db.execute("SELECT resolved FROM links WHERE n = ?", (best.number,))
    linked_ids = {record_id for (record_id,) in rows}
    linked_ids.discard(best.id)
    for hit in hits:
        if hit.record.id in linked_ids and not hit.record.is_retired:
            hit.parts["link"] = _LINKED_FROM_THE_BEST


def _best_first(hits: list[Ranked]) -> list[Ranked]:
    """Sort by score. Equal scores go newest first, and then by id."""

    def score_and_date(hit: Ranked) -> tuple[float, str]:
        return round(hit.score, _SCORE_DIGITS), hit.record.date or ""

    by_id = sorted(hits, key=lambda hit: hit.record.id)
    return sorted(by_id, key=score_and_date, reverse=True)


def _candidates(
    db: sqlite3.Connection, question: Question, wanted: Filter, enough: int
) -> list[Ranked]:
    """Return the wanted records that keywords or meaning find, not yet scored."""
    hits: dict[int, Ranked] = {}

    def new_hits(matched: IndexedRecord, bm25: float) -> list[Ranked]:
        """Return a hit for the matched record, and for each one that has replaced it."""
        records = []
        for record in [matched, *graph.successors(db, matched)]:
            if record.number not in hits and wanted.admits(record):
                records.append(record)
        if not records:
            return []
        evidence = Evidence(db, question, matched.number)
        return [Ranked(record, matched, evidence, bm25) for record in records]

    for matched, bm25 in _by_keywords(db, question):
        for hit in new_hits(matched, bm25):
            hits[hit.record.number] = hit
        if len(hits) >= enough:
            break

    is_worth_comparing = question.record_count <= _ALWAYS_COMPARED or len(hits) < enough
    if question.vector and is_worth_comparing:
        for matched in _by_meaning(db, question.vector):
            for hit in new_hits(matched, bm25=0.0):
                if (hit.evidence.meaning or 0) >= _RELATED:
                    hits[hit.record.number] = hit
    return list(hits.values())


def _by_keywords(
    db: sqlite3.Connection, question: Question
) -> Iterator[tuple[IndexedRecord, float]]:
    """Yield each record that has one of the question's words, and its BM25 score, best first."""
    if not question.expression:
        return
    cut = fulltext.shortcut(question.searched, question.phrases, question.record_count)
    for number, score in fulltext.best_first(db, question.expression, _MOUNTED_FACTOR, cut):
        yield _by_number(db, number), score


def _by_meaning(db: sqlite3.Connection, vector: tuple[float, ...]) -> list[IndexedRecord]:
    """Return the records whose vectors differ from this one in the fewest signs."""
    # A stored vector has a byte for each dimension, and 128 stands for zero.
    extremes = bytes(255 if value >= 128 else 0 for value in vector)
    # This loop runs once for every record, so it uses a local name and plain tuples.
    from_bytes = int.from_bytes
    question_signs = from_bytes(lexicon.signs(extremes))
    cursor = db.cursor()
    cursor.row_factory = None
    distances = []
    for number, signs in cursor.execute("SELECT n, bits FROM signs"):
        if signs:
            distance = (question_signs ^ from_bytes(signs)).bit_count()
            distances.append((distance, signs, number))
    distances.sort()
    return [_by_number(db, number) for _, _, number in distances[:_NEAREST]]


def _by_number(db: sqlite3.Connection, number: int) -> IndexedRecord:
    records = query.where(db, "n = ?", number)
    if not records:
        raise sqlite3.DatabaseError("the index names a record that is not there")
    return records[0]
