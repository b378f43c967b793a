"""Adds or removes a shelf. Neither touches a record."""

import itertools
import os
import posixpath
import re
from dataclasses import dataclass
from pathlib import Path

from teamlore.layouts import capabilities, guess, shelves
from teamlore.model import limits, secrets
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.messages import Message
from teamlore.model.shelf import OWN, PERSONAL, Shelf
from teamlore.setup import change_settings, fetch, mount
from teamlore.setup.list_shelves import Listed, default_name, listed
from teamlore.system.project import Project
from teamlore.system.settings import is_shelf_name


def add(
    project: Project,
    typed: str,
    name: str | None,
    layout: str | None,
    shared: bool,
    branch: str = "",
    path: str = "",
) -> Listed:
    location = project.resolved(typed)
    if _is_a_repository(project, location, layout):
        typed = Path(location).as_uri()
    if fetch.is_url(typed) or "://" in typed:
        path = posixpath.normpath(path.replace("\\", "/")) if path else ""
        return _mounted(
            project,
            {"url": typed, "branch": branch, "layout": layout or "", "path": path},
            name,
            shared,
        )
    if branch or path:
        raise UsageError(
            Message("--branch and --path are for a git URL."),
            Message("For a repository on this disk, use file://PATH."),
        )
    if typed == PERSONAL and not os.path.exists(location):
        for where in (False, True):
            change_settings.put(project, f"shelves.{PERSONAL}", None, where)
        return _one(project, PERSONAL)
    return _in_place(project, typed, name, layout, shared)


def _is_a_repository(project: Project, location: str, layout: str | None) -> bool:
    """A bare one, or another project with a memory. A folder of notes is read in place, also if it is under git."""
    if os.path.isfile(os.path.join(location, "HEAD")) and os.path.isdir(
        os.path.join(location, "objects")
    ):
        return True
    if (
        layout
        or project.relative(location) is not None
        or not os.path.exists(os.path.join(location, ".git"))
    ):
        return False
    stores = (
        (os.path.join(location, place), kind)
        for _, kind, place in shelves.KNOWN
        if kind in shelves.WRITABLE
    )
    return any(shelves.is_such_a_shelf(*store) for store in stores)


def _mounted(project: Project, wanted: dict[str, str], name: str | None, shared: bool) -> Listed:
    """The same URL again changes that mount, unless another name asks for a second shelf of the repository."""
    fetch.refuse_unsound(wanted)
    mounts, known = project.settings.mounts, shelves.shelves(project)
    same = next(
        (
            other
            for other in mounts
            if mounts[other]["url"] == wanted["url"] and name in (None, other)
        ),
        None,
    )
    if same:
        wanted = {
            key: value or mounts[same][key] * (key == "branch" or not wanted["path"])
            for key, value in wanted.items()
        }
    last = fetch.name_in(wanted["url"])
    name = same or _checked_name(project, name or _name_for(project, last, "", known), known, None)
    if name == PERSONAL:
        raise TeamloreError(
            "name-taken",
            Message("`{name}` is the personal shelf's name.", name=name),
            Message("Choose another with --name."),
        )
    mount.add(project, name, wanted, shared)
    return _one(project, name)


