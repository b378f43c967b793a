"""Files that cannot be read, or that a teammate would not get."""

import sqlite3
from collections.abc import Iterator

from teamlore.index import faults, query
from teamlore.layouts import capabilities
from teamlore.layouts.shelves import shelves
from teamlore.model import names
from teamlore.model.finding import Finding
from teamlore.model.messages import Message
from teamlore.system.project import Project
from teamlore.upkeep.findings import merge_conflicts
from teamlore.upkeep.scope import Scope


def findings(scope: Scope) -> Iterator[Finding]:
    return (finding for finding in _findings(scope) if scope.includes(finding.path))


def _findings(scope: Scope) -> Iterator[Finding]:
    project, db, paths = scope.project, scope.db, scope.paths
    for row in faults.every(db):
        if row.code not in merge_conflicts.PERHAPS and not project.is_separate(row.path):
            yield row
    yield from _names(db, paths)
    yield from _ignored(project, [path for path in paths if path in scope.ignored])
    for path, message in project.settings.ignored:
        yield Finding("ignored-setting", "warning", None, path, None, message)


def _names(db: sqlite3.Connection, paths: list[str]) -> Iterator[Finding]:
    first: dict[str, str] = {}
    for path in paths:
        if fault := names.unportable(path):
            message = Message("This name breaks a checkout: {fault}. Rename the file.", fault=fault)
            yield Finding("unportable-name", "error", _record_at(db, path), path, None, message)
        if (twin := first.setdefault(names.folded(path), path)) != path:
            message = Message(
                "On macOS and Windows this is the same file as {twin}. Rename one of them.",
                twin=twin,
            )
            yield Finding("name-clash", "error", _record_at(db, path), path, None, message)


def _record_at(db: sqlite3.Connection, path: str) -> str | None:
    row = query.by_path(db, path)
    return row.id if row else None


def _ignored(project: Project, ignored: list[str]) -> Iterator[Finding]:
    for shelf in shelves(project):
        if capabilities.of(shelf).is_writable and (
            hidden := [path for path in ignored if shelf.holds(path)]
        ):
            message = Message(
                "git ignores {count} of this shelf's files, so teammates will not get them."
                " Find the rule with: git check-ignore -v {hidden}",
                count=len(hidden),
                hidden=hidden[0],
            )
            yield Finding("ignored-by-git", "warning", None, shelf.folder, None, message)
