"""Finds and loads episode files: the team's folder, and this clone's."""

import json
import os

from teamlore.model import episode as episodes
from teamlore.model import limits
from teamlore.model.episode import Episode
from teamlore.system import text
from teamlore.system.project import Project


def team_folder(project: Project) -> str | None:
    found = (path for path in episodes.TEAM_FOLDERS if os.path.isdir(project.at(path)))
    return next(
        (path for path in found if os.path.realpath(project.at(path)) == project.at(path)), None
    )


def paths(project: Project, local_too: bool = True) -> list[str]:
    """From the root, the team's first."""
    folders = [
        team_folder(project),
        project.path_to(os.path.join(project.state, episodes.LOCAL_FOLDER)) if local_too else None,
    ]
    listed = (
        (folder, os.listdir(project.at(folder)))
        for folder in folders
        if folder and os.path.isdir(project.at(folder))
    )
    return [
        f"{folder}/{name}"
        for folder, names in listed
        for name in sorted(names)
        if name.startswith("episode") and name.endswith(".json") and name.isprintable()
    ]


def load(project: Project, path: str) -> Episode:
    """Raises ValueError with the cause."""
    location = project.at(path)
    if (
        os.path.islink(location)
        or not os.path.isfile(location)
        or os.path.getsize(location) > limits.RECORD_BYTES
    ):
        raise ValueError("it is not a regular file of at most 1 MiB")
    try:
        with open(location, "rb") as file:
            episode = json.loads(text.decode_loosely(file.read()))
    except (OSError, RecursionError) as error:
        raise ValueError(getattr(error, "strerror", "it is nested too deep")) from None
    if not isinstance(episode, dict):
        raise ValueError("it is not a JSON object")
    return episode
