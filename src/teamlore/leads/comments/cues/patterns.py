"""How a cue is written and matched: at the start of any word, in small letters."""

import re
from typing import NamedTuple

# What a pattern may use in place of a longer expression.
_SHORTHANDS = {
    "~": r"(?:[^.!?]|\.\S){0,70}?",  # a few words of the same sentence
    "START": r"(?<=\^ )",
    "CLAUSE": r"(?:(?<=[\^.:;,!] )|(?<=so )|(?<=but ))",
    "MUST": "(?:must|needs? to|has to|have to|should)",
    "DONT": "(?:do not|don't|never|must not|should not|shouldn't)",
    "CANT": "(?:can't|cannot|can not)",
    "DOESNT": "(?:doesn't|does not|won't|will not|don't|do not)",
    "CHANGE": r"(?:chang|add|updat|modify|edit|renam|remov|bump)\w*",
    "TAMPER": "(?:remove|delete|change|reorder|rename|move|touch|simplify|inline|upgrade|bump)",
}
_DECORATION = re.compile(r'[*`"()]')


class Cue(NamedTuple):
    """One kind of wording, and what a comment gains or loses by it."""

    points: float
    pattern: re.Pattern[str]


def cue(points: float, alternatives: str) -> Cue:
    """Make a cue from a text in which each line is an alternative."""
    either = "|".join(line.strip() for line in alternatives.strip().split("\n"))
    for shorthand, expression in _SHORTHANDS.items():
        either = either.replace(shorthand, expression)
    return Cue(points, re.compile(rf" (?:{either})(?!\w)"))


def plain(text: str) -> str:
    """Return the text as the patterns expect it. A caret marks its start."""
    words = _DECORATION.sub(" ", text.lower().replace("’", "'")).split()
    return "^ " + " ".join(words)
