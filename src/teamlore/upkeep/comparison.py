"""Finds the records that say the same or the opposite, without comparing every pair.

Two records are compared only if they share phrases, rare words or their whole title.
"""

import functools
import heapq
import itertools
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from teamlore.index import graph, likeness, query
from teamlore.index.indexed import IndexedRecord
from teamlore.index.likeness import Likeness, Text
from teamlore.index.memo import Memo, Words
from teamlore.model.record import originals

# How many of a text's runs of words, and of its rare words, stand for it.
_RUNS_SAMPLED = 24
_RARE_WORDS_SAMPLED = 4
# A text of more words than this is known by the words of its title and its gist.
_SHORT_TEXT_WORDS = 40
# More records than this with one feature are compared only with their neighbours.
_CROWD = 8
# How many of the records after it a record is compared with.
_MOST_COMPARED = 4
# Shared features are worth points. The same title alone is always enough for a comparison.
_ENOUGH_POINTS = 3
_TITLE_POINTS = _ENOUGH_POINTS
_WORD_POINTS = 1
# Short texts need fewer points: one, and another for each this many runs.
_RUNS_PER_POINT = 8
_TEXTS_CACHED = 512


class Size(NamedTuple):
    """How many distinct words, and distinct runs of three words, a record has."""

    words: int
    runs: int


class Comparison:
    """`alike[a][b]` says how two records are alike, and has each pair in both directions.

    `opposed` has the pairs of ids that disagree, by their words or by a `contradicts` link.
    """

    def __init__(
        self, db: sqlite3.Connection, memo: Memo, records: dict[str, IndexedRecord]
    ) -> None:
        self._db = db
        self._memo = memo
        self._records = records
        self._text = functools.lru_cache(maxsize=_TEXTS_CACHED)(self._read_text)
        self.alike: dict[str, dict[str, Likeness]] = {}
        self.opposed = self._declared_contradictions()

        every_key = [memo.key_of(record) for record in records.values()]
        for left_id, right_id in memo.recall("pairs to compare", every_key, self._pairs_to_compare):
            self._compare(records[left_id], records[right_id])

    def size(self, record_id: str) -> Size:
        def measure() -> tuple[int, int]:
            text = self._text(record_id)
            return len(text.words), len(text.runs)

        key = self._memo.key_of(self._records[record_id])
        return Size(*self._memo.recall("size in words", [key], measure))

    def _pairs_to_compare(self) -> tuple[tuple[str, str], ...]:
        samples = self._memo.of_each(_sample, self._records.values())
        return tuple(_candidates({record.id: _Sample(*sample) for record, sample in samples}))

    def _read_text(self, record_id: str) -> Text:
        return likeness.of_row(self._db, self._records[record_id])

    def _declared_contradictions(self) -> set[tuple[str, str]]:
        pairs = set()
        for link in graph.links_with_relation(self._db, "contradicts"):
            if not link.target_id or link.target_id == link.source.id:
                continue
            first_id, second_id = sorted([link.source.id, link.target_id])
            if first_id in self._records and second_id in self._records:
                pairs.add((first_id, second_id))
        return pairs

    def _compare(self, left: IndexedRecord, right: IndexedRecord) -> None:
        inputs = [self._memo.key_of(left), self._memo.key_of(right)]
        found = self._memo.recall("likeness", inputs, lambda: self._likeness(left, right))
        if not found or (left.id, right.id) in self.opposed:
            return
        if self._lineage(left) & self._lineage(right):
            return
        types = {left.type, right.type}
        if "person" in types and self._text(left.id).title != self._text(right.id).title:
            return

        match = Likeness(*found)
        if match.kind != likeness.OPPOSED:
            self.alike.setdefault(left.id, {})[right.id] = match
            self.alike.setdefault(right.id, {})[left.id] = match
        elif not types & {"todo", "person"}:
            self.opposed.add((left.id, right.id))

    def _likeness(self, left: IndexedRecord, right: IndexedRecord) -> tuple[str, float] | None:
        return likeness.compared(self._text(left.id), self._text(right.id))

    def _lineage(self, record: IndexedRecord) -> set[str]:
        """Return the record's id, and the ids of the records that it was copied from."""
        sources = query.fields_of(self._db, record).sources
        return {record.id, *originals(sources)}


class _Sample(NamedTuple):
    """The hashes that stand for a text. Two like texts share their smallest runs."""

    runs: tuple[int, ...]
    words: tuple[int, ...]
    title: int


def _sample(record: Words) -> tuple[tuple[int, ...], tuple[int, ...], int]:
    text = likeness.of(record.title, record.description, record.body)
    words = text.words
    if len(words) > _SHORT_TEXT_WORDS:
        words = text.title | text.gist
    smallest_runs = heapq.nsmallest(_RUNS_SAMPLED, text.runs)
    return _Sample(tuple(smallest_runs), tuple(words), hash(text.title))


def _candidates(samples: dict[str, _Sample]) -> list[tuple[str, str]]:
    """Return the pairs of ids that share enough to be worth comparing."""
    shared_points: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (points, _), record_ids in _records_by_feature(samples).items():
        for left_id, right_id in _pairs(record_ids):
            shared_points[left_id][right_id] += points

    candidates = []
    for left_id, others in shared_points.items():
        for right_id, points in others.most_common(_MOST_COMPARED):
            needed = _points_needed(samples[left_id], samples[right_id])
            if left_id != right_id and points >= needed:
                candidates.append((left_id, right_id))
    return candidates


def _records_by_feature(samples: dict[str, _Sample]) -> dict[tuple[int, int], list[str]]:
    """Map each feature, as its points and its hash, to the ids of the records that have it."""
    frequency: Counter[int] = Counter()
    for sample in samples.values():
        frequency.update(sample.words + sample.runs)
    # Most words and runs are one record's alone, and can bring no two together.
    shared = {feature for feature, count in frequency.items() if count > 1}

    holders = defaultdict(list)
    for record_id, sample in samples.items():
        shared_runs = [run for run in sample.runs if run in shared]
        shared_words = sorted(shared.intersection(sample.words))
        rare_words = sorted(shared_words, key=frequency.__getitem__)[:_RARE_WORDS_SAMPLED]
        for feature in (*shared_runs, *rare_words):
            holders[_WORD_POINTS, feature].append(record_id)
        holders[_TITLE_POINTS, sample.title].append(record_id)
    return holders


def _pairs(record_ids: list[str]) -> Iterable[tuple[str, str]]:
    if len(record_ids) > _CROWD:
        return itertools.pairwise(record_ids)
    return itertools.combinations(record_ids, 2)


def _points_needed(left: _Sample, right: _Sample) -> int:
    fewest_runs = min(len(left.runs), len(right.runs))
    return min(_ENOUGH_POINTS, 1 + fewest_runs // _RUNS_PER_POINT)
