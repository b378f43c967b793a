"""Ranked search."""

import sqlite3

from teamlore.briefs.code import Code
from teamlore.citations.verify import Verifier
from teamlore.index import rank
from teamlore.index.query import Filter
from teamlore.model.errors import UsageError
from teamlore.ops import lookup, views
from teamlore.system.project import Project

DEFAULT_LIMIT = 10


def search(project: Project, text: str, wanted: Filter, limit: int = DEFAULT_LIMIT) -> list[views.Hit]:
    if limit < 1:
        raise UsageError(f"The limit is {limit}.", "Ask for at least one hit.")

    def hits(code: Verifier, db: sqlite3.Connection) -> list[views.Hit]:
        lookup.mention_unreadable(project, db)
        found = rank.ranked(db, text, wanted, limit, Code(project, code).freshness)
        return [views.hit(code, db, hit, text, hit.score / found[0].score) for hit in found]

    return views.read(project, hits)
