"""Chooses and checks the name of a new shelf, which the ids of its records will start with."""

import os
import re

from teamlore.layouts import capabilities, shelves
from teamlore.model import limits
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.shelf import OWN, PERSONAL, Shelf
from teamlore.system.project import Project
from teamlore.system.settings import is_shelf_name

# This leaves room for a number, as in `notes-12`.
_LONGEST_BASE = limits.SLUG_CHARACTERS - len("-12")


def choose(project: Project, location: str, layout: str, known: list[Shelf]) -> str:
    """Return the layout's usual name, or else the folder's, with a number if that is taken."""
    words = re.findall(r"[a-z0-9]+", os.path.basename(location).lower())
    folder_name = "-".join(words)[:_LONGEST_BASE]
    base = capabilities.of_layout(layout).usual_name or folder_name or "notes"

    taken = {OWN, PERSONAL, *project.settings.mounts}
    taken.update(shelf.name for shelf in known)
    # A store of another layout may turn up later, and will want its usual name.
    for usual_name, other_layout, _ in shelves.KNOWN:
        if other_layout != layout:
            taken.add(usual_name)

    name = base
    number = 1
    while name in taken:
        number += 1
        name = f"{base}-{number}"
    return name


def check(project: Project, name: str, other_shelves: list[Shelf]) -> None:
    """Refuse a name that is malformed, or that a mount or one of the other shelves has."""
    if not is_shelf_name(name):
        raise TeamloreError(
            "bad-name",
            Message("`{name}` cannot name a shelf.", name=name),
            Message("Use lower-case letters, digits and hyphens."),
        )
    if name in project.settings.mounts or any(shelf.name == name for shelf in other_shelves):
        raise TeamloreError(
            "name-taken",
            Message("There is a shelf `{name}` already.", name=name),
            Message("Choose another with --name."),
        )
