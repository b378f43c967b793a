"""mk:memory's cost-log.json, in both of its shapes, and its monthly archives."""

import json
import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from teamlore.layouts import capabilities
from teamlore.layouts.shelves import shelves
from teamlore.layouts.shelves.known import MK_TELEMETRY
from teamlore.model import dates
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.system import files
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely

Entry = dict[str, Any]

# Of a log with more entries, those that are older than this many days can be archived.
MOST_ENTRIES = 500
_KEPT_DAYS = 90
# A count or a cost of this size is taken for a mistake.
_ABSURD = 1e12

_LOG_NAME = "cost-log.json"
_ARCHIVE_NAME = re.compile(r"cost-log-archive-\d{4}-\d\d\.json")
# What people write around and inside a number, such as `~`, `$` and a comma between thousands.
_DECORATION = re.compile(r"[\s~$_]|,(?=\d{3}\b)")


class CostLog(NamedTuple):
    """A log's entries, and the JSON object around them, which is None if they are a bare list."""

    wrapper: dict[str, Any] | None
    entries: list[Any]

    def as_text(self) -> str:
        document: object = self.entries
        if self.wrapper is not None:
            document = self.wrapper | {"entries": self.entries}
        text = json.dumps(document, indent=2, ensure_ascii=False)
        return text.encode(errors="backslashreplace").decode() + "\n"


def paths(project: Project, archives_too: bool = False) -> Iterator[str]:
    for folder in _folders(project):
        location = project.at(folder)
        if not os.path.isdir(location):
            continue
        for name in sorted(os.listdir(location)):
            if name == _LOG_NAME or (archives_too and _ARCHIVE_NAME.fullmatch(name)):
                yield posixpath.join(folder, name)


def _folders(project: Project) -> list[str]:
    folders = [MK_TELEMETRY]
    for shelf in shelves(project):
        if capabilities.of(shelf).has_cost_log and not shelf.is_outside:
            folders.append(shelf.folder)
    return list(dict.fromkeys(folders))


def is_a_copy(entry: Entry, path: str, folders_seen: dict[str, str]) -> bool:
    """Say whether another folder had the same entry, and note this one in `folders_seen`.

    A store that was moved to today's layout may have left its old log behind.
    """
    folder = posixpath.dirname(path)
    return folders_seen.setdefault(json.dumps(entry, sort_keys=True), folder) != folder


def read(project: Project, path: str) -> CostLog:
    """Return the log at this path. A file that is empty or absent has no entries."""
    text = decode_loosely(files.read(project, path))
    if not text.strip():
        return CostLog(wrapper=None, entries=[])
    hint = Message("Mend the file.")
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        message = Message("{path}:{line} is not valid JSON.", path=path, line=line)
        raise TeamloreError("bad-json", message, hint) from None
    if isinstance(document, list):
        return CostLog(wrapper=None, entries=document)
    if isinstance(document, dict):
        entries = document.get("entries", [])
        if isinstance(entries, list):
            return CostLog(wrapper=document, entries=entries)
    raise TeamloreError("bad-json", Message("{path} holds no list of entries.", path=path), hint)


def day_of(entry: object) -> str:
    """Return the entry's day, or an empty string if it has none that can be read."""
    if not isinstance(entry, dict):
        return ""
    try:
        return dates.parse(str(entry["date"])).date().isoformat()
    except (KeyError, ValueError):
        return ""


def amount(entry: Entry, key: str) -> float:
    """Return a number that may be written as `12,000`, `~5k` or `$0.12`, or 0 if there is none.

    Raise ValueError if something else stands there.
    """
    value = entry.get(key)
    if value in (None, "", "n/a", "N/A"):
        return 0
    written = _DECORATION.sub("", str(value).lower())
    number = float(written.removesuffix("k"))
    if written.endswith("k"):
        number *= 1000
    if not 0 <= number < _ABSURD:
        raise ValueError(written)
    return number


def old_by_month(entries: list[Any]) -> dict[str, list[Any]]:
    """Return the entries that are old enough to be archived, under months such as `2025-03`."""
    months = defaultdict(list)
    for entry in entries:
        if _is_old(entry):
            months[day_of(entry)[:7]].append(entry)
    return months


def _is_old(entry: object) -> bool:
    day = day_of(entry)
    return bool(day) and day < dates.since(f"{_KEPT_DAYS}d")


def archived(project: Project, path: str) -> dict[str, str]:
    """Return, by path, the text of the log and of its archives once the old entries have moved."""
    log = read(project, path)
    kept = [entry for entry in log.entries if not _is_old(entry)]
    texts = {}
    for month, entries in old_by_month(log.entries).items():
        archive_path = f"{posixpath.dirname(path)}/cost-log-archive-{month}.json"
        archive = read(project, archive_path)
        wrapper = archive.wrapper
        if not archive.entries and not archive.wrapper:
            wrapper = None if log.wrapper is None else {}  # A new archive has the log's shape.
        texts[archive_path] = CostLog(wrapper, archive.entries + entries).as_text()
    texts[path] = CostLog(log.wrapper, kept).as_text()
    return texts
