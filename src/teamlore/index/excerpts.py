"""Chooses the part of a record's text to send, and cuts it between words."""

import re
from collections.abc import Mapping
from functools import cached_property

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
# A heading or a label that starts with one of these introduces what to do.
_REMEDIES = ("solution", "fix", "remedy", "workaround", "resolution", "what to do", "instead")
# A heading that is longer than this is not repeated above a passage.
_LONGEST_HEADING = 100
# A description is first looked for in this many characters of a body.
_OPENING = 1000
_ITEM_MARKS = ("- ", "* ", "+ ", "| ", "#")


def whole_text(title: str, description: str, body: str) -> str:
    """Return all that a record says below its title."""
    body = body.removeprefix(f"# {title}\n").strip()
    if body in (title, f"# {title}"):
        body = ""
    if description == title or repeats_description(body, description):
        return body
    return f"{description}\n\n{body}".strip()


def repeats_description(body: str, description: str) -> bool:
    """A description that was taken from the body has lost its marks and line breaks."""
    words = description.removesuffix("…").replace("**", "").split()
    wanted = _without_marks(words)
    # It nearly always comes from the opening, and a long body takes time to split.
    opening = body[:_OPENING].rpartition("\n")[0]
    return any(wanted in _without_marks(text.replace("**", "").split()) for text in (opening, body))


def _without_marks(words: list[str]) -> str:
    return " ".join(word for word in words if word not in ("-", "*", ">"))


def shortened(text: str, length: int) -> str:
    """Cut a text after a word, to at most this length with the ellipsis that marks the cut."""
    if len(text) <= length:
        return text
    return _first_words(text, length - len(ELLIPSIS)).rstrip() + ELLIPSIS


def _first_words(text: str, length: int) -> str:
    """Return the words that fit. In a script without spaces, any character ends a word."""
    for end in range(min(length, len(text) - 1), 0, -1):
        if text[end].isspace() or _is_a_word_of_its_own(text[end - 1]):
            return text[:end]
    return ""


def _is_a_word_of_its_own(character: str) -> bool:
    """The index splits Korean as it does Chinese, but Korean has spaces between its words."""
    is_korean = "\uac00" <= character <= "\ud7af"
    return terms.is_unspaced(character) and not is_korean


class Passages:
    """A text in pieces, of which the one numbered `best` has the weightiest of some words."""

    def __init__(self, text: str, title: str, weights: Mapping[str, float]) -> None:
        self._text = text
        starts = _starts_of_pieces(text[:_MOST_CHARACTERS])
        ends = [*starts[1:], min(len(text), _MOST_CHARACTERS)]
        self.pieces = [text[start:end] for start, end in zip(starts, ends, strict=True)]
        self._starts = [*starts, ends[-1]]
        self.best = _best_piece(self.pieces, _without_the_title_s_weight(weights, title))

    def within(self, length: int) -> str:
        """Return the text from the best piece on, in at most this length.

        If that does not reach the remedy which a later heading announces, the two share the room.
        An ellipsis marks each place where text is left out.
        """
        if len(self._text) <= length:
            return self._text
        excerpt, end = self._from(self.best, length)
        remedy = self._remedy
        if remedy is None or remedy + 1 < end:
            return excerpt
        second, _ = self._from(remedy, length * 2 // 3)
        first, _ = self._from(self.best, length - len(second), before=remedy)
        return first.removesuffix(ELLIPSIS) + second

    def _from(self, first: int, length: int, before: int | None = None) -> tuple[str, int]:
        """Return the excerpt that starts at a piece, and the number of the piece after it."""
        opening = self._opening(first)
        room = length - len(opening) - len(f" {ELLIPSIS}")
        start = self._starts[first]
        end = first
        while end < (before or len(self.pieces)) and self._starts[end + 1] - start <= room:
            end += 1
        if self._starts[end] == len(self._text):
            return opening + self._text[start:], end
        while end > first and _introduces(self.pieces[end - 1]):
            end -= 1
        if self._starts[end] - start < room // 2 and end != before:
            cut = shortened(self._text[start : start + length], max(1, room))
            return opening + cut.removesuffix(ELLIPSIS) + ELLIPSIS, end
        return f"{opening}{self._text[start : self._starts[end]].rstrip()} {ELLIPSIS}", end

    def _opening(self, first: int) -> str:
        """Return what stands before an excerpt. Its section's heading may reverse its meaning."""
        if first == 0:
            return ""
        if not _introduces(self.pieces[first]):
            for number in reversed(range(first)):
                piece = self.pieces[number].strip()
                is_next_to_it = number == first - 1 and _introduces(piece)
                heading = piece.partition("\n")[0]
                if (is_next_to_it or piece.startswith("#")) and len(heading) <= _LONGEST_HEADING:
                    gap = "" if is_next_to_it else f"{ELLIPSIS} "
                    return f"{ELLIPSIS} {heading}\n\n{gap}"
        return f"{ELLIPSIS} "

    @cached_property
    def _remedy(self) -> int | None:
        """The first piece from the best on that announces a remedy, unless that is the best."""
        for later in range(self.best, len(self.pieces)):
            piece = self.pieces[later].lstrip()
            label = piece.lstrip("#* ").lower().removeprefix("the ")
            is_marked = piece.startswith(("#", "**")) or _introduces(piece)
            if is_marked and label.startswith(_REMEDIES):
                return later if later > self.best else None
        return None


def _without_the_title_s_weight(weights: Mapping[str, float], title: str) -> dict[str, float]:
    """Return each word's weight by what to search for. The title is sent anyway."""
    indexed_title = terms.spaced(title)
    by_needle = {}
    for word, weight in weights.items():
        needle = terms.needle(word)
        # A longer word may be part of an identifier, and some scripts have no spaces.
        if not needle.endswith(" "):
            needle = needle.lstrip()
        if needle in indexed_title:
            weight *= _SHARE_FOR_A_TITLE_WORD
        by_needle[needle] = weight
    return by_needle


def _best_piece(pieces: list[str], weight_by_needle: dict[str, float]) -> int:
    """Return the number of the first piece with the most weight. The next piece adds a half."""
    if not weight_by_needle:
        return 0
    found = []
    for text in pieces:
        piece = terms.spaced(text)
        found.append({needle for needle in weight_by_needle if needle in piece})
    found.append(set())

    def score(number: int) -> float:
        own = sum(weight_by_needle[needle] for needle in found[number])
        following = sum(weight_by_needle[needle] for needle in found[number + 1] - found[number])
        return own + following / 2

    return max(range(len(pieces)), key=score)


def _introduces(piece: str) -> bool:
    piece = piece.strip()
    return "\n" not in piece and (piece.startswith("#") or piece.rstrip("*").endswith(":"))


def _starts_of_pieces(text: str) -> list[int]:
    """Return where a passage may start or end: at paragraphs, and within the long ones."""
    starts = []
    offset = 0
    is_in_code = False
    for paragraph in text.split("\n\n"):
        if paragraph.strip() and not is_in_code:
            starts += [offset + start for start in _starts_within(paragraph)]
        if paragraph.count("```") % 2:
            is_in_code = not is_in_code
        offset += len(paragraph) + len("\n\n")
    return starts or [0]


def _starts_within(paragraph: str) -> list[int]:
    if len(paragraph) <= _LONGEST_PIECE or "```" in paragraph:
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
