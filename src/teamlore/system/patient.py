"""Replaces and removes files. Windows refuses that while any process has the file open.

Readers, editors and virus scanners let go within moments, so a refusal there is waited out.
"""

import contextlib
import os
import stat
import sys
import time
from collections.abc import Callable

_WAIT_SECONDS = 2.0
_PAUSE_SECONDS = 0.02


def replace(source: str, target: str) -> None:
    _once_it_is_closed(lambda: os.replace(source, target))


def remove(location: str) -> None:
    _make_removable(location)
    _once_it_is_closed(lambda: os.unlink(location))


def remove_tree(folder: str) -> None:
    """Remove as much of a folder as can be removed."""
    import shutil

    for parent, _, names in os.walk(folder):
        for name in names:
            _make_removable(os.path.join(parent, name))
    shutil.rmtree(folder, ignore_errors=True)


def _make_removable(location: str) -> None:
    """Windows does not remove a read-only file, which each of git's objects is."""
    if sys.platform == "win32" and not os.path.islink(location):
        with contextlib.suppress(OSError):
            os.chmod(location, stat.S_IREAD | stat.S_IWRITE)


def _once_it_is_closed(change: Callable[[], None]) -> None:
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        try:
            return change()
        except PermissionError:
            if sys.platform != "win32" or time.monotonic() > deadline:
                raise
        time.sleep(_PAUSE_SECONDS)
