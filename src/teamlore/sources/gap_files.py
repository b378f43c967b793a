"""Writes the files of the queue and the watchlist. Callers hold the write lock."""

import contextlib
import json
import os
from collections.abc import Iterator
from typing import Any

from teamlore.layouts import gap_lists
from teamlore.markdown.lines import saved_like
from teamlore.model.errors import Unreadable
from teamlore.system import atomic, files
from teamlore.system.project import Project
from teamlore.system.text import decode


def save_local(project: Project, name: str, lines: list[str]) -> None:
    """Write the list in the local state, which may hold anything."""
    location = gap_lists.location(project, name)
    old = gap_lists.saved(location)
    if lines != gap_lists.lines(old):
        atomic.write(location, _encoded(old, lines))


def save_shared(project: Project, path: str, lines: list[str]) -> None:
    """Write a keeper shelf's list. It is committed, so the caller adds no private words."""
    old = files.read(project, path)
    if lines == gap_lists.lines(old):
        return
    try:
        # Letters that could not be decoded would be lost from the other lines.
        decode(old or b"")
        atomic.write(files.located(project, path), _encoded(old, lines))
    except Unreadable as error:
        raise error.inside(path) from None
    except OSError as error:
        raise files.write_failure(error, path) from None


def _encoded(old: bytes | None, lines: list[str]) -> bytes:
    return saved_like(old, "\n".join(lines) + "\n")


@contextlib.contextmanager
def notes(project: Project, name: str) -> Iterator[dict[str, Any]]:
    """Open some of this clone's bookkeeping. Losing it costs only a second reading."""
    kept = noted(project, name)
    before = json.dumps(kept)
    yield kept
    if json.dumps(kept) != before:
        atomic.write(_notes_location(project, name), json.dumps(kept).encode())


def noted(project: Project, name: str) -> dict[str, Any]:
    """Return that bookkeeping, for reading."""
    with contextlib.suppress(OSError, ValueError, TypeError):
        return dict(json.loads(gap_lists.saved(_notes_location(project, name)) or b"{}"))
    return {}


def _notes_location(project: Project, name: str) -> str:
    return os.path.join(project.state, "gaps", f"{name}.json")
