"""Tells cheaply whether a checkout's code is still as it was."""

from teamlore.layouts import shelves
from teamlore.system import git, stamps
from teamlore.system.project import Project


def of(project: Project) -> list[str]:
    """Return a value that differs after a commit, and after any change to a file of the code."""
    status = git.run(project, "status", "--porcelain", "-z", "--no-renames", "-uall")
    every_shelf = shelves.shelves(project)
    state = [git.commit_of(project) or ""]
    for entry in git.fields(status):
        path = entry[len("XY ") :]
        if not shelves.holder(every_shelf, path):
            state += [path, stamps.of_folder(project.at(path))]
    return state
