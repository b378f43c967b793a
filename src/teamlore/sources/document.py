"""A source in the same terms for every format."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

_NO_BREAK_SPACE = re.compile("[\xa0\u202f]")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class Passage(NamedTuple):
    """This is a paragraph, a bullet or one turn of a conversation.

    `speaker` is whatever stood before a colon, so it may be only a label, such as `Decision`.
    """

    text: str
    speaker: str = ""
    is_heading: bool = False


@dataclass
class Document:
    """This is a parsed source. `people` are those whom its format names as writers or speakers."""

    passages: list[Passage] = field(default_factory=list)
    people: list[str] = field(default_factory=list)
    attachments: list[str] = field(default_factory=list)


def normalize(text: str) -> str:
    """Return the text with composed accents, ordinary spaces, and none of a terminal's colours."""
    text = unicodedata.normalize("NFC", text)
    text = _NO_BREAK_SPACE.sub(" ", text)
    return _TERMINAL_COLOUR.sub("", text)
