"""Renders templates. Whatever a record says comes out as text."""

import functools
import html
import re
from collections import Counter

import jinja2
from markupsafe import Markup

from teamlore.model import secrets, visible
from teamlore.web import changed_words, side_by_side, wording

# Bold words, and the marks that start a heading, an item or a quote.
_PLAIN_MARKUP = re.compile(r"(?m)(?<!\S)\*\*(\w[^*\n]*)\*\*(?!\w)|^ *(?:#+|[-*+>]|\d+[.)]) ")
# A wiki link without a label shows all that is between its brackets.
_PLAIN_WIKI_LINK = re.compile(r"\[\[([^\[\]|\n]+)\]\]")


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
        "redacted": secrets.redacted,
    }
    return environment


def _letters(text: str) -> str:
    """Return only the letters and digits, so that two texts can be compared without markup."""
    return re.sub(r"[\W_]", "", text)


def _made_visible(value: object) -> object:
    """Return a template's value in the page's words, with invisible characters as escapes."""
    if value is None:
        return ""
    if isinstance(value, str) and not isinstance(value, Markup):
        return visible.escaped(wording.for_the_page(value))
    return value


def count(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun}s"


def hides_some(text: str, shown: str) -> bool:
    """Say whether rendering dropped more than plain markup. An agent reads the text as written.

    Markdown leaves out definitions, link targets and spare cells, and takes the stars of `2*3*4`
    for emphasis.
    """
    written = _PLAIN_MARKUP.sub(r"\1", text).replace("`", "")
    written = _PLAIN_WIKI_LINK.sub(r"\1", written)
    on_the_page = html.unescape(re.sub(r"<[^>]*>", "", shown))
    lost_characters = Counter("".join(written.split())) - Counter(on_the_page)
    return bool(lost_characters)
