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
    safe = text if isinstance(text, Styled) else visible.escaped(text).replace("\n", "\\n")
    coloured = (
        safe
        and _LOOKS[look]
        and not os.environ.get("NO_COLOR")
        and os.environ.get("TERM") != "dumb"
    )
    return Styled(click.style(safe, **_LOOKS[look]) if coloured else safe)


def joined(*parts: str, between: str = "") -> Styled:
    return Styled(between.join(styled(part) for part in parts if part))
