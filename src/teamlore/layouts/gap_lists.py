"""The files of the queue of gaps and of the watchlist.

Each is a Markdown list in the local state, and a keeper shelf may have another that is committed.
An entry's data is in a comment at the end of its line.
The start hook reads this, so it loads little.
"""

import json
import os
import re

from teamlore.layouts.shelves import shelves
from teamlore.layouts.shelves.known import QUEUES
from teamlore.model import limits
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.shelf import Shelf
from teamlore.system import files
from teamlore.system.project import Project
from teamlore.system.settings import require_format
from teamlore.system.text import decode_loosely

GAPS, WATCHLIST = QUEUES
STATUSES = ("pending", "auto-read", "needs-link", "needs-user", "drift", "ingested", "muted")
CLOSED = ("ingested", "muted")
# The comment with an entry's data, and all the spaces in front of it.
COMMENT = re.compile(r"(?<! ) *<!-- teamlore: (\{.*\}) -->")
# In a comment, these could end it or break its line.
_NEEDS_ESCAPING = "[<>\x7f-\x9f\u2028\u2029]"


def keeper(project: Project) -> Shelf | None:
    """Return the project's first memory-keeper shelf that is on disk, or None."""
    for shelf in shelves(project):
        if shelf.layout != "memory-keeper" or shelf.is_outside:
            continue
        if os.path.isdir(project.at(shelf.folder)):
            return shelf
    return None


def location(project: Project, name: str) -> str:
    """Return where the local state keeps this list."""
    return os.path.join(project.state, "gaps", f"{name}.md")


def shared_path(project: Project, name: str) -> str | None:
    """Return the path of the keeper shelf's list, or None if there is no such shelf."""
    shelf = keeper(project)
    if shelf is None:
        return None
    return shelf.path_of(name)


def local_lines(project: Project, name: str) -> list[str]:
    """Return the lines of the local list."""
    file = location(project, name)
    try:
        return lines(saved(file))
    except OSError as error:
        message = Message("{path}: {reason}.", path=file, reason=error.strerror)
        raise TeamloreError("unreadable", message, Message("Check its permissions.")) from None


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
    """Return the bytes of a local list, or None if it has not been written yet."""
    try:
        with open(location, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


def lines(data: bytes | None) -> list[str]:
    """Return the lines of a list's file, without their line breaks."""
    if not data:
        return []
    return decode_loosely(data).removesuffix("\n").split("\n")


def data_in(line: str, where: str) -> dict[str, object]:
    """Return the data in the line's comment, which is empty for a person's line.

    If the data has a format that this version cannot read, the error names the file `where`.
    """
    match = COMMENT.search(line)
    if match is None:
        return {}
    try:
        data: dict[str, object] = json.loads(match[1])
    except (ValueError, RecursionError):
        return {}
    require_format(data.pop("format", limits.FORMAT), where)
    return data


def comment(data: dict[str, object]) -> str:
    """Return the comment that holds this data, to be added to a line. Empty values are left out."""
    stated = {key: value for key, value in data.items() if value}
    text = json.dumps({"format": limits.FORMAT} | stated, ensure_ascii=False)
    escaped = re.sub(_NEEDS_ESCAPING, _as_json_escape, text)
    return f" <!-- teamlore: {escaped} -->"


def _as_json_escape(character: re.Match[str]) -> str:
    return f"\\u{ord(character[0]):04x}"
