"""Where each link in a text leads, for a page that lets a person follow it."""

import posixpath
import sqlite3
from functools import cached_property
from typing import NamedTuple

from teamlore.citations.worktree import Worktree
from teamlore.index import query
from teamlore.layouts.contract import layout_of
from teamlore.lookup.following import Follower
from teamlore.lookup.viewable import Viewable
from teamlore.model.record import Link, WrittenLink
from teamlore.system.project import Project


class Destination(NamedTuple):
    """A record's id, or else the path of a file or folder that may be shown, or neither.

    A link that `check` calls broken has one too, if it is clear where its target has moved.
    """

    record: str | None = None
    path: str | None = None
    is_broken: bool = False


class TextLinks:
    """The links of one text, which is or would be in the file at `path`."""

    def __init__(self, project: Project, db: sqlite3.Connection, path: str, text: str) -> None:
        self._db = db
        self._path = path
        self._text = text
        self._follower = Follower(db, Worktree(project))
        self._viewable = Viewable(project, db)
        self._shelf = self._follower.shelf_of(path)
        self._layout = layout_of(self._shelf)

    @cached_property
    def _checked_paths(self) -> set[str]:
        """Return the targets of the Markdown links that `check` looks at."""
        links = self._layout.links_by_path(self._text)
        return {link.target for link in links if not link.is_doubtful}

    def written(self) -> list[WrittenLink]:
        """Return the links that are not in Markdown's own form, in order."""
        links = self._layout.written_links(self._path, self._text)
        return sorted(links, key=lambda link: link.start)

    def by_path(self, target: str) -> Link:
        """Return the link that a Markdown link with this destination is."""
        return Link("links_to", target, by_path=True, is_doubtful=target not in self._checked_paths)

    def destination(self, link: Link) -> Destination:
        if "\0" in link.target:
            return Destination()
        placed = self._follower.placed(self._shelf, self._path, link)
        outcome = self._follower.follow(placed)
        is_broken = outcome.is_broken and (bool(placed.record) or not link.is_doubtful)
        if placed.record:
            return Destination(record=placed.record, is_broken=is_broken)
        path = outcome.path
        if is_broken:
            path = self._follower.namesake(placed)
        if path is None or (is_broken and path == self._path):
            return Destination(is_broken=is_broken)

        path = posixpath.normpath(path)
        if record := query.by_path(self._db, path):
            if record.repository == self._shelf.repository:
                return Destination(record=record.id, is_broken=is_broken)
        if self._shelf.repository:
            return Destination(is_broken=is_broken)
        return Destination(path=self._viewable.real_path(path), is_broken=is_broken)
