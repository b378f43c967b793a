"""Tells whether two proposals can both be accepted, whichever comes first."""

import contextlib
import sqlite3

from teamlore.layouts.staging import StagedFiles
from teamlore.markdown import exact
from teamlore.model.errors import TeamloreError
from teamlore.model.proposal import Proposal
from teamlore.model.record import StoredRecord
from teamlore.proposals import refit, replay
from teamlore.proposals.planning import steps, steps_from_files
from teamlore.proposals.planning.steps import Step
from teamlore.proposals.refit import RefittedStep
from teamlore.system.project import Project


class Clashes:
    """Tries pairs of proposals in memory, and remembers what each does to its records."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._steps_by_id: dict[str, list[Step]] = {}

    def between(self, db: sqlite3.Connection, new: Proposal, waiting: Proposal) -> bool:
        """Say whether accepting one would stop the other. One that is stopped already is no bar."""
        with contextlib.suppress(TeamloreError):
            if self._disturbs(db, new, waiting) or self._disturbs(db, waiting, new):
                refit.refit_on(self._project, db, waiting)
                return True
        return False

    def _disturbs(self, db: sqlite3.Connection, first: Proposal, second: Proposal) -> bool:
        if self._unsettles(first, second):
            return True
        shared = _paths(first) & _paths(second)
        if not shared:
            return False
        if self._steps(second) and not self._steps_in(second, shared):
            return False  # They share only files such as indexes, whose rows it works out afresh.
        staged = steps.staged_files(self._project, db, first.reason)
        try:
            self._stage_first(staged, first, shared)
            self._replay(staged, second, shared)
        except TeamloreError:
            return True
        return False

    def _stage_first(self, staged: StagedFiles, proposal: Proposal, shared: set[str]) -> None:
        """Stage the shared files as they would be once the proposal is accepted."""
        changes = [change for change in proposal.changes if change.path in shared]
        if all(staged.original(change.path) == change.old for change in changes):
            for change in changes:
                staged.put_data(change.path, change.new)
        elif self._steps(proposal):
            replay.replay_steps(self._project, staged, self._steps(proposal))
        else:
            replay.replay_files(staged, changes)

    def _replay(self, staged: StagedFiles, proposal: Proposal, shared: set[str]) -> None:
        """Stage what the proposal does to the shared files, as accepting it would."""
        proposed = self._steps_in(proposal, shared)
        if not proposed:
            replay.replay_files(staged, [one for one in proposal.changes if one.path in shared])
            return
        now = replay.replay_steps(self._project, staged, proposed)
        if proposal.finding:
            pairs = zip(proposed, now, strict=True)
            refit.refuse_changed_nominees([RefittedStep(*pair) for pair in pairs])

    def _unsettles(self, first: Proposal, second: Proposal) -> bool:
        """Say whether the first changes what the second, a merge or a promotion, was judged by."""
        subject_ids = refit.subjects_to_stay(second)
        changed = {}
        for old, new in self._steps(first):
            if not old or old.id not in subject_ids:
                continue
            if not new or not _only_mends(first, old, new):
                return True
            changed[old.id] = new
        if not changed or second.kind != "merge":
            return False

        before = {old.id: old for old, _ in self._steps(second) if old}
        if not before.keys() >= set(subject_ids):
            return True
        after = before | changed
        kept_id, merged_id = subject_ids
        lost_before = _lines_lost(before[merged_id], before[kept_id])
        return _lines_lost(after[merged_id], after[kept_id]) > lost_before

    def _steps_in(self, proposal: Proposal, paths: set[str]) -> list[Step]:
        return [
            step
            for step in self._steps(proposal)
            if any(record.path in paths for record in step.versions)
        ]

    def _steps(self, proposal: Proposal) -> list[Step]:
        if proposal.id not in self._steps_by_id:
            self._steps_by_id[proposal.id] = steps_from_files.in_proposal(self._project, proposal)
        return self._steps_by_id[proposal.id]


def _paths(proposal: Proposal) -> set[str]:
    return {change.path for change in proposal.changes}


def _only_mends(proposal: Proposal, old: StoredRecord, new: StoredRecord) -> bool:
    """Say whether the record stays as it is, but for a repair or a link that follows a merge."""
    if steps.is_same(old, new):
        return True
    if (old.title, old.status) != (new.title, new.status):
        return False
    if proposal.kind == "merge":
        return old.id not in refit.subjects_to_stay(proposal)
    return proposal.kind == "repair"


def _lines_lost(merged: StoredRecord, kept: StoredRecord) -> int:
    merged_text = exact.own_text(merged.title, merged.body)
    return len(exact.lacking(merged_text, exact.own_text(kept.title, kept.body)))
