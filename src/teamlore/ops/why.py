"""The records that cite, mention or cover some files, most important first."""

import os
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass

from teamlore.citations import suggest
from teamlore.citations.verify import Verifier
from teamlore.index import query, rank
from teamlore.index.query import Row
from teamlore.index.rank import Ranked
from teamlore.model import citation as citations
from teamlore.model import globs
from teamlore.model.errors import TeamloreError
from teamlore.ops import lookup, views
from teamlore.system.project import Project

DEFAULT_LIMIT = 50
_WEIGHTS = {"cites": 0.3, "mentions": 0.2, "covers": 0.1}
_URGENT = 0.6


@dataclass(frozen=True)
class FileHit(views.Hit):
    """`relation` is `cites`, `mentions` or `covers`: the closest tie that the record has to `target`."""

    relation: str
    target: str


@dataclass(frozen=True)
class Selection:
    hits: list[FileHit]
    omitted: int


def why(project: Project, paths: Sequence[str], limit: int = DEFAULT_LIMIT) -> Selection:
    wanted = [_from_root(project, path) for path in paths]

    def select(code: Verifier, db: sqlite3.Connection) -> Selection:
        lookup.mention_unreadable(project, db)
        hits = concerning(code, db, wanted)
        return Selection(hits[:limit], max(0, len(hits) - limit))

    return views.read(project, select)


def concerning(code: Verifier, db: sqlite3.Connection, paths: Sequence[str]) -> list[FileHit]:
    folders = tuple(f"{path}/".lstrip("/") for path in paths if os.path.isdir(code.project.at(path)))
    inside = [file for file in code.tree.files if file.startswith(folders)] if folders else []
    files = dict.fromkeys([*paths, *inside])
    by_name = {file.rpartition("/")[2] for file in files}
    ties: dict[int, tuple[Row, str, str]] = {}
    for row in query.cited(db):
        for cited in query.citations(row):
            now = cited.path if cited.path in files else code.verdict(cited, row["path"]).now
            if now and (path := now if now in files else citations.parse(now).path) in files:
                ties.setdefault(row["n"], (row, "cites", path))
    for row in query.mentions(db):
        if row["target"].rpartition("/")[2] in by_name:
            meant = row["target"] if row["target"] in files else suggest.file_meant(code.tree, row["target"])
            if meant and meant in files:
                ties.setdefault(row["n"], (row, "mentions", meant))
    for row in query.patterns(db):
        if covered := next((file for file in files if globs.covers(row["target"], file)), None):
            ties.setdefault(row["n"], (row, "covers", covered))
    hits = sorted((_hit(code, db, *tie) for tie in ties.values()), key=lambda hit: hit.id)
    return sorted(hits, key=lambda hit: (hit.score, hit.date or ""), reverse=True)


def _hit(code: Verifier, db: sqlite3.Connection, row: Row, relation: str, target: str) -> FileHit:
    hit = views.hit(code, db, Ranked(row, 0, row), target if relation == "mentions" else "", 0)
    score = _URGENT * (hit.severity != "standard") + _WEIGHTS[relation] + 0.1 * rank.trust(hit.freshness)
    return FileHit(**{**vars(hit), "score": round(score, 3)}, relation=relation, target=target)


def _from_root(project: Project, typed: str) -> str:
    """A path that no longer exists is a fair question too."""
    options = [*project.possible_paths(typed), *project.possible_paths(citations.parse(typed).path)]
    if not options:
        raise TeamloreError("outside-root", f"{typed} is outside the project.", "Name a file or folder inside it.")
    return next((path for path in options if os.path.lexists(project.at(path))), options[0])
