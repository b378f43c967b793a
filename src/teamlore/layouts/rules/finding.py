"""Finds a project's rule files: at the root by looking, and in other folders by asking git."""

import os
import posixpath
import time

from teamlore.layouts.rules import places
from teamlore.layouts.rules.survey import Survey
from teamlore.model import limits
from teamlore.system import git, stamps
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely

# A new file in one of this many folders, the shallowest first, is noticed before git tracks it.
_MOST_HINTING_FOLDERS = 400
# The files in these folders are other projects', even where they are committed.
_FOREIGN_FOLDERS = {"node_modules", "vendor", "third_party", "site-packages"}


class Watcher:
    """Looks at files, and keeps a stamp for each, so that any change to one is noticed."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.stamps: dict[str, str] = {}
        self._started = time.time_ns()

    def stamp(self, path: str) -> str:
        """Return the path's stamp, or "" if it is so new that another change could keep it."""
        stamp = stamps.of_folder(self.project.at(path))
        if stamps.could_change_unseen(stamp, self._started):
            return ""
        return stamp

    def watch(self, path: str) -> None:
        if path not in self.stamps:
            self.stamps[path] = self.stamp(path)

    def text(self, path: str) -> str:
        self.watch(path)
        return text_of(self.project, path)


def text_of(project: Project, path: str) -> str:
    """Return a file's text, or "" if there is none."""
    location = project.at(path)
    if not os.path.isfile(location):
        return ""
    try:
        with open(location, "rb") as file:
            return decode_loosely(file.read(limits.RECORD_BYTES))
    except OSError:
        return ""


def real_path(project: Project, path: str) -> str | None:
    """Return the path after following links, or None if they lead out of the project."""
    return project.relative(os.path.realpath(project.at(path)))


def find(project: Project) -> Survey:
    watcher = Watcher(project)
    hints = {}
    if project.git_dir:
        git_index = project.path_to(os.path.join(project.git_dir, "index"))
        hints[git_index] = watcher.stamp(git_index)
    working_files = git.working_files(project)
    for folder in _folders_of(working_files)[:_MOST_HINTING_FOLDERS]:
        hints[folder] = watcher.stamp(folder)

    paths = _rule_files(watcher, [*_at_the_root(watcher), *working_files])
    if not paths:
        return Survey([], [], {}, watcher.stamps, hints)
    from teamlore.layouts.rules import loading  # It needs a parser of front matter.

    private = _private(watcher, paths)
    shared = [path for path in paths if path not in private]
    return Survey(shared, private, loading.by_host(watcher, paths), watcher.stamps, hints)


def _folders_of(files: list[str]) -> list[str]:
    """Return every folder that the files are in or under, the shallowest first."""
    folders = {""}
    for file in files:
        folder = file.rpartition("/")[0]
        while folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    return sorted(folders, key=lambda folder: (folder.count("/"), folder))


def _at_the_root(watcher: Watcher) -> list[str]:
    """Return the files at the usual places, also if they are ignored or behind links."""
    project = watcher.project
    for place in places.AT_THE_ROOT:
        watcher.watch(place)
    paths = list(places.INSTRUCTION_NAMES)
    seen = set()
    waiting = [folder for folder, _ in places.FOLDERS.values()]
    while waiting:
        folder = waiting.pop()
        real_folder = real_path(project, folder)
        # Two tools may share a folder through links. Only a link within one tool's can loop.
        visit = (folder.partition("/")[0], real_folder)
        if not real_folder or visit in seen:
            continue
        seen.add(visit)
        watcher.watch(folder)
        try:
            names = sorted(os.listdir(project.at(folder)))
        except OSError:
            continue
        for name in names:
            path = f"{folder}/{name}"
            if os.path.isdir(project.at(path)):
                waiting.append(path)
            else:
                paths.append(path)
    return paths


def _rule_files(watcher: Watcher, candidates: list[str]) -> list[str]:
    """Return the rule files among the paths, in the order in which copies of a text count."""
    project = watcher.project
    endings = (*places.INSTRUCTION_NAMES, *(ending for _, ending in places.FOLDERS.values()))
    kinds = [places.INSTRUCTIONS, *places.FOLDERS]
    ranks = {}
    for path in candidates:
        if not path.endswith(endings) or not path.isprintable():
            continue
        place = places.of(path)
        if place is None or _FOREIGN_FOLDERS.intersection(place.base.split("/")):
            continue
        watcher.watch(path)
        if not os.path.isfile(project.at(path)):
            continue
        position = 0
        if place.kind == places.INSTRUCTIONS:
            position = places.INSTRUCTION_NAMES.index(place.name)
        is_a_link = real_path(project, path) != path
        ranks[path] = (is_a_link, kinds.index(place.kind), place.base, position, path)
    return sorted(ranks, key=ranks.__getitem__)


def _private(watcher: Watcher, paths: list[str]) -> list[str]:
    """Return the files that teammates lack: local, ignored by git, or outside the project."""
    project = watcher.project
    real_paths = {path: real_path(project, path) for path in paths}
    inside = [real for real in real_paths.values() if real]
    links = [path for path in paths if _is_a_link_in_a_real_folder(project, path)]
    if project.common_dir:
        watcher.watch(project.path_to(os.path.join(project.common_dir, "info", "exclude")))
    watcher.watch(".gitignore")
    for folder in _folders_of(inside):
        # A new one changes its folder, which is among the hints.
        if folder and os.path.exists(project.at(f"{folder}/.gitignore")):
            watcher.watch(f"{folder}/.gitignore")
    ignored = set(git.ignored(project, [*inside, *links]))

    private = []
    for path, real in real_paths.items():
        is_local = any(posixpath.basename(one or "") == places.PRIVATE_NAME for one in (path, real))
        if not real or is_local or ignored.intersection((path, real)):
            private.append(path)
    return private


def _is_a_link_in_a_real_folder(project: Project, path: str) -> bool:
    """git refuses to say anything of a path that passes through a link."""
    folder = posixpath.dirname(path)
    return os.path.islink(project.at(path)) and real_path(project, folder) == folder
