"""Remembers what took git a walk through the history, for as long as HEAD stays where it is."""

import os
from collections.abc import Callable, Sequence
from typing import TypeVar

from teamlore.index import memo_file
from teamlore.model import names
from teamlore.system import git
from teamlore.system.clone import Clone
from teamlore.system.project import Project

Answer = TypeVar("Answer")

_TABLE = "history"
_MOST_ANSWERS = 200


def recall(
    project: Project, inputs: Callable[[], Sequence[str]], ask_git: Callable[[], Answer]
) -> Answer:
    """Return what `ask_git` does, which must be plain JSON data and hold no secret.

    `inputs` returns all that the answer depends on, besides the commits that lead to HEAD.
    """
    key = _key(project, inputs)
    if key is None:
        return ask_git()
    table = memo_file.load(project, _TABLE)
    if key in table:
        remembered: Answer = table[key]
        return remembered

    answer = ask_git()
    # A commit or a fetch may have come meanwhile.
    is_unchanged = _key(project, inputs) == key
    if answer is not None and is_unchanged and not project.git_has_failed:
        table[key] = answer
        newest = list(table.items())[-_MOST_ANSWERS:]
        memo_file.save(project, {_TABLE: dict(newest)})
    return answer


def _key(project: Project, inputs: Callable[[], Sequence[str]]) -> str | None:
    """Return None if there is no commit, or if grafts or replacements alter the history."""
    if not project.common_dir or os.path.exists(os.path.join(project.common_dir, "info", "grafts")):
        return None
    listed = git.line(project, "rev-parse", "--revs-only", "--glob=refs/replace", "HEAD") or ""
    commits = listed.split()
    if len(commits) != 1:
        return None
    return names.short_hash(commits[0], Clone(project).fetch_stamp, *inputs())
