"""Asks `judge` in a child process, since a parser cannot be interrupted."""

import json
import subprocess
import sys
from typing import Any

from teamlore.hook.enforce.reasons import Catch
from teamlore.hook.enforce.stated import Versions
from teamlore.model.errors import TeamloreError
from teamlore.system import detached
from teamlore.system.project import Project

# This leaves the hook time to judge without a parser.
_WAIT_SECONDS = 2.5
_PROGRAM = "import gc; gc.disable(); from teamlore.hook.enforce.judge import main; main()"
# -P keeps a `teamlore` folder in the working directory from being imported.
_COMMAND = (sys.executable, "-P", "-c", _PROGRAM)


def stated(project: Project) -> list[list[str]]:
    """Return the rows of `references.constraints_in_brief`, from an index that is up to date."""
    answer = _ask(project, {})
    if answer is None:
        message = "The index was not ready, so a tool call was not checked against constraints."
        raise TeamloreError("deadline", message)
    return answer


def about_commands(project: Project, matched: list[list[str]]) -> list[Catch]:
    """Return those that apply of the matched constraints, each a record, a text and a command."""
    return _catches(project, {"commands": matched})


def about_changes(
    project: Project, changes: dict[str, Versions], company: list[str] | None = None
) -> list[Catch]:
    """Return what the changes break. `changes_with` is judged only if `company` is given."""
    texts = {path: [_as_text(old), _as_text(new)] for path, (old, new) in changes.items()}
    return _catches(project, {"changes": texts, "company": company})


def _catches(project: Project, question: dict[str, Any]) -> list[Catch]:
    answer = _ask(project, question)
    if answer is None:
        from teamlore.hook.enforce import judge

        return judge.catches(project, question, may_parse=False)
    return [Catch(*fields) for fields in answer]


def _ask(project: Project, question: dict[str, Any]) -> list[Any] | None:
    """Return the child's answer, or None if it gives none in time.

    A slow one is left to finish the index. It ends itself if parsing takes too long.
    """
    try:
        child = detached.start(
            _COMMAND, project.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        output, _ = child.communicate(json.dumps(question).encode(), timeout=_WAIT_SECONDS)
        answer: list[Any] | dict[str, str] = json.loads(output)
    except (subprocess.TimeoutExpired, OSError, ValueError):
        return None
    if isinstance(answer, dict):
        raise TeamloreError(answer["code"], answer["message"])
    return answer


def _as_text(content: bytes | None) -> str | None:
    if content is None:
        return None
    return content.decode("latin-1")
