"""The files of the queue of gaps and of the watchlist.

Each is a Markdown list in the local state, and a keeper shelf may have another that is committed.
An entry's data is in a comment at the end of its line.
The start hook reads this, so it loads little.
"""

import contextlib
import json
import os
import re

from teamlore.layouts.shelves import QUEUES, shelves
from teamlore.model import limits
from teamlore.model.errors import TeamloreError
from teamlore.model.shelf import Shelf
from teamlore.system import files
from teamlore.system.project import Project
from teamlore.system.settings import require_format
from teamlore.system.text import decode_loosely

GAPS, WATCHLIST = QUEUES
STATUSES = ("pending", "auto-read", "needs-link", "needs-user", "drift", "ingested", "muted")
CLOSED = STATUSES[-2:]
COMMENT = re.compile(r"(?<! ) *<!-- teamlore: (\{.*\}) -->")


def keeper(project: Project) -> Shelf | None:
    found = (
        shelf
        for shelf in shelves(project)
        if shelf.layout == "memory-keeper" and not shelf.is_outside
    )
    return next((shelf for shelf in found if os.path.isdir(project.at(shelf.folder))), None)


def location(project: Project, name: str) -> str:
    """Return where the local state keeps this list."""
    return os.path.join(project.state, "gaps", f"{name}.md")


def shared_path(project: Project, name: str) -> str | None:
    """Return the path of the keeper shelf's list, or None if there is no such shelf."""
    shelf = keeper(project)
    return shelf.path_of(name) if shelf else None


def local_lines(project: Project, name: str) -> list[str]:
    """Return the lines of the local list."""
    try:
        return lines(saved(location(project, name)))
    except OSError as error:
        message = f"{location(project, name)}: {error.strerror}."
        raise TeamloreError("unreadable", message, "Check its permissions.") from None


def shared_lines(project: Project, name: str) -> list[str]:
    """Return the lines of the keeper shelf's list. One that is not checked out is mentioned."""
    path = shared_path(project, name)
    if path is None:
        return []
    try:
        return lines(files.read(project, path))
    except TeamloreError as error:
        if error.code != "not-checked-out":
            raise
        project.notify(str(error))
        return []


def saved(location: str) -> bytes | None:
    with contextlib.suppress(FileNotFoundError, NotADirectoryError), open(location, "rb") as file:
        return file.read()
    return None


def lines(data: bytes | None) -> list[str]:
    return decode_loosely(data).removesuffix("\n").split("\n") if data else []


def data_in(line: str, where: str) -> dict[str, object]:
    """Return the data in the line's comment, which is empty for a person's line."""
    data: dict[str, object] = {}
    with contextlib.suppress(ValueError, RecursionError):
        data = json.loads(found[1]) if (found := COMMENT.search(line)) else {}
    require_format(data.pop("format", limits.FORMAT), where)
    return data


def comment(data: dict[str, object]) -> str:
    text = json.dumps(
        {"format": limits.FORMAT} | {key: value for key, value in data.items() if value},
        ensure_ascii=False,
    )
    return (
        " <!-- teamlore: "
        + re.sub("[<>\x7f-\x9f\u2028\u2029]", lambda mark: f"\\u{ord(mark[0]):04x}", text)
        + " -->"
    )
