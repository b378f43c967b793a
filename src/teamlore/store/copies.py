"""The list of the repositories that this person agreed to fetch, and how each copy stands."""

import json
import os

from teamlore.system.project import Project
from teamlore.system.settings import MOUNT_KEYS, require_format

LIST = "copies.json"
_FIELDS = (
    "setting",  # The mount as the settings had it.
    "url",
    "folder",  # This and the next two say where its shelf turned out to be.
    "file",
    "layout",
    "commit",
    "written",  # Changes whenever its files may have, which a repair does under the same commit.
    "synced",
    "files",
    "review",
)
Copy = dict[str, str]


def every(project: Project) -> dict[str, Copy]:
    """Return each copy by the name of its clone's folder.

    A damaged list counts as empty, since `shelf sync` can make it again.
    """
    location = os.path.join(project.state, "mounts", LIST)
    try:
        with open(location, "rb") as file:
            saved = json.load(file)
        require_format(saved["format"], location)
        copies = {}
        for clone, fields in saved["copies"].items():
            copies[clone] = {key: str(fields[key]) for key in _FIELDS}
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return {}
    return {clone: copy for clone, copy in copies.items() if copy["files"].isdecimal()}


def setting(mount: dict[str, str]) -> str:
    """Return a mount's settings, but for its name. A copy is used only while they are the same."""
    return "\n".join(mount[key] for key in MOUNT_KEYS)
