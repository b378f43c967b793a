"""Remembers a few facts about each file of the journal or of the rejections.

Only a file that is new or has changed is opened. This is a cache, so it lies beside the index,
and whatever goes wrong with it only costs time.
"""

import contextlib
import json
import os
import zlib
from collections.abc import Callable
from typing import Any

from teamlore import __version__
from teamlore.system import stamps
from teamlore.system.project import Project

Facts = dict[str, Any]
# Raise the number when the facts change.
_VERSION = f"{__version__}/1"


def of(project: Project, folder: str, read: Callable[[str], Facts | None]) -> dict[str, Facts]:
    """Return the facts by file name, in the names' order. `read` gets them from one file."""
    saved = _load(project, folder)
    current = {}
    for name in project.state_files(folder):
        try:
            stamp = stamps.of_file(os.stat(os.path.join(project.state, folder, name)))
        except OSError:
            continue
        if name in saved and saved[name][0] == stamp:
            current[name] = saved[name]
        elif facts := read(name):
            current[name] = [stamp, facts]
    if current != saved:
        _save(project, folder, current)
    return {name: facts for name, (_, facts) in current.items()}


def _location(project: Project, folder: str) -> str:
    return os.path.join(project.state, "index", f"{folder}.summaries")


def _first_line(data: bytes) -> bytes:
    return f"{_VERSION} {zlib.crc32(data)}\n".encode()


def _load(project: Project, folder: str) -> dict[str, list[Any]]:
    try:
        with open(_location(project, folder), "rb") as file:
            first_line = file.readline()
            data = file.read()
    except OSError:
        return {}
    if first_line != _first_line(data):
        return {}
    return dict(json.loads(data))


def _save(project: Project, folder: str, current: dict[str, list[Any]]) -> None:
    """Write without a lock. The checksum gives away a file that two processes wrote at once."""
    data = json.dumps(current, separators=(",", ":")).encode()
    with contextlib.suppress(OSError):
        project.make_state("index")
        with open(_location(project, folder), "wb") as file:
            file.write(_first_line(data) + data)
