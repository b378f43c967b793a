"""The store from above: which records link to which, and which of them are in doubt or stale."""

import sqlite3
from dataclasses import dataclass

from teamlore.briefs.freshness import FreshnessChecker
from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.index import graph, query
from teamlore.index.indexed import IndexedRecord
from teamlore.lookup import views
from teamlore.system.project import Project

_STALE = ("changed", "missing", "expired")


@dataclass(frozen=True)
class Point:
    """A live record on the map. `is_doubted` says that it is in high doubt."""

    id: str
    title: str
    topic: str
    freshness: str
    is_doubted: bool

    @property
    def is_stale(self) -> bool:
        return self.freshness in _STALE


@dataclass(frozen=True)
class Survey:
    points: dict[str, Point]
    links: set[tuple[str, str]]


def survey(project: Project) -> Survey:
    """Return the project's live records and the links among them. Rules count if in doubt."""

    def read_survey(verifier: Verifier, db: sqlite3.Connection) -> Survey:
        checker = FreshnessChecker(project, verifier)
        own_records = set(query.of_the_project(db))
        points = {}
        for record in listed(db):
            if record in own_records or checker.is_in_high_doubt(db, record):
                points[record.id] = point_of(checker, db, record)
        return Survey(points, _links(db, points))

    return views.read(project, read_survey, verify.WHILE_LISTING)


def listed(db: sqlite3.Connection) -> list[IndexedRecord]:
    """Return the records that `list` shows, in its order."""
    usual = query.Filter()
    return [record for record in query.records(db) if usual.admits(record)]


def point_of(checker: FreshnessChecker, db: sqlite3.Connection, record: IndexedRecord) -> Point:
    return Point(
        id=record.id,
        title=record.title,
        topic=_topic(record),
        freshness=checker.freshness(record),
        is_doubted=checker.is_in_high_doubt(db, record),
    )


def _topic(record: IndexedRecord) -> str:
    """Return the record's first folder on its shelf, or else its type, after the shelf's name."""
    shelf, _, name = record.id.rpartition(":")
    topic = record.type
    if "/" in name:
        topic = name.partition("/")[0]
    if shelf:
        return f"{shelf}:{topic}"
    return topic


def _links(db: sqlite3.Connection, points: dict[str, Point]) -> set[tuple[str, str]]:
    """Return each pair of linked points once, whichever way the link goes."""
    pairs = set()
    for link in graph.links_between_records(db):
        source = link.source.id
        target = link.target_id
        if source in points and target in points and source != target:
            pairs.add((min(source, target), max(source, target)))
    return pairs
