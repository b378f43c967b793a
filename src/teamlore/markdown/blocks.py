"""Cuts Markdown into its top-level list items, paragraphs and tables."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.markdown import prose

# The start of a list item, as in `- `, `1. ` or `1) `.
BULLET = re.compile(r"(?:[-*+]|\d{1,3}[.)])[ \t]+")
_HEADING = re.compile(r"(?P<hashes>#{1,6})[ \t]+(?P<text>(?:.*[^ \t#\n])?)[ \t#]*$")
# The end of our own comment does not close one that a person left open. A comment that is never
# closed is matched to the end of the text, or each later opening would search the rest again.
_COMMENT = re.compile(r"(?ms)^<!--(?><!-- teamlore:[^\n<]*?-->|.)*?-->|^(?P<unclosed><!--.*)")
# Each character of a comment is replaced by this, to tell it from blanked code.
_COMMENT_MASK = "\0"
_HORIZONTAL_RULE = re.compile(r"(?:[-*_][ \t]*){3,}$")
_NARROWEST_MARGIN = len("- ")


class Block(NamedTuple):
    """A span of a text, which ends before its last line break.

    `kind` is `heading`, `rule`, `item`, `fence`, `comment` or `paragraph`.
    """

    kind: str
    start: int
    end: int


def blocks(text: str, opening: re.Pattern[str] | None = None) -> Iterator[Block]:
    """Yield the blocks of the text in order.

    Indented lines belong to the block above them, also across blank lines.
    A line that matches `opening` always starts a new block.
    """
    current = None
    next_start = 0
    after_blank = True
    for line, masked_line in zip(text.split("\n"), _masked(text).split("\n"), strict=True):
        start = next_start
        next_start += len(line) + 1
        if not line.strip():
            after_blank = True
            continue
        end = start + len(line.rstrip())
        kind = _kind(masked_line)
        is_opening = opening and opening.match(masked_line)
        if current and not is_opening and _continues(current.kind, kind, line, after_blank):
            current = current._replace(end=end)
        else:
            if current:
                yield current
            current = Block(kind, start, end)
        after_blank = False
    if current:
        yield current


def _masked(text: str) -> str:
    """Return the text with fenced code blanked and comments masked. Offsets stay as they were."""
    masked = prose.outside_fences(text)
    if "<!--" in masked:
        masked = _COMMENT.sub(_masked_comment, masked)
    return masked


def _masked_comment(comment: re.Match[str]) -> str:
    if comment["unclosed"]:
        return comment[0]
    return re.sub(r"[^\n]", _COMMENT_MASK, comment[0])


def _kind(masked_line: str) -> str:
    if not masked_line.strip():
        return "fence"
    if masked_line.startswith(_COMMENT_MASK):
        return "comment"
    if _HEADING.match(masked_line):
        return "heading"
    if _HORIZONTAL_RULE.match(masked_line):
        return "rule"
    if BULLET.match(masked_line):
        return "item"
    return "paragraph"


def _continues(kind_above: str, kind: str, line: str, after_blank: bool) -> bool:
    """Return whether the line belongs to the block above it."""
    if kind_above in ("heading", "rule"):
        return False
    if kind_above in ("fence", "comment"):
        return kind == kind_above
    if kind == "fence" or line.startswith((" ", "\t")):
        return True
    if after_blank:
        return False
    return kind == "paragraph" or line.startswith("<!-- teamlore:")


def heading_of(line: str) -> tuple[int, str]:
    """Return the level and the text of a heading, or 0 and no text for any other line."""
    heading = _HEADING.match(line)
    if not heading:
        return 0, ""
    return len(heading["hashes"]), heading["text"]


def margin(item: str) -> str:
    """Return the spaces that a line needs in front of it to be part of this list item."""
    width = _NARROWEST_MARGIN
    if bullet := BULLET.match(item):
        width = max(width, len(bullet[0]))
    return " " * width


def indented(text: str, margin: str = "  ") -> str:
    """Return the text with the margin before each line that is not empty."""
    return re.sub(r"(?m)^(?=.)", margin, text)


def dedented(text: str, margin: str = "  ") -> str:
    """Return the text with one tab, or up to a margin's width of spaces, taken off each line."""
    return re.sub(rf"(?m)^(?: {{1,{len(margin)}}}|\t)", "", text)
