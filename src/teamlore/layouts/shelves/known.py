"""Finds the shelves that need no setting, because they are where their systems usually are."""

import os
from collections.abc import Sequence

from teamlore.layouts import capabilities
from teamlore.model.shelf import OWN, Shelf
from teamlore.system.project import Project

# Each row is a shelf's name, its layout and its place. Of two with one name, the second gets
# a number.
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
# The first line of this file names a folder of decision records.
ADR_POINTER = ".adr-dir"

MK_TOPICS = (
    "fixes",
    "review-patterns",
    "architecture-decisions",
    "security-notes",
    "quick-notes",
    "lessons-archive",
)
MK_FILES = (
    *(f"{topic}{ending}" for topic in MK_TOPICS for ending in (".md", ".json")),
    "lessons.md",
    "patterns.json",
    "security-findings.json",
    "security-log.md",
    "cost-log.json",
)
# mk:memory keeps its cost log here, or in an older store on the shelf itself.
MK_TELEMETRY = ".meowkit/telemetry"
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
    "mk-memory": MK_FILES,
    "auto-memory": ("MEMORY.md",),
}
QUEUES = ("context-gaps", "context-watchlist")
# Files of these names are on a shelf, but hold no records.
NOT_MEMORY = (*QUEUES, "cost-log", "security-log")


def found(project: Project, absent: Sequence[str] = ()) -> list[Shelf]:
    """Return the shelves that need no setting. The files in `absent` count as if on disk."""
    shelves: list[Shelf] = []
    for name, layout, place in (*KNOWN, *_pointed_at(project)):
        is_here = name == OWN or is_such_a_shelf(project.at(place), layout)
        if not is_here and not _would_be_a_shelf(place, layout, absent):
            continue
        namesakes = [other for other in shelves if other.layout == layout]
        if namesakes:
            name = f"{name}-{len(namesakes) + 1}"
        shelf = at_place(project, name, layout, place)
        if layout == "auto-memory" and shelves[-1].folder == shelf.folder:
            # The two systems share a folder, so mk:memory gets only its own files.
            shelves[-1].only = MK_FILES
        if not any(_has_the_same_files(other, shelf) for other in shelves):
            shelves.append(shelf)
    return shelves


def _has_the_same_files(shelf: Shelf, other: Shelf) -> bool:
    return shelf.folder == other.folder and shelf.only == other.only


def is_such_a_shelf(location: str, layout: str) -> bool:
    """Return whether what is on disk at this location is a shelf of this layout."""
    if capabilities.of_layout(layout).is_one_file:
        return os.path.isfile(location)
    if not os.path.isdir(location):
        return False
    if layout not in SIGNS:
        return True
    return any(os.path.lexists(os.path.join(location, sign)) for sign in SIGNS[layout])


def _would_be_a_shelf(place: str, layout: str, paths: Sequence[str]) -> bool:
    """Return whether these files would make the place a shelf, if they were on disk."""
    if layout in SIGNS:
        prefixes = tuple(f"{place}/{sign}/" for sign in SIGNS[layout])
    else:
        prefixes = (f"{place}/",)
    return any(f"{path}/".startswith(prefixes) for path in paths)


def at_place(project: Project, name: str, layout: str, place: str, origin: str = "found") -> Shelf:
    """Return the shelf in this folder, or in this file if the layout has only one."""
    folder = place
    only: tuple[str, ...] = ()
    if capabilities.of_layout(layout).is_one_file:
        folder, _, file = place.rpartition("/")
        if file:
            only = (file,)
    # A shelf may be a link to another folder of the project. One that leads outside is never read.
    real_folder = project.relative(os.path.realpath(project.at(folder)))
    if real_folder is not None:
        folder = real_folder
    return Shelf(name, layout, folder, only, origin)


def _pointed_at(project: Project) -> list[tuple[str, str, str]]:
    """Return a row like those of `KNOWN` for the folder that `.adr-dir` names, if there is one."""
    pointer = project.at(ADR_POINTER)
    if not os.path.isfile(pointer) or os.path.islink(pointer):
        return []
    from teamlore.system import files, text

    content = text.decode_loosely(files.read_code(project, ADR_POINTER))
    first_line = content.strip().partition("\n")[0]
    written = first_line.replace("\\", "/").replace("\0", "")
    place = project.relative(os.path.normpath(os.path.join(project.root, written)))
    if not place:
        return []
    return [("adr", "adr", place)]
