"""How long decisions are kept, and when pruning is due. The start hook loads this."""

import os
import time

from teamlore.system.project import Project

# For this long a change or a rejection can be taken back.
UNDO_DAYS = 90
CLOSED_GAP_DAYS = 180
# Nothing is dropped until this long after a clone's first pruning, which follows an upgrade.
GRACE_DAYS = 30

_DAY_SECONDS = 24 * 60 * 60
# These are empty files, whose times say when pruning first ran and when it last began.
FOLDER = "pruning"
_FIRST = "first"
_LAST = "last"
# A clone that was never pruned is as old as the first file in one of these.
_GROWING = ("journal", "rejected", "events", "episodes", "gaps")


def claim_turn(project: Project) -> bool:
    """Say whether the caller should start a pruning now. If so, none is due for a day."""
    try:
        if not _is_due(project):
            return False
        with open(os.path.join(project.make_state(FOLDER), _LAST), "wb"):
            return True
    except OSError:
        return False


def _is_due(project: Project) -> bool:
    last = os.path.join(project.state, FOLDER, _LAST)
    if os.path.exists(last):
        # A time in the future was set by a wrong clock, and must not put pruning off for years.
        return abs(_days_since(last)) >= 1
    for folder in _GROWING:
        names = project.state_files(folder, "")
        if names and _days_since(os.path.join(project.state, folder, names[0])) >= 1:
            return True
    return False


def is_grace_over(project: Project) -> bool:
    """Say whether old things may be dropped by now. The first call starts the wait."""
    first = os.path.join(project.make_state(FOLDER), _FIRST)
    if not os.path.exists(first):
        with open(first, "wb"):
            pass
    return _days_since(first) >= GRACE_DAYS


def _days_since(location: str) -> float:
    return (time.time() - os.path.getmtime(location)) / _DAY_SECONDS
