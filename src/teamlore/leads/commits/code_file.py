"""A file of today's code, in which an old line can be looked up."""

import bisect
import itertools

from teamlore.leads.commits import lines

# A squeezed line this long is the same line even in another file, or inside a longer one.
UNMISTAKABLE_LENGTH = 24
_MOST_MATCHES = 20


class CodeFile:
    def __init__(self, data: bytes) -> None:
        self.text = data.decode(errors="replace")
        self.lines = self.text.split("\n")
        rows = lines.squeezed(data).split(b"\n")
        self._joined = b"".join(rows)
        self._starts = [0, *itertools.accumulate(map(len, rows))]
        self._beside_the_code = lines.beside_the_code(self.text)
        self._found: dict[bytes, list[int]] = {}

    def numbers_of(self, line: bytes) -> list[int]:
        """Return where a squeezed line starts in the code, even if it is now wrapped or joined."""
        return [
            number
            for number in self._anywhere(line)
            if number not in self._beside_the_code
            and not lines.is_comment(self.lines[number - 1].strip())
        ]

    def has_beside_the_code(self, line: bytes) -> bool:
        """Say whether the line is here, but only in a docstring or a test."""
        numbers = self._anywhere(line)
        return bool(numbers) and self._beside_the_code.issuperset(numbers)

    def _anywhere(self, line: bytes) -> list[int]:
        if line in self._found:
            return self._found[line]
        numbers: list[int] = []
        start = self._joined.find(line)
        while start >= 0 and len(numbers) < _MOST_MATCHES:
            end = start + len(line)
            is_whole = self._is_a_start(start) and self._is_a_start(end)
            if is_whole or len(line) >= UNMISTAKABLE_LENGTH:
                numbers.append(bisect.bisect_right(self._starts, start))
            start = self._joined.find(line, end)
        self._found[line] = numbers
        return numbers

    def _is_a_start(self, position: int) -> bool:
        return self._starts[bisect.bisect_left(self._starts, position)] == position
