"""Narrows a check to what has changed since a revision."""

import dataclasses
import functools
import os
from collections.abc import Sequence

from teamlore.index import query
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts import shelves
from teamlore.layouts.staging import StagedFiles
from teamlore.model.citation import Citation
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.record import StoredRecord
from teamlore.model.shelf import Shelf
from teamlore.system import files, git, text
from teamlore.system.clone import UNFETCHED, NotInClone
from teamlore.system.merge_base import merge_base
from teamlore.system.project import Project
from teamlore.upkeep.scope import Scope

_SUBMODULE_MODE = ":160000"


def commit_named(project: Project, revision: str) -> str:
    """Return the id of the commit that the revision names, or raise if there is none."""
    commit = git.commit_of(project, revision)
    if commit is None:
        hint = Message(
            "Name a commit that this clone has. In CI, fetch the history first (fetch-depth: 0)."
        )
        message = Message("git does not know the revision `{revision}` here.", revision=revision)
        raise TeamloreError("unknown-revision", message, hint)
    return commit


def of_branch(scope: Scope, commit: str) -> Scope | None:
    """Narrow the scope to all changes since the branch left the commit, uncommitted ones too.

    Return None if the clone cannot tell what the branch has committed.
    """
    try:
        base = merge_base(scope.project, scope.verifier.tree.clone, commit)
        return _changed_since(scope, base)
    except NotInClone:
        return None


def uncommitted(scope: Scope) -> Scope:
    """Narrow the scope to the uncommitted work, or to nothing if the clone cannot tell that."""
    try:
        return _changed_since(scope, "HEAD")
    except NotInClone:
        return dataclasses.replace(scope, before={}, unchecked=[])


def against(scope: Scope, commit: str) -> Scope:
    """Narrow the scope to what differs from the commit, unless the clone lacks its files."""
    try:
        return _changed_since(scope, commit)
    except NotInClone:
        return dataclasses.replace(scope, before=None, unchecked=[])


def _changed_since(scope: Scope, base: str) -> Scope:
    project = scope.project
    flags = ("-z", "--raw", "--no-abbrev", "--no-renames")
    output = git.run(project, "diff-index", *flags, base, "--")
    if output is None:
        raise NotInClone
    untracked = git.run(project, "ls-files", "-z", "--others", "--exclude-standard")
    before: dict[str, bytes | None] = dict.fromkeys(git.fields(untracked))

    old_ids = {}
    # The fields alternate: `:OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS`, and then the path.
    fields = git.fields(output)
    for facts, path in zip(fields[::2], fields[1::2], strict=True):
        old_mode, _, old_id, _, status = facts.split()
        if status == "A":
            before[path] = None
        elif old_mode == _SUBMODULE_MODE:
            before[path] = b""
        else:
            before.pop(path, None)
            old_ids[path] = old_id

    contents = scope.verifier.tree.clone.blobs(old_ids.values())
    for path, old_id in old_ids.items():
        old_content = contents.get(old_id, UNFETCHED)
        # Without refreshing git's index, a file that was only touched is listed too.
        if not text.same(old_content, files.read_code(project, path)):
            before[path] = old_content
    return dataclasses.replace(scope, before=before, base=base, unchecked=[])


class EarlierRecords:
    """The records as they were before the change. Each file is read when it is first needed."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._before = scope.before or {}
        self._old_files = StagedFiles(self._old_data, (), "")
        self._records_in = functools.cache(self._read)

    def lacked(self, record: IndexedRecord, cited: Citation) -> bool | None:
        """Say whether the change added or altered a citation, or None if the clone cannot tell."""
        if self._scope.before is None:
            return True
        if record.path not in self._before:
            return False
        answer: bool | None = True
        for path in (record.path, *self._removed_paths):
            old_records = self._records_in(path)
            if old_records is None:
                answer = None
            elif any(cited in old.cites and self._became(old, record) for old in old_records):
                return False
        return answer

    def _became(self, old: StoredRecord, record: IndexedRecord) -> bool:
        """Say whether the old record was in force, and is the same record as this one."""
        if old.status == "deprecated":
            return False
        # One that no longer has its id was renamed.
        return old.id == record.id or not query.by_id(self._scope.db, old.id)

    @functools.cached_property
    def _removed_paths(self) -> list[str]:
        project = self._scope.project
        return [path for path in self._before if not os.path.lexists(project.at(path))]

    @functools.cached_property
    def _shelves(self) -> list[Shelf]:
        return shelves.every(self._scope.project)

    def _old_data(self, path: str) -> bytes | None:
        if path in self._before:
            return self._before[path]
        return self._scope.staged.data(path)

    def _read(self, path: str) -> Sequence[StoredRecord] | None:
        """Return the records that a file had, or None if the clone lacks it."""
        shelf = shelves.holder(self._shelves, path)
        if shelf is None:
            return []
        for half in shelves.both_halves(shelf, path):
            if self._before.get(half) == UNFETCHED:
                return None
        try:
            return self._old_files.records(shelf, path)
        except TeamloreError:
            return []  # It could not be read then.
