"""The list of the repositories that this person agreed to fetch, and how each copy stands."""

import json
import os

from teamlore.system.project import Project
from teamlore.system.settings import MOUNT_KEYS, require_format

LIST = "copies.json"
# `setting` is the mount as the settings had it. `folder`, `file` and `layout` say where its shelf turned out to be.
# `written` changes whenever its files may have, which a repair does under the same commit.
FIELDS = (
    "setting",
    "url",
    "folder",
    "file",
    "layout",
    "commit",
    "written",
    "synced",
    "files",
    "review",
)
Copy = dict[str, str]


def every(project: Project) -> dict[str, Copy]:
    """By the name of its clone's folder. A damaged list is an empty one, since `shelf sync` can make it again."""
    location = os.path.join(project.state, "mounts", LIST)
    try:
        with open(location, "rb") as file:
            saved = json.load(file)
        require_format(saved["format"], location)
        copies = {
            clone: {key: str(copy[key]) for key in FIELDS}
            for clone, copy in saved["copies"].items()
        }
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return {}
    return {clone: copy for clone, copy in copies.items() if copy["files"].isdecimal()}


def setting(mount: dict[str, str]) -> str:
    """A copy is used only while this is the same, whatever the mount is called."""
    return "\n".join(mount[key] for key in MOUNT_KEYS)
