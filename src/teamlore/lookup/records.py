"""Every record, by type, newest first."""

import sqlite3

from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.index import query
from teamlore.index.query import Filter
from teamlore.lookup import episodes, resolve, views
from teamlore.system.project import Project


def records(project: Project, wanted: Filter) -> list[views.Record]:
    def listed(code: Verifier, db: sqlite3.Connection) -> list[views.Record]:
        resolve.mention_unreadable(project, db)
        return [views.record(code, db, row) for row in query.records(db) if wanted.admits(row)]

    found = views.read(project, listed, verify.WHILE_LISTING)
    return found + episodes.listed(project, wanted) if episodes.TYPE in wanted.types else found
