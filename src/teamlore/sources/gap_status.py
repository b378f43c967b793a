"""Works out whether each gap is open or closed now, and what has closed it."""

import sqlite3
from collections.abc import Sequence

from teamlore.index import current
from teamlore.layouts.gap_entries import Listed
from teamlore.layouts.gap_lists import CLOSED, STATUSES
from teamlore.model.gap import SKIPS_TO_MUTE, Gap
from teamlore.model.messages import Message
from teamlore.sources.gap_answers import Answer, Answers, trace
from teamlore.system.project import Project


def settle(project: Project, gaps: Sequence[Gap], shared: Listed) -> None:
    """Bring these gaps up to date with the inbox and the records."""
    for gap in gaps:
        # An earlier release kept only the proposal's id.
        if gap.proposal and not gap.traces:
            gap.traces = [trace("proposal", gap.proposal)]
    unmuted = [gap for gap in gaps if gap.status != "muted"]

    def find_answers(db: sqlite3.Connection) -> dict[str, Answer | None]:
        answers = Answers(project, db)
        return {gap.key: answers.first(gap) for gap in unmuted}

    found = current.read(project, find_answers) if unmuted else {}
    for gap in gaps:
        _settle_one(gap, found.get(gap.key), shared)


def _settle_one(gap: Gap, answer: Answer | None, shared: Listed) -> None:
    gap.answer = None
    if gap.status == "muted":
        gap.closed_by = "skips" if gap.skips >= SKIPS_TO_MUTE else "mute"
    elif answer:
        close(gap, "ingested")
        gap.closed_by = answer.kind
        gap.answer = answer.id or None
        if answer.kind == "proposal":
            gap.proposal = answer.id
    elif _was_ingested_elsewhere(gap, shared):
        gap.closed_by = "list"
    else:
        reopen(gap)


def _was_ingested_elsewhere(gap: Gap, shared: Listed) -> bool:
    """Say whether a person or memory-keeper marked it so. Its answer may then be in any words."""
    entry = shared.entries.get(gap.key)
    if entry is None or gap.traces:
        return False
    return gap.status == "ingested" and entry["status"] == "ingested"


def why_closed(gap: Gap) -> str:
    """Return a sentence that says what has closed the gap."""
    if gap.closed_by == "proposal":
        return Message("Proposal {proposal} answers it, and waits for review.", proposal=gap.answer)
    if gap.closed_by == "record" and gap.answer:
        return Message("The record {record} answers it.", record=gap.answer)
    if gap.closed_by == "record":
        return Message("The record that it disagreed with is gone.")
    if gap.closed_by == "skips":
        return Message("It was muted by its third skip.")
    if gap.closed_by == "list":
        return Message("It is marked as ingested in the keeper shelf's list.")
    return Message("It was muted.")


def close(gap: Gap, status: str) -> None:
    """Give the gap a closed status, and remember the one that it had."""
    if gap.status not in CLOSED:
        gap.open_status = gap.status
    gap.status = status


def reopen(gap: Gap) -> None:
    """Give a closed gap the status that it had before."""
    gap.closed_by = None
    gap.answer = None
    if gap.status not in CLOSED:
        return
    if gap.open_status in STATUSES and gap.open_status not in CLOSED:
        gap.status = gap.open_status
    elif gap.kind == "drift":
        gap.status = "drift"
    else:
        gap.status = "pending"
    gap.open_status = None
    gap.proposal = None
