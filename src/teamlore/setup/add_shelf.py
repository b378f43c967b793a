"""Adds a shelf: a folder or file that is read where it is, or a repository that is mounted.

It changes settings, and never a record.
"""

import os
import posixpath
from pathlib import Path

from teamlore.layouts import capabilities, guess, shelves
from teamlore.layouts.rules import survey
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.messages import Message
from teamlore.model.shelf import OWN, PERSONAL, Shelf
from teamlore.setup import change_settings, list_shelves, mount, mount_setting, shelf_names
from teamlore.setup.list_shelves import Listed
from teamlore.setup.mount_setting import MountSetting
from teamlore.system.project import Project


def add(
    project: Project,
    typed: str,
    *,
    name: str | None,
    layout: str | None,
    shared: bool,
    branch: str = "",
    path: str = "",
) -> Listed:
    """Add the shelf that a person typed: a path, a git URL, or the name of a hidden shelf."""
    if url := _url_to_mount(project, typed, layout):
        if path:
            path = posixpath.normpath(path.replace("\\", "/"))
        wanted = {"url": url, "branch": branch, "layout": layout or "", "path": path}
        name = _add_mount(project, wanted, name, shared)
    elif branch or path:
        raise UsageError(
            Message("--branch and --path are for a git URL."),
            Message("For a repository on this disk, use file://PATH."),
        )
    elif hidden_name := _hidden_shelf_meant(project, typed):
        name = hidden_name
        change_settings.put(project, f"shelves.{name}", None, shared=False)
        change_settings.put(project, f"shelves.{name}", None, shared=True)
    else:
        name = _add_in_place(project, typed, name, layout, shared)
    return _describe(project, name)


def _url_to_mount(project: Project, typed: str, layout: str | None) -> str | None:
    """Return the URL of the repository that is meant, or None if the text names no repository."""
    location = project.resolved(typed)
    if _is_bare_repository(location):
        return Path(location).as_uri()
    if not layout and _is_another_project(project, location):
        return Path(location).as_uri()
    # A URL of an unknown kind counts too, so that it is refused as a URL and not as a path.
    if mount_setting.is_url(typed) or "://" in typed:
        return typed
    return None


def _is_bare_repository(location: str) -> bool:
    has_head = os.path.isfile(os.path.join(location, "HEAD"))
    return has_head and os.path.isdir(os.path.join(location, "objects"))


def _is_another_project(project: Project, location: str) -> bool:
    """Tell whether this is a git checkout outside the project, with a memory of its own.

    A mere folder of notes is read in place, also if it is under git.
    """
    if project.relative(location) is not None:
        return False
    if not os.path.exists(os.path.join(location, ".git")):
        return False
    for _, layout, place in shelves.KNOWN:
        if layout in shelves.WRITABLE:
            if shelves.is_such_a_shelf(os.path.join(location, place), layout):
                return True
    return False


def _add_mount(project: Project, wanted: MountSetting, name: str | None, shared: bool) -> str:
    """Mount a repository, and return the shelf's name.

    The same URL again changes that mount, unless another name asks for a second shelf from it.
    """
    mount_setting.check(wanted)
    if earlier_name := _mount_to_change(project, wanted["url"], name):
        name = earlier_name
        wanted = _with_earlier_values(wanted, project.settings.mounts[name])
    else:
        known = shelves.shelves(project)
        if not name:
            repository = mount_setting.repository_name(wanted["url"])
            name = shelf_names.choose(project, repository, layout="", known=known)
        shelf_names.check(project, name, known)
    if name == PERSONAL:
        raise TeamloreError(
            "name-taken",
            Message("`{name}` is the personal shelf's name.", name=name),
            Message("Choose another with --name."),
        )
    mount.add(project, name, wanted, shared)
    return name


def _mount_to_change(project: Project, url: str, name: str | None) -> str | None:
    """Return the name of a mount of this URL. If a name is given, only that one counts."""
    for earlier_name, earlier in project.settings.mounts.items():
        if earlier["url"] == url and name in (None, earlier_name):
            return earlier_name
    return None


def _with_earlier_values(wanted: MountSetting, earlier: MountSetting) -> MountSetting:
    """Fill in what was left out. A new path does not inherit the layout of the old one."""
    merged = dict(wanted)
    merged["branch"] = wanted["branch"] or earlier["branch"]
    if not wanted["path"]:
        merged["path"] = earlier["path"]
        merged["layout"] = wanted["layout"] or earlier["layout"]
    return merged


def _is_hidden(project: Project, name: str) -> bool:
    """Tell whether the settings say `shelves.NAME = false`."""
    configured = project.settings.shelves
    return name in configured and configured[name] is None


