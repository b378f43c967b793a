"""Gets a brief from the index as it is, if that is good enough, and else from a child process."""

import json
import os
import sqlite3

from teamlore.briefs import compose
from teamlore.briefs.compose import Brief
from teamlore.briefs.freshness import FreshnessChecker
from teamlore.briefs.request import Request
from teamlore.index import database, query, references
from teamlore.layouts.shelves import other_half
from teamlore.model.errors import TeamloreError
from teamlore.system import reflog, stamps
from teamlore.system.project import UNFINISHED, Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    Result = TypeVar("Result")

# How long to wait for a process that is writing the index.
_BUSY_SECONDS = 0.3


def brief(project: Project, request: Request) -> Brief:
    """Return the brief for a request, in the quickest way that gives the right one."""
    # The start needs git, and is the moment to notice records that were edited in place.
    if request.kind == "start":
        start_brief = _from_a_child(project, request)
        _has_head_moved(project)
        return start_brief
    checker = FreshnessChecker(project)
    quick_brief = _from_the_index(project, checker, request)
    if quick_brief is None:
        return _from_a_child(project, request)
    # After a commit or a pull, the repository may have lost what one of these records is about.
    is_behind = bool(quick_brief.lines) and _has_head_moved(project)
    if not checker.gave_up and not is_behind:
        return quick_brief
    try:
        return _from_a_child(project, request)
    except TeamloreError:
        return quick_brief  # Its text is right, and what could not be checked reads `unknown`.


def _has_head_moved(project: Project) -> bool:
    """Say whether HEAD has moved since a hook last asked."""
    if not project.git_dir:
        return False
    location = os.path.join(project.state, "index", f"{project.checkout}.head")
    now = str(reflog.length(project))
    try:
        with open(location, "a+", encoding="utf-8") as file:
            file.seek(0)
            before = file.read()
            if before != now:
                file.truncate(0)
                file.write(now)
    except (OSError, ValueError):
        return False
    return before not in ("", now)


def cited_paths(project: Project) -> list[str]:
    """Return the files that records cite, as far as the index knows them now."""
    location = database.location(project)
    if not os.path.isfile(location):
        return []
    db = database.connect(location, _BUSY_SECONDS)
    try:
        return sorted({reference.target for reference in references.of_kind(db, "cites")})
    except sqlite3.DatabaseError:
        return []
    finally:
        db.close()


def _from_a_child(project: Project, request: Request) -> Brief:
    from teamlore.hook import child

    return Brief(**child.run(project, "_brief", vars(request)))


def _from_the_index(project: Project, checker: FreshnessChecker, request: Request) -> Brief | None:
    """Return the brief, or None if the index is missing, damaged or may be out of date."""

    def use(db: sqlite3.Connection) -> Brief | None:
        quick_brief = compose.compose(checker, db, request)
        for record_id in quick_brief.lines:
            if not _is_as_indexed(project, db, record_id):
                return None
        return quick_brief

    return from_the_saved_index(project, use)


def from_the_saved_index(
    project: Project, use: "Callable[[sqlite3.Connection], Result]"
) -> "Result | None":
    """Return what `use` reads, or None if the index is damaged, or files have come or gone."""
    location = database.location(project)
    if not os.path.isfile(location) or project.state_files(UNFINISHED):
        return None
    db = database.connect(location, _BUSY_SECONDS)
    try:
        database.keep_few_pages(db)
        database.begin_reading(db)
        if not database.is_this_version(db) or not _folders_are_as_indexed(project, db):
            return None
        return use(db)
    except (sqlite3.DatabaseError, json.JSONDecodeError):
        return None
    finally:
        db.close()


def _folders_are_as_indexed(project: Project, db: sqlite3.Connection) -> bool:
    # Adding, removing or replacing a file, as git and most editors do, changes its folder's time.
    folders = database.folder_stamps(db)
    if not folders:
        return False
    for folder, stamp in folders.items():
        if stamps.of_folder(project.at(folder)) != stamp:
            return False
    return True


def _is_as_indexed(project: Project, db: sqlite3.Connection, record_id: str) -> bool:
    """Say whether a record's files are unchanged since they were indexed."""
    indexed = query.by_id(db, record_id)
    if indexed is None:
        return False
    if indexed.is_a_rule:
        return True  # Rule files are compared along with the folders.
    for path in (indexed.path, other_half(indexed.path)):
        stamp = query.stamp_of(db, path)
        try:
            if stamp is not None and stamps.of_file(os.lstat(project.at(path))) != stamp:
                return False
        except OSError:
            return False
    return True
