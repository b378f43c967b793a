"""What a check looks at: everything, or what has changed since a revision."""

import sqlite3
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from teamlore.citations.verify import Verifier
from teamlore.index import query
from teamlore.index.query import Row
from teamlore.layouts import absent
from teamlore.layouts.desk import Desk
from teamlore.layouts.shelves import shelves
from teamlore.layouts.writing import can_write, writer_of
from teamlore.model import dates
from teamlore.model.errors import TeamloreError
from teamlore.model.shelf import Shelf
from teamlore.system import files, git, text
from teamlore.system.project import Project

# Stands for old content that a partial clone does not have.
UNFETCHED = b"\0"
USUAL_DAYS = 90


@dataclass(frozen=True)
class Scope:
    """With `--since`, `before` maps each changed path to its old content, or to None for a new file.

    `days` is the age at which a lesson is nominated. `count` counts tokens, if that can be done exactly.
    `kept` has the keys of the proposals that a person rejected.
    """

    project: Project
    db: sqlite3.Connection
    code: Verifier
    before: dict[str, bytes | None] | None
    days: int = USUAL_DAYS
    count: Callable[[str], int] | None = None
    kept: Collection[str] = ()

    @cached_property
    def live(self) -> dict[str, Row]:
        """The team's records that are not retired, by id. Private and mounted ones are for others to keep up."""
        sql = "SELECT * FROM records WHERE status != 'deprecated' AND reach = 'project' ORDER BY id"
        return {row["id"]: row for row in self.db.execute(sql)}

    @cached_property
    def shelves(self) -> dict[str, Shelf]:
        return {shelf.name: shelf for shelf in shelves(self.project)}

    @cached_property
    def paths(self) -> list[str]:
        """Of this repository's files on the shelves."""
        return list(filter(self.project.owns, query.paths(self.db)))

    @cached_property
    def desk(self) -> Desk:
        paths = [*self.paths, *absent.paths(self.project)]
        return Desk(lambda path: files.read(self.project, path), paths, dates.now())

    def rows(self) -> Iterator[Row]:
        """The live records that the check is about."""
        return (row for row in self.live.values() if self.before is None or row["path"] in self.before)

    def can_change(self, row: Row) -> bool:
        shelf = self.shelves[row["shelf"]]
        return can_write(shelf) and not writer_of(shelf).refusal(row["path"])

    def includes(self, path: str) -> bool:
        """For a file, or a folder with any such file in it."""
        return self.before is None or path in self.before or any(p.startswith(path + "/") for p in self.before)


def changed_since(project: Project, revision: str) -> dict[str, bytes | None]:
    """From where this branch left the revision, as in a pull request, up to the working tree."""
    commit = git.commit_of(project, revision)
    if commit is None:
        hint = "Name a commit that this clone has. In CI, fetch the history first (fetch-depth: 0)."
        raise TeamloreError("unknown-revision", f"git does not know the revision `{revision}` here.", hint)
    base = git.line(project, "merge-base", commit, "HEAD") or commit
    listed = git.fields(git.run(project, "diff-index", "-z", "--name-status", "--no-renames", base, "--"))
    untracked = git.fields(git.run(project, "ls-files", "-z", "--others", "--exclude-standard"))
    statuses = dict.fromkeys(untracked, "A") | dict(zip(listed[1::2], listed[::2], strict=True))
    before: dict[str, bytes | None] = {path: None for path, status in statuses.items() if status == "A"}
    existed = [path for path in statuses if path not in before]
    for path, data in zip(existed, git.blobs(project, [f"{base}:{path}" for path in existed]), strict=True):
        # Without refreshing git's index, a file that was only touched is listed too.
        if data is None or not text.same(data, files.read_code(project, path)):
            before[path] = UNFETCHED if data is None else data
    return before
