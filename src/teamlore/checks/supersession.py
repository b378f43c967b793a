"""Replacements that leave other than exactly one current record."""

import sqlite3
from collections.abc import Iterator

from teamlore.index import query
from teamlore.model.finding import Finding
from teamlore.system.project import Project


def findings(project: Project, db: sqlite3.Connection) -> Iterator[Finding]:
    for row in query.newest_first(db):
        live = [later["id"] for later in query.successors(db, row)]
        if len(live) > 1:
            message = f"It has {len(live)} live successors: {', '.join(live)}. Retire or supersede all but one."
            yield Finding("disputed", "error", row["id"], row["path"], None, message)
