"""Remembers what a conversation has been told.

Each mark is an empty file, so that of two hooks that run at once only one can create it.
`briefs.request` names the marks of records. Every other name starts with a zero byte.
A note is a mark with content, which one hook leaves for a later one.
"""

import json
import os

from teamlore.briefs.request import mark
from teamlore.store import contexts
from teamlore.system.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from teamlore.hosts.contract import Call

# The marks that the prompt and tool hooks leave for the stop hook.
HEARD = "\0heard a durable fact"
PROPOSED = "\0proposed in this turn"
ASKED = "\0asked in this turn"
ASKED_TO_MEND = "\0the broken records that a stop has named in this turn"
UNATTENDED = "\0a script reads this conversation"
RELAYING = "\0a sub-agent has reported in this turn"
# The notes about fixes that an edit has touched, until a hook tells them.
FENCES = "\0fences that were crossed"
# The notes about sources that conflict with records, until a hook tells them.
DRIFT = "\0drift in what was read"


class Marks:
    """The marks of one context or conversation."""

    def __init__(self, project: Project, name: str) -> None:
        self.name = name
        self._project = project
        self._folder = os.path.join(contexts.FOLDER, mark(name))

    def all(self) -> list[str]:
        """Return the `mark` of each name that has been claimed."""
        return self._project.state_files(self._folder, "")

    def claim(self, name: str) -> bool:
        """Set a mark, and return whether this call was the first to do so.

        It raises where the state is read-only, so that nothing is refused or asked forever.
        """
        try:
            folder = self._project.make_state(self._folder)
            with open(os.path.join(folder, mark(name)), "x"):
                return True
        except FileExistsError:
            return False

    def has(self, name: str) -> bool:
        return os.path.exists(self.location(name))

    def take(self, name: str) -> bool:
        """Remove a mark, and return whether it was there."""
        return _remove(self.location(name))

    def add_note(self, name: str, note: "dict[str, Any]") -> None:
        self._project.make_state(self._folder)
        with open(self.location(name), "a", encoding="utf-8") as file:
            file.write(json.dumps(note) + "\n")

    def take_notes(self, name: str) -> "list[dict[str, Any]]":
        """Remove the notes of this name and return them. Of two hooks at once, one gets them."""
        taken = f"{self.location(name)}.{os.getpid()}"
        try:
            os.rename(self.location(name), taken)
        except OSError:
            return []
        notes = _read_notes(taken)
        _remove(taken)
        return notes

    def notes(self, name: str) -> "list[dict[str, Any]]":
        return _read_notes(self.location(name))

    def clear(self) -> None:
        for name in self.all():
            _remove(os.path.join(self._project.state, self._folder, name))

    def location(self, name: str) -> str:
        """Return the file of a mark, for another program to write."""
        return os.path.join(self._project.state, self._folder, mark(name))


def told_of(commit: str) -> str:
    return f"\0was told of commit {commit}"


def copies_for(project: Project, call: "Call") -> str:
    """Return the name of the note that has a checkout's files as they were before this call."""
    return f"\0the files of {project.root} before {call.tool} {call.paths} {call.command}"


def _read_notes(location: str) -> "list[dict[str, Any]]":
    try:
        with open(location, encoding="utf-8") as file:
            return [json.loads(line) for line in file]
    except (OSError, ValueError):
        return []


def _remove(location: str) -> bool:
    try:
        os.unlink(location)
    except OSError:
        return False
    return True
