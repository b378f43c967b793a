"""Lists a checkout's uncommitted files without waiting for git, and copies them."""

import os
import sys

from teamlore.system import plain_git
from teamlore.system.project import Project

LISTING = ("status", "-z", "--branch", "--no-ahead-behind", "--no-renames", "-uall")
# Copying delays one tool call, so it stops at these limits.
_MOST_COPIED_FILES = 100
_MOST_COPIED_BYTES = 500_000


def start_listing(project: Project, location: str) -> None:
    """Have git write its status to a file, with no lock, no fetch and no pipe to the host."""
    if sys.platform == "win32":
        return
    place = ["-C", project.root, f"--git-dir={project.git_dir}", "--work-tree=."]
    command = [*plain_git.command(), *place, *LISTING]
    environment = plain_git.environment() | plain_git.PROJECT_VARIABLES
    streams = [
        (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, location, os.O_WRONLY | os.O_CREAT, 0o600),
        (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
    ]
    try:
        os.posix_spawnp("git", command, environment, file_actions=streams, setpgroup=0)
    except OSError:
        return  # Without git, only the edits that name their files are known.


def paths_in(status: bytes) -> list[str]:
    """Read `XY PATH` entries, which follow the one for the branch."""
    return [entry[3:].decode(errors="replace") for entry in status.split(b"\0")[1:] if entry]


def copies_of(project: Project, paths: list[str]) -> dict[str, object]:
    """Return the note of the files' contents. git lists tracked files first, so they get room."""
    copies: dict[str, str | None] = {}
    too_large = paths[_MOST_COPIED_FILES:]
    room = _MOST_COPIED_BYTES
    for path in paths[:_MOST_COPIED_FILES]:
        location = project.at(path)
        if not os.path.lexists(location):
            copies[path] = None
        elif (data := _read_if_small(location, room)) is None:
            too_large.append(path)
        else:
            copies[path] = data.decode("latin-1")
            room -= len(data)
    return {"copies": copies, "too_large": too_large}


def _read_if_small(location: str, most_bytes: int) -> bytes | None:
    if os.path.islink(location) or not os.path.isfile(location):
        return None
    try:
        if os.path.getsize(location) > most_bytes:
            return None
        with open(location, "rb") as file:
            return file.read()
    except OSError:
        return None
