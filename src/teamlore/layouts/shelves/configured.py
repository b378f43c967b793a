"""Finds the shelves that depend on the settings: added ones, the personal one, and mounts."""

import os

from teamlore.layouts import capabilities
from teamlore.layouts.shelves.known import at_place
from teamlore.model.messages import Message
from teamlore.model.shelf import PERSONAL, Mount, Shelf
from teamlore.system.project import Project
from teamlore.system.settings import COMMITTED, LOCAL


def added(project: Project) -> list[Shelf]:
    """Return the shelves that the settings add. One that cannot be used is noted as ignored."""
    shelves = []
    for name, setting in project.settings.shelves.items():
        if not setting:
            continue  # This setting hides a shelf.
        layout, path, origin = setting
        shelf = _added_shelf(project, name, layout, path, origin)
        if shelf:
            shelves.append(shelf)
    return shelves


def _added_shelf(project: Project, name: str, layout: str, path: str, origin: str) -> Shelf | None:
    expanded = os.path.expanduser(path.replace("\0", ""))
    location = os.path.normpath(os.path.join(project.root, expanded))
    place = project.relative(location)
    if layout not in capabilities.BY_LAYOUT:
        fault = Message("has an unknown layout")
    elif place is not None:
        return at_place(project, name, layout, place, origin)
    elif origin == "local":
        outside = project.path_to(os.path.realpath(location))
        return at_place(project, name, layout, outside, origin)
    else:
        fault = Message("is outside the project, which only local settings may name")
    _note_ignored(project, origin, Message("The shelf `{name}` {fault}.", name=name, fault=fault))
    return None


def personal(project: Project) -> Shelf | None:
    """Return the personal shelf, or None if the settings hide it or give its name to another."""
    if PERSONAL in project.settings.shelves:
        return None
    return Shelf(PERSONAL, "lore", project.personal, origin="local", reach="personal")


def mounted(project: Project, taken_names: set[str]) -> list[Shelf]:
    """Return the mounts that have been fetched. One that repeats another is noted as ignored."""
    if not project.settings.mounts:
        return []
    from teamlore.store import copies

    fetched = {copy["setting"]: (clone, copy) for clone, copy in copies.every(project).items()}
    shelves: list[Shelf] = []
    names_by_setting: dict[str, str] = {}
    for name, mount in project.settings.mounts.items():
        origin = mount["origin"]
        if name in taken_names:
            why = Message("The mount `{name}` has the name of another shelf.", name=name)
            _note_ignored(project, origin, why)
            continue
        setting = copies.setting(mount)
        first = names_by_setting.setdefault(setting, name)
        if first != name:
            why = Message("The mount `{name}` is the same as `{first}`.", name=name, first=first)
            _note_ignored(project, origin, why)
        elif setting in fetched:
            clone, copy = fetched[setting]
            if copy["layout"] in capabilities.BY_LAYOUT:
                shelves.append(Mount(name, origin, f"{project.mounts}/{clone}", copy))
    return shelves


def _note_ignored(project: Project, origin: str, why: str) -> None:
    settings_file = COMMITTED if origin == "shared" else LOCAL
    if (settings_file, why) not in project.settings.ignored:
        project.settings.ignored.append((settings_file, why))
