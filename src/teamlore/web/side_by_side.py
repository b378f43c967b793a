"""Lays a unified diff out in two columns."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

_HUNK_START = re.compile(r"@@ -(?P<old>\d+)\S* \+(?P<new>\d+)")


class Side(NamedTuple):
    """Half a row. `change` is `old`, `new`, `same`, or `none` if only the other has a line."""

    number: int | str
    text: str
    change: str


_BLANK = Side("", "", "none")


def rows(diff: str) -> Iterator[tuple[Side, Side] | None]:
    """Yield the old and the new side of each row. None stands between two hunks."""
    old_numbers = itertools.count(1)
    new_numbers = itertools.count(1)
    is_at_the_top = True
    for is_changed, run in itertools.groupby(diff.split("\n"), _is_changed):
        lines = list(run)
        if is_changed:
            removed = [Side(next(old_numbers), line[1:], "old") for line in lines if line[0] == "-"]
            added = [Side(next(new_numbers), line[1:], "new") for line in lines if line[0] == "+"]
            yield from itertools.zip_longest(removed, added, fillvalue=_BLANK)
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
                old = Side(next(old_numbers), line[1:], "same")
                new = Side(next(new_numbers), line[1:], "same")
                yield old, new
            is_at_the_top = False


def _is_changed(line: str) -> bool:
    return line.startswith(("+", "-"))
