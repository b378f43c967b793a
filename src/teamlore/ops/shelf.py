"""Lists the shelves, and adds or removes one. Neither touches a record."""

import os
import re
import sqlite3
from collections import Counter
from dataclasses import dataclass

from teamlore.index import current, query
from teamlore.layouts import guess, shelves
from teamlore.layouts.writing import can_write
from teamlore.model import limits
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.shelf import OWN, Shelf
from teamlore.ops import lookup, settings
from teamlore.system import git
from teamlore.system.project import Project
from teamlore.system.settings import is_shelf_name


@dataclass(frozen=True)
class OtherFile:
    """`role` is `index`, `template`, `stub`, `twin`, `queue`, `log`, `skipped` or `unreadable`."""

    path: str
    role: str


@dataclass(frozen=True)
class Listed:
    """`origin` is `found`, or the settings that name it: `shared` or `local`."""

    name: str
    layout: str
    path: str
    origin: str
    writable: bool
    default: bool
    records: int
    retired: int
    other_files: list[OtherFile]


def listed(project: Project) -> list[Listed]:
    def rows(db: sqlite3.Connection) -> list[Listed]:
        lookup.mention_unreadable(project, db)
        counts = Counter((row["shelf"], row["status"] == "deprecated") for row in query.newest_first(db))
        others = [(shelves.holder(known, file["path"]), file) for file in query.accounted_for(db)]
        return [
            Listed(
                *(shelf.name, shelf.layout, shelf.place, shelf.origin, can_write(shelf), shelf.name == default),
                *(counts[shelf.name, False], counts[shelf.name, True]),
                [OtherFile(file["path"], file["role"]) for holder, file in others if holder is shelf],
            )
            for shelf in known
        ]

    known, default = shelves.shelves(project), _default(project)
    _mention_trouble(project, known)
    return current.read(project, rows)


def _default(project: Project) -> str:
    try:
        return shelves.shelf_named(project, None).name
    except TeamloreError as error:
        project.notify(str(error))
        return ""


def _mention_trouble(project: Project, known: list[Shelf]) -> None:
    taken = {shelf.place for shelf in (*known, *shelves.found(project))}
    for place in {place: None for _, layout, place in shelves.KNOWN if layout in shelves.SIGNS and place not in taken}:
        if os.path.isdir(project.at(place)):
            project.notify(
                f"Skipped {place}/: it has only the name of a memory store. If it is one: teamlore shelf add {place}"
            )
    for shelf in known:
        if shelf.origin != "found" and not os.path.exists(project.at(shelf.place)):
            project.notify(f"The shelf `{shelf.name}` is at {shelf.place}, which does not exist here.")
    for path in git.ignored(project, [shelf.path_of("x") for shelf in known if can_write(shelf)]):
        project.notify(f"git ignores {os.path.dirname(path)}/, so teammates will not get its records.")
    for _, message in project.settings.ignored:
        project.notify(message)


def add(project: Project, typed: str, name: str | None, layout: str | None, shared: bool) -> Listed:
    hidden = {
        shelf.name: shelf for shelf in shelves.found(project) if project.settings.shelves.get(shelf.name, 1) is None
    }
    location = project.located(typed)
    inside = project.relative(location)
    if back := next((shelf for shelf in hidden.values() if typed == shelf.name or inside == shelf.place), None):
        for where in (False, True):
            settings.put(project, f"shelves.{back.name}", None, where)
        return _one(project, back.name)
    if not os.path.exists(location):
        raise TeamloreError("not-found", f"{typed} does not exist.", "Name a folder of Markdown, or a memory.jsonl.")
    if inside is None and (shared or os.path.join(project.root, "").startswith(os.path.join(location, ""))):
        hint = "Leave out --shared to read it in this clone only." if shared else "Name a folder of notes."
        raise TeamloreError("outside-root", f"{typed} is not inside the project.", hint)
    if os.path.isfile(location) != (layout == "mcp-graph" if layout else location.endswith((".jsonl", ".json"))):
        raise UsageError(
            f"{typed} cannot be such a shelf.", "A shelf is a folder, or an MCP memory graph's .jsonl file."
        )
    try:
        layout = layout or guess.layout_at(location)
    except OSError as error:
        raise TeamloreError("unreadable", f"{typed}: {error.strerror}.", "Check its permissions.") from None
    if inside == "" and layout in shelves.WRITABLE:
        layout = "markdown"
    known = shelves.shelves(project)
    same = next((shelf for shelf in known if os.path.realpath(project.at(shelf.place)) == location), None)
    if same and (same.name == OWN or not (name or shared or layout != same.layout)):
        return _one(project, same.name)
    name = _checked_name(name or (same and same.name) or _name_for(location, layout, known), known, same)
    if project.settings.shelves.get(name, 1) is None and not shared:
        # It may be the team's, and only hidden here.
        settings.put(project, f"shelves.{name}", None, False)
        if any(shelf.name == name and shelf.place == (inside or ".") for shelf in shelves.shelves(project)):
            return _one(project, name)
    if same and same.origin != "found":
        settings.put(project, f"shelves.{same.name}", None, same.origin == "shared")
    path = location if inside is None else inside or "."
    settings.put(project, f"shelves.{name}", {"layout": layout, "path": path.replace(os.sep, "/")}, shared)
    return _one(project, name)


def _name_for(location: str, layout: str, known: list[Shelf]) -> str:
    usual = {"okf": "okf"} | {kind: name for name, kind, _ in shelves.KNOWN if kind != OWN}
    own = "-".join(re.findall(r"[a-z0-9]+", os.path.basename(location).lower()))[: limits.SLUG_CHARACTERS - 3]
    base, taken = usual.get(layout) or own or "notes", {OWN, *(shelf.name for shelf in known)}
    taken |= {name for name, kind, _ in shelves.KNOWN if kind != layout}
    return next(name for number in range(1, 100) if (name := base + f"-{number}" * (number > 1)) not in taken)


def _checked_name(name: str, known: list[Shelf], same: Shelf | None) -> str:
    if not is_shelf_name(name):
        raise TeamloreError("bad-name", f"`{name}` cannot name a shelf.", "Use lower-case letters, digits and hyphens.")
    if any(shelf.name == name and shelf is not same for shelf in known):
        raise TeamloreError("name-taken", f"There is a shelf `{name}` already.", "Choose another with --name.")
    return name


def _one(project: Project, name: str) -> Listed:
    return next(shelf for shelf in listed(project) if shelf.name == name)


def remove(project: Project, name: str, shared: bool) -> Shelf:
    """Its files stay. One that is found by itself, or shared while this is not, is hidden by a setting."""
    shelf = shelves.shelf_named(project, name)
    if shelf.name == OWN or all(other.name != shelf.name for other in shelves.shelves(project)):
        raise TeamloreError("not-found", f"`{name}` is not a shelf that can be removed.", "See: teamlore shelf list")
    if shelf.name == _default(project):
        raise TeamloreError(
            "in-use", f"New records go to `{shelf.name}`.", "First change or remove the setting `shelf`."
        )
    for where in {False, shared}:
        settings.put(project, f"shelves.{shelf.name}", None, where)
    for still in [
        other for other in shelves.shelves(project) if (other.place, other.layout) == (shelf.place, shelf.layout)
    ]:
        settings.put(project, f"shelves.{still.name}", False, shared)
    return shelf
