"""Finds the words that differ between two texts, in time proportional to their length.

`parts.html` has the macros that show them: `words` for one side, and `rewording` for both.
"""

import difflib
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from teamlore.markdown import line_matcher
from teamlore.model import visible

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_UNSPACED = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_PUNCTUATION = r"!-/:-@\[-^`{-~«»\u2010-\u2027"
# A word is not `\w+`, which would cut a letter from its accent or vowel sign.
_TOKEN = re.compile(rf"[^\s{_PUNCTUATION}{_UNSPACED}]+|[ \t]+|.", re.DOTALL)
# After a difference, this many equal tokens in a row show that the texts agree again.
_AGREEING_TOKENS = 6
# difflib is more exact, but its time grows with the square, so it gets only short passages.
_MOST_TOKENS_FOR_DIFFLIB = 80
# Texts that share less than this part of the shorter one are not versions of each other.
_LEAST_SHARED = 0.3


class Piece(NamedTuple):
    text: str
    is_changed: bool


class _Passage(NamedTuple):
    """A stretch of the old text, and what stands in its place in the new one."""

    old: str
    new: str


def compare(old: str, new: str) -> tuple[list[Piece], list[Piece]]:
    """Cut each text into changed and unchanged pieces, with hidden characters spelled out.

    If the texts have next to nothing in common, no piece is marked, since all would be.
    """
    # Whether a character is hidden depends on its neighbours, so this comes before the cutting.
    old = visible.escaped(old)
    new = visible.escaped(new)
    passages = list(_passages(_TOKEN.findall(old), _TOKEN.findall(new)))
    shared = "".join(passage.old for passage in passages if passage.old == passage.new)
    shorter = min(_letter_count(old), _letter_count(new))
    if not shared or _letter_count(shared) < _LEAST_SHARED * shorter:
        return [Piece(old, False)], [Piece(new, False)]

    old_pieces = [Piece(passage.old, passage.old != passage.new) for passage in passages]
    new_pieces = [Piece(passage.new, passage.old != passage.new) for passage in passages]
    return _joined(old_pieces), _joined(new_pieces)


def by_line(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """Return the pieces of each line."""
    lines: list[list[Piece]] = [[]]
    for piece in pieces:
        for position, text in enumerate(piece.text.split("\n")):
            if position:
                lines.append([])
            if text:
                lines[-1].append(Piece(text, piece.is_changed))
    return lines


def _passages(old: list[str], new: list[str]) -> Iterator[_Passage]:
    old_start = new_start = 0
    while old_start < len(old) or new_start < len(new):
        old_end, new_end = line_matcher.next_run(old, new, old_start, new_start, _AGREEING_TOKENS)
        yield from _refined(old[old_start:old_end], new[new_start:new_end])

        old_start, new_start = old_end, new_end
        while old_start < len(old) and new_start < len(new) and old[old_start] == new[new_start]:
            old_start += 1
            new_start += 1
        same = "".join(old[old_end:old_start])
        yield _Passage(same, same)


def _refined(old: list[str], new: list[str]) -> Iterator[_Passage]:
    """Yield the parts of a passage that differs, where single words may still be the same."""
    if len(old) * len(new) > _MOST_TOKENS_FOR_DIFFLIB**2:
        yield _Passage("".join(old), "".join(new))
        return
    # Spaces are junk, or they would be matched in preference to the words between them.
    matcher = difflib.SequenceMatcher(str.isspace, old, new, autojunk=False)
    for _action, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        yield _Passage("".join(old[old_start:old_end]), "".join(new[new_start:new_end]))


def _joined(pieces: list[Piece]) -> list[Piece]:
    """Join neighbours of one kind. A space between two changed words is marked with them."""
    pieces = [piece for piece in pieces if piece.text]
    for position in range(1, len(pieces) - 1):
        before, piece, after = pieces[position - 1 : position + 2]
        if piece.text == " " and before.is_changed and after.is_changed:
            pieces[position] = Piece(" ", True)
    joined = []
    for is_changed, run in itertools.groupby(pieces, lambda piece: piece.is_changed):
        joined.append(Piece("".join(piece.text for piece in run), is_changed))
    return joined


def _letter_count(text: str) -> int:
    return len("".join(text.split()))
