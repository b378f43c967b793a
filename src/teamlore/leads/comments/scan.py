"""Goes through the files, and notes where each caveat is. Its words are read again if needed."""

import hashlib
import time
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.citations.cache import Cache
from teamlore.constraints.today import is_out_of_reach
from teamlore.leads.comments import files, reading, syntax, weighing
from teamlore.leads.search import Search
from teamlore.model.messages import plural
from teamlore.system.files import read_code

# Raise this when the same file would give other caveats.
_RULES = "2"
_SHEBANG_BYTES = 200


class Sighting(NamedTuple):
    """A caveat in a file. Its place is the lines from `first` to `last`."""

    path: str
    identity: str
    points: float
    first: int
    last: int


def sightings(search: Search, paths: list[str]) -> Iterator[Sighting]:
    """Yield those of all the files, or of as many as there is time for."""
    out_of_reach = []
    for done, path in enumerate(paths):
        if time.monotonic() > search.deadline:
            break
        search.progress("files", done, len(paths))
        # The worktree would keep each file in memory.
        data = read_code(search.project, path)
        if data is not None:
            yield from sightings_in(search.cache, path, data)
        elif syntax.language_of(path) and is_out_of_reach(search.tree, path):
            out_of_reach.append(path)
    search.progress("files", len(paths), len(paths))
    if out_of_reach:
        notice = plural(
            "No comments were read in {path}, which is too large, unreadable or not checked out.",
            "No comments were read in {n} files that are too large, unreadable or not checked out,"
            " such as {path}.",
            len(out_of_reach),
            path=out_of_reach[0],
        )
        search.project.notify(notice)


def sightings_in(cache: Cache, path: str, data: bytes) -> list[Sighting]:
    language = _language(path, data)
    if not language:
        return []
    key = ["comments", _RULES, language, hashlib.sha256(data).hexdigest()[:32]]
    rows = cache.get(key)
    if rows is None:
        rows = [[one.identity, one.points, one.first, one.last] for one in caveats_in(path, data)]
        cache.put(key, rows)
    return [Sighting(path, *row) for row in rows]


def caveats_in(path: str, data: bytes) -> list[weighing.Caveat]:
    text = reading.decoded(data)
    if not files.is_written_by_hand(text):
        return []
    return list(weighing.caveats(text, _language(path, data)))


def _language(path: str, data: bytes) -> str:
    return syntax.language_of(path, reading.decoded(data[:_SHEBANG_BYTES]))
