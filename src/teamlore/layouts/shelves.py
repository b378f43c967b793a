"""Finds a project's shelves, with no setting and without loading a layout."""

import os
from collections.abc import Sequence

from teamlore.layouts import capabilities
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.shelf import OWN, PERSONAL, Mount, Shelf
from teamlore.system.project import Project
from teamlore.system.settings import COMMITTED, LOCAL

LAYOUTS = tuple(capabilities.BY_LAYOUT)
WRITABLE = tuple(layout for layout in LAYOUTS if capabilities.of_layout(layout).is_writable)
MK_TOPICS = (
    "fixes",
    "review-patterns",
    "architecture-decisions",
    "security-notes",
    "quick-notes",
    "lessons-archive",
)
_MK_FILES = (
    *(f"{topic}{ending}" for topic in MK_TOPICS for ending in (".md", ".json")),
    *("lessons.md", "patterns.json", "security-findings.json", "security-log.md", "cost-log.json"),
)
# A folder that other things also use is a shelf only if it has one of these.
SIGNS = {
    "memory-keeper": (
        "role.md",
        "colleagues.md",
        "scope.md",
        "day-to-day.md",
        "voice.md",
        "decisions.md",
        "topics",
    ),
    "mk-memory": _MK_FILES,
    "auto-memory": ("MEMORY.md",),
}
QUEUES = ("context-gaps", "context-watchlist")
NOT_MEMORY = (*QUEUES, "cost-log", "security-log")
_ADR_POINTER = ".adr-dir"
# These files say where shelves are.
NAMING_FILES = (COMMITTED, _ADR_POINTER)
# Name, layout, place. Of two with one name, the second gets a number.
KNOWN = (
    (OWN, "lore", "lore"),
    ("serena", "serena", ".serena/memories"),
    ("team", "team-memory", "docs/harness/memory"),
    ("keeper", "memory-keeper", "memory"),
    ("mk", "mk-memory", ".meowkit/memory"),
    ("mk", "mk-memory", ".claude/memory"),
    ("auto", "auto-memory", ".claude/memory"),
    ("adr", "adr", "doc/adr"),
    ("adr", "adr", "docs/adr"),
    ("adr", "adr", "docs/decisions"),
    ("adr", "adr", "docs/architecture/decisions"),
    ("cline", "cline", "memory-bank"),
    ("graph", "mcp-graph", "memory.jsonl"),
)


def places(project: Project) -> list[str]:
    """Everything whose change may mean that the shelves are others now."""
    elsewhere = (
        project.path_to(os.path.join(project.state, LOCAL)),
        project.mounts,
        project.personal,
    )
    return [*(place for _, _, place in KNOWN), _ADR_POINTER, COMMITTED, *elsewhere]


def shelves(project: Project, absent: Sequence[str] = ()) -> list[Shelf]:
    """Return the shelves, with the project's own first, whether or not it exists yet.

    The files in `absent` count as if they were on disk.
    """
    named = project.settings.shelves
    added = [
        shelf for name, value in named.items() if value and (shelf := _named(project, name, *value))
    ]
    kept = [
        shelf
        for shelf in found(project, absent)
        if shelf.name == OWN
        or (shelf.name not in named and all(other.place != shelf.place for other in added))
    ]
    kept += [shelf for shelf in added if shelf.name != OWN]
    kept += [shelf for shelf in _personal(project) if os.path.isdir(project.at(shelf.folder))]
    return kept + _mounted(project, {PERSONAL, *(shelf.name for shelf in kept)})


def _personal(project: Project) -> list[Shelf]:
    """Unless the settings hide it, or give its name to another."""
    is_free = PERSONAL not in project.settings.shelves
    return [Shelf(PERSONAL, "lore", project.personal, origin="local", reach="personal")] * is_free


