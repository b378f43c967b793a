"""Lists a project's shelves and looks one up, without loading any layout. The hook imports this."""

import os
from collections.abc import Sequence

from teamlore.layouts import capabilities
from teamlore.layouts.shelves import configured
from teamlore.layouts.shelves.known import (
    ADR_POINTER,
    KNOWN,
    MK_FILES,
    NOT_MEMORY,
    SIGNS,
    at_place,
    found,
    is_such_a_shelf,
)
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.shelf import OWN, PERSONAL, RuleShelf, Shelf
from teamlore.system.project import Project
from teamlore.system.settings import COMMITTED, LOCAL

__all__ = [
    "KNOWN",
    "LAYOUTS",
    "NAMING_FILES",
    "NOT_MEMORY",
    "SIGNS",
    "WRITABLE",
    "at_place",
    "both_halves",
    "every",
    "found",
    "has_json_halves",
    "holder",
    "is_such_a_shelf",
    "not_checked_out",
    "not_yet_created",
    "other_half",
    "places",
    "rule_shelves",
    "shelf_holding",
    "shelf_named",
    "shelves",
    "unfetched",
]

LAYOUTS = tuple(capabilities.BY_LAYOUT)
WRITABLE = tuple(layout for layout in LAYOUTS if capabilities.of_layout(layout).is_writable)
# These files say where shelves are.
NAMING_FILES = (COMMITTED, ADR_POINTER)


def shelves(project: Project, absent: Sequence[str] = ()) -> list[Shelf]:
    """Return the shelves, with the project's own first, whether or not it exists yet.

    The files in `absent` count as if they were on disk.
    """
    added = configured.added(project)
    added_places = {shelf.place for shelf in added}
    listed = []
    for shelf in found(project, absent):
        is_overridden = shelf.name in project.settings.shelves or shelf.place in added_places
        if shelf.name == OWN or not is_overridden:
            listed.append(shelf)
    listed += [shelf for shelf in added if shelf.name != OWN]
    personal = configured.personal(project)
    if personal and os.path.isdir(project.at(personal.folder)):
        listed.append(personal)
    taken_names = {shelf.name for shelf in listed} | {PERSONAL}
    return listed + configured.mounted(project, taken_names)


def rule_shelves(project: Project) -> list[RuleShelf]:
    """Return the shelves of instruction and rule files, which `shelves` leaves out."""
    from teamlore.layouts.rules import survey  # A hook needs none of it.

    return survey.shelves(project, shelves(project))


def every(project: Project) -> list[Shelf]:
    """Return the shelves that exist, those that are not checked out, and those yet to be made."""
    existing = shelves(project)
    absent = not_checked_out(project, existing)
    if absent:
        on_disk = {(shelf.layout, shelf.folder) for shelf in existing}
        for shelf in shelves(project, absent):
            if (shelf.layout, shelf.folder) not in on_disk:
                existing.append(shelf)
    return existing + not_yet_created(project, existing)


def not_yet_created(project: Project, existing: list[Shelf]) -> list[Shelf]:
    """Return the shelves that a first record would create, each where its system describes."""
    taken_names = {shelf.name for shelf in existing}
    taken_names.update(project.settings.shelves, project.settings.mounts)
    # Where a system has several places, the last one is for a new shelf.
    wanted = {}
    for name, layout, place in KNOWN:
        if layout in WRITABLE and name not in taken_names:
            wanted[name] = (layout, place)

    used_folders = {shelf.folder for shelf in existing}
    future = []
    for name, (layout, place) in wanted.items():
        shelf = at_place(project, name, layout, place)
        if layout == "mk-memory" and shelf.folder in used_folders:
            shelf.only = MK_FILES
        future.append(shelf)
    personal = configured.personal(project)
    if personal and personal.name not in taken_names:
        future.append(personal)
    return future


