"""Finds the `#tags` in a body, as Obsidian and basic-memory write them."""

import re

from teamlore.markdown import link_syntax, prose

# `#coffee` and `#3d`, but not the end of `page#anchor`.
_TAG = re.compile(r"(?<!\S)#(\w[\w/-]*)")
# A number such as `#17`, `#12-14` or `#2nd`, or a word of C's preprocessor.
_NO_TAG = re.compile(r"[\d/_-]+|\d+(?:st|nd|rd|th|[a-c])|ifn?def|endif|elif|undef|pragma")
# Links and HTML elements, whose `#` starts an anchor or a colour, and lines of C.
_MARKUP = re.compile(
    r"""(?mx)
      \[\[ [^\[\]\n]{1,500} \]\]
    | \]\( [^()\n]{1,500} \)
    | ^\[ [^\]\n]{1,500} \]: [ ]+ \#\S+ $
    | <[a-z]+ [ ] [^<>\n]{1,500} >
    | \#include [ ]* [<"] | \#define [ ] [A-Z_]{2}
    """
)
_HEX_COLOUR = re.compile(r"(?i)[\da-f]{3,4}|[\da-f]{6}|[\da-f]{8}")
_ABOUT_COLOURS = re.compile(r"(?i)colou?r|background|\b(?:fill|stroke|border|palette|hex)\b")
_SHORT_COLOUR_DIGITS = 4


def found(body: str) -> list[str]:
    """Return the tags outside code, comments and links, in order."""
    if "#" not in body:
        return []
    text = _MARKUP.sub("_", link_syntax.outside_comments(prose.outside_code(body)))
    tags = []
    for line in text.split("\n"):
        words = [word for word in _TAG.findall(line) if not _NO_TAG.fullmatch(word)]
        is_about_colours = bool(words and _ABOUT_COLOURS.search(line))
        tags += [word for word in words if not _is_a_colour(word, is_about_colours)]
    return tags


def _is_a_colour(word: str, is_about_colours: bool) -> bool:
    """Return True for `fff` and `ff8800`. A word such as `cafe` or `e2e` goes by its line."""
    if not _HEX_COLOUR.fullmatch(word):
        return False
    if is_about_colours or len(set(word)) == 1:
        return True
    if len(word) > _SHORT_COLOUR_DIGITS:
        return not word.isalpha() or word.isupper() or len(set(word)) * 2 <= len(word)
    return sum(character.isdigit() for character in word) > 1
