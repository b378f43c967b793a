"""Files with an unfinished merge. Where branches only added or confirmed, the fix keeps both."""

from collections.abc import Iterator, Sequence

from teamlore.index import faults
from teamlore.layouts import shelves, union
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import Writable, can_write, writer_of
from teamlore.markdown import conflicts
from teamlore.model.errors import TeamloreError
from teamlore.model.finding import Finding
from teamlore.model.messages import Message, plural
from teamlore.proposals import two_confirmations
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
    for fault in faults.for_upkeep(scope.db):
        if fault.code in PERHAPS_A_CONFLICT and not scope.project.is_separate(fault.path):
            suspects.append(fault)
    return sorted(suspects, key=lambda fault: _indexes_first(fault.path))


def _indexes_first(path: str) -> int:
    """Sort by depth. Indexes lie at the top, and filing a record may write to one."""
    return path.count("/")


def _mendable(fault: Finding) -> Diagnosis:
    message = Message(
        "Two branches changed this file, and the merge is unfinished. To keep both: teamlore tidy"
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
    try:
        return _unite_halves(scope, staged, writer_of(shelf), ancestors)
    except TeamloreError:
        return None


def _unite_halves(
    scope: Scope, staged: StagedFiles, layout: Writable, ancestors: dict[str, str]
) -> list[str] | None:
    """Settle what both branches confirmed, and then keep what each added. Return as `_unite`."""
    path = max(ancestors)  # Of two halves, this is the Markdown file.
    settled = []
    if len(ancestors) == 1:
        settled = two_confirmations.settle(scope.verifier, staged, layout, path)
    approved: list[str] | None = []
    if conflicts.has_markers(decode_loosely(staged.data(path))):
        approved = union.unite(staged, layout, ancestors)
    if approved is None:
        return None

    settled_ids = {one.record.id for one in settled}
    seen_ids = {one.record.id for one in settled if one.was_seen}
    approved = [record_id for record_id in approved if record_id not in settled_ids]
    for record in staged.records(layout.shelf, path):
        # A new approval is dated today, so it is written only if neither branch's fits.
        if record.id in seen_ids and record.review != "approved":
            approved.append(record.id)
    return approved


def _against_the_merged_code(scope: Scope, staged: StagedFiles, paths: list[str]) -> list[str]:
    """Return a warning for each citation in the united files that the merged code does not fit."""
    from teamlore.proposals import citing  # `check` starts sooner without it.

    warnings = []
    for path in paths:
        shelf = shelves.shelf_holding(scope.project, path)
        for record in staged.records(shelf, path):
            for warning in citing.outdated_warnings(scope.verifier, [record]):
                advice = Message(
                    "{warning} If it is still true after the merge: teamlore confirm {record}",
                    warning=warning,
                    record=record.id,
                )
                warnings.append(advice)
    return list(dict.fromkeys(warnings))


def keep_both_sides(scope: Scope, staged: StagedFiles, findings: Sequence[Diagnosis]) -> Plan:
    staged.reason = Message("Keeps what both branches added or confirmed.")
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
        notes=[
            *_against_the_merged_code(scope, staged, paths),
            Message("Afterwards, `git add` the files to finish the merge."),
        ],
    )


KINDS = [Kind("conflict-markers", Message("an unfinished merge"), plan_all=keep_both_sides)]
