"""The store from above: which records link to which, and which folders of the code have knowledge."""

import posixpath
import sqlite3
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from teamlore.briefs.freshness import FreshnessChecker
from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.index import graph, query, references
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts.shelves import holder, shelves
from teamlore.lookup import views
from teamlore.system import git
from teamlore.system.project import Project

STALE = ("changed", "missing", "expired")
_DEPTH = 2


@dataclass(frozen=True)
class Point:
    id: str
    title: str
    topic: str
    is_stale: bool


@dataclass
class Folder:
    """A record is stale here if it is so anywhere, or if it names a file here that is gone."""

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
    own = shelves(project)
    code_files = {path for path in git.working_files(project) if not holder(own, path)}

    def made(verifier: Verifier, db: sqlite3.Connection) -> Survey:
        code = FreshnessChecker(project, verifier)
        rows = [row for row in query.of_the_project(db) if row.status != "deprecated"]
        points = {r.id: Point(r.id, r.title, _topic(r), code.freshness(r) in STALE) for r in rows}
        ends = (
            (link.source.id, link.target_id)
            for link in graph.links_between_records(db)
            if link.target_id
        )
        links = {
            (min(pair), max(pair))
            for pair in ends
            if pair[0] != pair[1] and all(end in points for end in pair)
        }
        return Survey(points, links, _folders(db, points, code_files))

    return views.read(project, made, verify.WHILE_LISTING)


def _topic(row: IndexedRecord) -> str:
    """Its first folder on its shelf, or else its type."""
    shelf, _, name = row.id.rpartition(":")
    return f"{shelf}{':' * bool(shelf)}{name.partition('/')[0] if '/' in name else row.type}"


def _folder_of(path: str) -> str:
    return "/".join(posixpath.dirname(path).split("/")[:_DEPTH]) or "."


def _folders(
    db: sqlite3.Connection, points: dict[str, Point], code_files: set[str]
) -> list[Folder]:
    found = {
        path: Folder(path, count) for path, count in Counter(map(_folder_of, code_files)).items()
    }
    about = defaultdict(set)
    for relation in ("cites", "mentions", "covers"):
        for tie in references.of_kind(db, relation):
            target = tie.target.partition("*")[0] + "*" * ("*" in tie.target)
            is_a_file = relation != "covers" and "." in posixpath.basename(target)
            folder = _folder_of(target if is_a_file or "*" in target else f"{target.rstrip('/')}/*")
            if tie.record.id not in points:
                continue
            # A mention that leads into no folder of this project is about some other one.
            if folder in found and (folder != "." or target in code_files or relation == "cites"):
                about[folder].add(
                    (
                        tie.record.id,
                        is_a_file and relation == "mentions" and target not in code_files,
                    )
                )
    for path, ties in about.items():
        found[path].records = {name for name, _ in ties}
        found[path].stale = {name for name, is_gone in ties if is_gone or points[name].is_stale}
    return sorted(
        found.values(), key=lambda folder: (-len(folder.records), -folder.files, folder.path)
    )