def _mounted(project: Project, taken: set[str]) -> list[Shelf]:
    if not project.settings.mounts:
        return []
    from teamlore.store import copies

    fetched = {copy["setting"]: (clone, copy) for clone, copy in copies.every(project).items()}
    result: list[Shelf] = []
    twice: dict[str, str] = {}
    for name, mount in project.settings.mounts.items():
        if name in taken:
            _ignore(
                project,
                mount["origin"],
                Message("The mount `{name}` has the name of another shelf.", name=name),
            )
        elif (first := twice.setdefault(copies.setting(mount), name)) != name:
            _ignore(
                project,
                mount["origin"],
                Message("The mount `{name}` is the same as `{first}`.", name=name, first=first),
            )
        elif (there := fetched.get(copies.setting(mount))) and there[1]["layout"] in LAYOUTS:
            result.append(Mount(name, mount["origin"], f"{project.mounts}/{there[0]}", there[1]))
    return result


def unfetched(project: Project) -> list[str]:
    """The mounts that the settings name, and of which this clone has no copy."""
    names = (
        {PERSONAL, *(shelf.name for shelf in shelves(project))} if project.settings.mounts else ()
    )
    served = [
        mount | {"origin": ""} for name, mount in project.settings.mounts.items() if name in names
    ]
    return [
        n
        for n, mount in project.settings.mounts.items()
        if n not in names and mount | {"origin": ""} not in served
    ]


def found(project: Project, absent: Sequence[str] = ()) -> list[Shelf]:
    """Those that need no setting."""
    result: list[Shelf] = []
    for name, layout, place in (*KNOWN, *_pointed_at(project)):
        is_here = name == OWN or is_such_a_shelf(project.at(place), layout)
        if not is_here and not _would_be_a_shelf(place, layout, absent):
            continue
        count = sum(other.layout == layout for other in result)
        shelf = at_place(project, f"{name}-{count + 1}" if count else name, layout, place)
        if layout == "auto-memory" and result[-1].folder == shelf.folder:
            result[-1].only = _MK_FILES
        if not any((other.folder, other.only) == (shelf.folder, shelf.only) for other in result):
            result.append(shelf)
    return result


def is_such_a_shelf(location: str, layout: str) -> bool:
    if layout == "mcp-graph":
        return os.path.isfile(location)
    if not os.path.isdir(location):
        return False
    return layout not in SIGNS or any(
        os.path.lexists(os.path.join(location, sign)) for sign in SIGNS[layout]
    )


def _would_be_a_shelf(place: str, layout: str, paths: Sequence[str]) -> bool:
    starts = tuple(f"{place}/{sign}/" for sign in SIGNS.get(layout, ())) or f"{place}/"
    return any(f"{path}/".startswith(starts) for path in paths)


def at_place(project: Project, name: str, layout: str, place: str, origin: str = "found") -> Shelf:
    folder, _, file = place.rpartition("/") if layout == "mcp-graph" else (place, "", "")
    # A shelf may be a link to another folder of the project. One that leads outside is never read.
    real = project.relative(os.path.realpath(project.at(folder)))
    return Shelf(name, layout, folder if real is None else real, (file,) if file else (), origin)


def _pointed_at(project: Project) -> list[tuple[str, str, str]]:
    location = project.at(_ADR_POINTER)
    if not os.path.isfile(location) or os.path.islink(location):
        return []
    from teamlore.system import files, text

    written = text.decode_loosely(files.read_code(project, _ADR_POINTER)).strip().partition("\n")[0]
    path = project.relative(
        os.path.normpath(os.path.join(project.root, written.replace("\\", "/").replace("\0", "")))
    )
    return [("adr", "adr", path)] if path else []


def _named(project: Project, name: str, layout: str, path: str, origin: str) -> Shelf | None:
    location = os.path.normpath(
        os.path.join(project.root, os.path.expanduser(path.replace("\0", "")))
    )
    place = project.relative(location)
    if layout in LAYOUTS and place is not None:
        return at_place(project, name, layout, place, origin)
    if layout in LAYOUTS and origin == "local":
        return at_place(project, name, layout, project.path_to(os.path.realpath(location)), origin)
    fault = (
        Message("is outside the project, which only local settings may name")
        if layout in LAYOUTS
        else Message("has an unknown layout")
    )
    _ignore(project, origin, Message("The shelf `{name}` {fault}.", name=name, fault=fault))
    return None


