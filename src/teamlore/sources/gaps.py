"""Lists the queue of gaps, and triages it."""

import sqlite3
from collections.abc import Sequence

from teamlore.index import current
from teamlore.layouts import absent
from teamlore.layouts.gap_lists import CLOSED
from teamlore.model import secrets
from teamlore.model.errors import TeamloreError
from teamlore.model.gap import SKIPS_TO_MUTE, Gap, is_a_url
from teamlore.model.messages import Message
from teamlore.model.record import Draft
from teamlore.proposals.receipt import Receipt
from teamlore.sources import gap_answers, gap_proposal, gap_queue, gap_status, missed_searches, read
from teamlore.system.project import Project


def listed(project: Project, closed_too: bool = False, saving: bool = True) -> list[Gap]:
    """Return the queue, brought up to date: drift first, and then by rank.

    With `saving`, what has changed is also written to the local queue.
    """
    absent.mention(project)
    gaps = gap_queue.current(project)
    for gap in missed_searches.as_gaps(project):
        gaps.setdefault(gap.key, gap)
    if saving:
        gap_queue.save_statuses(project, gaps)
    wanted = [gap for gap in gaps.values() if closed_too or gap.status not in CLOSED]
    return sorted(wanted, key=_listing_order)


def _listing_order(gap: Gap) -> tuple[bool, bool, bool]:
    """Sort open gaps before closed ones, then drift first, and then critical ones first."""
    return gap.status in CLOSED, gap.kind != "drift", gap.rank != "critical"


def skip(project: Project, names: Sequence[str]) -> list[Gap]:
    """Leave these gaps for later, and mute those that have now been skipped too often."""
    with gap_queue.triaged(project, names) as chosen:
        for gap in chosen:
            if gap.status in CLOSED:
                continue
            gap.skips += 1
            if gap.skips >= SKIPS_TO_MUTE:
                gap_status.close(gap, "muted")
    return chosen


def unskip(project: Project, names: Sequence[str]) -> list[Gap]:
    """Take back the last skip of each gap, and the muting that it may have caused."""
    with gap_queue.triaged(project, names) as chosen:
        for gap in chosen:
            if not gap.skips:
                message = Message("The gap {key} has not been skipped.", key=gap.key)
                hint = Message("To open a closed one: teamlore gaps reopen {key}", key=gap.key)
                raise TeamloreError("not-found", message, hint)
            if gap.closed_by == "skips":
                gap_status.reopen(gap)
            gap.skips -= 1
    return chosen


def mute(project: Project, names: Sequence[str], undo: bool) -> list[Gap]:
    """Close these gaps, or with `undo` open closed ones afresh: pending, and never skipped."""
    with gap_queue.triaged(project, names) as chosen:
        for gap in chosen:
            if not undo:
                gap_status.close(gap, "muted")
            elif gap.status in CLOSED:
                gap.open_status = None
                gap.skips = 0
                _reopen(project, gap)
    return chosen


def reopen(project: Project, names: Sequence[str]) -> list[Gap]:
    """Open closed gaps again, as they were before."""
    with gap_queue.triaged(project, names) as chosen:
        for gap in chosen:
            if gap.status in CLOSED:
                _reopen(project, gap)
    return chosen


def _reopen(project: Project, gap: Gap) -> None:
    def traces_of_answers(db: sqlite3.Connection) -> list[str]:
        return sorted({answer.trace for answer in gap_answers.Answers(project, db).every(gap)})

    # Otherwise what answers it now would close it again at once.
    gap.passed_over = current.read(project, traces_of_answers)
    if gap.closed_by == "skips":
        gap.skips = 0
    gap_status.reopen(gap)


def close_again(project: Project, names: Sequence[str]) -> list[Gap]:
    """Take back the reopening of ingested gaps. One that has lost its answer stays open."""
    with gap_queue.triaged(project, names) as chosen:
        for gap in chosen:
            if gap.status not in CLOSED:
                gap.passed_over = []
                gap_status.close(gap, "ingested")
    return chosen


def link(project: Project, name: str, target: str) -> tuple[Gap, read.Reading | None]:
    """Say where a gap's answer is. A file is read at once, and a URL waits for an agent."""
    secrets.refuse(target, Message("The link"))
    key = find(project, name).key
    if is_a_url(target):
        reading = None
        source = target
        status = "needs-link"
        note: str = Message("Linked, but not read.")
    else:
        reading = read.of_file(project, target)
        source = reading.source
        status = "auto-read"
        note = reading.note
    with gap_queue.triaged(project, [key]) as (gap,):
        gap.link = source
        gap.save = None
        if gap.kind != "drift":
            gap.status = status
            gap.note = note
    return gap, reading


def ingest(project: Project, name: str, draft: Draft, by: str | None = None) -> Receipt:
    """Propose what a gap adds to memory. It is closed while that waits, or is in a record."""
    gap = find(project, name)
    if gap.closed_by == "proposal":
        raise TeamloreError(
            "pending",
            Message("It is already proposed as {proposal}.", proposal=gap.answer),
            Message("Edit that in: teamlore review"),
        )
    receipt = gap_proposal.propose_for(project, gap, draft, by)
    traces = gap_answers.traces_of(project, receipt)
    with gap_queue.triaged(project, [gap.key]) as (gap,):
        gap.traces = list(dict.fromkeys(traces + gap.traces))
        if receipt.state != "rejected-before":
            # An observation makes the record that drifted the answer.
            wanted = {*traces, gap_answers.trace("record", gap.record or "")}
            gap.passed_over = [trace for trace in gap.passed_over if trace not in wanted]
            gap.proposal = receipt.proposal
            gap_status.close(gap, "ingested")
    return receipt


def find(project: Project, name: str) -> Gap:
    """Return the one gap that has this key, a key that starts so, or this text."""
    return gap_queue.named(project, gap_queue.current(project), name)
