"""Locks between processes. The system releases one when its holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager

import filelock

from teamlore.model.errors import TeamloreError


@contextmanager
def locked(location: str, seconds: int) -> Iterator[None]:
    lock = filelock.FileLock(location)
    try:
        lock.acquire(timeout=seconds, poll_interval=0.01)
    except filelock.Timeout:
        message = f"Another teamlore process has held {location} for {seconds} seconds."
        raise TeamloreError("busy", message, "Wait for it to finish, or stop it, then try again.") from None
    try:
        yield
    finally:
        lock.release()
