"""Prunes closed gaps, and keeps a gap's answer known once the journal no longer has it."""

from collections.abc import Sequence

from teamlore.layouts import gap_entries, gap_lists
from teamlore.markdown import prose
from teamlore.model import dates
from teamlore.model.errors import TeamloreError
from teamlore.model.gap import Gap
from teamlore.proposals.planning import steps_from_files
from teamlore.proposals.planning.steps import Step
from teamlore.sources import gap_files, gap_queue
from teamlore.sources.gap_answers import trace
from teamlore.store import apply, journal, retention
from teamlore.store.journal import Summary
from teamlore.system.project import Project


def prune(project: Project) -> None:
    """Drop the gaps that a record has long answered. A muted one loses only its source's words."""
    with apply.writing(project):
        with gap_queue.opened_under_lock(project) as queue:
            old = _long_closed(project, queue)
            for gap in old:
                if gap.status == "muted":
                    gap.quote = ""
                    gap.digests = []
                    gap.save = None
        local = gap_entries.local(project)
        shared = gap_entries.shared(project)
        answered = {gap.key for gap in old if gap.status == "ingested"}
        # A keeper shelf's line is the team's, and the local one has the traces that go with it.
        dropped = {local.places[key] for key in answered - shared.entries.keys()}
        lines = [line for number, line in enumerate(local.lines) if number not in dropped]
        gap_files.save_local(project, gap_lists.GAPS, lines)


def _long_closed(project: Project, queue: dict[str, Gap]) -> list[Gap]:
    """Return them. A gap has no time of its own, so this notes when each was first seen closed."""
    today = dates.now()[: len("YYYY-MM-DD")]
    closed = [gap for gap in queue.values() if gap.status == "muted" or gap.closed_by == "record"]
    with gap_files.editing_notes(project, "closed") as notes:
        days = {gap.key: str(notes.get(gap.key, today)) for gap in closed}
        notes.clear()
        notes.update(days)
    first_day_kept = dates.since(f"{retention.CLOSED_GAP_DAYS}d")
    return [gap for gap in closed if days[gap.key] < first_day_kept]


def release(project: Project, changes: Sequence[Summary]) -> set[str]:
    """Give the gaps the traces of the records that these changes added.

    Return the ids of the changes that a gap still needs, since no trace can stand for them.
    The caller holds the write lock.
    """
    by_trace = [(trace("proposal", one.proposal), one) for one in changes if one.proposal]
    if not by_trace:
        return set()
    needed = set()
    with gap_queue.opened_under_lock(project) as queue:
        traced = {mark for gap in queue.values() for mark in gap.traces}
        for mark, change in by_trace:
            if mark not in traced:
                continue
            steps = _steps_of(project, change)
            if not steps or any(_adds_an_observation(step) for step in steps):
                needed.add(change.id)
            added = [trace("record", new.id) for old, new in steps if new and not old]
            for gap in queue.values():
                if mark in gap.traces:
                    gap.traces = list(dict.fromkeys(gap.traces + added))
    return needed


def _steps_of(project: Project, summary: Summary) -> list[Step]:
    """Return what the change did to records, or nothing if its shelf cannot be read now."""
    try:
        change = journal.load(project, summary)
        return steps_from_files.in_changes(project, change.changes) if change else []
    except TeamloreError:
        return []


def _adds_an_observation(step: Step) -> bool:
    if not step.old or not step.new:
        return False
    return bool(set(prose.observations(step.new.body)) - set(prose.observations(step.old.body)))
