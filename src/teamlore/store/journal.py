"""Reads the journal: the changes that were applied, and any that a crash cut short."""

from collections.abc import Iterator
from typing import Literal

from teamlore.model.errors import TeamloreError
from teamlore.model.proposal import Change, FileChange
from teamlore.store import entries
from teamlore.system import files, git, text
from teamlore.system.project import UNFINISHED, Project

FINISHED = "journal"


def newest_first(project: Project) -> Iterator[Change]:
    return entries.load_all(project, Change, FINISHED)


def unfinished(project: Project) -> list[Change]:
    """In any checkout that still exists. Their proposals have had their yes, so they are pending nowhere."""
    return [
        change
        for change in entries.load_all(project, Change, UNFINISHED)
        if project.has_checkout(change.checkout)
    ]


def is_due_here(project: Project, change: Change) -> bool:
    """In another checkout or on another branch the same paths are other files. No branch that is gone is waited for."""
    if change.checkout != project.checkout:
        return False
    if change.branch in (project.branch(), None):
        return True
    return git.run(project, "for-each-ref", f"refs/heads/{change.branch}") == b""


def as_finished(project: Project) -> dict[str, bytes | None]:
    """What each file of an unfinished change will hold once it is finished. Readers go by this."""
    view: dict[str, bytes | None] = {}
    for change in unfinished(project):
        if change.checkout != project.checkout:
            continue
        found = {file: held(project, file) for file in change.changes}
        # git carries uncommitted files to another branch, and with them half a change.
        was_carried = all(found.values()) and any(
            file.new and side == "new" for file, side in found.items()
        )
        if was_carried or is_due_here(project, change):
            view |= {file.path: file.new for file, side in found.items() if side}
    return view


def held(project: Project, file: FileChange) -> Literal["old", "new"] | None:
    """Which of the journalled bytes the file holds now."""
    try:
        now = files.read(project, file.path)
    except TeamloreError:
        return None
    return "old" if text.same(now, file.old) else "new" if text.same(now, file.new) else None
