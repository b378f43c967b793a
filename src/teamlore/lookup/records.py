"""Every record, by type, newest first."""

import sqlite3

from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.index import query
from teamlore.index.query import Filter
from teamlore.lookup import episodes, resolve, views
from teamlore.system.project import Project


def records(project: Project, wanted: Filter) -> list[views.Record]:
    """Return the wanted records. Episodes follow them, but only if their type is asked for."""

    def read_records(verifier: Verifier, db: sqlite3.Connection) -> list[views.Record]:
        resolve.mention_unreadable(project, db)
        admitted = [record for record in query.records(db) if wanted.admits(record)]
        return [views.record(verifier, db, record) for record in admitted]

    listed = views.read(project, read_records, verify.WHILE_LISTING)
    if episodes.TYPE in wanted.types:
        listed += episodes.listed(project, wanted)
    return listed


def doubtful(project: Project, wanted: Filter) -> list[views.Record]:
    """Return those of the wanted records that are in high doubt."""
    return [record for record in records(project, wanted) if record.doubt == "high"]
