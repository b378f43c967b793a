"""Opens the queue of gaps for a change. It is a to-do list and not memory, so it needs no review.

A source's words stay in the local state. Only triage changes a keeper shelf's file.
"""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from teamlore.layouts import absent, gap_entries, gap_lists
from teamlore.layouts.gap_entries import SHARED_STATUS, Listed
from teamlore.model.errors import TeamloreError
from teamlore.model.gap import Gap, key_for
from teamlore.model.messages import Message
from teamlore.sources import committed, gap_files, gap_lines, gap_status
from teamlore.sources.gap_lines import to_gap
from teamlore.store import apply
from teamlore.system.project import Project

# This much of a key is enough to name its gap.
_SHORTEST_KEY_PREFIX = 4


def current(project: Project) -> dict[str, Gap]:
    """Return the whole queue by key, as the inbox and the records leave it now."""
    shared = gap_entries.shared(project)
    gaps = _gaps(shared, gap_entries.local(project))
    gap_status.settle(project, list(gaps.values()), shared)
    return gaps


def save_statuses(project: Project, gaps: dict[str, Gap]) -> None:
    """Save what `current` worked out, and any new gaps, since the start brief reads the file."""
    saved = _gaps(gap_entries.shared(project), gap_entries.local(project))
    changed = [
        key for key, gap in gaps.items() if key not in saved or gap.status != saved[key].status
    ]
    if not changed:
        return
    with opened(project) as queue:
        settled = [queue.setdefault(key, gaps[key]) for key in changed]
        gap_status.settle(project, settled, gap_entries.shared(project))


@contextlib.contextmanager
def opened(project: Project) -> Iterator[dict[str, Gap]]:
    """Yield the whole queue by key, and keep what changes in the local state."""
    with apply.writing(project), opened_under_lock(project) as gaps:
        yield gaps


@contextlib.contextmanager
def opened_under_lock(project: Project) -> Iterator[dict[str, Gap]]:
    """Do as `opened` does, for a caller that holds the write lock already."""
    shared = gap_entries.shared(project)
    local = gap_entries.local(project)
    gaps = _gaps(shared, local)
    ingested = [gap for gap in gaps.values() if gap.status == "ingested" or gap.traces]
    gap_status.settle(project, ingested, shared)
    yield gaps
    _save_locally(project, gaps, shared, local)


@contextlib.contextmanager
def triaged(project: Project, names: Sequence[str]) -> Iterator[list[Gap]]:
    """Yield these gaps for a decision, which also reaches the keeper shelf's file."""
    with apply.writing(project):
        shared = gap_entries.shared(project)
        local = gap_entries.local(project)
        gaps = _gaps(shared, local)
        chosen = [named(project, gaps, name) for name in names]
        gap_status.settle(project, chosen, shared)
        old_statuses = {gap.key: gap.status for gap in chosen}
        yield [gaps[key] for key in old_statuses]

        lines = list(shared.lines)
        for key, old_status in old_statuses.items():
            if key in shared.entries:
                _share_decision(gaps[key], old_status, shared, lines)
            elif gaps[key].status == "muted":
                _share_muting(project, gaps[key], lines)
        path = gap_lists.shared_path(project, gap_lists.GAPS)
        if path and lines != shared.lines:
            gap_files.save_shared(project, path, lines)
        shared = gap_entries.shared(project)
        gap_status.settle(project, chosen, shared)
        _save_locally(project, gaps, shared, local)


def named(project: Project, gaps: dict[str, Gap], name: str) -> Gap:
    """Return the one gap that has this key, a key that starts so, or this text."""
    keys = gaps.keys() & {key_for(name)}
    if len(name) >= _SHORTEST_KEY_PREFIX:
        keys |= {key for key in gaps if key.startswith(name)}
    if len(keys) != 1:
        absent.mention(project)
        hint = Message("See their keys with: teamlore gaps --all")
        raise TeamloreError("not-found", Message("`{name}` names no single gap.", name=name), hint)
    return gaps[keys.pop()]


def _gaps(shared: Listed, local: Listed) -> dict[str, Gap]:
    gaps = {key: to_gap(entry) for key, entry in gap_entries.together(shared, local).items()}
    for key, entry in local.entries.items():
        gap_lines.restore_messages(gaps[key], entry)
    return gaps


def _share_decision(gap: Gap, old_status: str, shared: Listed, lines: list[str]) -> None:
    """Put the status, the skips and the traces, and no words, into the gap's line of the keeper."""
    entry = shared.entries[gap.key]
    decided = entry | {"skips": gap.skips}
    is_ingested = gap.status == "ingested" and bool(gap.traces)
    if is_ingested:
        # With these, a teammate's clone can tell whether the answer was ever saved.
        decided["traces"] = gap.traces
    was_closed = entry["status"] in gap_lists.CLOSED
    if gap.status != old_status or gap.status == "muted" or is_ingested or was_closed:
        decided["status"] = gap.status
    if to_gap(decided) != to_gap(entry):
        number = shared.places[gap.key]
        lines[number] = gap_lines.update_shared(lines[number], decided)


def _share_muting(project: Project, gap: Gap, lines: list[str]) -> None:
    """Give a muted gap a line of the keeper, if its words are in git already.

    Teammates who sweep the same file are then not asked again.
    """
    if not gap_lists.keeper(project):
        return
    source = committed.source_of(project, gap)
    if source:
        public = Gap(gap.key, gap.kind, gap.text, gap.status, sources=[source])
        gap_lines.append(lines, asdict(public))


def _save_locally(project: Project, gaps: dict[str, Gap], shared: Listed, local: Listed) -> None:
    """Save the local file, in which only the lines of changed entries are written again."""
    lines = list(local.lines)
    for key, gap in gaps.items():
        local_entry = local.entries.get(key)
        shared_entry = shared.entries.get(key)
        entry = gap_lines.to_local_entry(gap)
        if shared_entry:
            entry[SHARED_STATUS] = shared_entry["status"]
        elif local_entry:
            # Its line may only be on another branch.
            entry[SHARED_STATUS] = local_entry.get(SHARED_STATUS)

        if not local_entry:
            if not shared_entry or gap != to_gap(shared_entry):
                gap_lines.append(lines, entry)
        elif gap != to_gap(local_entry) or entry[SHARED_STATUS] != local_entry.get(SHARED_STATUS):
            number = local.places[key]
            lines[number] = gap_lines.update_local(lines[number], local_entry, entry)
    gap_files.save_local(project, gap_lists.GAPS, lines)
