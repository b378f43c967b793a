"""Finds the project that a hook call is about, since an agent may leave the one it started in."""

import os

from teamlore.layouts.shelves import shelves
from teamlore.model.errors import TeamloreError
from teamlore.system.project import Project

# Claude Code sets this to where the session started, and Gemini, Copilot and Cursor follow it.
_START_VARIABLE = "CLAUDE_PROJECT_DIR"


def has_records(project: Project) -> bool:
    for shelf in shelves(project):
        # The personal shelf alone must not leave local state wherever an agent is started.
        if shelf.reach == "personal" and not project.keeps_state:
            continue
        if os.path.exists(project.at(shelf.place)):
            return True
    return False


def of_session(directory: str) -> Project:
    """Return the project whose memory serves an agent that is in this directory now.

    That is the directory's own, unless the agent has changed into a submodule or another
    repository inside the one where it started, or into a folder that is in none.
    """
    here = Project(directory)
    start = os.environ.get(_START_VARIABLE, "")
    if os.path.isdir(start) and os.path.realpath(start) != here.root:
        started_in = Project(start)
        is_inside = started_in.relative(here.root) is not None
        is_another_clone = started_in.state != here.state
        if is_another_clone and (is_inside or not here.keeps_state):
            if _has_team_records(started_in):
                return started_in
    project = here
    while _is_a_submodule(project) and not _has_team_records(project):
        project = Project(os.path.dirname(project.root))
    if project is here or not _has_team_records(project):
        return here
    return project


def of_file(session: Project, location: str) -> Project:
    """Return the project whose records are about a file.

    That is the session's, unless the file is in another worktree of the clone, or in a repository
    around or inside it that has a memory of its own.
    """
    folder = os.path.dirname(location)
    while not os.path.isdir(folder):
        folder = os.path.dirname(folder)
    if folder == session.directory:
        return session
    other = Project(folder)
    if other.git_dir is None or other.root == session.root:
        return session
    if other.state == session.state:
        return other
    is_inside = session.relative(other.root) is not None
    is_around = other.relative(session.root) is not None
    if (is_inside or is_around) and _has_team_records(other):
        return other
    return session


def is_in_another_worktree(project: Project, location: str) -> bool:
    """One worktree may lie inside another, whose records are then not about its files."""
    other = of_file(project, location)
    return other is not project and other.state == project.state


def _is_a_submodule(project: Project) -> bool:
    """A linked worktree has a `.git` file too, but shares another's git folder."""
    has_a_git_file = os.path.isfile(project.at(".git"))
    return has_a_git_file and project.git_dir is not None and project.git_dir == project.common_dir


def _has_team_records(project: Project) -> bool:
    try:
        team_shelves = [shelf for shelf in shelves(project) if shelf.reach != "personal"]
    except TeamloreError:
        return True  # Its settings are broken, which the handler will report.
    return any(os.path.exists(project.at(shelf.place)) for shelf in team_shelves)
