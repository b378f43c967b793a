"""Finds the files that git tracks but has not checked out.

A sparse checkout marks them as skip-worktree, and so can a person. They look absent, and a file
written in their place would replace them at the next commit.
"""

import glob
import os
import posixpath
import re
import shlex
from collections.abc import Sequence

from teamlore.model import names
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.system.project import Project

CODE = "not-checked-out"
# The most files that a suggested command names.
_MOST_NAMED_FILES = 20
_SHA1_BYTES = 20
_SHA256_BYTES = 32
# Version 2 of git's index has no room for the mark.
_PLAIN_INDEX = b"DIRC\0\0\0\2"
# An entry from its mode on, as gitformat-index(5) describes it.
_MARKED_ENTRY = rb"""(?sx)
    \0\0 (?: \x81\xa4 | \x81\xed | \xa0\0 | \xe0\0 | \x40\0 )  # the mode
    .{12}                                                      # the owner, group and size
    .{%d}                                                      # the object's name
    [\x40-\x7f\xc0-\xff] .                                     # flags, with "extended"
    [\x40\x60] \0                                              # flags, with "skip-worktree"
"""


def absent(project: Project, places: Sequence[str]) -> list[str]:
    """Return the tracked files at or under these paths that are not checked out."""
    marked = _marked(project, tuple(places)) or {}
    return [path for path, is_on_disk in marked.items() if not is_on_disk]


def is_marked(project: Project, path: str) -> bool:
    """Return whether git has been told not to look at this file."""
    return path in (_marked_near(project, path) or {})


def refuse(project: Project, path: str) -> None:
    """Raise if a path that is not on disk belongs to a tracked file which is not checked out."""
    marked = _marked_near(project, path)
    if marked is None:
        message = Message(
            "git could not say whether {path} is tracked but not checked out.", path=path
        )
        raise TeamloreError("git-failed", message, Message("See what is wrong with: git ls-files"))
    # Another spelling, or a file where this path needs a folder, would be replaced as well.
    wanted = f"{names.folded(path)}/"
    for tracked, is_on_disk in marked.items():
        other = f"{names.folded(tracked)}/"
        if is_on_disk:
            continue
        if wanted.startswith(other):
            raise _refusal(project, tracked, is_folder=False)
        if other.startswith(wanted):
            raise _refusal(project, path, is_folder=True)


def refuse_at(project: Project, location: str) -> None:
    """Do as `refuse` does, for a location that may lie outside the project."""
    if path := project.relative(location):
        refuse(project, path)


def _refusal(project: Project, path: str, is_folder: bool) -> TeamloreError:
    message = Message("{path} is tracked by git, but is not checked out here.", path=path)
    return TeamloreError(CODE, message, remedy(project, path, is_folder))


def remedy(project: Project, path: str, is_folder: bool) -> str:
    """Return the sentence that tells a person how to check this path out."""
    command = shlex.join(_command(project, path, is_folder))
    return Message("Check it out, at the project's root, with: {command}", command=command)


def _command(project: Project, path: str, is_folder: bool) -> list[str]:
    if not _is_on(project, "core.sparseCheckout"):
        return _restoring(project, path)
    if path == ".":
        return ["git", "sparse-checkout", "disable"]
    if not _is_on(project, "core.sparseCheckoutCone"):
        pattern = f"/{glob.escape(path)}"
        if is_folder:
            pattern += "/**"
        return ["git", "sparse-checkout", "add", pattern]
    folder = path
    if not is_folder:
        folder = posixpath.dirname(path)
    if not folder:
        return ["git", "sparse-checkout", "reapply"]
    return ["git", "sparse-checkout", "add", folder]


def _restoring(project: Project, path: str) -> list[str]:
    # Each file is named, since restoring a folder would discard the edits to its other files.
    paths = absent(project, [path])[:_MOST_NAMED_FILES]
    return ["git", "restore", "--ignore-skip-worktree-bits", "--", *paths]


def _is_on(project: Project, setting: str) -> bool:
    from teamlore.system import git  # Every search loads this module, and few need git.

    return git.line(project, "config", "--type=bool", setting) == "true"


def _marked_near(project: Project, path: str) -> dict[str, bool] | None:
    if not project.owns(path):
        return {}
    # Asking about the whole top folder lets a change of many files share one git process.
    return _marked(project, (path.partition("/")[0],))


def _marked(project: Project, places: tuple[str, ...]) -> dict[str, bool] | None:
    """Map each skip-worktree file there to whether it is on disk. Return None if git fails."""
    if not project.git_dir:
        return {}
    try:
        status = os.stat(os.path.join(project.git_dir, "index"))
    except OSError:
        return {}
    version = (status.st_ino, status.st_mtime_ns, status.st_size)
    if version not in project.index_has_marks:
        project.index_has_marks[version] = _has_marks(project, project.git_dir)
    if not project.index_has_marks[version]:
        return {}
    if (version, places) not in project.marked_files:
        project.marked_files[version, places] = _ask_git(project, places)
    return project.marked_files[version, places]


def _ask_git(project: Project, places: Sequence[str]) -> dict[str, bool] | None:
    from teamlore.system import git  # As above.

    patterns = [f":(literal,icase){place}" for place in places]
    output = git.run(project, "ls-files", "-t", "-z", "--", *patterns)
    if output is None:
        return None
    paths = [entry[2:] for entry in git.fields(output) if entry.startswith("S ")]
    return {path: os.path.lexists(project.at(path)) for path in paths}


def _has_marks(project: Project, git_dir: str) -> bool:
    """Look into the index itself, so that an ordinary checkout starts no git process."""
    # A split index keeps most of its entries in another file.
    shared = glob.glob("sharedindex.*", root_dir=git_dir)
    for name in ("index", *shared):
        try:
            with open(os.path.join(git_dir, name), "rb") as file:
                if file.read(len(_PLAIN_INDEX)) == _PLAIN_INDEX:
                    continue
                entries = file.read()
        except OSError:
            return True
        if re.search(_MARKED_ENTRY % _hash_size(project), entries):
            return True
    return False


def _hash_size(project: Project) -> int:
    try:
        with open(os.path.join(project.common_dir or "", "config"), "rb") as file:
            config = file.read()
    except OSError:
        return _SHA1_BYTES
    if re.search(rb"(?i)objectformat\s*=\s*sha256", config):
        return _SHA256_BYTES
    return _SHA1_BYTES
