"""Hands out an index that matches the files, whatever state the cache was in."""

import contextlib
import json
import os
import sqlite3
from collections.abc import Callable
from typing import TypeVar

from teamlore.index import database, listing, tally
from teamlore.layouts.rules import places
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.system import requirements, stamps
from teamlore.system.project import UNFINISHED, Project

Result = TypeVar("Result")
# How often to open the index again while other processes are changing the records.
_ATTEMPTS = 100


def read(project: Project, use: Callable[[sqlite3.Connection], Result]) -> Result:
    """Call `use` with one snapshot of the index, and return its result.

    If the cache proves damaged, it is rebuilt and `use` is called again, so `use` must only read.
    """
    for rebuild in (False, True):
        try:
            with contextlib.closing(_open_between_changes(project, rebuild)) as db:
                return use(db)
        except (sqlite3.DatabaseError, json.JSONDecodeError) as error:
            if isinstance(error, sqlite3.DatabaseError) and database.is_busy(error):
                message = Message("Another process holds the index.")
                raise TeamloreError("busy", message, Message("Try again.")) from None
            requirements.require_sqlite()
            failure = error
    message = Message("The index cannot be rebuilt: {failure}.", failure=failure)
    hint = Message("Deleting {path} is safe.", path=database.location(project))
    raise TeamloreError("index-failed", message, hint) from failure


def _open_between_changes(project: Project, rebuild: bool) -> sqlite3.Connection:
    """Open the index, and start over if a change to the records began or ended meanwhile.

    Files are listed first and read later, so such a change may have been seen in part.
    Readers look again rather than take the write lock, which they may not be allowed to.
    """
    for _ in range(_ATTEMPTS):
        before = _journal_stamp(project)
        db = _open(project, rebuild)
        if _journal_stamp(project) == before:
            return db
        db.close()
        rebuild = False
    message = Message("Other processes keep changing the records.")
    raise TeamloreError("busy", message, Message("Try again."))


def _journal_stamp(project: Project) -> tuple[str, list[str]]:
    """Return a value that differs once a change to the records has begun or ended."""
    folder_stamp = stamps.of_folder(os.path.join(project.state, UNFINISHED))
    return folder_stamp, project.state_files(UNFINISHED)


def _open(project: Project, rebuild: bool) -> sqlite3.Connection:
    if not rebuild:
        db = _open_if(project, tally.is_kept)
        if db is not None:
            return _checked_by_tally(project, db)
    files = listing.take(project)
    if not _is_worth_saving(project, files):
        if files.stamps:
            from teamlore.index import refresh

            return refresh.in_memory(project)
        empty = database.connect(":memory:")
        database.create(empty)
        return empty
    if not rebuild:
        db = _open_if(project, lambda db: database.meta(db, "listing") == files.signature())
        if db is not None:
            return db
    return _refreshed(project, rebuild)


def _checked_by_tally(project: Project, db: sqlite3.Connection) -> sqlite3.Connection:
    """Return a large store's saved index if it matches the files, and else a refreshed one."""
    with contextlib.ExitStack() as unless_current:
        unless_current.callback(db.close)
        if tally.agrees(project, db):
            unless_current.pop_all()
            return db
    return _refreshed(project, rebuild=False)


def _refreshed(project: Project, rebuild: bool) -> sqlite3.Connection:
    # The parsers and the lock cost more to import than a search takes.
    from teamlore.index import refresh

    return refresh.refreshed(project, rebuild)


def _is_worth_saving(project: Project, files: listing.Listing) -> bool:
    """Say whether the project has records, or is a repository with a place for records or rules."""
    if files.mounts or files.stamps.keys() - files.rule_shelf_by_path.keys():
        return True
    # Rule files alone leave no state in a folder that is no repository.
    if not project.git_dir:
        return False
    # A hook would start a child at every call, to learn again that none of them is read.
    if files.stamps or places.may_have_any(project):
        return True
    return any(os.path.isdir(project.at(shelf.folder)) for shelf in files.shelves)


def _open_if(
    project: Project, is_fit: Callable[[sqlite3.Connection], bool]
) -> sqlite3.Connection | None:
    """Return the saved index in a read transaction, or None if it is not fit for use."""
    location = database.location(project)
    if not os.path.isfile(location):
        return None
    with contextlib.ExitStack() as unless_fit:
        db = database.connect(location)
        unless_fit.callback(db.close)
        db.execute("BEGIN")
        if database.is_this_version(db) and is_fit(db):
            unless_fit.pop_all()
            return db
    return None
