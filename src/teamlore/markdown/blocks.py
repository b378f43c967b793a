"""Cuts Markdown into its top-level list items, paragraphs and tables."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.markdown import prose

BULLET = re.compile(r"(?:[-*+]|\d{1,3}[.)])[ \t]+")
_HEADING = re.compile(r"(#{1,6})[ \t]+((?:.*[^ \t#\n])?)[ \t#]*$")
# The end of our own comment does not close one that a person left open. An open one is taken whole, as the group,
# or each later opening would search the rest again.
_COMMENT = re.compile(r"(?ms)^<!--(?><!-- teamlore:[^\n<]*?-->|.)*?-->|^(<!--.*)")
_RULE = re.compile(r"(?:[-*_][ \t]*){3,}$")


class Block(NamedTuple):
    """`kind` is `heading`, `rule`, `item`, `fence`, `comment` or `paragraph`. It ends before its last line break."""

    kind: str
    start: int
    end: int


def blocks(text: str, opening: re.Pattern[str] | None = None) -> Iterator[Block]:
    """Indented lines belong to the block above them, also across blank lines. An `opening` line never does."""
    current, offset, after_blank = None, 0, True
    shown = prose.outside_fences(text)
    if "<!--" in shown:
        shown = _COMMENT.sub(lambda found: found[1] or re.sub(r"[^\n]", "\0", found[0]), shown)
    for line, seen in zip(text.split("\n"), shown.split("\n"), strict=True):
        start, offset = offset, offset + len(line) + 1
        if not line.strip():
            after_blank = True
            continue
        kind = _kind(seen)
        if (
            current
            and not (opening and opening.match(seen))
            and _continues(current.kind, kind, line, after_blank)
        ):
            current = current._replace(end=start + len(line.rstrip()))
        else:
            yield from [current] if current else []
            current = Block(kind, start, start + len(line.rstrip()))
        after_blank = False
    yield from [current] if current else []


def _kind(seen: str) -> str:
    if not seen.strip():
        return "fence"
    if seen.startswith("\0"):
        return "comment"
    if _HEADING.match(seen):
        return "heading"
    return "rule" if _RULE.match(seen) else "item" if BULLET.match(seen) else "paragraph"


def _continues(above: str, kind: str, line: str, after_blank: bool) -> bool:
    if above in ("heading", "rule"):
        return False
    if above in ("fence", "comment"):
        return kind == above
    if line[0] in " \t" or (line.startswith("<!-- teamlore:") and not after_blank):
        return True
    return kind == "fence" or (kind == "paragraph" and not after_blank)


def heading_of(line: str) -> tuple[int, str]:
    found = _HEADING.match(line)
    return (len(found[1]), found[2]) if found else (0, "")


def margin(item: str) -> str:
    """What a line needs in front of it to be part of this list item."""
    return " " * max(2, len(found[0]) if (found := BULLET.match(item)) else 0)


def indented(text: str, margin: str = "  ") -> str:
    return re.sub(r"(?m)^(?=.)", margin, text)


def dedented(text: str, margin: str = "  ") -> str:
    return re.sub(rf"(?m)^(?: {{1,{len(margin)}}}|\t)", "", text)
