"""Writes that are whole, and on disk when they return. Callers hold the write lock."""

import contextlib
import os
import stat

from teamlore.system import patient

# The name under which a file is prepared, in its own folder.
DRAFT = ".teamlore-draft"


def write(location: str, data: bytes) -> None:
    """Replace or create a file in one step. A file that exists keeps its permissions."""
    folder = os.path.dirname(location)
    make_folder(folder)
    discard_draft(location)
    draft = _draft_of(location)
    try:
        with open(draft, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(FileNotFoundError):
            os.chmod(draft, stat.S_IMODE(os.stat(location).st_mode))
        patient.replace(draft, location)
    except BaseException:
        with contextlib.suppress(OSError):
            discard_draft(location)
        raise
    _sync(folder)


def move(source: str, target: str) -> None:
    make_folder(os.path.dirname(target))
    patient.replace(source, target)
    _sync(os.path.dirname(target))
    _sync(os.path.dirname(source))


def remove(location: str) -> None:
    with contextlib.suppress(FileNotFoundError):
        patient.remove(location)
        _sync(os.path.dirname(location))


def discard_draft(location: str) -> None:
    """Remove what a killed `write` left behind in this file's folder."""
    draft = _draft_of(location)
    # A read-only disk refuses even to remove a file that is not there.
    if os.path.lexists(draft):
        patient.remove(draft)


def make_folder(folder: str) -> None:
    """Create a folder and those above it, and sync each: a file is no safer than they are."""
    if os.path.isdir(folder):
        return
    parent = os.path.dirname(folder)
    if parent != folder and not os.path.lexists(parent):
        make_folder(parent)
    os.makedirs(folder, exist_ok=True)
    _sync(parent)


def _draft_of(location: str) -> str:
    return os.path.join(os.path.dirname(location), DRAFT)


def _sync(folder: str) -> None:
    # Windows cannot open a folder, and some network file systems cannot sync one.
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
