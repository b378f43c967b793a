"""The stretch of a record that best shows why it matched."""

import re

from teamlore.index import terms
from teamlore.model import limits

_WIDTH = 180
_MOST_WORDS = 24


def snippet(body: str, title: str, query: str) -> str:
    """Empty where only the title or the front matter matched."""
    stems = {
        terms.comparable(terms.stem(word))
        for word in terms.words(query[: limits.QUERY_CHARACTERS])[:_MOST_WORDS]
    }
    lines = body.split("\n")
    best, most = -1, 0
    for number, line in enumerate(terms.comparable(body).split("\n")):
        present = [stem for stem in stems if stem in line]
        if len(present) > most and lines[number].strip("# ") != title:
            count = sum(_find(stem, line) >= 0 for stem in present)
            if count > most:
                best, most = number, count
    if best < 0:
        return ""
    # Prose is often wrapped, so take in the neighbouring lines of the same paragraph.
    first = last = best
    while first and best - first < 2 and _continues(lines[first - 1], lines[first]):
        first -= 1
    while last + 1 < len(lines) and last - best < 2 and _continues(lines[last], lines[last + 1]):
        last += 1
    return _window(" ".join(" ".join(lines[first : last + 1]).replace("**", "").split()), stems)


def _find(stem: str, text: str) -> int:
    """A short stem only counts at the start of a word; a longer one may be part of an identifier."""
    if len(stem) > 3 or not stem.isascii():
        return text.find(stem)
    found = re.search(rf"(?<![a-z]){re.escape(stem)}", text)
    return found.start() if found else -1


def _continues(line: str, following: str) -> bool:
    return bool(
        re.match(r"\s*(?!```)[^\s#|]", line) and re.match(r"\s*(?!```|\d+\. )[\w`(]", following)
    )


def _window(text: str, stems: set[str]) -> str:
    if len(text) <= _WIDTH:
        return text
    # One character for each, so that a place found here is the same place in the text.
    plain = (
        text.lower()
        if text.isascii()
        else "".join(terms.comparable(c)[:1] or " " for c in text[:20_000])
    )
    wanted = [stem if stem.isascii() else terms.comparable(stem) for stem in stems]
    places = sorted(place for stem in wanted if (place := _find(stem, plain)) >= 0) or [0]
    anchor = max(
        places, key=lambda place: sum(place <= other < place + _WIDTH - 50 for other in places)
    )
    start = max(0, min(anchor - 40, len(text) - _WIDTH))
    cut = text[start : start + _WIDTH]
    if start:
        cut = "…" + (cut.partition(" ")[2] if " " in cut[:20] else cut)
    if start + _WIDTH < len(text):
        cut = (cut.rpartition(" ")[0] if " " in cut[-20:] else cut) + "…"
    return cut
