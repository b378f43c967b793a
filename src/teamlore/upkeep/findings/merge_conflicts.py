"""Files with conflict markers, and whether both sides can simply be kept."""

from collections.abc import Iterator

from teamlore.index import faults
from teamlore.layouts import shelves, union
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import can_write, writer_of
from teamlore.markdown import conflicts
from teamlore.model.messages import Message
from teamlore.system import files, git
from teamlore.system.text import decode_loosely
from teamlore.upkeep.notice import Notice
from teamlore.upkeep.scope import Scope

CODE = "conflict-markers"
PERHAPS = (CODE, "bad-json")


def findings(scope: Scope) -> Iterator[Notice]:
    project = scope.project
    rows = [
        row
        for row in faults.every(scope.db)
        if row.code in PERHAPS and not project.is_separate(row.path)
    ]
    settled = StagedFiles(lambda path: files.read(project, path), scope.paths, scope.staged.at)
    # Indexes lie at the top and come first, since filing a record may write to one.
    for row in sorted(rows, key=lambda row: row.path.count("/")):
        trial = StagedFiles(settled.data, scope.paths, settled.at)
        if united(scope, trial, row.path) is None:
            notice = Notice(**vars(row))
        else:
            message = Message(
                "Two branches added to this file, and the merge is unfinished. To keep both: teamlore tidy"
            )
            notice = Notice(CODE, row.level, None, row.path, row.line, message, fix="unite")
            for change in trial.changes():
                settled.put_data(change.path, change.new)
        if scope.includes(row.path):
            yield notice


def united(scope: Scope, staged: StagedFiles, path: str) -> list[str] | None:
    """As `union.unite`, for this file and its twin."""
    shelf = shelves.shelf_holding(scope.project, path)
    paths = shelves.both_halves(shelf, path)
    paths = [
        one
        for one in paths
        if can_write(shelf) and conflicts.has_markers(decode_loosely(staged.data(one)))
    ]
    if path not in paths:
        return (
            None
            if not can_write(shelf) or staged.data(path) == files.read(scope.project, path)
            else []
        )  # Done along with its twin.
    # During a merge, stage 1 of git's index is the common ancestor.
    bases = map(decode_loosely, git.blobs(scope.project, [f":1:{one}" for one in paths]))
    return union.unite(staged, writer_of(shelf), dict(zip(paths, bases, strict=True)))
