"""Finds what cited lines stand under, such as their function or their section of a file."""

import re

from teamlore.citations.tokens import Token
from teamlore.doubt.cited.pieces import Piece

# As in `[prod]` of TOML and INI, or `## Releases` of Markdown.
_SECTION = re.compile(r"\[.+\]\s*(?:[#;].*)?$")
_HEADING = re.compile(r"#+ ")
_NAME = re.compile(r"\w+")


def owner_of(cited: Piece) -> Piece:
    """Return the words of the lines above that are less indented, and of the section's heading."""
    source = cited.source
    tokens: list[Token] = []
    if not cited.tokens:
        return Piece("owner", "", source, tokens, cited.key)
    heading = _HEADING if source.kind.method == "prose" else _SECTION
    lines = source.text.split("\n")
    first = cited.line_of(0)
    margin = _margin(lines[first - 1])
    for number in range(first - 1, 0, -1):
        line = lines[number - 1]
        is_heading = source.syntax is None and heading.match(line)
        if is_heading or (_NAME.search(line) and _margin(line) < margin):
            margin = _margin(line)
            start, end = source.tokens_on_lines((number, number))
            for token in source.tokens[start:end]:
                tokens += [token._replace(text=name) for name in _NAME.findall(token.text)]
        if is_heading:
            break
    return Piece("owner", "", source, tokens, cited.key)


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip())
