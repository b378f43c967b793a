"""Follows one record back through git: through edits, merges, and moves to other files."""

import bisect
import functools
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.citations.worktree import Worktree
from teamlore.doubt.evidence import Claim
from teamlore.layouts import shelves
from teamlore.layouts.contract import layout_of
from teamlore.model.citation import Citation
from teamlore.model.errors import Unreadable
from teamlore.model.record import StoredRecord
from teamlore.model.shelf import Shelf
from teamlore.system import git
from teamlore.system.clone import NotInClone
from teamlore.system.text import decode_loosely

# Stands for the commit of the files as they are now.
TODAY = ""
# The records of one file all walk through the same versions of it.
_REMEMBERED_VERSIONS = 200


class Version(NamedTuple):
    """A record as a commit wrote it, and as it was just before, if it was there."""

    commit: str
    record: StoredRecord
    before: StoredRecord | None


class Versions:
    """The past of one record, as far back as it has had one citation.

    With `first_parents`, what a branch did to the record counts as done by its merge.
    """

    def __init__(self, tree: Worktree, claim: Claim, cited: Citation, first_parents: bool) -> None:
        self._first_parents = first_parents
        self._tree = tree
        self._claim = claim
        self._cited = cited
        self._shelves = shelves.shelves(tree.project)

    def today(self) -> StoredRecord | None:
        records = self._records(TODAY, self._claim.path)
        citing = [record for record in records if self._cited in record.cites]
        named = [record for record in citing if record.id == self._claim.record]
        return next(iter(named or citing), None)

    def newest_first(self, head: str, record: StoredRecord) -> Iterator[Version]:
        """Yield today's version, and then each one back to that which made the citation.

        Raises `NotInClone` where the clone ends, after a version without a `before`.
        """
        commit = TODAY
        parents = [head]
        while True:
            try:
                parent, before = self._among_parents(record, commit, parents)
            except NotInClone:
                yield Version(commit, record, None)
                raise
            yield Version(commit, record, before)
            if before is None or self._cited not in before.cites:
                return
            record = before
            try:
                if record.raw.is_entry:
                    parent, record = self._earliest_alike(parent, record)
                commit, parents = self._tree.clone.last_change(
                    parent, record.path, self._first_parents
                )
            except NotInClone:
                yield Version(parent, record, None)
                raise

    def _earliest_alike(self, start: str, entry: StoredRecord) -> tuple[str, StoredRecord]:
        """Skip, by halving, the many commits that changed only other entries of the file."""
        alike = {start: entry}

        def differs(commit: str) -> bool:
            self._tree.check_time()
            for record in self._records(commit, entry.path):
                if (
                    record.raw.text.strip() == entry.raw.text.strip()
                    and record.cites == entry.cites
                ):
                    alike[commit] = record
            return commit not in alike

        order = "--first-parent" if self._first_parents else "--topo-order"
        log = git.line(self._tree.project, "rev-list", order, start, "--", git.literal(entry.path))
        commits = [start, *(log or "").split()]
        earliest = commits[bisect.bisect_left(commits, True, lo=1, key=differs) - 1]
        return earliest, alike[earliest]

    def _among_parents(
        self, record: StoredRecord, commit: str, parents: list[str]
    ) -> tuple[str, StoredRecord | None]:
        """Return the parent from which the record came, with the record as it was there."""
        found = []
        for parent in parents:
            if before := self._in_parent(record, commit, parent):
                if self._first_parents and self._cited in before.cites:
                    return parent, before
                found.append((parent, before))
        if not found:
            return "", None

        def likeness(candidate: tuple[str, StoredRecord]) -> tuple[bool, bool, bool]:
            _, before = candidate
            has_citation = self._cited in before.cites
            return has_citation, before.raw.text == record.raw.text, before.body == record.body

        return max(found, key=likeness)

    def _in_parent(self, record: StoredRecord, commit: str, parent: str) -> StoredRecord | None:
        self._tree.check_time()
        same_file = self._records(parent, record.path)
        for before in same_file:
            if before.id == record.id and before.title == record.title:
                return before
        # It got another title, name or file. What is still there as it was is another record.
        left = self._left(same_file, commit)
        if not left:
            for path in self._changed_paths(parent, commit):
                left += self._left(self._records(parent, path), commit)

        def likeness(before: StoredRecord) -> tuple[bool, bool, bool]:
            return before.title == record.title, before.body == record.body, before.id == record.id

        return max((before for before in left if any(likeness(before))), key=likeness, default=None)

    def _left(self, records: list[StoredRecord], commit: str) -> list[StoredRecord]:
        """Return those with the citation that the commit no longer has as they were named."""
        left = []
        for record in records:
            if self._cited in record.cites:
                names = {(one.id, one.title) for one in self._records(commit, record.path)}
                if (record.id, record.title) not in names:
                    left.append(record)
        return left

    def _changed_paths(self, parent: str, commit: str) -> list[str]:
        """Return the parent's files on the shelves that the commit changed, and that may cite."""
        changed = set(self._tree.clone.changed_files(parent, commit))
        paths = [path for path in changed if shelves.holder(self._shelves, path)]
        if not paths or self._tree.clone.is_partial:
            return sorted(paths)
        # One search spares reading each file of a large commit.
        needle = self._cited.fingerprint or self._cited.path
        literals = [git.literal(path) for path in paths]
        arguments = ("grep", "-lzF", "-e", needle, parent, "--", *literals)
        found = git.fields(git.run(self._tree.project, *arguments))
        return [name.removeprefix(f"{parent}:") for name in found]

    def _records(self, commit: str, path: str) -> list[StoredRecord]:
        shelf = shelves.holder(self._shelves, path)
        if shelf is None:
            return []
        halves = [self._content(commit, half) for half in shelves.both_halves(shelf, path)]
        if halves[0] is None:
            return []
        return _read(shelf, path, *(half or b"" for half in halves))

    def _content(self, commit: str, path: str) -> bytes | None:
        if commit == TODAY:
            return self._tree.content(path)
        return self._tree.clone.content(commit, path)


@functools.lru_cache(maxsize=_REMEMBERED_VERSIONS)
def _read(shelf: Shelf, path: str, data: bytes, other_half: bytes = b"") -> list[StoredRecord]:
    try:
        reading = layout_of(shelf).read(path, decode_loosely(data), decode_loosely(other_half))
    except Unreadable:
        return []
    return list(reading.records)
