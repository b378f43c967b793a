"""The repository as a tree, with the records that are about each folder and file."""

import os
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from teamlore.briefs.freshness import FreshnessChecker
from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.index import query, references
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts.shelves import holder, shelves
from teamlore.lookup import survey, views
from teamlore.lookup.survey import Point
from teamlore.model import citation, globs
from teamlore.model.citation import Citation
from teamlore.system import git
from teamlore.system.project import Project
from teamlore.system.removals import Removals


@dataclass
class Place:
    """A folder or a file, with the ids of the records about it or about anything in it.

    - `citing` cite code here, or did until it went.
    - `naming` mention a path here, or have a pattern in `paths` that starts here.
    - `stale` have a citation here that is `changed` or `missing`, or cite here and have expired.
    - `doubted` are in high doubt because of a change here.
    """

    path: str
    files: int = 0
    is_folder: bool = False
    is_gone: bool = False
    children: list["Place"] = field(default_factory=list)
    citing: set[str] = field(default_factory=set)
    naming: set[str] = field(default_factory=set)
    stale: set[str] = field(default_factory=set)
    doubted: set[str] = field(default_factory=set)

    @property
    def records(self) -> set[str]:
        return self.citing | self.naming | self.stale | self.doubted


@dataclass(frozen=True)
class CodeTree:
    """`root` has every folder, and those files that a record is about.

    `nowhere` has what is stale or in doubt for a reason that no path here can be blamed for.
    """

    root: Place
    nowhere: Place
    points: dict[str, Point]


def code_tree(project: Project) -> CodeTree:
    """Return the tree for the records that `list` shows."""

    def read_tree(verifier: Verifier, db: sqlite3.Connection) -> CodeTree:
        builder = _Builder(verifier, db)
        for record in survey.listed(db):
            builder.add(record)
        return builder.finished()

    return views.read(project, read_tree, verify.WHILE_LISTING)


