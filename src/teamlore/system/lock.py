"""Locks between processes. The system releases one when its holder dies."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import filelock

from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message

# After this long, the programs that lock with a folder take it to be abandoned.
_ABANDONED_SECONDS = 60
# This mode marks a lock folder as ours in the very call that makes it.
# A file inside would keep the other program from removing it.
_OUR_MODE = 0o500


@contextmanager
def locked(location: str, seconds: int) -> Iterator[None]:
    """Hold a lock file, after waiting at most this many seconds for it."""
    lock = filelock.FileLock(location)
    try:
        lock.acquire(timeout=seconds, poll_interval=0.01)
    except filelock.Timeout:
        message = Message(
            "Another teamlore process has held {location} for {seconds} seconds.",
            location=location,
            seconds=seconds,
        )
        hint = Message("Wait for it to finish, or stop it, then try again.")
        raise TeamloreError("busy", message, hint) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def by_folder(location: str, seconds: int = 10) -> Iterator[None]:
    """Hold another program's lock, which is a folder that exists while it is held."""
    _make_lock_folder(location, seconds)
    try:
        yield
    finally:
        with suppress(OSError):
            os.rmdir(location)


def _make_lock_folder(location: str, seconds: int) -> None:
    deadline = time.monotonic() + seconds
    while os.path.isdir(os.path.dirname(location)):
        try:
            os.mkdir(location, _OUR_MODE)
            return
        except FileExistsError:
            _remove_if_abandoned(location)
        except OSError:
            return  # The write itself will fail, with a better message.
        if time.monotonic() > deadline:
            message = Message("Another program holds the lock {location}.", location=location)
            hint = Message("Try again in a minute, or remove it if nothing is running.")
            raise TeamloreError("busy", message, hint)
        time.sleep(0.05)


def _remove_if_abandoned(location: str) -> None:
    with suppress(OSError):
        status = os.lstat(location)
        # Callers hold the write lock, so a folder that teamlore made can only be a dead process's.
        is_ours = status.st_mode & 0o777 == _OUR_MODE
        is_old = status.st_mtime < time.time() - _ABANDONED_SECONDS
        if is_ours or is_old:
            os.rmdir(location)
