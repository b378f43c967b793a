"""Finds the code that a comment was about in today's files."""

import posixpath
import zlib
from collections.abc import Sequence

from teamlore.citations.worktree import Worktree
from teamlore.leads.lead import Place

# A comment's hunk ends with the line that it is on. That line has often changed because of it.
_LINES_BEFORE = 8
# A shorter line, such as `} else {`, could be anywhere.
_SHORTEST_LINE = 12


def of_hunk(hunk: str) -> list[int]:
    """Return checksums of the hunk's last lines, the nearest first. The code is not kept."""
    header, *lines = hunk.split("\n")
    code = [line[1:] for line in reversed(lines) if not line.startswith("-")]
    enclosing = header.rpartition("@@")[2]
    telling = [line for line in [*code[:_LINES_BEFORE], enclosing] if _is_telling(line)]
    return [_checksum(line) for line in telling]


def place(tree: Worktree, path: str, anchors: Sequence[int]) -> Place | None:
    """Return where the nearest of the lines stands today, or None if the code is gone."""
    path_today = tree.file_meant(path)
    if not path_today and anchors:
        path_today = tree.file_meant(posixpath.basename(path))
    content = tree.content(path_today) if path_today else None
    if not path_today or content is None:
        return None
    if not anchors:
        return Place(path_today)
    checksums = [_checksum(line) for line in content.decode(errors="replace").split("\n")]
    standing = [anchor for anchor in anchors if anchor in checksums]
    for anchor in standing:
        if checksums.count(anchor) == 1:
            number = checksums.index(anchor) + 1
            return Place(path_today, number, number)
    return Place(path_today) if standing else None


def _is_telling(line: str) -> bool:
    return len(line.strip()) >= _SHORTEST_LINE


def _checksum(line: str) -> int:
    return zlib.crc32("".join(line.split()).encode(errors="replace"))
