"""Which files and folders of the project a page may show."""

import os
import posixpath
import sqlite3
from functools import cached_property

from teamlore.index import query
from teamlore.system import git
from teamlore.system.project import Project


class Viewable:
    """These are the files that git tracks, and those on the project's shelves unless ignored.

    A folder may be shown if it holds one of them. The root's path is empty.
    """

    def __init__(self, project: Project, db: sqlite3.Connection) -> None:
        self._project = project
        self._db = db

    @cached_property
    def files(self) -> set[str]:
        project = self._project
        tracked = set(git.fields(git.run(project, "ls-files", "-z")))
        untracked = [path for path in query.paths(self._db) if path not in tracked]
        on_shelves = [path for path in untracked if project.owns(path)]
        if not on_shelves:
            return tracked
        return tracked | set(on_shelves).difference(git.ignored(project, on_shelves))

    def inside(self, folder: str) -> list[str]:
        """Return the files at any depth in this folder, in order."""
        prefix = posixpath.join(folder, "")
        return sorted(path for path in self.files if path.startswith(prefix))

    def real_path(self, path: str) -> str | None:
        """Return the path past any symbolic link, or None unless what is there may be shown."""
        if "\0" in path:
            return None
        location = os.path.realpath(self._project.at(path))
        real = self._project.relative(location)
        if real is None:
            return None
        if os.path.isfile(location) and real in self.files:
            return real
        if os.path.isdir(location) and (not real or self.inside(real)):
            return real
        return None
