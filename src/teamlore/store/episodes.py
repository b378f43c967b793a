"""Finds and loads episode files: those in the team's folder, and this clone's."""

import json
import os

from teamlore.model import limits
from teamlore.model.episode import LOCAL_FOLDER, TEAM_FOLDERS, Episode
from teamlore.system import text
from teamlore.system.project import Project


def team_folder(project: Project) -> str | None:
    """Return the folder in which the team keeps episodes, unless a link leads to it."""
    for path in TEAM_FOLDERS:
        location = project.at(path)
        if os.path.isdir(location) and os.path.realpath(location) == location:
            return path
    return None


def paths(project: Project, local_too: bool = True) -> list[str]:
    """Return the path of each episode from the project's root, the team's first."""
    episode_paths = []
    shared_folder = team_folder(project)
    if shared_folder:
        episode_paths += _paths_in(project, shared_folder)
    if local_too:
        episode_paths += local_paths(project)
    return episode_paths


def local_paths(project: Project) -> list[str]:
    return _paths_in(project, project.path_to(os.path.join(project.state, LOCAL_FOLDER)))


def _paths_in(project: Project, folder: str) -> list[str]:
    location = project.at(folder)
    if not os.path.isdir(location):
        return []
    return [f"{folder}/{name}" for name in sorted(os.listdir(location)) if _is_an_episode(name)]


def _is_an_episode(file_name: str) -> bool:
    is_named_so = file_name.startswith("episode") and file_name.endswith(".json")
    return is_named_so and file_name.isprintable()


def load(project: Project, path: str) -> Episode:
    """Return the file's JSON object, or raise ValueError with the reason why there is none."""
    location = project.at(path)
    is_regular = os.path.isfile(location) and not os.path.islink(location)
    if not is_regular or os.path.getsize(location) > limits.RECORD_BYTES:
        raise ValueError("it is not a regular file of at most 1 MiB")
    try:
        with open(location, "rb") as file:
            episode = json.loads(text.decode_loosely(file.read()))
    except OSError as error:
        raise ValueError(error.strerror) from None
    except RecursionError:
        raise ValueError("it is nested too deep") from None
    if not isinstance(episode, dict):
        raise ValueError("it is not a JSON object")
    return episode