def unfetched(project: Project) -> list[str]:
    """Return the names of the mounts in the settings of which this clone has no copy."""
    mounts = project.settings.mounts
    if not mounts:
        return []
    present = {shelf.name for shelf in shelves(project)} | {PERSONAL}
    # Two mounts are the same even if different settings files name them.
    sources = {name: mount | {"origin": ""} for name, mount in mounts.items()}
    served = [source for name, source in sources.items() if name in present]
    return [name for name, source in sources.items() if source not in served]


def not_checked_out(project: Project, existing: Sequence[Shelf] = ()) -> list[str]:
    """Return the tracked files that are not checked out, wherever a shelf or its setting may be."""
    from teamlore.system import sparse  # Most hooks need none of it.

    usual = [place for _, _, place in KNOWN]
    added = [shelf.place for shelf in existing or shelves(project) if not shelf.is_outside]
    return sparse.absent(project, sorted({*usual, *added, *NAMING_FILES}))


def places(project: Project) -> list[str]:
    """Return each path whose change may mean that a shelf has come or gone."""
    usual = [place for _, _, place in KNOWN]
    local_settings = project.path_to(os.path.join(project.state, LOCAL))
    return [*usual, ADR_POINTER, COMMITTED, local_settings, project.mounts, project.personal]


def shelf_named(project: Project, name: str | None) -> Shelf:
    """Return the shelf with this name, layout or path. Without a name, return the default shelf."""
    wanted = name or project.settings.shelf
    # A hook asks for the default shelf, and should not wait for git where that one is on disk.
    for shelf in shelves(project):
        if shelf.name == wanted:
            return shelf
    candidates = every(project)
    if name:
        candidates += rule_shelves(project)
    for shelf in candidates:
        if shelf.name == wanted:
            return shelf
    for shelf in candidates:
        if shelf.repository:
            continue
        if shelf.layout == wanted or shelf.place in project.possible_paths(wanted):
            return shelf
    raise _no_such_shelf(project, wanted, is_the_default=not name)


def _no_such_shelf(project: Project, name: str, *, is_the_default: bool) -> TeamloreError:
    if name in project.settings.mounts:
        message = Message("The shelf `{name}` has not been fetched.", name=name)
        hint = Message("A person fetches it with: teamlore shelf sync {name}", name=name)
        return TeamloreError("not-fetched", message, hint)
    if is_the_default:
        message = Message("There is no shelf `{name}`, which the setting `shelf` names.", name=name)
    else:
        message = Message("There is no shelf `{name}`.", name=name)
    usable = shelves(project)
    if not is_the_default:
        usable += rule_shelves(project)
    choices = ", ".join(shelf.name for shelf in usable)
    return TeamloreError("not-found", message, Message("Use one of: {choices}.", choices=choices))


def holder(among: Sequence[Shelf], path: str) -> Shelf | None:
    """Return the shelf that holds this path, or None. Of nested shelves, the inner one holds it."""
    holding = []
    for shelf in among:
        is_its_folder = path == shelf.folder and not shelf.only
        if is_its_folder or shelf.holds(path):
            holding.append(shelf)
    return max(holding, key=_narrowness, default=None)


def _narrowness(shelf: Shelf) -> tuple[int, bool]:
    return len(shelf.folder), bool(shelf.only)


def shelf_holding(project: Project, path: str) -> Shelf:
    """Return the shelf that holds a path which a proposal changes, or raise if none does."""
    shelf = holder(every(project), path)
    if shelf is None:
        message = Message("{path} is on no shelf of this checkout.", path=path)
        raise TeamloreError("outside-shelves", message, Message("Reject the proposal."))
    return shelf


def has_json_halves(shelf: Shelf) -> bool:
    """Return whether a record here may be half in a Markdown file and half in a JSON file."""
    return capabilities.of(shelf).has_json_halves


def other_half(path: str) -> str:
    """Return the path of the JSON file for a Markdown file, or the other way round."""
    stem, _, ending = path.rpartition(".")
    if ending == "json":
        return f"{stem}.md"
    return f"{stem}.json"


def both_halves(shelf: Shelf, path: str) -> list[str]:
    """Return the path, followed by that of its other half if the shelf has those."""
    if has_json_halves(shelf):
        return [path, other_half(path)]
    return [path]
