"""Finds a project's shelves, with no setting and without loading a layout."""

import os

from teamlore.model.errors import TeamloreError
from teamlore.model.shelf import OWN, Shelf
from teamlore.system.project import Project

# Name, layout, folder.
_KNOWN = ((OWN, "lore", "lore"), ("serena", "serena", ".serena/memories"))


def places() -> list[str]:
    """Every folder in which a shelf is looked for."""
    return [folder for _, _, folder in _KNOWN]


def shelves(project: Project) -> list[Shelf]:
    """The project's own shelf first, whether or not it exists yet."""
    found: list[Shelf] = []
    for name, layout, folder in _KNOWN:
        if name == OWN or os.path.isdir(project.at(folder)):
            # A shelf may be a link to another folder of the project. One that leads outside is never read.
            real = project.relative(os.path.realpath(project.at(folder))) or folder
            if not any(shelf.folder == real for shelf in found):
                found.append(Shelf(name, layout, real))
    return found


def shelf_named(project: Project, name: str | None) -> Shelf:
    found = {shelf.name: shelf for shelf in shelves(project)}
    if (name or OWN) not in found:
        raise TeamloreError("not-found", f"There is no shelf `{name}`.", f"Use one of: {', '.join(found)}.")
    return found[name or OWN]


def shelf_holding(project: Project, path: str) -> Shelf:
    for shelf in shelves(project):
        if shelf.holds(path):
            return shelf
    raise TeamloreError("outside-shelves", f"{path} is on no shelf of this checkout.", "Reject the proposal.")
