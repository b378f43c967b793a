"""Reads the journal: the changes that were applied, and any that a crash cut short."""

from collections.abc import Iterator

from teamlore.model.errors import TeamloreError
from teamlore.model.proposal import Change
from teamlore.store import entries
from teamlore.system import files, text
from teamlore.system.project import UNFINISHED, Project

FINISHED = "journal"


def newest_first(project: Project) -> Iterator[Change]:
    return entries.load_all(project, Change, FINISHED)


def unfinished(project: Project) -> list[Change]:
    """Only this checkout's on this branch: elsewhere the same paths are other files."""
    return [
        change
        for change in entries.load_all(project, Change, UNFINISHED)
        if change.checkout == project.checkout and change.branch == project.branch()
    ]


def as_finished(project: Project) -> dict[str, bytes | None]:
    """What each file of an unfinished change will hold once it is finished. Readers go by this."""
    view = {}
    for change in unfinished(project):
        for file in change.changes:
            try:
                current = files.read(project, file.path)
            except TeamloreError:
                continue
            if text.same(current, file.old) or text.same(current, file.new):
                view[file.path] = file.new
    return view
