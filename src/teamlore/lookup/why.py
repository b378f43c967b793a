"""The records that cite, mention or cover some files, most important first."""

import os
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass

from teamlore.briefs import files
from teamlore.briefs.freshness import FreshnessChecker
from teamlore.citations.verify import Verifier
from teamlore.lookup import resolve, views
from teamlore.model import citation as citations
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.messages import Message
from teamlore.system.project import Project

USUAL_LIMIT = 50


@dataclass(frozen=True)
class FileHit(views.Hit):
    """`relation` is `cites`, `mentions` or `covers`: the closest tie that the record has to `target`."""

    relation: str
    target: str


@dataclass(frozen=True)
class Selection:
    hits: list[FileHit]
    omitted: int


def why(project: Project, paths: Sequence[str], limit: int = USUAL_LIMIT) -> Selection:
    if limit < 0:
        raise UsageError(
            Message("The limit is {limit}.", limit=limit), Message("Ask for at least one hit.")
        )
    wanted = [_from_root(project, path) for path in paths]

    def select(code: Verifier, db: sqlite3.Connection) -> Selection:
        resolve.mention_unreadable(project, db)
        hits = [hit for hit in concerning(code, db, wanted) if views.is_delivered(project, hit)]
        for path in (path for path in wanted if not hits and not os.path.lexists(project.at(path))):
            project.notify(Message("{path} does not exist.", path=path))
        return Selection(hits[:limit], max(0, len(hits) - limit))

    return views.read(project, select)


def concerning(code: Verifier, db: sqlite3.Connection, paths: Sequence[str]) -> list[FileHit]:
    folders = tuple(
        f"{path}/".lstrip("/") for path in paths if os.path.isdir(code.project.at(path))
    )
    inside = [file for file in code.tree.files if file.startswith(folders)] if folders else []
    hits = []
    for tie in files.concerning(
        FreshnessChecker(code.project, code), db, dict.fromkeys([*paths, *inside])
    ):
        hit = views.hit(code, db, tie.row, tie.target * (tie.relation == "mentions"), tie.score)
        hits.append(FileHit(**vars(hit), relation=tie.relation, target=tie.target))
    return hits


def _from_root(project: Project, typed: str) -> str:
    """A path that no longer exists is a fair question too."""
    options = [*project.possible_paths(typed), *project.possible_paths(citations.parse(typed).path)]
    if not options:
        raise TeamloreError(
            "outside-root",
            Message("{typed} is outside the project.", typed=typed),
            Message("Name a file or folder inside it."),
        )
    return next((path for path in options if os.path.lexists(project.at(path))), options[0])
