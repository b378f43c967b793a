"""Renders Markdown. An image is never loaded, and raw HTML is shown as typed.

A link that Markdown does not know, such as `[[name]]`, is found by the same code as for the index.
A made-up word stands in for it while the text is parsed, and then becomes the link.
"""

import re
import secrets
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from teamlore.model import visible
from teamlore.model.record import WrittenLink

# A heading is three tokens: its start, its text and its end.
_HEADING_TOKENS = 3


class Address(NamedTuple):
    """Where a link leads. Without a `url` it cannot be followed."""

    url: str = ""
    is_broken: bool = False


class _StandIn(NamedTuple):
    as_typed: str
    written: WrittenLink
    address: Address


class _StandIns:
    """`text` has a word in place of each link. The words are random, so no record can hold one."""

    def __init__(self, text: str, links: list[tuple[WrittenLink, Address]]) -> None:
        stem = f"x{secrets.token_hex(8)}"
        self._pattern = re.compile(rf"({stem}\d+x)")
        self._by_word: dict[str, _StandIn] = {}
        # Equal links get one word, or a reference would no longer match its definition.
        words: dict[tuple[str, Address], str] = {}
        parts = []
        position = 0
        for written, address in links:
            if written.start < position:
                continue
            as_typed = text[written.start : written.end]
            word = words.setdefault((as_typed, address), f"{stem}{len(words)}x")
            self._by_word[word] = _StandIn(as_typed, written, address)
            parts += [text[position : written.start], word]
            position = written.end
        self.text = "".join(parts) + text[position:]

    def split(self, text: str) -> list[str | _StandIn]:
        return [self._by_word.get(part, part) for part in self._pattern.split(text)]

    def as_typed(self, text: str) -> str:
        return self._pattern.sub(lambda word: self._by_word[word[0]].as_typed, text)


def rendered(
    text: str,
    title: str,
    links: list[tuple[WrittenLink, Address]],
    address_of: Callable[[str], Address],
) -> Markup:
    """Return the text as HTML. A first heading that repeats `title` goes.

    `links` are in the order of the text. `address_of` is asked about Markdown's own links.
    """
    stand_ins = _StandIns(text, links)
    parser = MarkdownIt("js-default")
    tokens = parser.parse(stand_ins.text)
    for token in tokens:
        token.attrs.pop("style", None)
        token.content = stand_ins.as_typed(token.content)
        token.info = stand_ins.as_typed(token.info)
        if token.children:
            token.children = list(_inline(token.children, stand_ins, address_of))
    repeats_the_title = len(tokens) > 1 and tokens[0].tag == "h1" and tokens[1].content == title
    _mark_headings(tokens)
    if repeats_the_title:
        tokens = tokens[_HEADING_TOKENS:]
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def heading_id(words: str) -> str:
    """Return GitHub's anchor for a heading, after a prefix that keeps it from the page's ids."""
    return "h-" + re.sub(r"[^\w -]", "", words.strip().lower()).replace(" ", "-")


def _mark_headings(tokens: list[Token]) -> None:
    """Give each heading an id, and lower it, since the page has its own first heading."""
    earlier: Counter[str] = Counter()
    for position, token in enumerate(tokens):
        if token.type.startswith("heading"):
            level = int(token.tag.removeprefix("h"))
            token.tag = f"h{min(6, level + 1)}"
        if token.type == "heading_open":
            words = "".join(child.content for child in tokens[position + 1].children or [])
            name = heading_id(words)
            token.attrs["id"] = f"{name}-{earlier[name]}" if earlier[name] else name
            earlier[name] += 1


def _inline(
    tokens: list[Token], stand_ins: _StandIns, address_of: Callable[[str], Address]
) -> Iterator[Token]:
    """Turn images into text, and give each link its address."""
    open_links: list[Token] = []
    for token in tokens:
        if token.type == "image":
            yield _text(stand_ins.as_typed(f"[image: {token.content} {token.attrs['src']}]"))
        elif token.type == "link_open":
            href = stand_ins.as_typed(str(token.attrs["href"]))
            open_links.append(_opening(unquote(href), address_of(href)))
            yield open_links[-1]
        elif token.type == "link_close":
            yield _closing(open_links.pop())
        elif token.type == "text" and not open_links:
            yield from _with_links(token.content, stand_ins)
        else:
            token.content = visible.escaped(stand_ins.as_typed(token.content))
            yield token


def _with_links(text: str, stand_ins: _StandIns) -> Iterator[Token]:
    for part in stand_ins.split(text):
        if isinstance(part, str):
            yield _text(part)
            continue
        written = part.written
        label = _text(written.label)
        if written.is_code:
            label = Token("code_inline", "code", 0, content=written.label)
        opening = _opening(written.link.target, part.address)
        yield from [_text(written.before), opening, label, _closing(opening), _text(written.after)]


def _text(content: str) -> Token:
    # An entity such as `&#x202e;` has become its character only now.
    return Token("text", "", 0, content=visible.escaped(content))


def _opening(target: str, address: Address) -> Token:
    """Start a link, or a plain span if it leads nowhere.

    The style sheet adds the words that mark a broken link. As text here they could make up for
    letters that rendering has dropped, and `render.hides_some` would miss those.
    """
    token = Token("link_open", "span", 1)
    title = target
    if address.url:
        token.tag = "a"
        token.attrs = {"href": address.url, "rel": "noreferrer"}
    if address.is_broken and address.url:
        token.attrs["class"] = "dead moved"
        title = f"{target} does not exist. This leads to where it is now."
    elif address.is_broken:
        token.attrs["class"] = "dead"
        title = f"{target} does not exist."
    elif not address.url:
        token.attrs["class"] = "unfollowed"
        title = f"{target} cannot be opened here."
    token.attrs["title"] = visible.escaped(title)
    return token


def _closing(opening: Token) -> Token:
    return Token("link_close", opening.tag, -1)
