"""A stamp is a short text that shows, without reading it, that a file or folder is unchanged."""

import os
import sys

_MILLISECOND = 1_000_000  # In nanoseconds, like the times in a stamp.
# A file time that is a multiple of this is taken to come from a coarse clock.
_ROUND_TIME = 10 * _MILLISECOND
_COARSE_TICK = 2000 * _MILLISECOND
_FINE_TICK = 20 * _MILLISECOND
# A file time further ahead than this is not taken for a write that has just happened.
_FURTHEST_AHEAD = 60_000 * _MILLISECOND


def of_file(status: os.stat_result) -> str:
    if sys.platform == "win32":
        # There a listing gives no inode, and `st_ctime` is when the file was made.
        return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"
    # The changed time catches an edit that put the modified time back.
    return f"{status.st_ctime_ns} {status.st_mtime_ns} {status.st_size} {status.st_ino}"


def of_folder(location: str) -> str:
    try:
        return of_file(os.stat(location))
    except OSError:
        return "absent"


def could_change_unseen(stamp: str, started: int) -> bool:
    """Say whether a second write could fall in the same tick of the clock, and keep the stamp."""
    first_field = stamp.partition(" ")[0]
    if not first_field.isdigit():
        return False
    changed_at = int(first_field)
    tick = _FINE_TICK
    if changed_at % _ROUND_TIME == 0:
        tick = _COARSE_TICK
    return started - tick < changed_at < started + _FURTHEST_AHEAD
