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
_LEFT_OUT = {"script", "style", "title", "template", "nav", "pre"}


def looks_like(start: str) -> bool:
    return bool(_FIRST_TAG.match(start))


def parse(text: str) -> Document:
    return Document(passages_in(text))


def passages_in(text: str, sender: str = "") -> list[Passage]:
    """Return a passage for each block. With a sender it is a mail, whose quotes are left out."""
    from bs4.element import NavigableString, Tag

    collector = _Collector(sender)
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
            is_quoted_reply = sender and node.name == "blockquote"
            if not is_quoted_reply:
                waiting.append((node, True))
                waiting += [(child, False) for child in reversed(node.contents)]
    collector.end_passage()
    return collector.passages


def _tree(text: str) -> "Tag":
    from bs4 import BeautifulSoup

    # Python's parser searches the rest of the text again for each tag that is never closed.
    tags, last_bracket, rest = text.rpartition(">")
    text = tags + last_bracket + rest.replace("<", "&lt;")
    with warnings.catch_warnings(action="ignore"):
        return BeautifulSoup(text, "html.parser")


class _Collector:
    """This gathers pieces of text, and makes a passage of them wherever a block starts or ends."""

    def __init__(self, speaker: str) -> None:
        self.speaker = speaker
        self.pieces: list[str] = []
        self.passages: list[Passage] = []

    def start_tag(self, tag: "Tag") -> None:
        if tag.name in _BLOCKS:
            self.end_passage()

    def end_tag(self, tag: "Tag") -> None:
        if tag.name in _BLOCKS:
            self.end_passage(is_heading=tag.name in _HEADINGS)
        elif tag.name in ("td", "th"):
            self.pieces.append(", ")
        elif tag.name == "a":
            target = str(tag.get("href"))
            if target.startswith("http") and tag.string != target:
                self.pieces.append(f" ({target})")

    def end_passage(self, is_heading: bool = False) -> None:
        words = "".join(self.pieces).split()
        line = " ".join(words).strip(", ")
        self.pieces = []
        if is_heading and line:
            self.passages.append(Passage(line, is_heading=True))
        else:
            self.passages += plain_text.passages_in(line, self.speaker)
