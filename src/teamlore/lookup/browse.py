"""Searches or lists the records under a few filters, and counts what each filter could be."""

import sqlite3
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from teamlore.briefs.freshness import FreshnessChecker
from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.doubt import judge
from teamlore.index import query
from teamlore.index.indexed import IndexedRecord
from teamlore.index.query import Filter
from teamlore.lookup import resolve, search, views
from teamlore.system.project import Project

PAGE_SIZE = 50
# Only this many of the commonest tags are offered.
_MOST_TAGS = 200


@dataclass(frozen=True)
class Selection:
    """This is what a person has typed and picked. An empty value does not filter.

    `tag` is case-folded.
    """

    text: str
    type: str
    tag: str
    shelf: str
    freshness: str
    doubt: str
    retired: bool


@dataclass(frozen=True)
class Listing:
    """`records` is one page of the `total`, from the position `start` on.

    `choices` has, for each filter, how many of all the records have each value.
    """

    records: list[views.Record]
    start: int
    total: int
    choices: dict[str, dict[str, int]]


def browse(project: Project, selection: Selection, start: int, with_choices: bool) -> Listing:
    """Return a page of the selected records: the best first if there is text, else the newest.

    A `start` past the end gives the last page, since records may have gone meanwhile.
    """

    def read_listing(verifier: Verifier, db: sqlite3.Connection) -> Listing:
        resolve.mention_unreadable(project, db)
        checker = FreshnessChecker(project, verifier)
        text = search.completed(db, selection.text)
        candidates = _candidates(checker, db, text, _filter_for(selection))
        selected = [each for each in candidates if _is_as_trusted(checker, db, each, selection)]
        first = start
        if first >= len(selected):
            first = max(0, len(selected) - 1) // PAGE_SIZE * PAGE_SIZE
        page = [_view(verifier, db, each, text) for each in selected[first : first + PAGE_SIZE]]
        choices = {}
        if with_choices:
            choices = _count_choices(checker, db, selection)
        return Listing(page, first, len(selected), choices)

    return views.read(project, read_listing, verify.WHILE_LISTING)


def _candidates(
    checker: FreshnessChecker, db: sqlite3.Connection, text: str, wanted: Filter
) -> list[IndexedRecord]:
    if text:
        return search.every_match(checker, db, text, wanted, ranked_closely=PAGE_SIZE)
    admitted = [record for record in query.records(db) if wanted.admits(record)]
    return sorted(admitted, key=lambda record: record.date or "", reverse=True)


def _filter_for(selection: Selection) -> Filter:
    return Filter(
        types=_if_any(selection.type),
        tags=_if_any(selection.tag),
        shelves=_if_any(selection.shelf),
        retired=selection.retired,
    )


def _if_any(value: str) -> Sequence[str]:
    if value:
        return [value]
    return []


def _is_as_trusted(
    checker: FreshnessChecker, db: sqlite3.Connection, record: IndexedRecord, selection: Selection
) -> bool:
    """Say whether the record has the selected freshness and doubt, which the index cannot tell."""
    if selection.freshness and checker.freshness(record) != selection.freshness:
        return False
    return not selection.doubt or judge.level(checker.doubts(db, record)) == selection.doubt


def _view(
    verifier: Verifier, db: sqlite3.Connection, record: IndexedRecord, text: str
) -> views.Record:
    if text:
        return views.hit(verifier, db, record, text, score=0)
    return views.record(verifier, db, record)


def _count_choices(
    checker: FreshnessChecker, db: sqlite3.Connection, selection: Selection
) -> dict[str, dict[str, int]]:
    records = _candidates(checker, db, "", Filter(retired=selection.retired))
    tags: Counter[str] = Counter()
    for record in records:
        tags.update(record.tags)
    counts = {
        "type": Counter(record.type for record in records),
        "tag": tags,
        "shelf": Counter(record.shelf for record in records),
        "freshness": Counter(checker.freshness(record) for record in records),
        "doubt": Counter(judge.level(checker.doubts(db, record)) for record in records),
    }
    choices = {name: dict(counted) for name, counted in counts.items()}
    choices["tag"] = dict(tags.most_common(_MOST_TAGS))
    # What is picked stays on offer, or the form would drop it while the list still obeys it.
    for name, counted in counts.items():
        if picked := getattr(selection, name):
            choices[name][picked] = counted[picked]
    return choices
