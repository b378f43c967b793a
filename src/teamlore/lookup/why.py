"""The records that cite, mention or cover some files, most important first, and their history."""

import os
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass

from teamlore.briefs import files
from teamlore.briefs.freshness import FreshnessChecker
from teamlore.citations.verify import Verifier
from teamlore.constraints import constraint
from teamlore.layouts import shelves
from teamlore.lookup import past, resolve, targets, views
from teamlore.model import globs
from teamlore.model.errors import UsageError
from teamlore.model.messages import Message
from teamlore.system.project import Project

USUAL_LIMIT = 50


@dataclass(frozen=True)
class FileHit(views.Hit):
    """`relation` is the closest one that the record has to `target`: cites, mentions or covers."""

    relation: str
    target: str


@dataclass(frozen=True)
class Selection:
    hits: list[FileHit]
    omitted: int
    history: list[past.Change]


def why(project: Project, paths: Sequence[str], limit: int = USUAL_LIMIT) -> Selection:
    """Return the records about these files or folders, and the commits behind the files.

    The records about a named symbol or line come first. What a strict team withholds is left out.
    """
    if limit < 0:
        message = Message("The limit is {limit}.", limit=limit)
        raise UsageError(message, Message("Ask for at least one hit."))
    all_named = [targets.from_root(project, path) for path in paths]
    from_root = [named.path for named in all_named]

    def read_selection(verifier: Verifier, db: sqlite3.Connection) -> Selection:
        resolve.mention_unreadable(project, db)
        all_hits = concerning(verifier, db, from_root)
        all_hits += _constraining(verifier, db, from_root, {hit.id for hit in all_hits})
        hits = [hit for hit in all_hits if views.is_delivered(project, hit)]
        if not hits:
            _mention_missing(project, from_root)
        asked = [targets.located(verifier.tree, named) for named in all_named]
        hits.sort(key=lambda hit: -targets.closeness(verifier.tree, hit, asked))
        history = past.history(verifier.tree, asked)
        return Selection(hits=hits[:limit], omitted=max(0, len(hits) - limit), history=history)

    return views.read(project, read_selection)


def concerning(verifier: Verifier, db: sqlite3.Connection, paths: Sequence[str]) -> list[FileHit]:
    """Return every record about these paths from the root. A folder stands for its files too."""
    checker = FreshnessChecker(verifier.project, verifier)
    # A dict keeps the order, and tells at once whether it holds a path.
    all_paths = dict.fromkeys([*paths, *_files_inside(verifier, paths)])
    hits = []
    for match in files.concerning(checker, db, all_paths):
        # The snippet shows the place where a record mentions the file.
        snippet_query = ""
        if match.relation == "mentions":
            snippet_query = match.target
        hit = views.hit(verifier, db, match.record, snippet_query, match.score)
        hits.append(FileHit(**vars(hit), relation=match.relation, target=match.target))
    return hits


def _constraining(
    verifier: Verifier, db: sqlite3.Connection, paths: Sequence[str], listed_ids: set[str]
) -> list[FileHit]:
    """Return the other records whose `forbid` covers one of the files, though no pattern does."""
    forbidding = {}
    for record, stated in constraint.stated(db):
        is_pathless = not globs.without_exceptions(stated.paths)
        if stated.kind == "forbid" and is_pathless and record.id not in listed_ids:
            forbidding[record] = stated
    if not forbidding:
        return []

    project = verifier.project
    every_shelf = shelves.every(project)
    named_files = [path for path in paths if not os.path.isdir(project.at(path))]
    all_files = [*named_files, *_files_inside(verifier, paths)]
    code_files = [file for file in all_files if not constraint.is_memory(every_shelf, file)]
    checker = FreshnessChecker(project, verifier)
    hits = []
    for record, stated in forbidding.items():
        target = next(filter(stated.covers, code_files), None)
        if target:
            match = files.FileMatch(record, "covers", target, checker.freshness(record))
            hit = views.hit(verifier, db, record, "", match.score)
            hits.append(FileHit(**vars(hit), relation=match.relation, target=target))
    return hits


def _files_inside(verifier: Verifier, paths: Sequence[str]) -> list[str]:
    """Return the repository's files under those of the paths that are folders."""
    folders = [path for path in paths if os.path.isdir(verifier.project.at(path))]
    if not folders:
        return []
    # The root's path is empty, and so is its prefix.
    prefixes = tuple(f"{folder}/".lstrip("/") for folder in folders)
    return [file for file in verifier.tree.files if file.startswith(prefixes)]


def _mention_missing(project: Project, paths: list[str]) -> None:
    for path in paths:
        if not os.path.lexists(project.at(path)):
            project.notify(Message("{path} does not exist.", path=path))
