"""Renders templates and Markdown. Whatever a record says comes out as text."""

import functools
import html
import re
from collections import Counter
from collections.abc import Callable, Iterator

import jinja2
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from teamlore.model import visible
from teamlore.web import changed_words, side_by_side

# Bold words, and the marks that start a heading, an item or a quote.
_PLAIN_MARKUP = re.compile(r"(?m)(?<!\S)\*\*(\w[^*\n]*)\*\*(?!\w)|^ *(?:#+|[-*+>]|\d+[.)]) ")
_WEB_ADDRESS = re.compile(r"(?i)https?://|mailto:")
# A heading is three tokens: its start, its text and its end.
_HEADING_TOKENS = 3


def page(name: str, values: dict[str, object]) -> str:
    return _templates().get_template(f"{name}.html").render(values)


@functools.cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("teamlore.web"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_made_visible,
        trim_blocks=True,
    )
    environment.filters |= {
        "sides": side_by_side.rows,
        "compared_with": changed_words.compare,
        "count": count,
        "commas": "{:,}".format,
        "letters": _letters,
    }
    return environment


def _letters(text: str) -> str:
    """Return only the letters and digits, so that two texts can be compared without markup."""
    return re.sub(r"[\W_]", "", text)


def _made_visible(value: object) -> object:
    """Return a template's value with its invisible characters written as escapes."""
    if value is None:
        return ""
    if isinstance(value, str) and not isinstance(value, Markup):
        return visible.escaped(value)
    return value


def count(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun}s"


def markdown(text: str, title: str, link_to: Callable[[str], str | None]) -> Markup:
    """Render a record's body. An image is never loaded, and raw HTML is shown as typed.

    `link_to` gives the address for a relative link. A first heading that repeats `title` goes.
    """
    parser = MarkdownIt("js-default")
    tokens = parser.parse(visible.escaped(text))
    if len(tokens) > 1 and tokens[0].tag == "h1" and tokens[1].content == title:
        tokens = tokens[_HEADING_TOKENS:]
    for token in tokens:
        token.attrs.pop("style", None)
        if token.type.startswith("heading"):
            # The page has its own first heading.
            level = int(token.tag.removeprefix("h"))
            token.tag = f"h{min(6, level + 1)}"
        if token.children:
            token.children = list(_harmless(token.children, link_to))
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def hides_some(text: str, shown: Markup) -> bool:
    """Say whether rendering dropped more than plain markup. An agent reads the text as written.

    Markdown leaves out definitions, link targets and spare cells, and takes the stars of `2*3*4`
    for emphasis.
    """
    written = _PLAIN_MARKUP.sub(r"\1", text).replace("`", "")
    on_the_page = html.unescape(re.sub(r"<[^>]*>", "", shown))
    lost_characters = Counter("".join(written.split())) - Counter(on_the_page)
    return bool(lost_characters)


def _harmless(tokens: list[Token], link_to: Callable[[str], str | None]) -> Iterator[Token]:
    """Turn images into text, and links that lead nowhere known into plain spans."""
    open_tag = "a"
    for token in tokens:
        if token.type == "image":
            token = Token("text", "", 0, content=f"[image: {token.content} {token.attrs['src']}]")
        elif token.type == "link_open":
            _resolve_link(token, link_to)
            open_tag = token.tag
        elif token.type == "link_close":
            token.tag = open_tag
        yield token


def _resolve_link(token: Token, link_to: Callable[[str], str | None]) -> None:
    target = str(token.attrs["href"])
    address = target if _WEB_ADDRESS.match(target) else link_to(target)
    if address:
        token.attrs = {"title": target, "href": address, "rel": "noreferrer"}
    else:
        token.tag = "span"
        token.attrs = {"title": target}
