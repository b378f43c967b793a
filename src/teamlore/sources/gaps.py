"""Lists the queue of gaps, and triages it."""

import functools
import sqlite3
from collections.abc import Sequence

from teamlore.index import current, query
from teamlore.layouts import absent
from teamlore.layouts.gap_lists import CLOSED
from teamlore.model import secrets
from teamlore.model.errors import TeamloreError
from teamlore.model.gap import Gap, is_a_url
from teamlore.model.messages import Message
from teamlore.model.record import Draft
from teamlore.proposals.receipt import Receipt
from teamlore.sources import gap_proposal, gap_queue, missed_searches, pairing, read
from teamlore.store import inbox
from teamlore.system.project import Project

# A gap that has been skipped this often is muted.
_SKIPS_TO_MUTE = 3


def listed(project: Project, closed_too: bool = False, saving: bool = True) -> list[Gap]:
    """Return the queue, brought up to date: drift first, and then by rank.

    With `saving`, what has changed is also written to the local queue.
    """
    absent.mention(project)
    gaps = gap_queue.current(project)
    new_statuses: dict[str, str] = {}
    if gaps:
        new_statuses = current.read(project, functools.partial(_new_statuses, project, gaps))
    new_gaps = [gap for gap in missed_searches.as_gaps(project) if gap.key not in gaps]

    if saving and (new_gaps or new_statuses):
        with gap_queue.opened(project) as gaps:
            _update(gaps, new_statuses, new_gaps)
    else:
        _update(gaps, new_statuses, new_gaps)
    wanted = [gap for gap in gaps.values() if closed_too or gap.status not in CLOSED]
    return sorted(wanted, key=_listing_order)


def _listing_order(gap: Gap) -> tuple[bool, bool, bool]:
    """Sort open gaps before closed ones, then drift first, and then critical ones first."""
    return gap.status in CLOSED, gap.kind != "drift", gap.rank != "critical"


def _update(gaps: dict[str, Gap], new_statuses: dict[str, str], new_gaps: Sequence[Gap]) -> None:
    for key, status in new_statuses.items():
        if key in gaps:
            gaps[key].status = status
            gaps[key].proposal = None
    missing = {gap.key: gap for gap in new_gaps if gap.key not in gaps}
    gaps.update(missing)


def _new_statuses(project: Project, gaps: dict[str, Gap], db: sqlite3.Connection) -> dict[str, str]:
    """Return a status for each gap whose proposal was rejected, or that memory has filled since."""
    rejected_ids = {proposal.id for proposal in inbox.every_rejected(project)}
    statuses = {}
    for gap in gaps.values():
        if gap.status == "ingested" and gap.proposal in rejected_ids:
            statuses[gap.key] = _open_status(gap)
        elif gap.status not in CLOSED and _is_filled(db, gap):
            statuses[gap.key] = "ingested"
    return statuses


def _is_filled(db: sqlite3.Connection, gap: Gap) -> bool:
    """Say whether the record that drifted is retired, or memory now has the unknown name."""
    if gap.record:
        record = query.by_id(db, gap.record)
        # A record that is absent may only be on another branch.
        return record is not None and record.is_retired
    return gap.kind != "file" and pairing.is_known(db, gap.text)


def _open_status(gap: Gap) -> str:
    """Return the status that this gap gets when it is opened again."""
    if gap.kind == "drift":
        return "drift"
    return "pending"


def skip(project: Project, names: Sequence[str]) -> list[Gap]:
    """Leave these gaps for later, and mute those that have now been skipped too often."""
    with gap_queue.triaged(project, names) as chosen:
        for gap in chosen:
            if gap.status in CLOSED:
                continue
            gap.skips += 1
            if gap.skips >= _SKIPS_TO_MUTE:
                gap.status = "muted"
    return chosen


def mute(project: Project, names: Sequence[str], undo: bool) -> list[Gap]:
    """Close these gaps, or with `undo` open those that are muted or ingested."""
    with gap_queue.triaged(project, names) as chosen:
        for gap in chosen:
            if not undo:
                gap.status = "muted"
            elif gap.status in CLOSED:
                gap.status = _open_status(gap)
                gap.skips = 0
    return chosen


def link(project: Project, name: str, target: str) -> tuple[Gap, read.Reading | None]:
    """Say where a gap's answer is. A file is read at once, and a URL waits for an agent."""
    secrets.refuse(target, Message("The link"))
    key = _find(project, name).key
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


def ingest(project: Project, name: str, draft: Draft) -> Receipt:
    """Propose what a gap adds to memory, and close the gap."""
    gap = _find(project, name)
    if any(proposal.id == gap.proposal for proposal in inbox.pending(project)):
        raise TeamloreError(
            "pending",
            Message("It is already proposed as {proposal}.", proposal=gap.proposal),
            Message("Edit that in: teamlore review"),
        )
    receipt = gap_proposal.propose_for(project, gap, draft)
    with gap_queue.triaged(project, [gap.key]) as (gap,):
        gap.status = "ingested"
        if receipt.state == "rejected-before":
            # Otherwise that rejection would open the gap again.
            gap.proposal = None
        else:
            gap.proposal = receipt.proposal
    return receipt


def _find(project: Project, name: str) -> Gap:
    return gap_queue.named(project, gap_queue.current(project), name)