def _ignore(project: Project, origin: str, why: str) -> None:
    if (
        ignored := (COMMITTED if origin == "shared" else LOCAL, why)
    ) not in project.settings.ignored:
        project.settings.ignored.append(ignored)


def unborn(project: Project, existing: list[Shelf]) -> list[Shelf]:
    """The shelves that a first record would create, in the place that each system describes."""
    taken = {
        *(shelf.name for shelf in existing),
        *project.settings.shelves,
        *project.settings.mounts,
    }
    wanted = {
        name: (layout, place)
        for name, layout, place in KNOWN
        if layout in WRITABLE and name not in taken
    }
    made = [at_place(project, name, *rest) for name, rest in wanted.items()]
    for shelf in made:
        if shelf.layout == "mk-memory" and any(other.folder == shelf.folder for other in existing):
            shelf.only = _MK_FILES
    return made + [shelf for shelf in _personal(project) if shelf.name not in taken]


def every(project: Project) -> list[Shelf]:
    """Return the shelves that exist, those that are not checked out, and those yet to be made."""
    existing = shelves(project)
    if absent := not_checked_out(project, existing):
        here = {(shelf.layout, shelf.folder) for shelf in existing}
        for shelf in shelves(project, absent):
            if (shelf.layout, shelf.folder) not in here:
                existing.append(shelf)
    return existing + unborn(project, existing)


def not_checked_out(project: Project, existing: Sequence[Shelf] = ()) -> list[str]:
    """Return the tracked files that are not checked out, wherever a shelf or its setting may be."""
    from teamlore.system import sparse  # Most hooks need none of it.

    usual = [place for _, _, place in KNOWN]
    added = [shelf.place for shelf in existing or shelves(project) if not shelf.is_outside]
    return sparse.absent(project, sorted({*usual, *added, *NAMING_FILES}))


def shelf_named(project: Project, name: str | None) -> Shelf:
    """By its name, its layout's or its path; without one, the default."""
    wanted = name or project.settings.shelf
    # A hook asks for the default shelf, and should not wait for git where that one is on disk.
    for shelf in shelves(project):
        if shelf.name == wanted:
            return shelf
    known = every(project)
    matches = [shelf for shelf in known if shelf.name == wanted] or [
        shelf
        for shelf in known
        if not shelf.repository
        and (wanted == shelf.layout or shelf.place in project.possible_paths(wanted))
    ]
    if not matches and wanted in project.settings.mounts:
        message = Message("The shelf `{wanted}` has not been fetched.", wanted=wanted)
        raise TeamloreError(
            "not-fetched",
            message,
            Message("A person fetches it with: teamlore shelf sync {wanted}", wanted=wanted),
        )
    if not matches:
        where = "" if name else ", which the setting `shelf` names"
        hint = Message(
            "Use one of: {value}.", value=", ".join(shelf.name for shelf in shelves(project))
        )
        raise TeamloreError(
            "not-found",
            Message("There is no shelf `{wanted}`{where}.", wanted=wanted, where=where),
            hint,
        )
    return matches[0]


def holder(among: list[Shelf], path: str) -> Shelf | None:
    """Where one shelf lies inside another, the inner one."""
    holding = [
        shelf for shelf in among if shelf.holds(path) or (path == shelf.folder and not shelf.only)
    ]
    return max(holding, key=lambda shelf: (len(shelf.folder), bool(shelf.only)), default=None)


def shelf_holding(project: Project, path: str) -> Shelf:
    if shelf := holder(every(project), path):
        return shelf
    raise TeamloreError(
        "outside-shelves",
        Message("{path} is on no shelf of this checkout.", path=path),
        Message("Reject the proposal."),
    )


def other_half(path: str) -> str:
    """The file that may hold the other half of this one's records."""
    stem, _, ending = path.rpartition(".")
    return f"{stem}.md" if ending == "json" else f"{stem}.json"


def both_halves(shelf: Shelf, path: str) -> list[str]:
    return [path, other_half(path)] if has_json_halves(shelf) else [path]


def has_json_halves(shelf: Shelf) -> bool:
    return shelf.layout == "mk-memory"