def _hidden_shelf_meant(project: Project, typed: str) -> str | None:
    """Return the name of the personal shelf or of a hidden one, if the text names it."""
    location = project.resolved(typed)
    if typed == PERSONAL and not os.path.exists(location):
        return PERSONAL
    place = project.relative(location)
    for shelf in shelves.found(project):
        if _is_hidden(project, shelf.name) and (typed == shelf.name or place == shelf.place):
            return shelf.name
    for shelf in survey.found(project, shelves.shelves(project)):
        is_meant = typed == shelf.name or place == shelf.place or shelf.holds(place or "")
        if _is_hidden(project, shelf.name) and is_meant:
            return shelf.name
    return None


def _add_in_place(
    project: Project, typed: str, name: str | None, layout: str | None, shared: bool
) -> str:
    """Add a folder or file on this disk, or change the shelf that is there. Return its name."""
    location = project.resolved(typed)
    _check_location(project, typed, location, shared)
    layout = _choose_layout(project, typed, location, layout)

    known = shelves.shelves(project)
    existing = _shelf_at(project, location, known)
    if existing:
        is_fixed = existing.name == OWN or existing.repository
        asks_for_a_change = name or shared or layout != existing.layout
        if is_fixed or not asks_for_a_change:
            return existing.name
        name = name or existing.name
    elif not name:
        name = shelf_names.choose(project, location, layout, known)
    shelf_names.check(project, name, [shelf for shelf in known if shelf is not existing])

    place = project.relative(location)
    if _is_hidden(project, name) and not shared:
        # It may be the team's, and only hidden here.
        change_settings.put(project, f"shelves.{name}", None, shared=False)
        for shelf in shelves.shelves(project):
            if shelf.name == name and shelf.place == (place or "."):
                return name

    if existing and existing.origin != "found":
        was_shared = existing.origin == "shared"
        change_settings.put(project, f"shelves.{existing.name}", None, was_shared)
    if place is None:
        path = location
    else:
        path = place or "."
    value = {"layout": layout, "path": path.replace(os.sep, "/")}
    change_settings.put(project, f"shelves.{name}", value, shared)
    return name


def _check_location(project: Project, typed: str, location: str, shared: bool) -> None:
    """Refuse what is missing, what contains the project, and a shared shelf outside it."""
    if not os.path.exists(location):
        raise TeamloreError(
            "not-found",
            Message("{path} does not exist.", path=typed),
            Message("Name a folder of Markdown, a memory.jsonl or a git URL."),
        )
    if project.relative(location) is not None:
        return
    message = Message("{path} is not inside the project.", path=typed)
    if shared:
        hint = Message("Leave out --shared to read it in this clone only.")
        raise TeamloreError("outside-root", message, hint)
    # Joining "" adds a separator at the end, so that /a/b does not seem to contain /a/bc.
    contains_the_project = os.path.join(project.root, "").startswith(os.path.join(location, ""))
    if contains_the_project:
        raise TeamloreError("outside-root", message, Message("Name a folder of notes."))


def _choose_layout(project: Project, typed: str, location: str, layout: str | None) -> str:
    """Return the layout that was asked for, if it can fit, or else a guess."""
    if layout:
        expects_a_file = capabilities.of_layout(layout).is_one_file
    else:
        expects_a_file = location.endswith((".jsonl", ".json"))
    if os.path.isfile(location) != expects_a_file:
        raise UsageError(
            Message("{path} cannot be such a shelf.", path=typed),
            Message("A shelf is a folder, or an MCP memory graph's .jsonl file."),
        )
    if not layout:
        try:
            layout = guess.layout_at(location)
        except OSError as error:
            hint = Message("Check its permissions.")
            raise TeamloreError("unreadable", f"{typed}: {error.strerror}.", hint) from None
    # The project's root may be read as a shelf, but never written to as one.
    is_the_root = project.relative(location) == ""
    if is_the_root and capabilities.of_layout(layout).is_writable:
        return capabilities.PLAIN_LAYOUT
    return layout


def _shelf_at(project: Project, location: str, known: list[Shelf]) -> Shelf | None:
    for shelf in known:
        if os.path.realpath(project.at(shelf.place)) == location:
            return shelf
    return None


def _describe(project: Project, name: str) -> Listed:
    for shelf in list_shelves.listed(project):
        if shelf.name == name:
            return shelf
    raise TeamloreError(
        "not-found",
        Message("The shelf `{name}` has no records yet.", name=name),
        Message("Add one with --shelf {name}.", name=name),
    )
