"""Lines up two versions of a piece, token by token."""

import difflib
import itertools
from typing import NamedTuple

from teamlore.doubt.cited.pieces import Piece

# Matching takes quadratic time, so a longer run of changed lines counts as one edit.
_MOST_MATCHED_TOKENS = 600
# For the same reason, so does all from the first changed line to the last, beyond this many lines.
_MOST_MATCHED_LINES = 3000
# Each edit is weighed against the whole piece. After this many, only terms are compared.
_MOST_EDITS = 300


class Edit(NamedTuple):
    """The indexes of some old tokens, and of those that replace them. Either may be empty."""

    old: range
    new: range


def between(old: Piece, new: Piece) -> list[Edit]:
    """Return the edits in order. Lines are matched first, and then the tokens of those left."""
    if old.texts == new.texts:
        return []
    old_lines, old_starts = _lines(old)
    new_lines, new_starts = _lines(new)
    edits = []
    for lines in _changed_lines(old_lines, new_lines)[:_MOST_EDITS]:
        before = range(old_starts[lines.old.start], old_starts[lines.old.stop])
        after = range(new_starts[lines.new.start], new_starts[lines.new.stop])
        old_texts = old.texts[before.start : before.stop]
        new_texts = new.texts[after.start : after.stop]
        if max(len(before), len(after)) <= _MOST_MATCHED_TOKENS:
            matcher = difflib.SequenceMatcher(None, old_texts, new_texts, autojunk=False)
            edits += _differences(matcher, before.start, after.start)
        elif old_texts != new_texts:
            edits.append(Edit(before, after))
    return edits[:_MOST_EDITS]


def _changed_lines(old: list[str], new: list[str]) -> list[Edit]:
    start = _common_length(old, new)
    tail = _common_length(old[start:][::-1], new[start:][::-1])
    old, new = old[start : len(old) - tail], new[start : len(new) - tail]
    if max(len(old), len(new)) > _MOST_MATCHED_LINES:
        return [Edit(range(start, start + len(old)), range(start, start + len(new)))]
    return _differences(difflib.SequenceMatcher(None, old, new), start, start)


def _common_length(old: list[str], new: list[str]) -> int:
    """Return how many lines at the start are the same."""
    for index, (before, after) in enumerate(zip(old, new, strict=False)):
        if before != after:
            return index
    return min(len(old), len(new))


def _lines(piece: Piece) -> tuple[list[str], list[int]]:
    """Return each line's tokens as one text, and the indexes at which lines start and end."""
    lines = []
    starts = [0]
    for _, indexes in itertools.groupby(range(len(piece.tokens)), piece.line_of):
        texts = [piece.texts[index] for index in indexes]
        lines.append("\0".join(texts))
        starts.append(starts[-1] + len(texts))
    return lines, starts


def _differences(matcher: "difflib.SequenceMatcher[str]", old: int, new: int) -> list[Edit]:
    """Return what a matcher finds to differ, with these offsets added."""
    edits = []
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if tag != "equal":
            before = range(old + old_start, old + old_end)
            edits.append(Edit(before, range(new + new_start, new + new_end)))
    return edits


def line_of(piece: Piece, indexes: range) -> int | None:
    """Return the line of one side of an edit, or None if it falls between two lines."""
    for index in indexes:
        if piece.significant(range(index, index + 1)):
            return piece.line_of(index)
    if indexes:
        return piece.line_of(indexes.start)
    if 0 < indexes.start < len(piece.tokens):
        line = piece.line_of(indexes.start)
        if line == piece.line_of(indexes.start - 1):
            return line
    return None
