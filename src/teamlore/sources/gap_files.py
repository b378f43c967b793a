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
def editing_notes(project: Project, name: str) -> Iterator[dict[str, Any]]:
    """Yield some of this clone's bookkeeping, and save it afterwards if it has changed."""
    notes = read_notes(project, name)
    before = json.dumps(notes)
    yield notes
    after = json.dumps(notes)
    if after != before:
        atomic.write(_notes_location(project, name), after.encode())


def read_notes(project: Project, name: str) -> dict[str, Any]:
    """Return some of this clone's bookkeeping. If it is lost, that costs only a second reading."""
    try:
        data = gap_lists.saved(_notes_location(project, name))
        return dict(json.loads(data or b"{}"))
    except (OSError, ValueError, TypeError):
        return {}


def _notes_location(project: Project, name: str) -> str:
    return os.path.join(project.state, "gaps", f"{name}.json")