class _Builder:
    def __init__(self, verifier: Verifier, db: sqlite3.Connection) -> None:
        self._project = verifier.project
        self._verifier = verifier
        self._db = db
        self._checker = FreshnessChecker(verifier.project, verifier)
        self._points: dict[str, Point] = {}
        self._nowhere = Place("")
        self._places = {"": Place("", is_folder=True)}
        self._ways: dict[str, list[Place]] = {}
        self._files = _code_files(verifier)
        for folder, count in Counter(path.rpartition("/")[0] for path in self._files).items():
            for place in self._down_to(folder):
                place.files += count
                place.is_folder = True
        self._folders = set(self._places)

    def add(self, record: IndexedRecord) -> None:
        """Count a record at its citations, and at the evidence against it."""
        point = survey.point_of(self._checker, self._db, record)
        self._points[record.id] = point
        invented = [cited for cited in record.cites if self._never_was_here(record, cited)]
        for cited in record.cites:
            self._add_citation(record, cited, is_here=cited not in invented)
        if record.has_expired and not record.cites:
            self._nowhere.stale.add(record.id)

        for doubt in self._checker.doubts(self._db, record):
            if doubt.level != "high":
                continue
            if not doubt.path or doubt.cited in invented:
                self._nowhere.doubted.add(record.id)
                continue
            for place in self._down_to(doubt.path):
                place.doubted.add(record.id)

    def _add_citation(self, record: IndexedRecord, cited: Citation, is_here: bool) -> None:
        verdict = self._verifier.verdict(cited, record.path)
        is_stale = verdict.state in ("changed", "missing") or record.has_expired
        if not is_here:
            if is_stale:
                self._nowhere.stale.add(record.id)
            return
        if verdict.now:
            cited = citation.parse(verdict.now)
        for place in self._down_to(cited.path):
            place.citing.add(record.id)
            if is_stale:
                place.stale.add(record.id)

    def _never_was_here(self, record: IndexedRecord, cited: Citation) -> bool:
        """Say whether a citation is of another repository, or of a path that git never had."""
        if record.repository or not _is_plain(cited.path):
            return True
        # A fingerprint was made from the file.
        if cited.fingerprint or self._exists(cited.path):
            return False
        return self._removals.last(cited.path) is None

    def finished(self) -> CodeTree:
        for record_id, path in [*self._mentioned(), *self._covered()]:
            for place in self._down_to(path):
                place.naming.add(record_id)
        # A place was made after its folder, so this comes to it before that folder.
        for path, place in reversed(self._places.items()):
            if path in self._files:
                place.files = 1
            if place.children:
                place.is_folder = True
                # A deletion may leave the empty folder behind.
                place.is_gone = not place.files and all(inner.is_gone for inner in place.children)
            else:
                place.is_gone = not self._exists(path)
        return CodeTree(self._places[""], self._nowhere, self._points)

    def _mentioned(self) -> Iterator[tuple[str, str]]:
        """Yield each record with each path that it mentions, if that is here or was lost."""
        for reference in references.of_kind(self._db, "mentions"):
            record = reference.record
            if record.id not in self._points:
                continue
            target = reference.target.rstrip("/")
            lost = [doubt.path for doubt in self._checker.doubts(self._db, record)]
            if target in self._files or target in self._folders or target in lost:
                yield record.id, target
                continue
            meant = self._only_file_ending_in(target)
            if meant:
                yield record.id, meant

    def _only_file_ending_in(self, ending: str) -> str | None:
        same_name = self._files_by_name.get(ending.rpartition("/")[2], [])
        last_parts = f"/{ending}"
        matches = (path for path in same_name if path.endswith(last_parts))
        first = next(matches, None)
        if next(matches, None):
            return None
        return first

    def _covered(self) -> Iterator[tuple[str, str]]:
        for reference in references.of_kind(self._db, "covers"):
            record = reference.record
            if record.id not in self._points:
                continue
            patterns = query.fields_of(self._db, record).paths
            for pattern in globs.alternatives(reference.target):
                for path in self._starts_of(pattern):
                    if not globs.is_excepted(patterns, path):
                        yield record.id, path

    def _starts_of(self, pattern: str) -> list[str]:
        """Return the paths that a pattern names before its first wildcard."""
        parts = []
        for part in pattern.split("/"):
            if "*" in part or "?" in part:
                break
            if part not in ("", "."):
                parts.append(part)
        start = "/".join(parts)
        if start and "/" not in pattern.rstrip("/"):
            # A bare name matches at any depth.
            return self._folders_by_name.get(start, []) + self._files_by_name.get(start, [])
        if start in self._files or start in self._folders:
            return [start]
        return []

    def _down_to(self, path: str) -> list[Place]:
        """Return the root and each place on the way to this one. Those that are new are made."""
        if path in self._ways:
            return self._ways[path]
        way = [self._places[""]]
        prefix = ""
        for name in filter(None, path.split("/")):
            place = self._places.get(prefix + name)
            if place is None:
                place = Place(prefix + name)
                self._places[place.path] = place
                way[-1].children.append(place)
            way.append(place)
            prefix = f"{place.path}/"
        self._ways[path] = way
        return way

    def _exists(self, path: str) -> bool:
        if path in self._files or path in self._folders:
            return True
        return os.path.lexists(self._project.at(path))

    @cached_property
    def _files_by_name(self) -> dict[str, list[str]]:
        return _by_name(self._files)

    @cached_property
    def _folders_by_name(self) -> dict[str, list[str]]:
        return _by_name(self._folders)

    @cached_property
    def _removals(self) -> Removals:
        return Removals(self._project)


def _by_name(paths: set[str]) -> dict[str, list[str]]:
    by_name = defaultdict(list)
    for path in paths:
        by_name[path.rpartition("/")[2]].append(path)
    return by_name


def _code_files(verifier: Verifier) -> set[str]:
    """Return the files that are on no shelf, without those that are deleted but still tracked."""
    project = verifier.project
    paths = set(git.working_files(project) or verifier.tree.files)
    # Unlike `ls-files --deleted`, this looks at the files with several threads.
    deleted = git.run(project, "diff-files", "-z", "--name-only", "--diff-filter=D")
    all_shelves = shelves(project)
    prefixes = tuple(shelf.prefix for shelf in all_shelves)
    shelved = [path for path in paths if path.startswith(prefixes) and holder(all_shelves, path)]
    return paths.difference(git.fields(deleted), shelved)


def _is_plain(path: str) -> bool:
    """Say whether a path stays inside the repository."""
    return not os.path.isabs(path) and ".." not in path.split("/")
