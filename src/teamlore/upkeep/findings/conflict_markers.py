"""Files with an unfinished merge. Where both branches only added, the fix keeps both sides."""

from collections.abc import Iterator, Sequence

from teamlore.index import faults
from teamlore.layouts import shelves, union
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import can_write, writer_of
from teamlore.markdown import conflicts
from teamlore.model.finding import Finding
from teamlore.model.messages import Message, plural
from teamlore.proposals.planning.plan import Plan
from teamlore.system import files, git
from teamlore.system.text import decode_loosely
from teamlore.upkeep import diagnosis
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.findings.unreadable import PERHAPS_A_CONFLICT
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope


def find(scope: Scope) -> Iterator[Diagnosis]:
    project = scope.project
    # The files as they would be after the repairs so far.
    repaired = StagedFiles(lambda path: files.read(project, path), scope.paths, scope.staged.at)
    for fault in _suspects(scope):
        trial = StagedFiles(repaired.data, scope.paths, repaired.at)
        if _unite(scope, trial, fault.path) is None:
            finding = Diagnosis(**vars(fault))
        else:
            finding = _mendable(fault)
            for change in trial.changes():
                repaired.put_data(change.path, change.new)
        if scope.includes(fault.path):
            yield finding


def _suspects(scope: Scope) -> list[Finding]:
    suspects = []
    for fault in faults.every(scope.db):
        if fault.code in PERHAPS_A_CONFLICT and not scope.project.is_separate(fault.path):
            suspects.append(fault)
    return sorted(suspects, key=lambda fault: _indexes_first(fault.path))


def _indexes_first(path: str) -> int:
    """Sort by depth. Indexes lie at the top, and filing a record may write to one."""
    return path.count("/")


def _mendable(fault: Finding) -> Diagnosis:
    message = Message(
        "Two branches added to this file, and the merge is unfinished. To keep both: teamlore tidy"
    )
    return diagnosis.of_file(
        fault.path, "conflict-markers", message, level=fault.level, line=fault.line, fix="unite"
    )


def _unite(scope: Scope, staged: StagedFiles, path: str) -> list[str] | None:
    """Stage both sides of the conflict in a file, and in its Markdown or JSON half.

    Return the ids of the records to approve again, or None if a person must finish the merge.
    """
    shelf = shelves.shelf_holding(scope.project, path)
    if not can_write(shelf):
        return None
    conflicted = []
    for half in shelves.both_halves(shelf, path):
        if conflicts.has_markers(decode_loosely(staged.data(half))):
            conflicted.append(half)

    if path not in conflicted:
        if staged.data(path) == files.read(scope.project, path):
            return None
        return []  # It was united along with its other half.

    # During a merge, stage 1 of git's index is the common ancestor.
    blobs = git.blobs(scope.project, [f":1:{half}" for half in conflicted])
    ancestors = {half: decode_loosely(blob) for half, blob in zip(conflicted, blobs, strict=True)}
    return union.unite(staged, writer_of(shelf), ancestors)


def keep_both_sides(scope: Scope, staged: StagedFiles, findings: Sequence[Diagnosis]) -> Plan:
    staged.reason = Message("Keeps what both branches added.")
    paths = sorted((finding.path for finding in findings), key=_indexes_first)
    record_ids: list[str] = []
    for path in paths:
        record_ids += _unite(scope, staged, path) or []
    title = plural(
        "Keep both sides of the conflict in {n:,} file",
        "Keep both sides of the conflict in {n:,} files",
        len(paths),
    )
    return Plan(
        kind="union",
        title=title,
        reason=staged.reason,
        key="",
        records=record_ids,
        approves=record_ids,
        changes=staged.changes(),
        path=paths[0],
        notes=[Message("Afterwards, `git add` the files to finish the merge.")],
    )


KINDS = [Kind("conflict-markers", Message("an unfinished merge"), plan_all=keep_both_sides)]
