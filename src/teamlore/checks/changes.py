"""Narrows a check to what has changed since a revision."""

import dataclasses

from teamlore.checks.scope import Scope
from teamlore.model.errors import TeamloreError
from teamlore.system import files, git, text
from teamlore.system.clone import NotInClone
from teamlore.system.merge_base import merge_base
from teamlore.system.project import Project

# Stands for old content that a partial clone does not have.
UNFETCHED = b"\0"
_SUBMODULE_MODE = ":160000"


def commit_named(project: Project, revision: str) -> str:
    commit = git.commit_of(project, revision)
    if commit is None:
        hint = "Name a commit that this clone has. In CI, fetch the history first (fetch-depth: 0)."
        message = f"git does not know the revision `{revision}` here."
        raise TeamloreError("unknown-revision", message, hint)
    return commit


def since(scope: Scope, commit: str) -> tuple[Scope, bool]:
    """Narrow it to all from where the branch left the commit up to the working tree.

    The second value is false where the clone cannot tell what the branch has committed.
    The scope is then the uncommitted work alone.
    """
    try:
        base = merge_base(scope.project, scope.code.tree.clone, commit)
        return _from(scope, base), True
    except NotInClone:
        pass
    try:
        return _from(scope, "HEAD"), False
    except NotInClone:
        return dataclasses.replace(scope, before={}, unchecked=[]), False


def against(scope: Scope, commit: str) -> Scope:
    """Narrow it to all that differs from the commit, or not at all if the clone lacks its files."""
    try:
        return _from(scope, commit)
    except NotInClone:
        return dataclasses.replace(scope, before=None, unchecked=[])


def _from(scope: Scope, base: str) -> Scope:
    project = scope.project
    flags = ("-z", "--raw", "--no-abbrev", "--no-renames")
    output = git.run(project, "diff-index", *flags, base, "--")
    if output is None:
        raise NotInClone
    untracked = git.run(project, "ls-files", "-z", "--others", "--exclude-standard")
    before: dict[str, bytes | None] = dict.fromkeys(git.fields(untracked))
    old_ids = {}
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
    contents = scope.code.tree.clone.blobs(old_ids.values())
    for path, old_id in old_ids.items():
        old = contents.get(old_id, UNFETCHED)
        # Without refreshing git's index, a file that was only touched is listed too.
        if not text.same(old, files.read_code(project, path)):
            before[path] = old
    return dataclasses.replace(scope, before=before, base=base, unchecked=[])
