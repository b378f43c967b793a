"""Every record, by type, newest first."""

import sqlite3

from teamlore.index import current, query
from teamlore.index.query import Filter
from teamlore.ops import lookup, views
from teamlore.system.project import Project


def records(project: Project, wanted: Filter) -> list[views.Record]:
    def listed(db: sqlite3.Connection) -> list[views.Record]:
        lookup.mention_unreadable(project, db)
        return [views.record(project, db, row) for row in query.newest_first(db) if wanted.admits(row)]

    return current.read(project, listed)
