"""Hands out an index that matches the files, whatever state the cache was in."""

import contextlib
import json
import os
import sqlite3
from collections.abc import Callable
from typing import TypeVar

from teamlore.index import database, listing, stamps
from teamlore.model.errors import TeamloreError
from teamlore.system.project import UNFINISHED, Project

Result = TypeVar("Result")
_ATTEMPTS = 100


def read(project: Project, use: Callable[[sqlite3.Connection], Result]) -> Result:
    """Runs `use` on one snapshot. It runs again after a rebuild if the cache proves damaged, so it only reads."""
    for rebuild in (False, True):
        try:
            with contextlib.closing(_between_changes(project, rebuild)) as db:
                return use(db)
        except (sqlite3.DatabaseError, json.JSONDecodeError) as error:
            if isinstance(error, sqlite3.DatabaseError) and database.is_busy(error):
                raise TeamloreError(
                    "busy", "Another process holds the index.", "Try again."
                ) from None
            failure = error
    hint = (
        f"teamlore needs Python's sqlite3 with FTS5. Deleting {database.location(project)} is safe."
    )
    raise TeamloreError(
        "index-failed", f"The index cannot be rebuilt: {failure}.", hint
    ) from failure


def _between_changes(project: Project, rebuild: bool) -> sqlite3.Connection:
    """Files are listed first and read later, so a change that began or ended meanwhile may have been seen in part.

    Readers look again rather than take the write lock, which they may not be allowed to.
    """
    for attempt in range(_ATTEMPTS):
        before = _journal_stamp(project)
        db = _open(project, rebuild and not attempt)
        if _journal_stamp(project) == before:
            return db
        db.close()
    raise TeamloreError("busy", "Other processes keep changing the records.", "Try again.")


def _journal_stamp(project: Project) -> tuple[str, list[str]]:
    return stamps.of_folder(os.path.join(project.state, UNFINISHED)), project.state_files(
        UNFINISHED
    )


def _open(project: Project, rebuild: bool) -> sqlite3.Connection:
    found = listing.take(project)
    has_folders = project.git_dir and any(
        os.path.isdir(project.at(shelf.folder)) for shelf in found.shelves
    )
    if not (found.stamps or found.mounts or has_folders):
        db = database.connect(":memory:")
        database.create(db)
        return db
    if not rebuild and os.path.isfile(location := database.location(project)):
        with contextlib.ExitStack() as unless_current:
            db = unless_current.enter_context(contextlib.closing(database.connect(location)))
            db.execute("BEGIN")
            if database.is_this_version(db) and database.meta(db, "listing") == found.signature():
                unless_current.pop_all()
                return db
    from teamlore.index import (
        refresh,  # The parsers and the lock cost more to import than a search takes.
    )

    return refresh.refreshed(project, rebuild)
