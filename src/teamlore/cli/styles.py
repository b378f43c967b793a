"""Colour, and the rule that no stored text ever reaches a terminal as a command."""

import os
from typing import Any

import click

from teamlore.model import visible

_LOOKS: dict[str, dict[str, Any]] = {
    "plain": {},
    "strong": {"bold": True},
    "faint": {"dim": True},
    "name": {"fg": "cyan"},
    "good": {"fg": "green"},
    "warning": {"fg": "yellow"},
    "bad": {"fg": "red"},
}


class Styled(str):
    """A line, or part of one, that is already safe to print."""


def styled(text: str, look: str = "plain") -> Styled:
    """Return the text in a look, with control characters and line breaks written as escapes."""
    if not isinstance(text, Styled):
        text = visible.escaped(text).replace("\n", "\\n")
    if text and _LOOKS[look] and _wants_colour():
        text = click.style(text, **_LOOKS[look])
    return Styled(text)


def _wants_colour() -> bool:
    return not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def joined(*parts: str, between: str = "") -> Styled:
    """Join the parts that are not empty, and keep the look of each."""
    return Styled(between.join(styled(part) for part in parts if part))
