"""Reads a value, quoted or bare, from the text after a secret's name."""

import re
from typing import NamedTuple

from teamlore.model.secrets import names, values

_QUOTED = re.compile(
    r"""(?x) [bru@]? (?P<quote>["'`]) (?P=quote){0,2}+
    (?P<value> (?:\\.|(?!(?P=quote))[^\n\\]){1,200}+ ) (?: (?P=quote) | (?=\S) )
    """
)
# A bare value ends at an escape too, and at any character beyond the Latin letters.
_BARE_CHARACTER = r"""(?:(?!["'`,;\\])[!-~¡-ɏ]|\\(?![\\nrt"']))"""
_BARE = re.compile(rf"""["'`“]?(?P<value>{_BARE_CHARACTER}{{1,200}}+)""")
_BARE_REST = re.compile(rf"(?:{_BARE_CHARACTER}|[,;'](?=[^\s=\"']{{1,200}}+(?!=)))*+")
# The next parameter of a URL, a closing tag, or the target of a link.
_AFTER_BARE = re.compile(r"&(?:amp|[\w.-]+=)|</|<br|\]\(")
# A value with more names than this in it is a chain of settings, each judged in its own turn.
_MOST_CHAINED_NAMES = 3
_CHAINED_NAME = re.compile(rf"(?:{names.STEMS})\w{{0,8}}+[=:]")


class WrittenValue(NamedTuple):
    """The start of a value, and its span. `quote` is empty for a bare value."""

    text: str
    start: int
    end: int
    quote: str


def value_at(text: str, position: int) -> WrittenValue | None:
    """Return the value that starts at this offset, or None."""
    if found := _QUOTED.match(text, position):
        return WrittenValue(found["value"], *found.span("value"), found["quote"])
    if not (found := _BARE.match(text, position)):
        return None
    value = _AFTER_BARE.split(found["value"])[0]
    if len(_CHAINED_NAME.findall(value.lower())) > _MOST_CHAINED_NAMES:
        return None
    if not value.endswith("..."):
        value = value.rstrip(".:")
    if value.endswith("**") and not value.endswith("***"):
        value = value.strip("*")
    if not re.search(r"[(\[{]", value):
        value = value.rstrip(")]}")
    start = text.index(value, position)
    return WrittenValue(value, start, start + len(value), "")


def end_of(text: str, value: WrittenValue) -> int:
    """Return where the whole value ends. Only its start was judged."""
    if value.quote:
        rest = re.compile(rf"(?:\\.|[^\n\\{value.quote}])*+").match(text, value.end)
    elif len(value.text) >= values.JUDGED_CHARACTERS - 2 or text.startswith((",", ";"), value.end):
        rest = _BARE_REST.match(text, value.end)
    else:
        return value.end
    assert rest
    return rest.end()
