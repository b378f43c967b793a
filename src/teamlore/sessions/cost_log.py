"""mk:memory's cost-log.json, in both of its shapes, and its monthly archives."""

import json
import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from teamlore.layouts import capabilities
from teamlore.layouts.shelves import shelves
from teamlore.model import dates
from teamlore.model.errors import TeamloreError
from teamlore.system import files
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely

MOST_ENTRIES = 500
_KEPT_DAYS = 90
Entry = dict[str, Any]


def paths(project: Project, archives_too: bool = False) -> Iterator[str]:
    pattern = r"cost-log(?:-archive-\d{4}-\d\d)?\.json" if archives_too else r"cost-log\.json"
    for shelf in shelves(project):
        if (
            capabilities.of(shelf).has_cost_log
            and not shelf.is_outside
            and os.path.isdir(folder := project.at(shelf.folder))
        ):
            yield from (
                shelf.prefix + name
                for name in sorted(os.listdir(folder))
                if re.fullmatch(pattern, name)
            )


def read(project: Project, path: str) -> tuple[Entry | None, list[Any]]:
    """The object around the entries, unless they are a bare list; and the entries."""
    text = decode_loosely(files.read(project, path))
    try:
        whole = json.loads(text) if text.strip() else []
    except (ValueError, RecursionError) as error:
        raise TeamloreError(
            "bad-json", f"{path}:{getattr(error, 'lineno', 1)} is not valid JSON.", "Mend the file."
        ) from None
    entries = whole.get("entries", []) if isinstance(whole, dict) else whole
    if not isinstance(entries, list):
        raise TeamloreError("bad-json", f"{path} holds no list of entries.", "Mend the file.")
    return whole if isinstance(whole, dict) else None, entries


def day_of(entry: object) -> str:
    try:
        return dates.parse(str(entry["date"])).date().isoformat() if isinstance(entry, dict) else ""
    except (KeyError, ValueError):
        return ""


def amount(entry: Entry, key: str) -> float | None:
    """Numbers may be texts, such as `12,000`, `~5k` or `$0.12`. Raises ValueError for one that is none."""
    if (value := entry.get(key)) in (None, "", "n/a", "N/A"):
        return None
    written = re.sub(r"[\s~$_]|,(?=\d{3}\b)", "", str(value).lower())
    number = float(written.removesuffix("k")) * (1000 if written.endswith("k") else 1)
    if not 0 <= number < 1e12:
        raise ValueError(written)
    return number


def old_by_month(entries: list[Any]) -> dict[str, list[Any]]:
    months, first_kept = defaultdict(list), dates.since(f"{_KEPT_DAYS}d")
    for entry in entries:
        if (day := day_of(entry)) and day < first_kept:
            months[day[:7]].append(entry)
    return months


def archived(project: Project, path: str) -> dict[str, str]:
    """The text of each file once the old entries have moved, in the log's own shape."""
    whole, entries = read(project, path)
    months = old_by_month(entries)
    moved = {id(entry) for group in months.values() for entry in group}
    texts = {}
    for month, group in months.items():
        archive = f"{posixpath.dirname(path)}/cost-log-archive-{month}.json"
        around, earlier = read(project, archive)
        texts[archive] = _written(around if earlier or around else whole and {}, [*earlier, *group])
    return texts | {path: _written(whole, [entry for entry in entries if id(entry) not in moved])}


def _written(around: Entry | None, entries: list[Any]) -> str:
    text = json.dumps(
        entries if around is None else around | {"entries": entries}, indent=2, ensure_ascii=False
    )
    return text.encode(errors="backslashreplace").decode() + "\n"
