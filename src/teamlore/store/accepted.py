"""Keeps the latest accepted proposals, so that undoing one can put it back in the inbox."""

import contextlib
import os
import time

from teamlore.model.proposal import Change, Proposal
from teamlore.store import entries, inbox
from teamlore.system import atomic
from teamlore.system.project import Project

_FOLDER = "accepted"
_MOST_KEPT = 200


def keep(project: Project, proposal: Proposal, change: Change) -> None:
    """Keep the proposal that this change was made from. The caller holds `apply.writing`."""
    name = f"{time.time_ns()}-{change.id}.json"
    # The change is made by now, and can be undone without this.
    with contextlib.suppress(OSError):
        atomic.write(_location(project, name), inbox.portable(project, proposal))
        for old_name in project.state_files(_FOLDER)[:-_MOST_KEPT]:
            atomic.remove(_location(project, old_name))


def proposal_of(project: Project, change_id: str) -> Proposal | None:
    """Return the proposal that this change was made from, or None if it is no longer kept."""
    for name in project.state_files(_FOLDER):
        if not name.endswith(f"-{change_id}.json"):
            continue
        if proposal := entries.load_or_report(project, Proposal, _FOLDER, name):
            return inbox.with_real_folders(project, proposal)
    return None


def _location(project: Project, name: str) -> str:
    return os.path.join(project.state, _FOLDER, name)
