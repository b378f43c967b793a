"""Keeps single files of ours out of git, in a folder that a team may also use.

A `.gitignore` there would be a change to the team's files, and a pattern would hide theirs.
So each file is named in the clone's own `info/exclude`, and git is asked whether that worked.
"""

import contextlib
import os
import re
from collections.abc import Sequence

from teamlore.system import atomic, git
from teamlore.system.project import Project

_HEADING = b"# teamlore: a file that stays on this machine"
# Each path has its own heading, so that lines which other people add are never taken for ours.
_ENTRY = re.compile(rb"(?m)^" + _HEADING + rb"\r?\n/(?P<path>[^\r\n]+)\r?\n")


def hide(project: Project, location: str) -> bool:
    """Have git ignore a file that is about to be written, and return whether it does.

    The caller holds the write lock.
    """
    if not project.git_dir or not _is_in_this_repository(project, location):
        return False
    # A write that is killed leaves its draft behind.
    draft = os.path.join(os.path.dirname(location), atomic.DRAFT)
    paths = [project.path_to(location), project.path_to(draft)]
    try:
        _write_entries(project, paths)
        if git.ignored(project, paths) == paths:
            return True
    except OSError:
        return False
    forget_missing(project)
    return False


def forget_missing(project: Project) -> None:
    """Drop the entries of files that are gone. The caller holds the write lock."""
    if project.git_dir:
        with contextlib.suppress(OSError):  # An entry for no file does no harm.
            _write_entries(project, [])


def unseen(project: Project, locations: Sequence[str]) -> set[str]:
    """Return the files that git neither tracks nor lists as new. Without its answer, none."""
    ours = [location for location in locations if _is_in_this_repository(project, location)]
    if not _has_git(project):
        return set(ours)
    # git never calls a tracked file ignored.
    ignored = set(git.ignored(project, [project.path_to(location) for location in ours]))
    return {location for location in ours if project.path_to(location) in ignored}


def is_tracked(project: Project, location: str) -> bool | None:
    """Return whether git tracks the file, or None if it cannot say."""
    owner = Project(os.path.dirname(location))
    if not _has_git(owner):
        return False
    listed = git.run(owner, "ls-files", "-z", "--", git.literal(owner.path_to(location)))
    if listed is None:
        return None
    return bool(listed)


def _has_git(project: Project) -> bool:
    """Return whether there is a repository here, even a broken one."""
    return os.path.lexists(project.at(".git"))


def _is_in_this_repository(project: Project, location: str) -> bool:
    """Return False inside a submodule or a nested clone, which has ignore rules of its own."""
    folders = project.path_to(location).split("/")[:-1]
    for depth in range(1, len(folders) + 1):
        if os.path.lexists(os.path.join(project.root, *folders[:depth], ".git")):
            return False
    return True


def _write_entries(project: Project, added: list[str]) -> None:
    """Rewrite our entries in `info/exclude`: those whose files still exist, and these paths."""
    assert project.common_dir
    location = os.path.realpath(os.path.join(project.common_dir, "info", "exclude"))
    try:
        with open(location, "rb") as file:
            old = file.read()
    except FileNotFoundError:
        old = b""
    # Every worktree of the clone reads this one file.
    checkouts = project.checkouts()
    paths = []
    for entry in _ENTRY.finditer(old):
        path = os.fsdecode(entry["path"])
        if any(os.path.lexists(os.path.join(root, path)) for root in checkouts):
            paths.append(path)
    new = _ENTRY.sub(b"", old)
    for path in dict.fromkeys((*paths, *added)):
        if new and not new.endswith(b"\n"):
            new += b"\n"
        new += _HEADING + b"\n/" + os.fsencode(path) + b"\n"
    if new != old:
        atomic.write(location, new)
