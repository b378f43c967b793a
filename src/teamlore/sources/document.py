"""A source in the same terms for every format."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

_SPEAKER = re.compile(
    r"(?:\[?[\d:/. -]{4,20}(?:[AP]M)?\]? +)?@?((?:[^\W\d_][\w'’.-]*)(?: [^\W\d_a-z][\w'’.-]*){0,2})"
    r"(?: [(\[][^()\[\]]{1,30}[)\]])?: +(?=\S)"
)
_BULLET = re.compile(r"(?:[-*•–+]|\d{1,2}[.)]) +(?:\[[ xX]\] +)?")
_WRAP_WIDTH = 55


class Passage(NamedTuple):
    """A paragraph, a bullet or a turn. `speaker` may be only a label, such as `Decision`."""

    text: str
    speaker: str = ""
    is_heading: bool = False


@dataclass
class Document:
    """`people` are those that the format itself names as writers or speakers."""

    passages: list[Passage] = field(default_factory=list)
    people: list[str] = field(default_factory=list)
    attachments: list[str] = field(default_factory=list)


def normal(text: str) -> str:
    """With composed accents and ordinary spaces, and without a terminal's colours."""
    return re.sub(
        r"\x1b\[[0-9;]*m", "", re.sub("[\xa0\u202f]", " ", unicodedata.normalize("NFC", text))
    )


def plain(text: str, speaker: str = "") -> Iterator[Passage]:
    """Joins lines that were only wrapped. A quoted reply is left out, since it was said earlier."""
    lines: list[str] = []
    for line in (*map(str.strip, text.split("\n")), ""):
        is_new = not line or line[0] == ">" or _BULLET.match(line) or _SPEAKER.match(line)
        if lines and (is_new or not (line[0].islower() or len(lines[-1]) >= _WRAP_WIDTH)):
            yield _passage(" ".join(lines), speaker)
            lines = []
        if line and line[0] != ">":
            lines.append(line)


def _passage(text: str, speaker: str) -> Passage:
    bullet = _BULLET.match(text)
    text = text[bullet.end() :] if bullet else text
    if named := _SPEAKER.match(text):
        return Passage(text[named.end() :], named[1])
    is_heading = (
        not bullet and not speaker and len(text) < 40 and (text[-1:] == ":" or text.isupper())
    )
    return Passage(text, speaker, is_heading)
