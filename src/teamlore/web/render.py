"""Templates, Markdown and diffs. Whatever a record says comes out as text."""

import functools
import html
import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import jinja2
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from teamlore.model import visible

# Bold words, and the marks that start a heading, an item or a quote.
_PLAIN_MARKUP = re.compile(r"(?m)(?<!\S)\*\*(\w[^*\n]*)\*\*(?!\w)|^ *(?:#+|[-*+>]|\d+[.)]) ")


class Side(NamedTuple):
    """`change` is `old`, `new`, `same`, or `none` where only the other side has a line."""

    number: int | str
    text: str
    change: str


def page(name: str, values: dict[str, object]) -> str:
    return _templates().get_template(f"{name}.html").render(values)


@functools.cache
def _templates() -> jinja2.Environment:
    loader = jinja2.PackageLoader("teamlore.web")
    made = jinja2.Environment(
        loader=loader,
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
    )
    made.filters |= {
        "sides": sides,
        "count": count,
        "commas": "{:,}".format,
        "letters": lambda text: re.sub(r"[\W_]", "", text),
    }
    return made


def _shown(value: object) -> object:
    if value is None:
        return ""
    if isinstance(value, str) and not isinstance(value, Markup):
        return visible.escaped(value)
    return value


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def markdown(text: str, title: str, link_to: Callable[[str], str | None]) -> Markup:
    """`link_to` gives the address for a relative link. An image is never loaded, and raw HTML is shown as typed."""
    parser = MarkdownIt("js-default")
    tokens = parser.parse(visible.escaped(text))
    is_titled = tokens[1:] and tokens[0].tag == "h1" and tokens[1].content == title
    for token in (tokens := tokens[3:] if is_titled else tokens):
        token.attrs.pop("style", None)
        if token.type.startswith("heading"):
            token.tag = f"h{min(6, int(token.tag[1]) + 1)}"
        token.children = token.children and list(_harmless(token.children, link_to))
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def hides_some(text: str, shown: Markup) -> bool:
    """Whether rendering dropped more than plain markup. An agent reads the text as it is written.

    Markdown leaves out definitions, link targets and spare cells, and takes the stars of `2*3*4` for emphasis.
    """
    written = _PLAIN_MARKUP.sub(r"\1", text).replace("`", "")
    on_the_page = html.unescape(re.sub(r"<[^>]*>", "", shown))
    return bool(Counter("".join(written.split())) - Counter(on_the_page))


def _harmless(tokens: list[Token], link_to: Callable[[str], str | None]) -> Iterator[Token]:
    tag = "a"
    for token in tokens:
        if token.type == "image":
            token = Token("text", "", 0, content=f"[image: {token.content} {token.attrs['src']}]")
        elif token.type == "link_open":
            target = str(token.attrs["href"])
            address = target if re.match(r"(?i)https?://|mailto:", target) else link_to(target)
            token.tag = tag = "a" if address else "span"
            token.attrs = (
                {"title": target, "href": address, "rel": "noreferrer"}
                if address
                else {"title": target}
            )
        elif token.type == "link_close":
            token.tag = tag
        yield token


def sides(diff: str) -> Iterator[tuple[Side, Side] | None]:
    """A unified diff as rows of two sides. None stands between two hunks."""
    old, new, nothing = itertools.count(1), itertools.count(1), Side("", "", "none")
    runs = itertools.groupby(diff.split("\n"), lambda line: line[:1] in ("+", "-"))
    for at, (is_changed, run) in enumerate(runs):
        lines = list(run)
        if is_changed:
            removed = [Side(next(old), line[1:], "old") for line in lines if line[0] == "-"]
            added = [Side(next(new), line[1:], "new") for line in lines if line[0] == "+"]
            yield from itertools.zip_longest(removed, added, fillvalue=nothing)
        for number, line in enumerate(() if is_changed else lines):
            if hunk := re.match(r"@@ -(\d+)\S* \+(\d+)", line):
                old, new = itertools.count(int(hunk[1])), itertools.count(int(hunk[2]))
                yield from [None] * bool(at or number)
            else:
                yield Side(next(old), line[1:], "same"), Side(next(new), line[1:], "same")
