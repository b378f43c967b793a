"""The store in figures."""

import time
from collections import Counter
from dataclasses import dataclass

from teamlore.briefs import wording
from teamlore.briefs.freshness import FreshnessChecker
from teamlore.index import database, graph, query, rank, tokens
from teamlore.index.question import Question
from teamlore.upkeep import run
from teamlore.upkeep.findings import (
    age,
    files,
    indexes,
    links,
    merge_conflicts,
    promotion,
    supersession,
)
from teamlore.upkeep.scope import Scope

# The checks that cost little more than listing the records.
_QUICK = (files, merge_conflicts, supersession, indexes, age, promotion)
_LARGEST = 3


@dataclass(frozen=True)
class Largest:
    record: str
    tokens: int


@dataclass(frozen=True)
class Size:
    """`counted_by` is `cl100k_base`, or `estimate`."""

    tokens: int
    counted_by: str
    largest: list[Largest]


@dataclass(frozen=True)
class Links:
    """Between records. `unlinked` counts those with none in either direction."""

    count: int
    per_record: float
    unlinked: int
    broken: int


@dataclass(frozen=True)
class Index:
    """`updated` is when a change on the shelves last reached it. `search_ms` is one search's ranking, just now."""

    updated: str | None
    search_ms: float


@dataclass(frozen=True)
class Health:
    """Of the project's live records. `errors` and `fixable` are from the quick checks only."""

    by_type: dict[str, int]
    by_freshness: dict[str, int]
    by_review: dict[str, int]
    retired: int
    size: Size
    links: Links
    index: Index
    errors: int
    fixable: int


def health(scope: Scope) -> Health:
    db, code = scope.db, FreshnessChecker(scope.project, scope.verifier)
    every = query.of_the_project(db)
    rows = [row for row in every if row.status != "deprecated"]
    sizes = Counter(
        {row.id: (scope.count or wording.tokens)(query.whole_text(db, row)) for row in rows}
    )
    written = [
        link for link in graph.links_in_the_project(db) if link.source.status != "deprecated"
    ]
    pairs = {
        (link.source.id, link.target_id)
        for link in written
        if link.target_id not in (None, link.source.id)
    }
    started = time.perf_counter()
    rank.ranked(db, Question(db, rows[0].title if rows else ""), query.Filter(), 10)
    elapsed = time.perf_counter() - started
    notices = run.notices(scope, _QUICK)[0]
    broken = list(links.broken(scope, written))
    return Health(
        by_type=dict(Counter(row.type for row in rows).most_common()),
        by_freshness=dict(Counter(code.freshness(row) for row in rows).most_common()),
        by_review=dict(Counter(row.review for row in rows).most_common()),
        retired=len(every) - len(rows),
        size=Size(
            sizes.total(),
            tokens.NAME if scope.count else "estimate",
            [Largest(*item) for item in sizes.most_common(_LARGEST)],
        ),
        links=Links(
            len(pairs),
            round(len(pairs) / (len(rows) or 1), 2),
            len(sizes.keys() - links.linked(written)),
            len(broken),
        ),
        index=Index(database.meta(db, "updated"), round(elapsed * 1000, 1)),
        errors=sum(notice.level == "error" for notice in notices),
        fixable=sum(bool(notice.fix) for notice in (*notices, *broken)),
    )
