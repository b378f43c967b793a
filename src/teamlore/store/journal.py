"""The journal: the changes that were applied, and any that a crash cut short.

Whoever changes it holds `apply.writing`.
"""

import functools
import os
from collections.abc import Sequence
from typing import Literal, NamedTuple

from teamlore.model.errors import TeamloreError
from teamlore.model.proposal import Change, FileChange
from teamlore.store import entries, packing, summaries
from teamlore.system import atomic, files, git, text
from teamlore.system.project import UNFINISHED, Project

FINISHED = "journal"
# An empty file with this ending has the highest number that was pruned, so none is used twice.
_PRUNED = "-pruned"
Side = Literal["old", "new"]


class Summary(NamedTuple):
    """A finished change without its bytes. `name` is its entry's, and `path` its first file's."""

    name: str
    id: str
    kind: str
    title: str
    at: str
    proposed_at: str | None
    checkout: str
    proposal: str | None
    undoes: str | None
    path: str
    bases: list[str]
    can_be_packed: bool

    @property
    def number(self) -> int:
        return _number_in(self.name)


def summarised(project: Project) -> list[Summary]:
    """Return the finished changes, oldest first."""
    found = summaries.of(project, FINISHED, functools.partial(_read_facts, project))
    return [Summary(**facts) for facts in found.values()]


def _read_facts(project: Project, name: str) -> summaries.Facts | None:
    change = entries.load_or_report(project, Change, FINISHED, name)
    if change is None:
        return None
    try:
        bases = entries.bases_of(_location(project, name))
    except FileNotFoundError:
        return None  # It was pruned a moment ago.
    return {
        "name": name,
        "id": change.id,
        "kind": change.kind,
        "title": change.title,
        "at": change.at,
        "proposed_at": change.proposed_at,
        "checkout": change.checkout,
        "proposal": change.proposal,
        "undoes": change.undoes,
        "path": change.changes[0].path if change.changes else "",
        "bases": bases,
        "can_be_packed": not bases and any(map(packing.is_worth_it, change.changes)),
    }


def load(project: Project, summary: Summary) -> Change | None:
    """Return the whole change, or None if it has been pruned since. Raise if it is damaged."""
    return entries.load(Change, _location(project, summary.name))


def pack(project: Project, name: str, change: Change) -> None:
    """Replace a finished change's entry by a smaller one, if it has a large file."""
    if any(packing.is_worth_it(file) for file in change.changes):
        data = entries.dump_packed(change, os.path.join(project.state, FINISHED))
        atomic.write(_location(project, name), data)


def replace(project: Project, name: str, change: Change) -> None:
    """Replace a finished change's entry by one that is whole, and needs no base."""
    atomic.write(_location(project, name), entries.dump(change))


def remove(project: Project, old: Sequence[Summary]) -> None:
    """Remove these entries, in this order."""
    marks = project.state_files(FINISHED, _PRUNED)
    highest = max(entry.number for entry in old)
    if highest > last_pruned(project):
        atomic.write(_location(project, f"{highest:08}{_PRUNED}"), b"")
        for mark in marks:
            atomic.remove(_location(project, mark))
    for entry in old:
        atomic.remove(_location(project, entry.name))


def remove_unused_bases(project: Project) -> None:
    """Remove them, unless an entry cannot be read now: it may need any of them."""
    readable = summarised(project)
    if len(readable) == len(project.state_files(FINISHED)):
        used = {base for entry in readable for base in entry.bases}
        packing.remove_bases(os.path.join(project.state, FINISHED), but=used)


def last_pruned(project: Project) -> int:
    """Return the highest number of a change that was pruned, or 0 if none was."""
    return max(map(_number_in, project.state_files(FINISHED, _PRUNED)), default=0)


def last_number(project: Project) -> int:
    """Return the number of the newest finished change, or 0 if there has been none."""
    return max(map(_number_in, project.state_files(FINISHED, "")), default=0)


def _location(project: Project, name: str) -> str:
    return os.path.join(project.state, FINISHED, name)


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
