"""Runs the command line for rare, heavy work."""

import json
import subprocess
import sys
from typing import Any

from teamlore.model.errors import TeamloreError
from teamlore.system import detached
from teamlore.system.project import Project

# The wait for an answer ends a second before the hook's own deadline.
_WAIT_SECONDS = 4.0
# -P keeps a `teamlore` folder in the working directory from being imported.
_TEAMLORE = (sys.executable, "-P", "-m", "teamlore")


def start(project: Project, command: str, request: dict[str, Any] | None = None) -> None:
    """Start a command in the background."""
    child = detached.start(
        [*_TEAMLORE, command],
        project.directory,
        stdin=subprocess.PIPE if request else subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
    )
    if child.stdin:
        with child.stdin:
            child.stdin.write(json.dumps(request).encode())


def run(project: Project, command: str, request: dict[str, Any]) -> dict[str, Any]:
    """Return a command's JSON answer to a request, or raise its error.

    One that takes too long is left to finish, so that a first index is there for the next call.
    """
    child = detached.start(
        [*_TEAMLORE, "--json", command],
        project.directory,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )
    try:
        # The request goes through a pipe, since arguments are visible to other users.
        output, _ = child.communicate(json.dumps(request).encode(), timeout=_WAIT_SECONDS)
        answer: dict[str, Any] = json.loads(output)
    except subprocess.TimeoutExpired:
        message = f"It took over {_WAIT_SECONDS:g} seconds, and goes on in the background."
        raise TeamloreError("deadline", message) from None
    except ValueError:
        message = f"teamlore {command} crashed."
        raise TeamloreError("child-failed", message, "Try: teamlore check") from None
    if "error" in answer:
        raise TeamloreError(**answer["error"])
    return answer
