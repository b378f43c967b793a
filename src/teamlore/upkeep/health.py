"""The store in figures."""

import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from teamlore.briefs.freshness import FreshnessChecker
from teamlore.index import database, query, rank, tokens
from teamlore.index.indexed import IndexedLink, IndexedRecord
from teamlore.index.question import Question
from teamlore.upkeep import run
from teamlore.upkeep.findings import (
    broken_link,
    conflict_markers,
    disputed,
    expired,
    finished_todo,
    ignored_by_git,
    ignored_setting,
    indexes,
    marked_obsolete,
    orphan,
    outdated_rule,
    promotable,
    stale,
    status_note,
    unportable_name,
    unreadable,
)
from teamlore.upkeep.scope import Scope

# The checks that cost little more than listing the records.
_QUICK_CHECKS = (
    unreadable,
    unportable_name,
    ignored_by_git,
    ignored_setting,
    conflict_markers,
    disputed,
    indexes,
    expired,
    finished_todo,
    marked_obsolete,
    status_note,
    stale,
    outdated_rule,
    promotable,
)
_LARGEST_SHOWN = 3
# The search that is timed asks for as many hits as a person's does by default.
_TIMED_HITS = 10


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
    """These are links between records. `unlinked` counts records with none in either direction."""

    count: int
    per_record: float
    unlinked: int
    broken: int


@dataclass(frozen=True)
class Index:
    """`updated` is when a change on the shelves last reached the index.

    `search_ms` is how long the ranking of one search took just now.
    """

    updated: str | None
    search_ms: float


@dataclass(frozen=True)
class Health:
    """These describe the live records. `errors` and `fixable` come from the quick checks only."""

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
    every_record = query.of_the_project(scope.db)
    live = [record for record in every_record if not record.is_retired]
    links = [link for link in scope.links if not link.source.is_retired]
    checker = FreshnessChecker(scope.project, scope.verifier)

    findings = run.run_checks(scope, _QUICK_CHECKS).findings
    broken_links = list(broken_link.among(scope, links))
    errors = [finding for finding in findings if finding.level == "error"]
    fixable = [finding for finding in findings if finding.fix]
    mendable = [link for link, moved in broken_links if moved and scope.can_change(link.source)]

    return Health(
        by_type=_tally(record.type for record in live),
        by_freshness=_tally(checker.freshness(record) for record in live),
        by_review=_tally(record.review for record in live),
        retired=len(every_record) - len(live),
        size=_size(scope, live),
        links=_links(live, links, len(broken_links)),
        index=Index(database.last_updated(scope.db), _time_a_search(scope, live)),
        errors=len(errors),
        fixable=len(fixable) + len(mendable),
    )


def _tally(values: Iterable[str]) -> dict[str, int]:
    """Count each value, and put the most frequent first."""
    return dict(Counter(values).most_common())


def _size(scope: Scope, live: list[IndexedRecord]) -> Size:
    sizes: Counter[str] = Counter()
    for record in live:
        sizes[record.id] = scope.tokens_in(query.whole_text(scope.db, record))
    largest = [Largest(name, size) for name, size in sizes.most_common(_LARGEST_SHOWN)]
    counted_by = tokens.NAME if scope.count_tokens else "estimate"
    return Size(sizes.total(), counted_by, largest)


def _links(live: list[IndexedRecord], links: list[IndexedLink], broken: int) -> Links:
    pairs = set()
    for link in links:
        if link.target_id and link.target_id != link.source.id:
            pairs.add((link.source.id, link.target_id))
    unlinked = {record.id for record in live} - orphan.linked_ids(links)
    per_record = len(pairs) / max(len(live), 1)
    return Links(len(pairs), round(per_record, 2), len(unlinked), broken)


def _time_a_search(scope: Scope, live: list[IndexedRecord]) -> float:
    """Return the milliseconds that a search for the first record's title takes."""
    words = live[0].title if live else ""
    started = time.perf_counter()
    rank.ranked(scope.db, Question(scope.db, words), query.Filter(), _TIMED_HITS)
    return round((time.perf_counter() - started) * 1000, 1)
