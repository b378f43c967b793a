"""The stretch of a record that best shows why it matched."""

import re

from teamlore.index import terms
from teamlore.model import limits

# The longest snippet, in characters.
_WIDTH = 180
# A snippet starts this far before a match, and is placed to have most matches within this span.
_LEAD_IN = 40
_MATCH_SPAN = 130
# A cut moves by up to this many characters so as not to split a word.
_LONGEST_CUT_WORD = 20
_MOST_QUERY_WORDS = 24
# How many lines to take in on each side of the best one.
_NEIGHBOURING_LINES = 2
# Folding text outside ASCII goes character by character, so only this much of it is searched.
_MOST_FOLDED = 20_000
_SHORT_STEM = 3

# Not blank, a fence, a heading or a table's row.
_PROSE_LINE = r"\s*(?!```)[^\s#|]"
# It starts like a word, and not like a fence or an item of a list.
_CONTINUATION_LINE = r"\s*(?!```|\d+\. )[\w`(]"


def snippet(body: str, title: str, query: str) -> str:
    """Return the best part of the body, or "" if only the title or the front matter matched."""
    words = terms.words(query[: limits.QUERY_CHARACTERS])[:_MOST_QUERY_WORDS]
    stems = {terms.comparable(terms.stem(word)) for word in words}
    lines = body.split("\n")
    best = _best_line(body, lines, title, stems)
    if best is None:
        return ""
    paragraph = " ".join(_with_neighbours(lines, best)).replace("**", "")
    return _shortened(" ".join(paragraph.split()), stems)


def _best_line(body: str, lines: list[str], title: str, stems: set[str]) -> int | None:
    """Return the index of the first line with the most stems. The title does not count."""
    best = None
    best_count = 0
    for index, line in enumerate(terms.comparable(body).split("\n")):
        # This cheap test rules out most lines.
        present = [stem for stem in stems if stem in line]
        if len(present) <= best_count or lines[index].strip("# ") == title:
            continue
        count = len(_positions(present, line))
        if count > best_count:
            best = index
            best_count = count
    return best


def _positions(stems: list[str], text: str) -> list[int]:
    """Return where each stem first occurs, for those that do.

    A short stem only counts at the start of a word. A longer one may be part of an identifier.
    """
    positions = []
    for stem in stems:
        if len(stem) <= _SHORT_STEM and stem.isascii():
            match = re.search(rf"(?<![a-z]){re.escape(stem)}", text)
            if match:
                positions.append(match.start())
        elif stem in text:
            positions.append(text.find(stem))
    return positions


def _with_neighbours(lines: list[str], best: int) -> list[str]:
    """Return a line with the nearest ones of its paragraph, since prose is often wrapped."""
    earliest = max(0, best - _NEIGHBOURING_LINES)
    first = best
    while first > earliest and _continues(lines[first - 1], lines[first]):
        first -= 1
    latest = min(len(lines) - 1, best + _NEIGHBOURING_LINES)
    last = best
    while last < latest and _continues(lines[last], lines[last + 1]):
        last += 1
    return lines[first : last + 1]


def _continues(line: str, following: str) -> bool:
    return bool(re.match(_PROSE_LINE, line) and re.match(_CONTINUATION_LINE, following))


def _shortened(text: str, stems: set[str]) -> str:
    """Cut a long text down to the part where the stems are densest."""
    if len(text) <= _WIDTH:
        return text
    start = _densest_position(text, stems) - _LEAD_IN
    start = max(0, min(start, len(text) - _WIDTH))
    part = text[start : start + _WIDTH]
    if start > 0:
        if " " in part[:_LONGEST_CUT_WORD]:
            part = part.partition(" ")[2]
        part = "…" + part
    if start + _WIDTH < len(text):
        if " " in part[-_LONGEST_CUT_WORD:]:
            part = part.rpartition(" ")[0]
        part += "…"
    return part


def _densest_position(text: str, stems: set[str]) -> int:
    """Return the position of the stem that has the most others soon after it."""
    comparable_stems = []
    for stem in stems:
        if not stem.isascii():
            stem = terms.comparable(stem)
        comparable_stems.append(stem)
    positions = sorted(_positions(comparable_stems, _folded_in_place(text)))

    def count_from(start: int) -> int:
        return len([other for other in positions if start <= other < start + _MATCH_SPAN])

    return max(positions, key=count_from, default=0)


def _folded_in_place(text: str) -> str:
    """Fold each character to exactly one, so that a position means the same in both texts."""
    if text.isascii():
        return text.lower()
    return "".join(terms.comparable(character)[:1] or " " for character in text[:_MOST_FOLDED])
