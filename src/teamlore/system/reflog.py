"""Follows the moves of a checkout's HEAD, in either of the forms in which git stores them.

The usual form is a text file. A reftable is binary, so git is asked, but only after it has changed.
"""

import os

from teamlore.system.project import Project

# What the reflog calls a commit that was made here, unlike one that was pulled or switched to.
_OWN_COMMITS = ("commit:", "commit (amend):", "commit (initial):", "revert:")


def length(project: Project) -> int:
    """Return a number that grows with each move of HEAD. It is 0 where git keeps no reflog."""
    if tables := _tables(project):
        return _count_entries(project, tables)
    try:
        return os.path.getsize(_text_file(project))
    except OSError:
        return 0


def commits_since(project: Project, earlier_length: int) -> list[tuple[str, str]]:
    """Return HEAD before and after each commit that was made here since the reflog was so long.

    Before a first commit, HEAD is all zeros.
    """
    if _tables(project):
        moves = _moves_from_git(project)[earlier_length:]
    else:
        moves = _moves_in_the_file(project, earlier_length)
    return [(old, new) for old, new, reason in moves if reason.startswith(_OWN_COMMITS)]


def _text_file(project: Project) -> str:
    return os.path.join(project.git_dir or "", "logs", "HEAD")


def _moves_in_the_file(project: Project, start: int) -> list[tuple[str, str, str]]:
    try:
        with open(_text_file(project), "rb") as file:
            file.seek(start)
            entries = file.read().decode(errors="replace").split("\n")
    except OSError:
        return []
    moves = []
    for entry in entries:
        facts, _, reason = entry.partition("\t")
        if facts.count(" ") > 2:
            old, new, _who_and_when = facts.split(" ", 2)
            moves.append((old, new, reason))
    return moves


def _tables(project: Project) -> str:
    """Return the names of the checkout's reftables, if it has any. Each update brings a new one."""
    return _read(os.path.join(project.git_dir or "", "reftable", "tables.list"))


def _count_entries(project: Project, tables: str) -> int:
    location = os.path.join(project.state, "index", f"{project.checkout}.reflog")
    count, _, counted_tables = _read(location).partition("\n")
    if counted_tables == tables and count.isdigit():
        return int(count)
    entries = len(_moves_from_git(project))
    if project.git_has_failed:
        return entries
    try:
        project.make_state("index")
        with open(location, "w", encoding="utf-8") as file:
            file.write(f"{entries}\n{tables}")
    except (OSError, ValueError):
        pass  # The state is read-only, so git is asked again next time.
    return entries


def _moves_from_git(project: Project) -> list[tuple[str, str, str]]:
    """Return each move's start, end and reason, oldest first."""
    from teamlore.system import git  # An ordinary prompt's hook has no time to load it.

    listing = git.run(project, "log", "--walk-reflogs", "-z", "--format=%H %gs", "HEAD", "--")
    moves = []
    old = ""
    for entry in reversed(git.fields(listing)):
        new, _, reason = entry.partition(" ")
        if not old or reason.startswith("commit (initial):"):
            old = "0" * len(new)
        moves.append((old, new, reason))
        old = new
    return moves


def _read(location: str) -> str:
    try:
        with open(location, encoding="utf-8") as file:
            return file.read()
    except (OSError, ValueError):
        return ""
