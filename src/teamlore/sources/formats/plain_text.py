"""Plain text: notes, and chats or transcripts that were pasted. Other formats build on it."""

import re

from teamlore.sources.document import Document, Passage

# For example: "[10:02] Ana Ruiz (ops): ".
_SPEAKER = re.compile(
    r"""
    (?:\[?[\d:/. -]{4,20}(?:[AP]M)?\]?[ ]+)?                         # a date or a time
    @?(?P<name>[^\W\d_][\w'’.-]*(?:[ ][^\W\d_a-z][\w'’.-]*){0,2})    # up to three words
    (?:[ ][(\[][^()\[\]]{1,30}[)\]])?                                # a remark in brackets
    :[ ]+(?=\S)
    """,
    re.VERBOSE,
)
# For example: "- ", "2. " or "* [x] ".
_BULLET = re.compile(r"(?:[-*•–+]|\d{1,2}[.)]) +(?:\[[ xX]\] +)?")
# A line of this length is taken to have been wrapped, so the next one continues it.
_WRAP_WIDTH = 55
# Only a line shorter than this can be a heading.
_HEADING_CHARACTERS = 40


def parse(text: str) -> Document:
    return Document(passages_in(text))


def passages_in(text: str, speaker: str = "") -> list[Passage]:
    """Split a text into passages, and join lines that were only wrapped.

    A quoted reply is left out, since it was said earlier.
    """
    paragraphs: list[list[str]] = []
    previous_line = ""
    for line in map(str.strip, text.split("\n")):
        if not line or line.startswith(">"):
            previous_line = ""
            continue
        if previous_line and _continues(previous_line, line):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
        previous_line = line
    return [_passage(" ".join(lines), speaker) for lines in paragraphs]


def split_speaker(line: str) -> tuple[str, str]:
    """Return the name before the line's colon, or "" if it has none, and the rest of the line."""
    label = _SPEAKER.match(line)
    if not label:
        return "", line
    return label["name"], line[label.end() :]


def first_name_first(name: str) -> str:
    """Return a person's name, with "Ruiz, Ana (Ops)" turned into "Ana Ruiz"."""
    without_remark = name.partition(" (")[0].strip()
    return " ".join(reversed(without_remark.split(", ")))


def _continues(previous_line: str, line: str) -> bool:
    if _BULLET.match(line) or _SPEAKER.match(line):
        return False
    return line[0].islower() or len(previous_line) >= _WRAP_WIDTH


def _passage(text: str, speaker: str) -> Passage:
    bullet = _BULLET.match(text)
    if bullet:
        text = text[bullet.end() :]
    label, said = split_speaker(text)
    if label:
        return Passage(said, speaker=label)
    if bullet or speaker:
        return Passage(text, speaker)
    return Passage(text, is_heading=_looks_like_a_heading(text))


def _looks_like_a_heading(text: str) -> bool:
    return len(text) < _HEADING_CHARACTERS and (text.endswith(":") or text.isupper())
