"""Reads the journal: the changes that were applied, and any that a crash cut short."""

from collections.abc import Iterator
from typing import Literal

from teamlore.model.errors import TeamloreError
from teamlore.model.proposal import Change, FileChange
from teamlore.store import entries
from teamlore.system import files, git, text
from teamlore.system.project import UNFINISHED, Project

FINISHED = "journal"
Side = Literal["old", "new"]


def newest_first(project: Project) -> Iterator[Change]:
    return entries.load_all(project, Change, FINISHED)


def numbered(project: Project) -> Iterator[tuple[int, Change]]:
    """Yield each finished change with its number, oldest first."""
    for name in project.state_files(FINISHED):
        change = entries.load_or_report(project, Change, FINISHED, name)
        if change:
            yield _number_in(name), change


def last_number(project: Project) -> int:
    """Return the number of the newest finished change, or 0 if there is none."""
    return max((_number_in(name) for name in project.state_files(FINISHED)), default=0)


def _number_in(file_name: str) -> int:
    prefix = file_name.partition("-")[0]
    if prefix.isdecimal():
        return int(prefix)
    return 0


def unfinished(project: Project) -> list[Change]:
    """Return the interrupted changes of every checkout that still exists."""
    changes = entries.load_all(project, Change, UNFINISHED)
    return [change for change in changes if project.has_checkout(change.checkout)]


def is_due_here(project: Project, change: Change) -> bool:
    """Return whether an interrupted change is to be finished in this checkout as it is now.

    In another checkout or on another branch, the same paths are other files.
    """
    if change.checkout != project.checkout:
        return False
    if change.branch in (project.branch(), None):
        return True
    # Nobody can switch back to a branch that is gone, so it is not waited for.
    return git.run(project, "for-each-ref", f"refs/heads/{change.branch}") == b""


def as_finished(project: Project) -> dict[str, bytes | None]:
    """Return what each file of an unfinished change will hold in the end. Readers go by this."""
    contents: dict[str, bytes | None] = {}
    for change in unfinished(project):
        if change.checkout != project.checkout:
            continue
        sides = {file: side_on_disk(project, file) for file in change.changes}
        if not _was_carried_here(sides) and not is_due_here(project, change):
            continue
        for file, side in sides.items():
            if side is not None:
                contents[file.path] = file.new
    return contents


def _was_carried_here(sides: dict[FileChange, Side | None]) -> bool:
    """Return whether the files show half a change, as git carries it to another branch."""
    if None in sides.values():
        return False
    return any(file.new and side == "new" for file, side in sides.items())


def side_on_disk(project: Project, file: FileChange) -> Side | None:
    """Return whether the file holds the old or the new bytes now, or None if it holds neither."""
    try:
        current = files.read(project, file.path)
    except TeamloreError:
        return None
    if text.same(current, file.old):
        return "old"
    if text.same(current, file.new):
        return "new"
    return None
