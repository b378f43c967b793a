"""Chooses the part of a record's text to send, and cuts it between words."""

import re
from collections.abc import Mapping

from teamlore.index import terms

ELLIPSIS = "…"
# Only this much of a text is searched for the best passage, as in the ranker.
_MOST_CHARACTERS = 100_000
# A longer paragraph is divided into its items, rows or sentences.
_LONGEST_PIECE = 240
# A sentence is divided only if it is longer than this, as a pasted list of words may be.
_LONGEST_SENTENCE = 400
# Of a word that stands in the title, this share of the weight is left to find a passage with.
_SHARE_FOR_A_TITLE_WORD = 0.25
_ITEM_MARKS = ("- ", "* ", "+ ", "| ", "#")


def shortened(text: str, length: int) -> str:
    """Cut a text after a word, to at most this length with the ellipsis that marks the cut."""
    if len(text) <= length:
        return text
    return _first_words(text, length - len(ELLIPSIS)).rstrip() + ELLIPSIS


def _first_words(text: str, length: int) -> str:
    """Return the words that fit. In a script without spaces, any character ends a word."""
    for end in range(min(length, len(text) - 1), 0, -1):
        if text[end].isspace() or terms.is_unspaced(text[end - 1]):
            return text[:end]
    return ""


def passage(text: str, title: str, weights: Mapping[str, float], length: int) -> str:
    """Return the stretch of at most this length that has the weightiest of the words.

    It starts where the match does, since what to do about a problem follows its description.
    An ellipsis marks each end at which text is left out.
    """
    if len(text) <= length:
        return text
    starts = _starts_of_pieces(text[:_MOST_CHARACTERS])
    first = _best_piece(text, starts, _without_the_title_s_weight(weights, title))
    # A heading, or a line such as `To fix it:`, says what the piece below it is about.
    if first and _introduces(text[starts[first - 1] : starts[first]]):
        first -= 1
    start = starts[first]
    opening = f"{ELLIPSIS} " if start else ""
    room = length - len(opening)
    if len(text) - start <= room:
        return opening + text[start:]
    ends = [end for end in starts[first + 1 :] if room // 2 < end - start < room - 1]
    if not ends:
        return opening + shortened(text[start:], room)
    return f"{opening}{text[start : ends[-1]].rstrip()} {ELLIPSIS}"


def _without_the_title_s_weight(weights: Mapping[str, float], title: str) -> dict[str, float]:
    """Return each word's weight by what to search for. The title is sent anyway."""
    indexed_title = terms.for_index(title)
    by_needle = {}
    for word, weight in weights.items():
        needle = terms.needle(word)
        if needle in indexed_title:
            weight *= _SHARE_FOR_A_TITLE_WORD
        by_needle[needle] = weight
    return by_needle


def _best_piece(text: str, starts: list[int], weight_by_needle: dict[str, float]) -> int:
    """Return the number of the first piece with the most weight. The next piece adds a half."""
    ends = [*starts[1:], min(len(text), _MOST_CHARACTERS)]
    found = []
    for start, end in zip(starts, ends, strict=True):
        piece = terms.for_index(text[start:end])
        found.append({needle for needle in weight_by_needle if needle in piece})
    found.append(set())

    def score(number: int) -> float:
        own = sum(weight_by_needle[needle] for needle in found[number])
        following = sum(weight_by_needle[needle] for needle in found[number + 1] - found[number])
        return own + following / 2

    return max(range(len(starts)), key=score)


def _introduces(piece: str) -> bool:
    piece = piece.strip()
    return "\n" not in piece and (piece.startswith("#") or piece.rstrip("*").endswith(":"))


def _starts_of_pieces(text: str) -> list[int]:
    """Return where a passage may start or end: at paragraphs, and within the long ones."""
    starts = []
    offset = 0
    for paragraph in text.split("\n\n"):
        if paragraph.strip():
            starts += [offset + start for start in _starts_within(paragraph)]
        offset += len(paragraph) + len("\n\n")
    return starts or [0]


def _starts_within(paragraph: str) -> list[int]:
    if len(paragraph) <= _LONGEST_PIECE:
        return [0]
    starts = {0}
    line_start = 0
    for line in paragraph.split("\n"):
        item = line.lstrip()
        if item.startswith(_ITEM_MARKS) or item.partition(". ")[0].isdigit():
            starts.add(line_start)
        line_start += len(line) + 1
    # A sentence ends in a letter or bracket, so that `1. ` does not end one.
    for end in re.finditer(r"\D[.!?]\s+|。", paragraph):
        starts.add(end.end())
    starts.discard(len(paragraph))
    return _with_long_sentences_divided(paragraph, sorted(starts))


def _with_long_sentences_divided(paragraph: str, starts: list[int]) -> list[int]:
    divided = []
    for start, end in zip(starts, [*starts[1:], len(paragraph)], strict=True):
        divided.append(start)
        while end - start > _LONGEST_SENTENCE:
            words = _first_words(paragraph[start : start + _LONGEST_SENTENCE], _LONGEST_PIECE)
            if not words:
                break
            start += len(words)
            divided.append(start)
    return divided
