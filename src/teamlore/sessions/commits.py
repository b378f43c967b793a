"""Finds the commit that an agent's `git commit` made, and the files that it holds."""

import re
from datetime import timedelta

from teamlore.model import episode as episodes
from teamlore.sessions.contract import Act
from teamlore.system import git
from teamlore.system.project import Project

# `[main 1a2b3c4] Fix the timeout`.
_PRINTED_BY_COMMIT = re.compile(r"(?m)^\[[^\]\n]* ([0-9a-f]{7,64})\] ")
# `commit 1a2b3c4…`, or `1a2b3c4 Fix the timeout`.
_PRINTED_BY_LOG = re.compile(r"(?m)^(?:commit )?([0-9a-f]{7,64})\b")
# How long before the command ended a commit may have been made.
_LONGEST_DELAY = timedelta(seconds=10)


def made_by(project: Project, act: Act) -> str | None:
    """Return the hash of the commit that the command made, or None if it cannot be found."""
    printed = _PRINTED_BY_COMMIT.search(act.output)
    if not printed and "git log" in act.text:
        printed = _PRINTED_BY_LOG.search(act.output)
    if printed:
        return printed[1]
    # A quiet commit prints nothing, but git knows when it was made.
    ended = episodes.moment(act.at)
    if ended is None:
        return None
    since = f"--since={(ended - _LONGEST_DELAY).isoformat()}"
    until = f"--until={ended.isoformat()}"
    return git.line(project, "log", "--all", "-1", "--format=%h", since, until)


def files_in(project: Project, commit: str) -> list[str]:
    listing = git.run(
        project, "diff-tree", "-r", "-z", "--root", "--name-only", "--no-commit-id", commit
    )
    return git.fields(listing)
