"""Follows a link as an editor or a forge would, which is stricter than the index.

`check`, a record's list of links and the links in a rendered body all ask here.
"""

import os
import posixpath
import sqlite3
from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from teamlore.index import link_targets, query
from teamlore.index.indexed import IndexedLink
from teamlore.layouts import absent, capabilities, shelves
from teamlore.model import names
from teamlore.model.record import Link
from teamlore.model.shelf import RULES, Mount, Shelf

if TYPE_CHECKING:
    from teamlore.citations.worktree import Worktree

# A file on no shelf, such as a README, has its links followed as a rule file's are.
_NO_SHELF = Shelf("", RULES, "", reach=RULES)


class PlacedLink(NamedTuple):
    """A link, the file and shelf that it is written in, and the record that the index gives it."""

    shelf: Shelf
    source_path: str
    relation: str
    target: str
    by_path: bool
    record: str | None

    @classmethod
    def of(cls, link: IndexedLink, shelf: Shelf) -> "PlacedLink":
        return cls(
            shelf, link.source.path, link.relation, link.target, link.by_path, link.target_id
        )


class Outcome(NamedTuple):
    """`path` is the file or folder that the link leads to. What cannot be judged is not broken."""

    is_broken: bool = False
    path: str | None = None


class Follower:
    """Follows links within one snapshot of the records and the checkout."""

    def __init__(self, db: sqlite3.Connection, tree: "Worktree") -> None:
        self._db = db
        self._tree = tree
        self._project = tree.project
        self._targets: dict[str, link_targets.Targets] = {}
        self._vaults: dict[str, bool] = {}

    @cached_property
    def _shelves(self) -> list[Shelf]:
        """Return the shelves, with those that a proposed record would create."""
        existing = shelves.shelves(self._project)
        return existing + shelves.not_yet_created(self._project, existing)

    @cached_property
    def _unfetched_shelves(self) -> list[str]:
        return shelves.unfetched(self._project)

    @cached_property
    def _has_absent_files(self) -> bool:
        return bool(absent.parts(self._project))

    @cached_property
    def _record_paths(self) -> set[str]:
        return set(query.record_paths(self._db))

    @cached_property
    def _paths_by_file_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in query.paths(self._db):
            paths[posixpath.basename(path).lower()].append(path)
        return paths

    @cached_property
    def _notes_by_file_name(self) -> dict[str, list[str]]:
        """Return every Markdown file in the repository, by its folded name."""
        notes = defaultdict(list)
        for path in self._tree.files:
            if path.endswith(".md"):
                notes[names.folded(posixpath.basename(path))].append(path)
        return notes

    def shelf_of(self, path: str) -> Shelf:
        return shelves.holder(self._shelves, path) or _NO_SHELF

    def placed(self, shelf: Shelf, source_path: str, link: Link) -> PlacedLink:
        """Resolve a link that the index does not hold, such as a proposal's, as the index would."""
        if shelf.repository not in self._targets:
            by_name = {each.name: each for each in self._shelves}
            condition = link_targets.repository_of(shelf)
            self._targets[shelf.repository] = link_targets.Targets(self._db, by_name, condition)
        record = self._targets[shelf.repository].of(shelf, source_path, link)
        return PlacedLink(shelf, source_path, link.relation, link.target, link.by_path, record)

    def follow(self, link: PlacedLink) -> Outcome:
        shelf_name = link.target.partition(":")[0]
        if shelf_name in self._unfetched_shelves:
            return Outcome()
        if not link.record and self._has_absent_files:
            if absent.file_of(self._project, link.target):
                return Outcome()
        if link.relation == "supersedes":
            return Outcome(is_broken=not link.record)
        if link.record and not link.by_path:
            return Outcome()
        if self._is_followed_by_name(link):
            if link.record:
                return Outcome()
            if note := self._note_named(link):
                return Outcome(path=note)

        paths = self.possible_paths(link)
        for path in paths:
            # Most links lead to a record, and need no look at the disk.
            if path in self._record_paths or os.path.lexists(self._project.at(path)):
                return Outcome(path=path)
        return Outcome(is_broken=not any(self._is_out_of_sight(link, path) for path in paths))

    def _is_out_of_sight(self, link: PlacedLink, path: str) -> bool:
        """Say whether a file that is not on disk may exist all the same."""
        if link.shelf.repository:
            # Of another repository, only the shelf itself is here.
            return not path.startswith(link.shelf.prefix)
        is_in_another_checkout = path.startswith("../")
        return is_in_another_checkout or self._tree.is_sparse(path)

    def _is_followed_by_name(self, link: PlacedLink) -> bool:
        """Say whether the link is in a wiki, where the end of a note's path is enough."""
        if not capabilities.of(link.shelf).is_a_wiki:
            return False
        return not link.by_path or self._is_in_a_vault(link.source_path)

    def _note_named(self, link: PlacedLink) -> str | None:
        """Return a file whose path ends with the target. A vault may be more than its shelf."""
        if link.shelf.repository:
            return None
        ending = names.folded(f"/{link.target.lstrip('/').removesuffix('.md')}.md")
        for path in self._notes_by_file_name.get(posixpath.basename(ending), []):
            if names.folded(f"/{path}").endswith(ending):
                return path
        return None

    def _is_in_a_vault(self, path: str) -> bool:
        """Say whether Obsidian has the file. It follows a Markdown link as it does a wiki link."""
        folder = posixpath.dirname(path)
        if folder not in self._vaults:
            is_a_vault = os.path.isdir(self._project.at(posixpath.join(folder, ".obsidian")))
            is_the_top = folder == posixpath.dirname(folder)
            self._vaults[folder] = is_a_vault or (not is_the_top and self._is_in_a_vault(folder))
        return self._vaults[folder]

    def namesake(self, link: PlacedLink) -> str | None:
        """Return the only file with the target's name on the link's shelf, or else on any."""
        old_path = self.possible_paths(link)[0]
        anywhere = self._files_named(link.shelf, posixpath.basename(old_path))
        on_its_shelf = [path for path in anywhere if link.shelf.holds(path)]
        namesakes = on_its_shelf or anywhere
        if len(namesakes) == 1:
            return namesakes[0]
        return None

    def possible_paths(self, link: PlacedLink) -> list[str]:
        """Return each path that the link may mean, the likeliest first."""
        shelf = link.shelf
        root = _root_of(shelf)
        if not link.by_path:
            name = link.target.removeprefix(f"{shelf.name}:").removesuffix(".md")
            paths = [shelf.path_of(name), shelf.prefix + name]
            if "/" in name:  # `[[docs/deploy]]` may name any file from the root.
                paths += [posixpath.normpath(f"{root}/{name}{end}") for end in (".md", "")]
            return [*paths, *self._files_named(shelf, f"{name}.md")]
        own_folder = link.source_path.rpartition("/")[0]
        if link.target.startswith("/"):
            folders = [shelf.folder, root]
        elif link.target.startswith(("./", "../")):
            folders = [own_folder]
        else:
            # An agent works in the root, and writes and follows paths from there.
            folders = [own_folder, root]
        return [posixpath.normpath(f"{folder or '.'}/{link.target}") for folder in folders]

    def _files_named(self, shelf: Shelf, file_name: str) -> list[str]:
        """Return the files of this name that are on the shelves of the same repository."""
        paths = self._paths_by_file_name.get(file_name.lower(), [])
        if shelf.repository:
            return [path for path in paths if shelf.holds(path)]
        return [path for path in paths if self._project.owns(path)]


def _root_of(shelf: Shelf) -> str:
    """Return the root of the repository that the shelf belongs to."""
    if isinstance(shelf, Mount):
        return shelf.clone
    if shelf.repository:
        return shelf.folder
    return "."
