"""Lays a unified diff out in two columns."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.web import changed_words
from teamlore.web.changed_words import Piece

_HUNK_START = re.compile(r"@@ -(?P<old>\d+)\S* \+(?P<new>\d+)")


class Side(NamedTuple):
    """Half a row. `change` is `old`, `new`, `same`, or `none` if only the other has a line."""

    number: int | str
    pieces: list[Piece]
    change: str


_BLANK = Side("", [], "none")


def rows(diff: str) -> Iterator[tuple[Side, Side] | None]:
    """Yield the old and the new side of each row. None stands between two hunks."""
    old_numbers = itertools.count(1)
    new_numbers = itertools.count(1)
    is_at_the_top = True
    for is_changed, run in itertools.groupby(diff.split("\n"), _is_changed):
        lines = list(run)
        if is_changed:
            yield from _changed_rows(lines, old_numbers, new_numbers)
            is_at_the_top = False
            continue
        for line in lines:
            hunk = _HUNK_START.match(line)
            if hunk:
                old_numbers = itertools.count(int(hunk["old"]))
                new_numbers = itertools.count(int(hunk["new"]))
                if not is_at_the_top:
                    yield None
            else:
                pieces = [Piece(line[1:], is_changed=False)]
                old = Side(next(old_numbers), pieces, "same")
                new = Side(next(new_numbers), pieces, "same")
                yield old, new
            is_at_the_top = False


def _changed_rows(
    lines: list[str], old_numbers: Iterator[int], new_numbers: Iterator[int]
) -> Iterator[tuple[Side, Side]]:
    removed = [line[1:] for line in lines if line.startswith("-")]
    added = [line[1:] for line in lines if line.startswith("+")]
    # The lines are compared as one text, since rewrapping moves words from line to line.
    old_pieces, new_pieces = changed_words.compare("\n".join(removed), "\n".join(added))
    old_sides = []
    if removed:
        old_sides = _sides(old_pieces, old_numbers, "old")
    new_sides = []
    if added:
        new_sides = _sides(new_pieces, new_numbers, "new")
    return itertools.zip_longest(old_sides, new_sides, fillvalue=_BLANK)


def _sides(pieces: list[Piece], numbers: Iterator[int], change: str) -> list[Side]:
    return [Side(next(numbers), line, change) for line in changed_words.by_line(pieces)]


def _is_changed(line: str) -> bool:
    return line.startswith(("+", "-"))
