"""Cuts a long body into parts at its headings, with every line in exactly one of them."""

import math
import re

from teamlore.markdown import prose

MOST_CHARACTERS = 10_000
# Well under the limits, so that a part has room to grow.
_CHARACTERS, _SECTIONS = 7_000, 10


def parts(body: str) -> list[str]:
    """The first has whatever stands before the first heading. Several top headings are several subjects."""
    outside = prose.outside_fences(body)
    tops = [found.start() for found in re.finditer(r"(?m)^# ", outside)]
    sections = _cut(body, tops) if tops[1:] else [body]
    found = [part.strip("\n") for section in sections for part in _balanced(section)]
    # A reference or a footnote works only in the file that defines it.
    defined = dict(re.findall(r"(?m)^(?=(\[[^\]\n]+\]): )(.*)", outside))
    needed = (
        [line for label, line in defined.items() if label in part and line not in part]
        for part in found
    )
    return [
        "\n\n".join(filter(None, (part, "\n".join(lines))))
        for part, lines in zip(found, needed, strict=True)
    ]


def _cut(text: str, starts: list[int]) -> list[str]:
    starts = [0, *starts[1:]]
    return [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]


def _balanced(text: str) -> list[str]:
    outside = prose.outside_fences(text)
    sections = _cut(text, [found.start() for found in re.finditer(r"(?m)^## ", outside)])
    count = max(math.ceil(len(text) / _CHARACTERS), math.ceil(len(sections) / _SECTIONS))
    finer = [
        piece
        for section in sections
        for piece in (
            _cut(
                section,
                [f.start() for f in re.finditer(r"(?m)^### ", prose.outside_fences(section))],
            )
            if len(section) > _CHARACTERS
            else [section]
        )
    ]
    groups: list[list[str]] = [[]]
    for piece in finer:
        size = sum(map(len, groups[-1]))
        is_full = (
            size + len(piece) / 2 > len(text) / count
            or size + len(piece) > _CHARACTERS
            or len(groups[-1]) >= _SECTIONS
        )
        groups += [[]] if groups[-1] and is_full and count > 1 else []
        groups[-1].append(piece)
    return ["".join(group) for group in groups]
