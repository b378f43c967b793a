"""Keeps the local state from growing without end. It runs in a process of its own, about daily.

A step takes the locks that it needs, and can be stopped anywhere and run again.
"""

import contextlib
import os
from collections.abc import Callable

from teamlore.model.errors import TeamloreError
from teamlore.proposals import old_decisions
from teamlore.sessions import old_episodes, settled
from teamlore.sources import gap_retention
from teamlore.store import contexts, event_totals, events, retention
from teamlore.system import lock
from teamlore.system.project import Project

Step = Callable[[Project], object]


def _prune_journal(project: Project) -> None:
    old_decisions.prune_journal(project, still_needed=gap_retention.release)


def _remove_caches_of_gone_worktrees(project: Project) -> None:
    for name in project.state_files("index", ""):
        if not name.startswith("worktree-"):
            continue
        # The name is a checkout's and an ending, and either may have dots in it.
        checkouts = [name[:place] for place, letter in enumerate(name) if letter == "."]
        if not any(project.has_checkout(checkout) for checkout in checkouts):
            with contextlib.suppress(OSError):
                os.unlink(os.path.join(project.state, "index", name))


# These lose nothing that anybody can still ask for, so they run from the first day.
_LOSSLESS_STEPS: list[Step] = [
    old_decisions.pack_journal,
    _remove_caches_of_gone_worktrees,
    event_totals.save,
    settled.prune,
    contexts.prune,
]
# These wait for the end of the grace period.
_STEPS: list[Step] = [
    gap_retention.prune,
    _prune_journal,
    old_decisions.prune_rejections,
    event_totals.prune,
    old_episodes.prune,
]


def prune(project: Project) -> None:
    """Run every step. One that fails is logged for `status`, and the others go ahead."""
    project.refuse_newer_format()
    with lock.locked(os.path.join(project.make_state(retention.FOLDER), "lock"), seconds=0):
        steps = list(_LOSSLESS_STEPS)
        if retention.is_grace_over(project):
            steps += _STEPS
        for step in steps:
            try:
                step(project)
            except (OSError, TeamloreError) as error:
                events.log(project, "error", host="teamlore", hook="prune", message=str(error))
