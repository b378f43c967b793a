"""How close existing records are to a new text.

This only suggests: it cannot tell a duplicate from a contradiction.
"""

import functools
import math
import sqlite3
from collections.abc import Collection
from typing import TYPE_CHECKING

from teamlore.index import query, rank, terms
from teamlore.index.close_reading import Reader
from teamlore.index.indexed import IndexedRecord
from teamlore.index.question import Question
from teamlore.model import limits
from teamlore.system.project import Project

if TYPE_CHECKING:
    from teamlore.index.memo import Memo

# From this closeness on, whoever proposes a text is told of the record.
SIMILAR = 0.4
# From this closeness on, the reviewer sees the record beside the proposal.
WORTH_SHOWING = 0.15
# Between these two, the sentence model only orders the records.
_SURELY_UNLIKE = 0.2
_SURELY_ALIKE = 0.5
_NEARLY_THE_SAME_WORDS = 0.6
_CANDIDATES = 10
_MOST_RESULTS = 3


def closest(
    db: sqlite3.Connection,
    title: str,
    text: str,
    least: float,
    but: Collection[str] = (),
    reading_in: Project | None = None,
    with_a_rule: bool = False,
    memo: "Memo | None" = None,
) -> list[tuple[IndexedRecord, float]]:
    """Return the few closest records, each with a closeness from `least` to 1.

    The records whose ids are in `but` are left out. With `reading_in`, the sentence model has a
    say, and its cache is that project's. With `with_a_rule`, the closest rule is there too. It
    takes no record's place. With `memo`, no record's words are compared with this text twice.
    """

    def closest_on(shelves: list[str]) -> list[tuple[IndexedRecord, float]]:
        return _closest_on(db, shelves, title, text, least, but, reading_in, memo)

    rule_shelves = query.rule_shelves(db)
    if not rule_shelves:
        return closest_on([])
    found = []
    if stores := [shelf for shelf in query.counts(db) if shelf not in rule_shelves]:
        found += closest_on(stores)
    if with_a_rule:
        found += closest_on(rule_shelves)[:1]
    return found


def _closest_on(
    db: sqlite3.Connection,
    shelves: list[str],
    title: str,
    text: str,
    least: float,
    but: Collection[str],
    reading_in: Project | None,
    memo: "Memo | None",
) -> list[tuple[IndexedRecord, float]]:
    """Look on these shelves, or on all if none is named."""
    whole = f"{title}\n{text}"
    title_stems = _stems(title)
    all_stems = _stems(whole)
    question = Question(db, whole)
    hits = rank.ranked(db, question, query.Filter(shelves=shelves), _CANDIDATES)
    hits = [hit for hit in hits if hit.record.id not in but]
    by_sentences = _read_closely(reading_in, db, question, hits)
    close_records = []
    for hit in hits:
        compare = functools.partial(_by_words, db, hit.matched, title_stems, all_stems)
        if memo:
            by_words = memo.recall("closeness", [title, text, memo.key_of(hit.matched)], compare)
        else:
            by_words = compare()
        closeness = max(by_words, hit.evidence.meaning or 0)
        if hit.record in by_sentences:
            closeness = _corrected(closeness, by_sentences[hit.record])
        if closeness >= least:
            close_records.append((hit.record, closeness))
    close_records.sort(key=lambda pair: pair[1] + by_sentences.get(pair[0], 0), reverse=True)
    return close_records[:_MOST_RESULTS]


def _read_closely(
    project: Project | None, db: sqlite3.Connection, question: Question, hits: list[rank.Ranked]
) -> dict[IndexedRecord, float]:
    """Return the sentence model's closeness for each record that it can read."""
    records = [hit.record for hit in hits if hit.evidence.meaning is not None]
    if project is None or not question.sentence_model or not records:
        return {}
    results = Reader(project).closeness_or_none(db, question, records) or []
    return {record: result.overall for record, result in zip(records, results, strict=False)}


def _corrected(by_words: float, by_sentences: float) -> float:
    """Let the sentence model overrule the words where it is sure, unless nearly all are shared."""
    if by_sentences >= _SURELY_ALIKE:
        return max(by_words, by_sentences)
    if by_sentences < _SURELY_UNLIKE and by_words < _NEARLY_THE_SAME_WORDS:
        return min(by_words, by_sentences)
    return by_words


def _by_words(
    db: sqlite3.Connection, record: IndexedRecord, title_stems: set[str], all_stems: set[str]
) -> float:
    description = query.fields_of(db, record).description
    its_heading = _stems(f"{record.title}\n{description}")
    its_stems = its_heading | _stems(query.body(db, record))
    # Coverage suits a short note against a long record, and the cosine two texts of one size.
    coverage = (_share(title_stems, its_heading) + _share(all_stems, its_stems)) / 2
    cosine = len(all_stems & its_stems) / math.sqrt(len(all_stems) * len(its_stems) or 1)
    return max(coverage, cosine)


def _stems(text: str) -> set[str]:
    distinct_chunks = dict.fromkeys(text[: limits.QUERY_CHARACTERS].split())
    return {_stem(word) for word in terms.words(" ".join(distinct_chunks))}


@functools.lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return terms.comparable(terms.stem(word))


def _share(part: set[str], whole: set[str]) -> float:
    """Return how much of `part` is in `whole`."""
    return len(part & whole) / (len(part) or 1)
