"""How close existing records are to a new text.

This only suggests: it cannot tell a duplicate from a contradiction.
"""

import functools
import math
import sqlite3
from collections.abc import Collection

from teamlore.index import query, rank, terms
from teamlore.index.close_reading import Reader
from teamlore.index.indexed import IndexedRecord
from teamlore.index.question import Question
from teamlore.model import limits
from teamlore.system.project import Project

# From this closeness on, whoever proposes a text is told of the record.
SIMILAR = 0.4
# From this closeness on, the reviewer sees the record beside the proposal.
WORTH_SHOWING = 0.15
_CANDIDATES = 10
_MOST_RESULTS = 3


def closest(
    db: sqlite3.Connection,
    title: str,
    text: str,
    least: float,
    but: Collection[str] = (),
    reading_in: Project | None = None,
) -> list[tuple[IndexedRecord, float]]:
    """Return the few closest records, each with a closeness from `least` to 1.

    The records whose ids are in `but` are left out. With `reading_in`, the sentence model has a
    say in which of those that are close enough come first.
    """
    whole = f"{title}\n{text}"
    title_stems = _stems(title)
    all_stems = _stems(whole)
    question = Question(db, whole)
    close_records = []
    for hit in rank.ranked(db, question, query.Filter(), _CANDIDATES):
        if hit.record.id in but:
            continue
        closeness = _closeness(db, hit, title_stems, all_stems)
        if closeness >= least:
            close_records.append((hit.record, closeness))
    close_records.sort(key=lambda record_and_closeness: -record_and_closeness[1])
    if reading_in and question.sentence_model and len(close_records) > 1:
        close_records = _read_closely(reading_in, db, question, close_records)
    return close_records[:_MOST_RESULTS]


def _read_closely(
    project: Project,
    db: sqlite3.Connection,
    question: Question,
    close_records: list[tuple[IndexedRecord, float]],
) -> list[tuple[IndexedRecord, float]]:
    """Sort by the sum of each closeness and the sentence model's."""
    records = [record for record, _ in close_records]
    results = Reader(project).closeness_or_none(db, question, records)
    if results is None:
        return close_records
    by_sentences = dict(zip(records, results, strict=True))
    return sorted(
        close_records, key=lambda pair: pair[1] + by_sentences[pair[0]].overall, reverse=True
    )


def _closeness(
    db: sqlite3.Connection, hit: rank.Ranked, title_stems: set[str], all_stems: set[str]
) -> float:
    description = query.fields_of(db, hit.matched).description
    its_heading = _stems(f"{hit.matched.title}\n{description}")
    its_stems = its_heading | _stems(query.body(db, hit.matched))
    # Coverage suits a short note against a long record, and the cosine two texts of one size.
    coverage = (_share(title_stems, its_heading) + _share(all_stems, its_stems)) / 2
    cosine = len(all_stems & its_stems) / math.sqrt(len(all_stems) * len(its_stems) or 1)
    return max(coverage, cosine, hit.evidence.meaning or 0)


def _stems(text: str) -> set[str]:
    distinct_chunks = dict.fromkeys(text[: limits.QUERY_CHARACTERS].split())
    return {_stem(word) for word in terms.words(" ".join(distinct_chunks))}


@functools.lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return terms.comparable(terms.stem(word))


def _share(part: set[str], whole: set[str]) -> float:
    """Return how much of `part` is in `whole`."""
    return len(part & whole) / (len(part) or 1)
