"""Pending and rejected proposals, one file each. Whoever changes them holds `apply.writing`."""

import dataclasses
import os
import re
from collections.abc import Iterator

from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import Proposal
from teamlore.store import entries, journal
from teamlore.system import atomic
from teamlore.system.project import Project

_PENDING = "inbox"
_REJECTED = "rejected"


def pending(project: Project, everywhere: bool = False) -> list[Proposal]:
    """Oldest first: this checkout's, and those whose checkout is gone."""
    project.refuse_newer_format()
    accepted = {change.proposal for change in journal.unfinished(project)}
    proposals = [
        proposal
        for proposal in _every(project, _PENDING)
        if proposal.id not in accepted and (everywhere or belongs_here(project, proposal))
    ]
    return sorted(proposals, key=lambda proposal: (proposal.at, proposal.id))


def belongs_here(project: Project, proposal: Proposal) -> bool:
    return proposal.checkout == project.checkout or not project.has_checkout(proposal.checkout)


def get(project: Project, proposal_id: str) -> Proposal:
    is_id = re.fullmatch(r"[0-9a-f]{1,16}", proposal_id)
    if is_id and (proposal := entries.load(Proposal, _location(project, _PENDING, proposal_id))):
        return _seen_from(project, proposal)
    message = Message("No proposal {proposal_id} is pending.", proposal_id=proposal_id)
    raise TeamloreError(
        "not-found", message, Message("See the pending ones with: teamlore inbox --all")
    )


def put(project: Project, proposal: Proposal) -> None:
    atomic.write(
        _location(project, _PENDING, proposal.id),
        entries.dump(_with_folders(proposal, _anchors(project))),
    )


def remove(project: Project, proposal_id: str) -> None:
    atomic.remove(_location(project, _PENDING, proposal_id))


def reject(project: Project, proposal: Proposal) -> None:
    atomic.move(
        _location(project, _PENDING, proposal.id), _location(project, _REJECTED, proposal.key)
    )


def rejected(project: Project, key: str) -> Proposal | None:
    return entries.load(Proposal, _location(project, _REJECTED, key))


def rejected_keys(project: Project) -> set[str]:
    return {name.removesuffix(".json") for name in project.state_files(_REJECTED)}


def every_rejected(project: Project) -> Iterator[Proposal]:
    return _every(project, _REJECTED)


def rejected_by_id(project: Project, proposal_id: str) -> Proposal | None:
    return next((p for p in every_rejected(project) if p.id == proposal_id), None)


def reopen(project: Project, proposal: Proposal) -> None:
    atomic.move(
        _location(project, _REJECTED, proposal.key), _location(project, _PENDING, proposal.id)
    )


def _every(project: Project, folder: str) -> Iterator[Proposal]:
    return (
        _seen_from(project, proposal) for proposal in entries.load_all(project, Proposal, folder)
    )


def _anchors(project: Project) -> dict[str, str]:
    """The way to these differs between worktrees, and a proposal outlives its own."""
    return {f"{project.mounts}/": "<mounts>/", f"{project.personal}/": "<personal>/"}


def _seen_from(project: Project, proposal: Proposal) -> Proposal:
    return _with_folders(proposal, {anchor: folder for folder, anchor in _anchors(project).items()})


def _with_folders(proposal: Proposal, folders: dict[str, str]) -> Proposal:
    def moved(path: str) -> str:
        return next(
            (new + path[len(old) :] for old, new in folders.items() if path.startswith(old)), path
        )

    changes = tuple(
        dataclasses.replace(change, path=moved(change.path)) for change in proposal.changes
    )
    return dataclasses.replace(proposal, changes=changes, file=moved(proposal.file))


def _location(project: Project, folder: str, name: str) -> str:
    return os.path.join(project.state, folder, f"{os.path.basename(name)}.json")
