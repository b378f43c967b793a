"""What a check looks at: everything, or what has changed since a revision."""

import sqlite3
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from teamlore.citations.verify import Verifier
from teamlore.index import query
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts import absent
from teamlore.layouts.shelves import shelves
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import can_write, writer_of
from teamlore.model import dates
from teamlore.model.shelf import Shelf
from teamlore.system import files, git
from teamlore.system.project import Project
from teamlore.upkeep.unchecked import Unchecked

USUAL_DAYS = 90


@dataclass(frozen=True)
class Scope:
    """With `--since`, `before` maps each changed path to its old content, or to None for a new file.

    `days` is the age at which a lesson is nominated. `count` counts tokens, if that can be done exactly.
    `kept` has the keys of the proposals that a person rejected.
    `base` is the commit that `before` comes from. A check adds to `unchecked` what it cannot tell.
    """

    project: Project
    db: sqlite3.Connection
    verifier: Verifier
    before: dict[str, bytes | None] | None
    days: int = USUAL_DAYS
    count: Callable[[str], int] | None = None
    kept: Collection[str] = ()
    base: str = ""
    unchecked: list[Unchecked] = field(default_factory=list)

    @cached_property
    def live(self) -> dict[str, IndexedRecord]:
        """The team's records that are not retired, by id. Private and mounted ones are for others to keep up."""
        return {row.id: row for row in query.live_in_this_repository(self.db)}

    @cached_property
    def shelves(self) -> dict[str, Shelf]:
        return {shelf.name: shelf for shelf in shelves(self.project)}

    @cached_property
    def paths(self) -> list[str]:
        """Of this repository's files on the shelves."""
        return list(filter(self.project.owns, query.paths(self.db)))

    @cached_property
    def ignored(self) -> set[str]:
        """The shelves' files that git ignores. Teammates lack them, and their words are private."""
        return set(git.ignored(self.project, self.paths))

    @cached_property
    def staged(self) -> StagedFiles:
        paths = [*self.paths, *absent.paths(self.project)]
        return StagedFiles(lambda path: files.read(self.project, path), paths, dates.now())

    def rows(self) -> Iterator[IndexedRecord]:
        """The live records that the check is about."""
        return (row for row in self.live.values() if self.before is None or row.path in self.before)

    def can_change(self, row: IndexedRecord) -> bool:
        shelf = self.shelves[row.shelf]
        return can_write(shelf) and not writer_of(shelf).refusal(row.path)

    def includes(self, path: str) -> bool:
        """For a file, or a folder with any such file in it."""
        return (
            self.before is None
            or path in self.before
            or any(p.startswith(path + "/") for p in self.before)
        )
