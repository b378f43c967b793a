"""Prunes the journal and the rejections. The totals are written first, so a crash loses none."""

from collections.abc import Callable, Collection, Sequence

from teamlore.model import dates
from teamlore.model.errors import TeamloreError
from teamlore.model.proposal import Proposal
from teamlore.proposals import verdicts
from teamlore.proposals.decisions import Decisions, History
from teamlore.proposals.planning import steps_from_files
from teamlore.store import apply, inbox, journal, old_verdicts, rejections, retention
from teamlore.store.journal import Summary
from teamlore.store.rejections import Rejected
from teamlore.system.project import Project

# The write lock is given up after this many, so that no writer waits for long.
_BATCH = 200


def pack_journal(project: Project) -> None:
    """Pack the large entries that an earlier release wrote, or that a crash left whole."""
    for entry in journal.summarised(project):
        if entry.can_be_packed:
            with apply.writing(project):
                if change := journal.load(project, entry):
                    journal.pack(project, entry.name, change)


def prune_journal(
    project: Project, still_needed: Callable[[Project, Sequence[Summary]], Collection[str]]
) -> None:
    """Drop each change whose last undo or redo is old, apart from the ids in `still_needed`."""
    while True:
        with apply.writing(project):
            old = [history for history in Decisions(project).histories if _is_old(history)]
            needed = still_needed(project, [history.change for history in old])
            batch = [history for history in old if history.change.id not in needed][:_BATCH]
            if not batch:
                journal.remove_unused_bases(project)
                return
            old_verdicts.add(
                project, [one for history in batch for one in verdicts.of_history(history)]
            )
            # Each change goes before its undo, or a crash between them would leave it standing.
            entries = [entry for history in batch for entry in history.entries.values()]
            journal.remove(project, entries)


def _is_old(history: History) -> bool:
    # `uninstall` gives back the bytes that `init` found, however long ago that was.
    if history.change.kind == "init":
        return False
    return max(entry.at for entry in history.entries.values()) < _first_day_kept()


def _first_day_kept() -> str:
    return dates.since(f"{retention.UNDO_DAYS}d")


def prune_rejections(project: Project) -> None:
    """Cut each old rejection down to what keeps its text from being proposed again."""
    for rejected in rejections.every(project):
        if rejected.is_pruned or (rejected.rejected_at or rejected.at) >= _first_day_kept():
            continue
        with apply.writing(project):
            proposal = inbox.rejected(project, rejected.key)
            if proposal is None or proposal.rejection != rejected.rejection:
                continue  # It was reopened a moment ago.
            if _stops_nothing(rejected):
                old_verdicts.add(project, [verdicts.of_rejection(rejected)])
                inbox.forget_rejection(project, rejected.key)
            elif (exact_key := _exact_key(project, proposal)) is not None:
                rejections.shrink(project, proposal, exact_key)


def _stops_nothing(rejected: Rejected) -> bool:
    """Say whether it was out of date when it was rejected, and answers no lead or lesson."""
    return rejected.key == rejected.id and rejected.kind != "add" and not rejected.leads


def _exact_key(project: Project, proposal: Proposal) -> str | None:
    """Return the key of its record's text, or None if that is needed and cannot be had now."""
    try:
        steps = steps_from_files.in_proposal(project, proposal)
    except TeamloreError:
        steps = []
    if steps:
        return steps[0].record.exact_key
    # An earlier release's key counts only with the text, whose shelf may be on another branch.
    if proposal.kind == "add" and proposal.rejection is None:
        return None
    return ""
