"""HTML, as a saved page or as the body of a mail."""

import re
import warnings
from typing import TYPE_CHECKING

from teamlore.sources.document import Document, Passage
from teamlore.sources.formats import plain_text

if TYPE_CHECKING:
    from bs4.element import PageElement, Tag

ENDINGS = (".html", ".htm")
_FIRST_TAG = re.compile(r"(?i)<(?:!doctype html|html|body|\?xml)")
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_CONTAINERS = {"div", "section", "article", "blockquote", "table"}
_BLOCKS = {"p", "li", "tr", "br", "dt", "dd"} | _CONTAINERS | _HEADINGS
_LEFT_OUT = {"script", "style", "title", "template", "nav", "pre", "del", "s", "strike"}
_MOST_QUOTE_MARKS = 10


def looks_like(start: str) -> bool:
    return bool(_FIRST_TAG.match(start))


def parse(text: str) -> Document:
    return Document(passages_of(blocks_in(text)))


def passages_of(blocks: list[Passage], speaker: str = "") -> list[Passage]:
    passages = []
    for block in blocks:
        if block.is_heading:
            passages.append(block)
        else:
            passages += plain_text.passages_in(block.text, speaker)
    return passages


def blocks_in(text: str, marks_quotes: bool = False) -> list[Passage]:
    """Return the text of each block. With `marks_quotes`, a quoted one starts with ">"."""
    from bs4.element import NavigableString, Tag

    collector = _Collector(marks_quotes)
    # No recursion, since unclosed tags nest thousands deep. A tag is visited again at its end.
    waiting: list[tuple[PageElement, bool]] = [(_tree(text), False)]
    while waiting:
        node, is_at_end = waiting.pop()
        if type(node) is NavigableString:  # Comments and declarations are subclasses.
            collector.pieces.append(node)
        elif not isinstance(node, Tag) or node.name in _LEFT_OUT:
            continue
        elif is_at_end:
            collector.end_tag(node)
        else:
            collector.start_tag(node)
            waiting.append((node, True))
            waiting += [(child, False) for child in reversed(node.contents)]
    collector.end_block()
    return collector.blocks


def _tree(text: str) -> "Tag":
    from bs4 import BeautifulSoup

    # Python's parser searches the rest of the text again for each tag that is never closed.
    tags, last_bracket, rest = text.rpartition(">")
    text = tags + last_bracket + rest.replace("<", "&lt;")
    with warnings.catch_warnings(action="ignore"):
        return BeautifulSoup(text, "html.parser")


def _is_a_quote(tag: "Tag") -> bool:
    if tag.name != "blockquote":
        return "yahoo_quoted" in tag.get_attribute_list("class")
    # Gmail and Apple Mail indent the writer's own text with a blockquote that has no border.
    style = str(tag.get("style")).replace(" ", "")
    return tag.get("type") == "cite" or "border:none" not in style or "border-left" in style


class _Collector:
    """This gathers pieces of text, and joins them wherever a block starts or ends."""

    def __init__(self, marks_quotes: bool) -> None:
        self.marks_quotes = marks_quotes
        self.quote_depth = 0
        self.pieces: list[str] = []
        self.blocks: list[Passage] = []

    def start_tag(self, tag: "Tag") -> None:
        if tag.name in _BLOCKS:
            self.end_block()
            if self.marks_quotes and _is_a_quote(tag):
                self.quote_depth += 1

    def end_tag(self, tag: "Tag") -> None:
        if tag.name in _BLOCKS:
            self.end_block(is_heading=tag.name in _HEADINGS)
            if self.marks_quotes and _is_a_quote(tag):
                self.quote_depth -= 1
        elif tag.name in ("td", "th"):
            self.pieces.append(", ")
        elif tag.name == "a":
            target = str(tag.get("href"))
            if target.startswith("http") and tag.string != target:
                self.pieces.append(f" ({target})")

    def end_block(self, is_heading: bool = False) -> None:
        words = "".join(self.pieces).split()
        line = " ".join(words).strip(", ")
        self.pieces = []
        if line:
            marks = "> " * min(self.quote_depth, _MOST_QUOTE_MARKS)
            self.blocks.append(Passage(marks + line, is_heading=is_heading))
