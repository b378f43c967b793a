"""Says who changed a record since the base of a check, by the authors of git's commits."""

import functools
from collections.abc import Collection
from typing import NamedTuple

from teamlore.layouts import shelves
from teamlore.layouts.staging import StagedFiles
from teamlore.system import files, git, text
from teamlore.system.clone import NotInClone
from teamlore.upkeep.record_versions import RecordVersions, Versions, readable, written
from teamlore.upkeep.scope import Scope

# git puts this before each commit's own line, which tells that line from a path.
_COMMIT_MARK = "\x01"


class Authorship(NamedTuple):
    """`names` are in the order of the commits. `uncommitted` work has no author yet."""

    names: list[str]
    uncommitted: bool


class _Commit(NamedTuple):
    id: str
    author: str
    paths: set[str]


class Authors:
    def __init__(self, scope: Scope, versions: RecordVersions) -> None:
        self._scope = scope
        self._clone = scope.verifier.tree.clone
        self._entries = functools.cache(self._read_entries)
        self._shelves = {pair.shelf.name: pair.shelf for pair in versions.changed}
        self._paths = set(versions.unfetched)
        for pair in versions.changed:
            self._paths.update(_paths_of(pair))

    def of_files(self, paths: Collection[str]) -> Authorship:
        names = [commit.author for commit in self._commits_to(paths)]
        uncommitted = any(self._is_uncommitted(path) for path in paths)
        return Authorship(list(dict.fromkeys(names)), uncommitted)

    def of_record(self, pair: Versions) -> Authorship:
        """Return who changed the record. In a file of many, only its own entry counts."""
        paths = _paths_of(pair)
        if not pair.latest.raw.is_entry:
            return self.of_files(paths)
        names = []
        try:
            for commit in self._commits_to(paths):
                if self._entry_at(f"{commit.id}^", pair) != self._entry_at(commit.id, pair):
                    names.append(commit.author)
            committed = self._entry_at("HEAD", pair)
        except NotInClone:
            return Authorship([], self.of_files(paths).uncommitted)
        uncommitted = committed != (written(pair.new) if pair.new else None)
        return Authorship(list(dict.fromkeys(names)), uncommitted)

    def _commits_to(self, paths: Collection[str]) -> list[_Commit]:
        return [commit for commit in self._commits if not commit.paths.isdisjoint(paths)]

    @functools.cached_property
    def _commits(self) -> list[_Commit]:
        """The commits since the base, oldest first."""
        span = f"{self._scope.base}..HEAD"
        flags = ("-z", "--reverse", "--no-merges", "--no-renames", "--name-only")
        layout = f"--format={_COMMIT_MARK}%H %aN"
        commits = []
        for field in git.fields(git.run(self._scope.project, "log", *flags, layout, span, "--")):
            if field.startswith(_COMMIT_MARK):
                commit_id, _, author = field.removeprefix(_COMMIT_MARK).partition(" ")
                commits.append(_Commit(commit_id, author, set()))
            elif commits:
                commits[-1].paths.add(field.removeprefix("\n"))
        # The commit at which a shallow clone is cut off seems to have added every file.
        cuts = {cut.id for cut in self._clone.cuts("HEAD")}
        return [commit for commit in commits if commit.id not in cuts]

    @functools.cached_property
    def _committed(self) -> dict[str, bytes]:
        return self._clone.contents("HEAD", self._paths)

    def _is_uncommitted(self, path: str) -> bool:
        committed = self._committed.get(path)
        current = files.read_code(self._scope.project, path)
        if committed is None or current is None:
            return committed != current
        return not text.same(committed, current)

    def _read_entries(self, revision: str, shelf_name: str, path: str) -> dict[str, object]:
        old_files = StagedFiles(functools.partial(self._clone.content, revision), (), "")
        records = readable(old_files, self._shelves[shelf_name], path)
        return {record.id: written(record) for record in records}

    def _entry_at(self, revision: str, pair: Versions) -> object:
        """Return the entry as a commit has it, under its new id or its old one, or else None."""
        for record in reversed(pair.existing):
            entries = self._entries(revision, pair.shelf.name, record.path)
            if record.id in entries:
                return entries[record.id]
        return None


def _paths_of(pair: Versions) -> set[str]:
    paths = set()
    for record in pair.existing:
        paths.update(shelves.both_halves(pair.shelf, record.path))
    return paths
