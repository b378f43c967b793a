"""A text as it reads, without the escapes, colours and invisible characters that split a key."""

import bisect
import itertools
import re

from teamlore.model import visible

# JSON inside JSON doubles its backslashes at each level, so any number of them is one escape.
_ESCAPE = r"""\\(?<!\\\\)\\*+(?P<escaped>[nrtbf"'/]|u[0-9a-fA-F]{4})"""
_COLOUR = r"(?:\x1b|\\(?<!\\\\)\\*+(?:u001[bB]|x1[bB]|033|e))\[[0-9;]{0,20}[mK]"
_MEANINGS = {"n": "\n", "r": "", "t": "\t", "b": " ", "f": " "}


class Reading:
    """A `text` made from parts of an original, which knows where each part came from."""

    def __init__(self, parts: list[tuple[int, str]]) -> None:
        self.text = "".join(part for _, part in parts)
        self._origins = [origin for origin, _ in parts]
        self._starts = list(itertools.accumulate((len(part) for _, part in parts[:-1]), initial=0))

    def original_offset(self, offset: int) -> int:
        index = bisect.bisect_right(self._starts, offset) - 1
        return self._origins[index] + offset - self._starts[index]


def readings(original: str) -> list[Reading]:
    """Return the text without its escapes, and then the lines that had any, as they are written.

    Those lines are read twice because `\\t` in a password may be just those two characters.
    """
    hidden = "".join(c for c in set(original) if not visible.without_hidden(c))
    if not hidden and "\\" not in original:
        return [Reading([(0, original)])]
    pattern = f"{_COLOUR}|{_ESCAPE}"
    if hidden:
        pattern += f"|[{re.escape(hidden)}]"
    plain = []
    written = []
    position = line_end = 0
    for found in re.finditer(pattern, original):
        plain.append((position, original[position : found.start()]))
        plain.append((found.start(), _meaning(found)))
        position = found.end()
        if found.start() >= line_end and not original.startswith("\r\n", found.start()):
            line_start = original.rfind("\n", 0, found.start()) + 1
            line_end = original.find("\n", found.start()) + 1 or len(original)
            written.append((line_start, original[line_start:line_end]))
    plain.append((position, original[position:]))
    return [Reading(parts) for parts in (plain, written) if parts]


def _meaning(found: re.Match[str]) -> str:
    escaped = found["escaped"] or ""
    if escaped.startswith("u"):
        return visible.without_hidden(chr(int(escaped[1:], 16)))
    meaning = _MEANINGS.get(escaped, escaped)
    # One escape has 1, 2, 4… backslashes. Any other count has a real one that continues a line.
    if escaped in ("n", "r") and found[0].count("\\").bit_count() > 1:
        return f"\\{meaning}"
    return meaning
