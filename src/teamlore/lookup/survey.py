"""The store from above: which records link to which, and which folders of code have records."""

import posixpath
import sqlite3
from collections import Counter
from dataclasses import dataclass, field

from teamlore.briefs.freshness import FreshnessChecker
from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.index import graph, query, references
from teamlore.index.indexed import IndexedRecord, Reference
from teamlore.layouts.shelves import holder, shelves
from teamlore.lookup import views
from teamlore.system import git
from teamlore.system.project import Project

_STALE = ("changed", "missing", "expired")
# Deeper folders are counted with their ancestor at this depth.
_DEPTH = 2


@dataclass(frozen=True)
class Point:
    """A live record on the map."""

    id: str
    title: str
    topic: str
    is_stale: bool


@dataclass
class Folder:
    """A folder of code, with the ids of the records about it.

    A record is stale here if it is so anywhere, or if it names a file here that is gone.
    """

    path: str
    files: int = 0
    records: set[str] = field(default_factory=set)
    stale: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Survey:
    points: dict[str, Point]
    links: set[tuple[str, str]]
    folders: list[Folder]


def survey(project: Project) -> Survey:
    """Return the project's live records, the links among them, and the folders that they cover."""
    all_shelves = shelves(project)
    code_files = {path for path in git.working_files(project) if not holder(all_shelves, path)}

    def read_survey(verifier: Verifier, db: sqlite3.Connection) -> Survey:
        points = _points(FreshnessChecker(project, verifier), db)
        return Survey(points, _links(db, points), _folders(db, points, code_files))

    return views.read(project, read_survey, verify.WHILE_LISTING)


def _points(checker: FreshnessChecker, db: sqlite3.Connection) -> dict[str, Point]:
    points = {}
    for record in query.of_the_project(db):
        if not record.is_retired:
            is_stale = checker.freshness(record) in _STALE
            points[record.id] = Point(record.id, record.title, _topic(record), is_stale)
    return points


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


def _folders(
    db: sqlite3.Connection, points: dict[str, Point], code_files: set[str]
) -> list[Folder]:
    """Return the folders of code, those with the most records first."""
    file_counts = Counter(_folder_of(path) for path in code_files)
    folders = {path: Folder(path, count) for path, count in file_counts.items()}
    for relation in ("cites", "mentions", "covers"):
        for reference in references.of_kind(db, relation):
            point = points.get(reference.record.id)
            folder = folders.get(_folder_meant(reference))
            # A mention that leads into no folder of this project is about some other one.
            if point is None or folder is None:
                continue
            exists = _up_to_wildcard(reference.target) in code_files
            if folder.path == "." and not exists and relation != "cites":
                continue
            folder.records.add(point.id)
            is_gone = relation == "mentions" and _names_a_file(reference) and not exists
            if point.is_stale or is_gone:
                folder.stale.add(point.id)
    return sorted(
        folders.values(), key=lambda folder: (-len(folder.records), -folder.files, folder.path)
    )


def _folder_meant(reference: Reference) -> str:
    """Return the folder that a reference to a file, a folder or a pattern counts for."""
    target = _up_to_wildcard(reference.target)
    if _names_a_file(reference) or "*" in target:
        return _folder_of(target)
    return _folder_of(target.rstrip("/") + "/*")


def _names_a_file(reference: Reference) -> bool:
    if reference.relation == "covers":
        return False
    return "." in posixpath.basename(_up_to_wildcard(reference.target))


def _up_to_wildcard(pattern: str) -> str:
    """Drop what follows the first `*`: `src/**/*.py` gives `src/*`."""
    start, wildcard, _ = pattern.partition("*")
    return start + wildcard


def _folder_of(path: str) -> str:
    parts = posixpath.dirname(path).split("/")
    return "/".join(parts[:_DEPTH]) or "."
