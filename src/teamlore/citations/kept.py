"""Keeps the version of a file that was cited, since no commit may ever have it.

The content goes into git's objects, where a committed version takes no more room and git prunes
any other in time. The local state has only the object's id.
"""

import contextlib
import os

from teamlore.citations.worktree import Worktree
from teamlore.model import names
from teamlore.model.citation import Citation
from teamlore.system import git
from teamlore.system.project import Project

_FOLDER = "cited"


def keep(tree: Worktree, cited: Citation) -> None:
    """Keep the file of a citation that has just got its fingerprint, if git may have that file."""
    project = tree.project
    if not project.git_dir or not cited.fingerprint or tree.is_ignored(cited.path):
        return
    object_id = git.line(project, "hash-object", "-w", "--", cited.path)
    if not object_id:
        return
    with contextlib.suppress(OSError):
        project.make_state(_FOLDER)
        with open(_location(project, cited), "w", encoding="ascii") as file:
            file.write(object_id)


def content(project: Project, cited: Citation) -> bytes | None:
    try:
        with open(_location(project, cited), encoding="ascii") as file:
            object_id = file.read()
    except (OSError, ValueError):
        return None
    (data,) = git.blobs(project, [object_id])
    return data


def _location(project: Project, cited: Citation) -> str:
    return os.path.join(project.state, _FOLDER, names.short_hash(cited.path, cited.fingerprint))