def _in_place(
    project: Project, typed: str, name: str | None, layout: str | None, shared: bool
) -> Listed:
    hidden = {
        shelf.name: shelf
        for shelf in shelves.found(project)
        if project.settings.shelves.get(shelf.name, 1) is None
    }
    location = project.resolved(typed)
    inside = project.relative(location)
    if back := next(
        (shelf for shelf in hidden.values() if typed == shelf.name or inside == shelf.place), None
    ):
        for where in (False, True):
            change_settings.put(project, f"shelves.{back.name}", None, where)
        return _one(project, back.name)
    if not os.path.exists(location):
        raise TeamloreError(
            "not-found",
            Message("{typed} does not exist.", typed=typed),
            Message("Name a folder of Markdown, a memory.jsonl or a git URL."),
        )
    if inside is None and (
        shared or os.path.join(project.root, "").startswith(os.path.join(location, ""))
    ):
        hint = (
            Message("Leave out --shared to read it in this clone only.")
            if shared
            else Message("Name a folder of notes.")
        )
        raise TeamloreError(
            "outside-root", Message("{typed} is not inside the project.", typed=typed), hint
        )
    if os.path.isfile(location) != (
        capabilities.of_layout(layout).is_one_file
        if layout
        else location.endswith((".jsonl", ".json"))
    ):
        raise UsageError(
            Message("{typed} cannot be such a shelf.", typed=typed),
            Message("A shelf is a folder, or an MCP memory graph's .jsonl file."),
        )
    try:
        layout = layout or guess.layout_at(location)
    except OSError as error:
        raise TeamloreError(
            "unreadable", f"{typed}: {error.strerror}.", Message("Check its permissions.")
        ) from None
    if inside == "" and capabilities.of_layout(layout).is_writable:
        layout = "markdown"
    known = shelves.shelves(project)
    same = next(
        (shelf for shelf in known if os.path.realpath(project.at(shelf.place)) == location), None
    )
    if same and (
        same.name == OWN or same.repository or not (name or shared or layout != same.layout)
    ):
        return _one(project, same.name)
    name = name or (same and same.name) or _name_for(project, location, layout, known)
    name = _checked_name(project, name, known, same)
    if project.settings.shelves.get(name, 1) is None and not shared:
        # It may be the team's, and only hidden here.
        change_settings.put(project, f"shelves.{name}", None, False)
        if any(
            shelf.name == name and shelf.place == (inside or ".")
            for shelf in shelves.shelves(project)
        ):
            return _one(project, name)
    if same and same.origin != "found":
        change_settings.put(project, f"shelves.{same.name}", None, same.origin == "shared")
    path = location if inside is None else inside or "."
    change_settings.put(
        project, f"shelves.{name}", {"layout": layout, "path": path.replace(os.sep, "/")}, shared
    )
    return _one(project, name)


def _name_for(project: Project, location: str, layout: str, known: list[Shelf]) -> str:
    own = "-".join(re.findall(r"[a-z0-9]+", os.path.basename(location).lower()))[
        : limits.SLUG_CHARACTERS - 3
    ]
    base, taken = (
        capabilities.of_layout(layout).usual_name or own or "notes",
        {OWN, PERSONAL, *project.settings.mounts, *(shelf.name for shelf in known)},
    )
    taken |= {name for name, kind, _ in shelves.KNOWN if kind != layout}
    return next(
        name
        for number in itertools.count(1)
        if (name := base + f"-{number}" * (number > 1)) not in taken
    )


def _checked_name(project: Project, name: str, known: list[Shelf], same: Shelf | None) -> str:
    if not is_shelf_name(name):
        raise TeamloreError(
            "bad-name",
            Message("`{name}` cannot name a shelf.", name=name),
            Message("Use lower-case letters, digits and hyphens."),
        )
    if name in project.settings.mounts or any(
        shelf.name == name and shelf is not same for shelf in known
    ):
        raise TeamloreError(
            "name-taken",
            Message("There is a shelf `{name}` already.", name=name),
            Message("Choose another with --name."),
        )
    return name


def _one(project: Project, name: str) -> Listed:
    for shelf in (shelf for shelf in listed(project) if shelf.name == name):
        return shelf
    raise TeamloreError(
        "not-found",
        Message("The shelf `{name}` has no records yet.", name=name),
        Message("Add one with --shelf {name}.", name=name),
    )


@dataclass(frozen=True)
class Removed:
    """`path` is where its files stay, or a mount's URL. `unpushed` names the branches for which its clone was kept."""

    removed: str
    path: str
    unpushed: list[str] | None = None


def remove(project: Project, name: str, shared: bool) -> Removed:
    """Its files stay. One that is found by itself, or shared while this is not, is hidden by a setting."""
    if name in project.settings.mounts and name != project.settings.shelf:
        return Removed(
            name,
            secrets.redacted(project.settings.mounts[name]["url"]),
            mount.remove(project, name, shared),
        )
    shelf = shelves.shelf_named(project, name)
    if shelf.name == OWN or all(other.name != shelf.name for other in shelves.shelves(project)):
        raise TeamloreError(
            "not-found",
            Message("`{name}` is not a shelf that can be removed.", name=name),
            Message("See: teamlore shelf list"),
        )
    if shelf.name == default_name(project):
        raise TeamloreError(
            "in-use",
            Message("New records go to `{name}`.", name=shelf.name),
            Message("First change or remove the setting `shelf`."),
        )
    for where in {False, shared}:
        change_settings.put(project, f"shelves.{shelf.name}", None, where)
    for still in [
        other
        for other in shelves.shelves(project)
        if (other.place, other.layout) == (shelf.place, shelf.layout)
    ]:
        change_settings.put(project, f"shelves.{still.name}", False, shared)
    return Removed(shelf.name, shelf.place)
