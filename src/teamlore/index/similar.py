"""How close existing records are to a new text. It suggests; it cannot tell a twin from a contradiction."""

import functools
import math
import sqlite3
from collections.abc import Collection

from teamlore.index import query, rank, terms
from teamlore.index.indexed import IndexedRecord
from teamlore.index.question import Question
from teamlore.model import limits

SIMILAR = 0.4
WORTH_SHOWING = 0.15
_CANDIDATES = 10
_MOST = 3


def closest(
    db: sqlite3.Connection, title: str, text: str, least: float, but: Collection[str] = ()
) -> list[tuple[IndexedRecord, float]]:
    """The ranker's best, each with a closeness from 0 to 1."""
    whole = f"{title}\n{text}"
    in_title, in_whole = _stems(title), _stems(whole)
    found = []
    for hit in rank.ranked(db, Question(db, whole), query.Filter(), _CANDIDATES):
        other = hit.matched
        heading = _stems(f"{other.title}\n{query.fields(db, other)['description']}")
        everything = heading | _stems(query.body(db, other))
        # The first suits a short note against a long record; the second, two texts of one size.
        covered = (_share(in_title, heading) + _share(in_whole, everything)) / 2
        cosine = len(in_whole & everything) / math.sqrt(len(in_whole) * len(everything) or 1)
        closeness = max(covered, cosine, hit.evidence.meaning or 0)
        if closeness >= least and hit.row.id not in but:
            found.append((hit.row, closeness))
    return sorted(found, key=lambda pair: -pair[1])[:_MOST]


def _stems(text: str) -> set[str]:
    distinct = " ".join(dict.fromkeys(text[: limits.QUERY_CHARACTERS].split()))
    return set(map(_stem, terms.words(distinct)))


@functools.lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return terms.comparable(terms.stem(word))


def _share(part: set[str], whole: set[str]) -> float:
    return len(part & whole) / (len(part) or 1)
