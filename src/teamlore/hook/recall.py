"""Gets a brief: from the index as it lies, if that can be shown to be good enough, and else from a child process."""

import json
import os
import sqlite3

from teamlore.briefs import compose
from teamlore.briefs.compose import Brief, Request
from teamlore.briefs.freshness import FreshnessChecker
from teamlore.index import database, query, stamps
from teamlore.layouts.shelves import other_half
from teamlore.model.errors import TeamloreError
from teamlore.system.project import UNFINISHED, Project

_BUSY_SECONDS = 0.3


def brief(project: Project, request: Request) -> Brief:
    # The start needs git, and is the moment to notice records that were edited in place.
    quick, is_whole = (
        (None, False) if request.kind == "start" else _from_the_index(project, request)
    )
    if quick and is_whole:
        return quick
    from teamlore.hook import child

    try:
        return Brief(**child.run(project, "_brief", vars(request)))
    except TeamloreError:
        if quick is None:
            raise
        return quick  # Its text is right, and what could not be checked reads `unknown`.


def _from_the_index(project: Project, request: Request) -> tuple[Brief | None, bool]:
    location = database.location(project)
    if not os.path.isfile(location) or project.state_files(UNFINISHED):
        return None, False
    db = database.connect(location, _BUSY_SECONDS)
    try:
        db.execute("BEGIN")
        if not database.is_this_version(db) or not _folders_are_as_indexed(project, db):
            return None, False
        code = FreshnessChecker(project)
        made = compose.compose(code, db, request)
        if not all(_is_as_indexed(project, db, record) for record in made.lines):
            return None, False
        return made, not code.gave_up
    except (sqlite3.DatabaseError, json.JSONDecodeError):
        return None, False
    finally:
        db.close()


def _folders_are_as_indexed(project: Project, db: sqlite3.Connection) -> bool:
    """Adding, removing or replacing a file, as git and most editors do, changes its folder's time."""
    folders = json.loads(database.meta(db, "folders") or "{}")
    return bool(folders) and all(
        stamps.of_folder(project.at(folder)) == stamp for folder, stamp in folders.items()
    )


def _is_as_indexed(project: Project, db: sqlite3.Connection, record: str) -> bool:
    indexed = query.by_id(db, record)
    if indexed is None:
        return False
    for path in (indexed.path, other_half(indexed.path)):
        stamp = query.stamp_of(db, path)
        try:
            if stamp is not None and stamps.of_file(os.lstat(project.at(path))) != stamp:
                return False
        except OSError:
            return False
    return True
