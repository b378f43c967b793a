"""What a conversation has been told, as empty files: of two hooks that run at once, only one can create each."""

import os
import time

from teamlore.briefs.compose import mark
from teamlore.system.project import Project

_FOLDER = "contexts"
_KEPT_SECONDS = 30 * 24 * 3600


class Marks:
    def __init__(self, project: Project, name: str) -> None:
        self._project = project
        self._folder = os.path.join(_FOLDER, mark(name))

    def all(self) -> list[str]:
        return self._project.state_files(self._folder, "")

    def claim(self, name: str) -> bool:
        """True for the first to ask. Raises where state is read-only, so that nothing is refused or asked forever."""
        try:
            with open(os.path.join(self._project.make_state(self._folder), mark(name)), "x"):
                return True
        except FileExistsError:
            return False

    def take(self, name: str) -> bool:
        """Removes the mark. True if it was there."""
        return _removed(os.path.join(self._project.state, self._folder, mark(name)))

    def clear(self) -> None:
        _empty(self._project, self._folder)


def forget_old(project: Project) -> None:
    for name in project.state_files(_FOLDER, ""):
        location = os.path.join(project.state, _FOLDER, name)
        try:
            if os.stat(location).st_mtime < time.time() - _KEPT_SECONDS:
                _empty(project, os.path.join(_FOLDER, name))
                os.rmdir(location)
        except OSError:
            continue


def _empty(project: Project, folder: str) -> None:
    for name in project.state_files(folder, ""):
        _removed(os.path.join(project.state, folder, name))


def _removed(location: str) -> bool:
    try:
        os.unlink(location)
    except OSError:
        return False
    return True
