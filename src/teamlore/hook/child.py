"""Runs the command line for rare, heavy work."""

import json
import subprocess
import sys
from typing import Any

from teamlore.model.errors import TeamloreError
from teamlore.system.project import Project

_SECONDS = 4.0


def start(project: Project, command: str) -> None:
    """It shares no pipe with the host, which would otherwise wait for it."""
    nothing = subprocess.DEVNULL
    arguments = [sys.executable, "-P", "-m", "teamlore", command]
    subprocess.Popen(
        arguments,
        cwd=project.directory,
        stdin=nothing,
        stdout=nothing,
        stderr=nothing,
        start_new_session=True,
    )


def run(project: Project, command: str, request: dict[str, Any]) -> dict[str, Any]:
    """A child that takes too long is left to finish, so that a first index is there for the next call."""
    # -P keeps a `teamlore` folder in the working directory from being imported. The request goes
    # through a pipe, since arguments are visible to other users.
    child = subprocess.Popen(
        [sys.executable, "-P", "-m", "teamlore", "--json", command],
        cwd=project.directory,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        answer: dict[str, Any] = json.loads(
            child.communicate(json.dumps(request).encode(), _SECONDS)[0]
        )
    except subprocess.TimeoutExpired:
        raise TeamloreError(
            "deadline", f"It took over {_SECONDS:g} seconds, and goes on in the background."
        ) from None
    except ValueError:
        raise TeamloreError(
            "child-failed", f"teamlore {command} crashed.", "Try: teamlore check"
        ) from None
    if "error" in answer:
        raise TeamloreError(**answer["error"])
    return answer
