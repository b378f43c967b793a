"""Locks between processes. The system releases one when its holder dies."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import filelock

from teamlore.model.errors import TeamloreError

_ABANDONED_SECONDS = 60
# Marks a lock folder as ours in the call that makes it. A file inside would keep its owner from removing it.
_OUR_MODE = 0o500


@contextmanager
def locked(location: str, seconds: int) -> Iterator[None]:
    lock = filelock.FileLock(location)
    try:
        lock.acquire(timeout=seconds, poll_interval=0.01)
    except filelock.Timeout:
        message = f"Another teamlore process has held {location} for {seconds} seconds."
        raise TeamloreError(
            "busy", message, "Wait for it to finish, or stop it, then try again."
        ) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def by_folder(location: str, seconds: int = 10) -> Iterator[None]:
    """Another program's lock: a folder that exists while it is held, and counts as abandoned after a minute.

    Callers hold the write lock, so a folder that teamlore made can only be a dead process's.
    """
    deadline = time.monotonic() + seconds
    while os.path.isdir(os.path.dirname(location)):
        try:
            os.mkdir(location, _OUR_MODE)
            break
        except FileExistsError:
            with suppress(OSError):
                status = os.lstat(location)
                if (
                    status.st_mode & 0o777 == _OUR_MODE
                    or status.st_mtime < time.time() - _ABANDONED_SECONDS
                ):
                    os.rmdir(location)
            if time.monotonic() > deadline:
                hint = "Try again in a minute, or remove it if nothing is running."
                raise TeamloreError(
                    "busy", f"Another program holds the lock {location}.", hint
                ) from None
            time.sleep(0.05)
        except OSError:
            break  # The write itself will fail, with a better message.
    try:
        yield
    finally:
        with suppress(OSError):
            os.rmdir(location)
