"""Deletes this clone's old episodes. Those in the team's folder are the team's files, and stay."""

import os
import time

from teamlore.index import episodes as episode_index
from teamlore.model import episode as fields
from teamlore.model.proposal import Proposal
from teamlore.sessions import episode_marks
from teamlore.store import apply, episodes, inbox
from teamlore.system import atomic
from teamlore.system.project import Project

KEPT_DAYS = 90
# The error hook tells of such an episode, and a second one makes a lesson of it.
KEPT_DAYS_WITH_A_RECOVERY = 365


def prune(project: Project) -> None:
    """Delete the local episodes that are past their time, unless one still awaits a person."""
    expired = [path for path in episodes.local_paths(project) if _has_expired(project, path)]
    if not expired:
        return
    with apply.writing(project):
        waiting = b"\n".join(map(_all_text, inbox.pending(project, everywhere=True)))
        for path in expired:
            episode_id = os.path.basename(path).removesuffix(".json")
            if episode_id.encode() in waiting:
                continue
            if os.path.exists(episode_marks.unreflected(project, episode_id)):
                continue
            # Its conversation may have gone on while this waited for the lock.
            if _days_since_written(project, path) > KEPT_DAYS:
                atomic.remove(episode_marks.noted(project, episode_id))
                atomic.remove(project.at(path))
    # The index has a copy of each, and drops those that are gone when it is opened.
    with episode_index.current(project):
        pass


def _has_expired(project: Project, path: str) -> bool:
    days = _days_since_written(project, path)
    if days <= KEPT_DAYS:
        return False
    try:
        episode = episodes.load(project, path)
    except ValueError:
        return False  # What cannot be read cannot be judged.
    if fields.texts(episode, "lessons"):
        return False  # Somebody wrote them there, and they may be nowhere else.
    if fields.items(episode, "recoveries"):
        return days > KEPT_DAYS_WITH_A_RECOVERY
    return True


def _days_since_written(project: Project, path: str) -> float:
    try:
        return (time.time() - os.lstat(project.at(path)).st_mtime) / (24 * 3600)
    except FileNotFoundError:
        return 0


def _all_text(proposal: Proposal) -> bytes:
    """Return the text of a proposal in which it would name the episodes that it comes from."""
    return b"\n".join(change.new or b"" for change in proposal.changes)
