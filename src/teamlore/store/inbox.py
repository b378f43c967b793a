"""Pending and rejected proposals, one file each. Whoever changes them holds `apply.writing`."""

import dataclasses
import os
import re
import time
from collections.abc import Iterator

from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import Change, Proposal, Rejection
from teamlore.store import entries, journal
from teamlore.system import atomic
from teamlore.system.project import Project

# A pending proposal's file is named by its id. A rejected one's is named by its key, so that the
# same text is recognised when it is proposed again.
PENDING = "inbox"
REJECTED = "rejected"
_ID = r"[0-9a-f]{1,16}"


def pending(project: Project, everywhere: bool = False) -> list[Proposal]:
    """Return the proposals that wait in this checkout, or in every checkout, oldest first."""
    project.refuse_newer_format()
    # The proposal of an interrupted change has had its yes, so it is pending nowhere.
    accepted_ids = {change.proposal for change in journal.unfinished(project)}
    proposals = []
    for proposal in _load_all(project, PENDING):
        if proposal.id in accepted_ids:
            continue
        if everywhere or belongs_here(project, proposal):
            proposals.append(_as_pending(proposal))
    return sorted(proposals, key=lambda proposal: (proposal.at, proposal.id))


def belongs_here(project: Project, proposal: Proposal) -> bool:
    """Return whether the proposal was made in this checkout, or in one that is gone."""
    return proposal.checkout == project.checkout or not project.has_checkout(proposal.checkout)


def get(project: Project, proposal_id: str) -> Proposal:
    """Return the pending proposal with this id, or raise."""
    if re.fullmatch(_ID, proposal_id):
        proposal = entries.load(Proposal, _location(project, PENDING, proposal_id))
        if proposal:
            return _as_pending(with_real_folders(project, proposal))
    message = Message("No proposal {proposal_id} is pending.", proposal_id=proposal_id)
    hint = Message("See the pending ones with: teamlore inbox --all")
    raise TeamloreError("not-found", message, hint)


def put(project: Project, proposal: Proposal) -> None:
    """Store the proposal as pending, in place of any with the same id."""
    stored = entries.dump(as_stored(project, proposal))
    atomic.write(_location(project, PENDING, proposal.id), stored)


def as_stored(project: Project, proposal: Proposal) -> Proposal:
    return _with_prefixes_replaced(proposal, _placeholders(project))


def accepted_as(project: Project, change: Change) -> Proposal | None:
    """Return the proposal that became this change. An older journal entry does not hold it."""
    if change.accepted is None:
        return None
    return with_real_folders(project, change.accepted)


def remove(project: Project, proposal_id: str) -> None:
    atomic.remove(_location(project, PENDING, proposal_id))


def reject(project: Project, proposal: Proposal) -> None:
    rejection = Rejection(project.checkout, journal.last_number(project), time.time_ns())
    put(project, dataclasses.replace(proposal, rejection=rejection))
    # The move is the one step that decides, so a crash leaves it either pending or rejected.
    pending_file = _location(project, PENDING, proposal.id)
    rejected_file = _location(project, REJECTED, proposal.key)
    atomic.move(pending_file, rejected_file)


def reopen(project: Project, proposal: Proposal) -> None:
    """Make a rejected proposal pending again. If it is pending too, that version stays."""
    pending_file = _location(project, PENDING, proposal.id)
    rejected_file = _location(project, REJECTED, proposal.key)
    if os.path.exists(pending_file):
        atomic.remove(rejected_file)
    else:
        atomic.move(rejected_file, pending_file)


def forget_rejection(project: Project, key: str) -> None:
    atomic.remove(_location(project, REJECTED, key))


def rejected(project: Project, key: str) -> Proposal | None:
    """Return the rejected proposal with this key, or None."""
    proposal = entries.load(Proposal, _location(project, REJECTED, key))
    return proposal and with_real_folders(project, proposal)


def put_rejected(project: Project, proposal: Proposal) -> None:
    """Store another version of a proposal that has been rejected."""
    stored = entries.dump(as_stored(project, proposal))
    atomic.write(_location(project, REJECTED, proposal.key), stored)


def rejected_keys(project: Project) -> set[str]:
    return {name.removesuffix(".json") for name in project.state_files(REJECTED)}


def _as_pending(proposal: Proposal) -> Proposal:
    """A reopened proposal's file still says when it was rejected."""
    return dataclasses.replace(proposal, rejection=None)


def _load_all(project: Project, folder: str) -> Iterator[Proposal]:
    for proposal in entries.load_all(project, Proposal, folder):
        yield with_real_folders(project, proposal)


def _placeholders(project: Project) -> dict[str, str]:
    """Return what a stored proposal has in place of each folder outside the checkout.

    The way to these folders differs between worktrees, and a proposal outlives its own.
    """
    return {f"{project.mounts}/": "<mounts>/", f"{project.personal}/": "<personal>/"}


def with_real_folders(project: Project, proposal: Proposal) -> Proposal:
    folders = {placeholder: folder for folder, placeholder in _placeholders(project).items()}
    return _with_prefixes_replaced(proposal, folders)


def _with_prefixes_replaced(proposal: Proposal, replacements: dict[str, str]) -> Proposal:
    """Return the proposal with the start of each of its paths replaced, where one is given."""

    def replaced(path: str) -> str:
        for old, new in replacements.items():
            if path.startswith(old):
                return new + path.removeprefix(old)
        return path

    changes = [dataclasses.replace(file, path=replaced(file.path)) for file in proposal.changes]
    return dataclasses.replace(proposal, changes=tuple(changes), file=replaced(proposal.file))


def _location(project: Project, folder: str, name: str) -> str:
    return os.path.join(project.state, folder, f"{os.path.basename(name)}.json")
