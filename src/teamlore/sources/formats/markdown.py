"""Markdown. Its front matter and its code blocks are left out."""

import re
from typing import TYPE_CHECKING

from teamlore.sources.document import Document, Passage
from teamlore.sources.formats import plain_text

if TYPE_CHECKING:
    from markdown_it.token import Token

ENDINGS = (".md", ".markdown")
_HEADING_BOLD_OR_LINK = re.compile(r"(?m)^#+ |\*\*|\]\(")
_FRONT_MATTER = re.compile(r"(?s)\A---\n(?:\w+:.*?\n)---\n")
# A paragraph that is only a few bold words, such as "**Decisions**:", serves as a heading.
_BOLD_LABEL = re.compile(r"\*\*[^*\n]{1,60}\*\*:?")
# Each bracket that never closes costs the parser a hundred steps.
_MOST_OPEN_BRACKETS = 1000


def looks_like(start: str) -> bool:
    return bool(_HEADING_BOLD_OR_LINK.search(start))


def parse(text: str) -> Document:
    passages: list[Passage] = []
    cells: list[str] = []
    previous_type = ""
    for token in _tokens(_FRONT_MATTER.sub("", text)):
        if token.type == "inline":
            words = _inline_text(token)
            if previous_type in ("td_open", "th_open"):
                cells.append(words)
            elif previous_type == "heading_open" or _BOLD_LABEL.fullmatch(token.content):
                passages.append(Passage(words, is_heading=True))
            else:
                passages += plain_text.passages_in(words)
        elif token.type == "tr_close":
            row = ", ".join(cell for cell in cells if cell)
            passages.append(Passage(row, is_heading=previous_type == "th_close"))
            cells = []
        previous_type = token.type
    return Document(passages)


def _tokens(text: str) -> "list[Token]":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("js-default")
    if text.count("[") - text.count("]") > _MOST_OPEN_BRACKETS:
        # Without these rules, a link's URL is still in the text.
        parser.disable(["link", "image"])
    return parser.parse(text)


def _inline_text(inline: "Token") -> str:
    """Return the words without their markup. A link's target follows its label, in brackets."""
    pieces = []
    target = ""
    struck_out_depth = 0
    for token in inline.children or []:
        if token.type in ("s_open", "s_close"):
            struck_out_depth += token.nesting
        elif struck_out_depth:
            continue
        elif token.type == "link_open":
            target = _target_to_add(token)
        elif token.type == "link_close" and target:
            pieces.append(f" ({target})")
        elif token.type in ("softbreak", "hardbreak"):
            pieces.append("\n")
        else:
            pieces.append(token.content)
    return "".join(pieces)


def _target_to_add(link: "Token") -> str:
    """Return the link's target, or "" if it is the label already or a place in this document."""
    target = str(link.attrs["href"])
    if link.markup == "autolink" or target.startswith("#"):
        return ""
    return target
