"""The files that a change touched, as constraints see them."""

import os
from collections.abc import Sequence

from teamlore.citations import causes
from teamlore.citations.causes import Cause
from teamlore.constraints import breaches, places
from teamlore.constraints.breaches import Breach, Change
from teamlore.constraints.constraint import Constraint, is_memory
from teamlore.layouts import shelves
from teamlore.model import globs
from teamlore.system import files, git
from teamlore.system.clone import UNFETCHED
from teamlore.upkeep import changes as narrowing
from teamlore.upkeep import unchecked
from teamlore.upkeep.scope import Scope

# pre-commit sets the first of these, and git sets the second for the hooks of a commit.
_SET_WHILE_COMMITTING = ("PRE_COMMIT", "GIT_INDEX_FILE")
# Git looks this far for a zero byte, which shows a file to be binary.
_SNIFFED_BYTES = 8000


class ChangedCode:
    """Judges constraints one by one, and notes in the scope the files that it cannot judge."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._before = _without_bystanders(scope)
        self._all_shelves = shelves.every(scope.project)
        self._changes: dict[str, Change | None] = {}
        # These are not checked out, or cannot be read.
        self._unread: set[str] = set()

    def breaches(self, constraint: Constraint) -> list[Breach]:
        """Return where the change certainly breaks a constraint."""
        if constraint.kind == "forbid":
            return self._of_forbid(constraint)
        if constraint.kind == "require":
            return self._of_require(constraint)
        if constraint.kind == "changes_with":
            return self._of_companion(constraint)
        return []

    def _of_forbid(self, constraint: Constraint) -> list[Breach]:
        changes = self._read([path for path in self._before if constraint.covers(path)])
        found = breaches.of_code([constraint], changes)
        unfetched = [change.path for change in changes if self._is_unfetched(change.path)]
        if found and unfetched:
            # Any of the matches may have come from a file whose old content is unknown.
            self._note_lack_of_history([breach.path for breach in found])
            return []
        return found

    def _of_require(self, constraint: Constraint) -> list[Breach]:
        cites = [cited for cited in constraint.cites if cited.path in self._before]
        changes = self._read([cited.path for cited in cites])
        for change in changes:
            if self._is_unfetched(change.path):
                for cited in cites:
                    if cited.path != change.path:
                        continue
                    if not places.matches(change.new, cited, constraint.text):
                        self._note_lack_of_history([change.path])
        if not breaches.of_code([constraint], changes):
            return []
        # The code may have moved to any other file.
        everything = self._read(list(self._before))
        if any(map(self._scope.verifier.tree.is_sparse, self._unread)):
            return []
        found = breaches.of_code([constraint], everything)
        return [breach for breach in found if breach.path not in self._unread]

    def _of_companion(self, constraint: Constraint) -> list[Breach]:
        if any(globs.covers(constraint.text, path) for path in self._before):
            return []
        changes = self._read([path for path in self._before if constraint.covers(path)])
        changes = [change for change in changes if change.path not in self._unread]
        known = [change for change in changes if not self._is_unfetched(change.path)]
        found = breaches.of_companions([constraint], _without_renames(known))
        unfetched = [change.path for change in changes if self._is_unfetched(change.path)]
        if unfetched and not found:
            self._note_lack_of_history(unfetched)
        return found

    def _read(self, paths: Sequence[str]) -> list[Change]:
        for path in paths:
            if path not in self._changes:
                self._changes[path] = self._change(path)
        changes = [self._changes[path] for path in sorted(set(paths))]
        return [change for change in changes if change]

    def _change(self, path: str) -> Change | None:
        if is_memory(self._all_shelves, path):
            return None
        new = files.read_code(self._scope.project, path)
        if new is None and note_if_unread(self._scope, path):
            self._unread.add(path)
        if self._is_unfetched(path):
            return Change.of(path, None, new)
        return Change.of(path, self._before[path], new)

    def _is_unfetched(self, path: str) -> bool:
        return self._before[path] == UNFETCHED

    def _note_lack_of_history(self, paths: Sequence[str]) -> None:
        cause = self._scope.verifier.tree.why_no_history()
        for path in paths:
            note(self._scope, path, cause)


def against_the_merged_branch(scope: Scope) -> ChangedCode | None:
    """During a merge, return the work as it differs from the branch that is coming in."""
    merged = git.commit_of(scope.project, "MERGE_HEAD")
    if merged is None or scope.base not in ("HEAD", git.commit_of(scope.project)):
        return None
    other_side = narrowing.against(scope, merged)
    if other_side.before is None:
        return None
    return ChangedCode(other_side)


def note(scope: Scope, path: str, cause: Cause) -> None:
    scope.unchecked.append(unchecked.question("constraint", None, path, path, cause))


def note_if_unread(scope: Scope, path: str) -> bool:
    """Say whether a file exists though it gave no content, and note it unless it is binary."""
    cause = scope.verifier.tree.why_out_of_sight(path)
    if cause not in (causes.SPARSE, causes.UNREADABLE):
        return False
    if not _is_binary(scope.project.at(path)):
        note(scope, path, cause)
    return True


def _is_binary(location: str) -> bool:
    try:
        with open(location, "rb") as file:
            return b"\0" in file.read(_SNIFFED_BYTES)
    except OSError:
        return False


def _without_bystanders(scope: Scope) -> dict[str, bytes | None]:
    """Return the changed files. In a commit's hook, those that were never added are no part."""
    before = scope.before or {}
    if not any(os.environ.get(name) for name in _SET_WHILE_COMMITTING):
        return before
    listing = git.run(scope.project, "ls-files", "-z", "--others", "--exclude-standard")
    untracked = set(git.fields(listing))
    return {path: old for path, old in before.items() if path not in untracked}


def _without_renames(changes: list[Change]) -> list[Change]:
    removed = {change.old.source.content_hash for change in changes if not change.new.exists}
    added = {change.new.source.content_hash for change in changes if not change.old.exists}
    renamed = removed & added
    kept = []
    for change in changes:
        if not change.new.exists and change.old.source.content_hash in renamed:
            continue
        if not change.old.exists and change.new.source.content_hash in renamed:
            continue
        kept.append(change)
    return kept
