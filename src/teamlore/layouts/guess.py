"""Guesses which layout a folder or file has, going by its place and by what is in it."""

import os
import re
from collections.abc import Sequence

from teamlore.layouts import capabilities, naming
from teamlore.layouts.shelves.known import KNOWN, SIGNS
from teamlore.layouts.team_memory.readme import CATEGORIES

_CLINE_FILES = (
    "projectbrief.md",
    "activeContext.md",
    "systemPatterns.md",
    "techContext.md",
    "productContext.md",
)
# The start of `0001-use-celery.md`, `ADR-1-use-celery.md` or `PROJ-ADR-1-use-celery.md`.
_ADR_NUMBER = re.compile(r"(?i)(?:(?:[a-z]+-)?adr-?\d+|0\d{2,4})-")
# How much of a bundle's index is searched for the format's version key.
_FRONT_MATTER_BYTES = 1000


def layout_at(location: str) -> str:
    """Return the name of the likeliest layout. A folder with no sign of another is `markdown`."""
    if os.path.isfile(location):
        return "mcp-graph"
    names = os.listdir(location)
    return _layout_by_place(location) or _layout_by_content(location, names)


def _layout_by_place(location: str) -> str | None:
    """Return the layout that has this folder all to itself, if there is one."""
    path = location.replace(os.sep, "/")
    for _, layout, place in KNOWN:
        if layout in SIGNS or capabilities.of_layout(layout).is_one_file:
            continue
        if path.endswith(f"/{place}"):
            return layout
    return None


def _layout_by_content(folder: str, names: list[str]) -> str:
    if "MEMORY.md" in names:
        return "auto-memory"
    if _has_several(names, SIGNS["mk-memory"]):
        return "mk-memory"
    if _has_several(names, SIGNS["memory-keeper"]):
        return "memory-keeper"
    if "memory-index.md" in names:
        return "serena"
    if "README.md" in names and _has_dated_categories(folder):
        return "team-memory"
    if _has_several(names, _CLINE_FILES):
        return "cline"
    if _is_mostly_numbered(names):
        return "adr"
    if "index.md" in names and ("log.md" in names or _index_names_okf(folder)):
        return "okf"
    return "markdown"


def _has_several(names: list[str], signs: Sequence[str]) -> bool:
    return len(set(signs).intersection(names)) > 1


def _is_mostly_numbered(names: list[str]) -> bool:
    pages = [name for name in names if name.endswith(capabilities.of_layout("adr").endings)]
    numbered = [name for name in pages if _ADR_NUMBER.match(name)]
    return len(numbered) * 2 > len(pages)


def _has_dated_categories(folder: str) -> bool:
    for category in CATEGORIES:
        location = os.path.join(folder, category)
        if not os.path.isdir(location):
            continue
        if any(naming.date_prefix(name) for name in os.listdir(location)):
            return True
    return False


def _index_names_okf(folder: str) -> bool:
    index = os.path.join(folder, "index.md")
    if not os.path.isfile(index):
        return False
    with open(index, "rb") as file:
        return b"okf_version" in file.read(_FRONT_MATTER_BYTES)
