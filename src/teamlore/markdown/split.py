"""Cuts a long body into parts at its headings, with every line in exactly one of them."""

import itertools
import math
import re

from teamlore.markdown import prose

# A body that is longer than this is worth splitting.
MOST_CHARACTERS = 10_000
# A part stays well under the limits, so that it has room to grow.
_CHARACTERS_IN_A_PART = 7_000
_SECTIONS_IN_A_PART = 10
# A line such as `[label]: target` or `[^note]: text`.
_DEFINITION = re.compile(r"(?m)^(?P<label>\[[^\]\n]+\]): .*")


def parts(body: str) -> list[str]:
    """Return the parts of the body. The first has whatever stands before the first heading.

    Several top headings are several subjects, so they never share a part.
    """
    definitions = {}
    for definition in _DEFINITION.finditer(prose.outside_fences(body)):
        definitions[definition["label"]] = definition[0]
    all_parts = []
    for subject in _cut_at_headings(body, level=1):
        for part in _balanced_parts(subject):
            all_parts.append(_with_definitions(part.strip("\n"), definitions))
    return all_parts


def _with_definitions(part: str, definitions: dict[str, str]) -> str:
    """Add the references and footnotes that the part uses, which work only in their own file."""
    missing = [line for label, line in definitions.items() if label in part and line not in part]
    if not missing:
        return part
    return part + "\n\n" + "\n".join(missing)


def _cut_at_headings(text: str, level: int) -> list[str]:
    """Cut before each heading of the level but the first, which keeps what stands above it."""
    headings = re.finditer(rf"(?m)^#{{{level}}} ", prose.outside_fences(text))
    starts = [heading.start() for heading in headings]
    cuts = [0, *starts[1:], len(text)]
    return [text[start:end] for start, end in itertools.pairwise(cuts)]


def _balanced_parts(text: str) -> list[str]:
    """Group the sections into parts of about the same size."""
    sections = _cut_at_headings(text, level=2)
    parts_by_size = math.ceil(len(text) / _CHARACTERS_IN_A_PART)
    parts_by_sections = math.ceil(len(sections) / _SECTIONS_IN_A_PART)
    part_count = max(parts_by_size, parts_by_sections)
    if part_count == 1:
        return [text]

    pieces = []
    for section in sections:
        if len(section) > _CHARACTERS_IN_A_PART:
            pieces += _cut_at_headings(section, level=3)
        else:
            pieces.append(section)

    even_size = len(text) / part_count
    groups: list[list[str]] = []
    for piece in pieces:
        if groups and _has_room(groups[-1], piece, even_size):
            groups[-1].append(piece)
        else:
            groups.append([piece])
    return ["".join(group) for group in groups]


def _has_room(group: list[str], piece: str, even_size: float) -> bool:
    size = sum(len(section) for section in group)
    if len(group) >= _SECTIONS_IN_A_PART or size + len(piece) > _CHARACTERS_IN_A_PART:
        return False
    # A piece goes where most of it fits.
    return size + len(piece) / 2 <= even_size
