"""Which layout a folder or file has, going by what is in it."""

import os
import re

from teamlore.layouts import shelves
from teamlore.layouts.team_memory.readme import CATEGORIES

_CLINE = (
    "projectbrief.md",
    "activeContext.md",
    "systemPatterns.md",
    "techContext.md",
    "productContext.md",
)


def layout_at(location: str) -> str:
    if os.path.isfile(location):
        return "mcp-graph"
    names = sorted(os.listdir(location))
    pages = [name for name in names if name.endswith(".md")]
    for _, layout, place in shelves.KNOWN:
        if (
            layout not in shelves.SIGNS
            and layout != "mcp-graph"
            and location.replace(os.sep, "/").endswith(f"/{place}")
        ):
            return layout
    signs = {
        "auto-memory": "MEMORY.md" in names,
        "mk-memory": sum(name in names for name in shelves.SIGNS["mk-memory"]) > 1,
        "memory-keeper": sum(name in names for name in shelves.SIGNS["memory-keeper"]) > 1,
        "serena": "memory-index.md" in names,
        "team-memory": "README.md" in names
        and any(_is_dated(os.path.join(location, name)) for name in CATEGORIES),
        "cline": sum(name in names for name in _CLINE) > 1,
        "adr": sum(bool(re.match(r"(?i)(?:adr-?\d+|0\d{2,4})-", name)) for name in pages) * 2
        > len(pages),
        "okf": "index.md" in names
        and ("log.md" in names or _names_the_format(os.path.join(location, "index.md"))),
    }
    return next((layout for layout, is_it in signs.items() if is_it), "markdown")


def _is_dated(folder: str) -> bool:
    return os.path.isdir(folder) and any(
        re.match(r"\d{4}-\d\d-\d\d-", name) for name in os.listdir(folder)
    )


def _names_the_format(index: str) -> bool:
    if not os.path.isfile(index):
        return False
    with open(index, "rb") as file:
        return b"okf_version" in file.read(1000)
