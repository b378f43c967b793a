"""Writes that are whole, and on disk when they return. Callers hold the write lock."""

import contextlib
import os
import stat


def write(location: str, data: bytes) -> None:
    folder = os.path.dirname(location)
    os.makedirs(folder, exist_ok=True)
    discard_draft(location)
    draft = _draft_of(location)
    try:
        with open(draft, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(FileNotFoundError):
            os.chmod(draft, stat.S_IMODE(os.stat(location).st_mode))
        os.replace(draft, location)
    finally:
        discard_draft(location)
    _sync(folder)


def move(source: str, target: str) -> None:
    os.makedirs(os.path.dirname(target), exist_ok=True)
    os.replace(source, target)
    _sync(os.path.dirname(target))


def remove(location: str) -> None:
    with contextlib.suppress(FileNotFoundError):
        os.unlink(location)
        _sync(os.path.dirname(location))


def discard_draft(location: str) -> None:
    """Removes what a killed `write` left behind."""
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        os.unlink(_draft_of(location))


def _draft_of(location: str) -> str:
    return os.path.join(os.path.dirname(location), ".teamlore-draft")


def _sync(folder: str) -> None:
    # Windows cannot open a folder, and some network file systems cannot sync one.
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
