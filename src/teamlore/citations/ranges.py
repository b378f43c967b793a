"""Fingerprints a range of lines, and finds it again wherever it has shifted to.

A position here is an index into the file's tokens. A range's two neighbours are the few tokens
just before it and just after it.
"""

import bisect
from typing import NamedTuple

from teamlore.citations import sketches
from teamlore.citations.fingerprint import HEAD_DIGITS, NEIGHBOUR_DIGITS, Fingerprint, hash_texts
from teamlore.citations.source import LineRange, Source

# How many tokens go into the fingerprint's `head`, and into each of `before` and `after`.
_HEAD_TOKENS = 3
NEIGHBOUR_TOKENS = 8
_BOTH_NEIGHBOURS = 2
# What stands between the old neighbours is the old range only up to this many times its length,
# plus this many tokens.
_MOST_GROWTH_FACTOR = 3
_MOST_GROWTH_TOKENS = 200
# A long range is tried at fewer lines: the step grows by one line for this many of its tokens.
_TOKENS_PER_STEP = 40
# The needle and the head give a point each, so a higher score means that the sketches agree.
_BEST_SCORE_WITHOUT_SKETCH = 2


class Trace(NamedTuple):
    """What stands where the cited code stood."""

    lines: LineRange
    is_alike: bool
    same_neighbours: int


def describe(source: Source, first: int, last: int) -> Fingerprint | None:
    """Return the fingerprint of some lines, or None if there is nothing on them."""
    start, end = source.tokens_on_lines((first, last))
    if start == end:
        if source.as_words:
            return None
        return describe(source.word_by_word, first, last)
    texts = source.texts[start:end]
    code_lines = source.lines_of_tokens(start, end)
    fields = Fingerprint(
        code=hash_texts(texts),
        sketch=sketches.sketch(texts),
        needle=sketches.needle(texts),
        as_words=int(source.as_words),
        above=max(0, code_lines.first - first),
        below=max(0, last - code_lines.last),
        length=len(texts),
        head=hash_texts(texts[:_HEAD_TOKENS], HEAD_DIGITS),
        before=_hash_before(source, start),
        after=_hash_after(source, end),
    )
    return fields._replace(copies=len(_exact_copies(source, fields)))


def find(
    source: Source, fields: Fingerprint, near_line: int, is_cited_file: bool
) -> LineRange | None:
    """Return the lines that hold exactly the cited code, or None."""
    if fields.as_words:
        source = source.word_by_word
    start = position(source, fields, near_line, is_cited_file)
    if start is None:
        return None
    return lines_at(source, fields, start)


def position(
    source: Source, fields: Fingerprint, near_line: int, is_cited_file: bool
) -> int | None:
    """Return where exactly the cited tokens start, or None.

    Among several copies, the neighbours say which one was meant, and then the distance.
    """
    copies = _exact_copies(source, fields)
    if not copies:
        return None

    def fit(start: int) -> tuple[int, int]:
        line = source.line_at(source.tokens[start].start)
        return _count_same_neighbours(source, fields, start), -abs(line - near_line)

    best = max(copies, key=fit)
    if is_cited_file and _is_another_copy(source, fields, best, len(copies)):
        return None
    return best


def lines_at(source: Source, fields: Fingerprint, start: int) -> LineRange:
    """Return the lines of the cited tokens at this position, with those that were cited around."""
    lines = source.lines_of_tokens(start, start + fields.length)
    first = max(1, lines.first - fields.above)
    last = min(source.line_count, lines.last + fields.below)
    return LineRange(first, last)


def _is_another_copy(source: Source, fields: Fingerprint, start: int, copy_count: int) -> bool:
    """Say whether the tokens at `start` only repeat the cited ones, which changed or went."""
    same_neighbours = _count_same_neighbours(source, fields, start)
    if same_neighbours == _BOTH_NEIGHBOURS:
        return False
    if copy_count < fields.copies:
        # The copy that is gone may be the cited one.
        return True
    # If other code stands between the old neighbours, this is the same text somewhere else.
    old_place = trace(source, fields)
    if old_place is None:
        return False
    lines = source.lines_of_tokens(start, start + fields.length)
    is_apart = old_place.lines.last < lines.first or lines.last < old_place.lines.first
    return is_apart and old_place.same_neighbours > same_neighbours


def trace(source: Source, fields: Fingerprint) -> Trace | None:
    """Find where changed code stood, by its old neighbours or else by likeness.

    Return None if nothing is left of it.
    """
    if fields.as_words:
        source = source.word_by_word
    starts, ends = neighbours(source, fields)

    gaps = _gaps_between_neighbours(fields, starts, ends)
    filled_gaps = [gap for gap in gaps if len(gap) > 0]
    if filled_gaps:
        gap = min(filled_gaps, key=lambda gap: abs(len(gap) - fields.length))
        return Trace(
            lines=source.lines_of_tokens(gap.start, gap.stop),
            is_alike=_resemblance(source, fields, gap.start, gap.stop) > 0,
            same_neighbours=_BOTH_NEIGHBOURS,
        )
    if gaps and len(starts) == 1:
        # The neighbours now touch each other, so the code was deleted.
        return None
    beside_a_neighbour = starts + [max(0, end - fields.length) for end in ends]
    return _trace_by_likeness(source, fields, beside_a_neighbour)


def neighbours(source: Source, fields: Fingerprint) -> tuple[list[int], list[int]]:
    """Return the positions that follow the old neighbour above, and those of the one below."""
    positions = range(len(source.texts) + 1)
    starts = [start for start in positions if _hash_before(source, start) == fields.before]
    ends = [end for end in positions if _hash_after(source, end) == fields.after]
    return starts, ends


def _gaps_between_neighbours(
    fields: Fingerprint, starts: list[int], ends: list[int]
) -> list[range]:
    """Pair each start with the first end that follows it, unless they are too far apart."""
    longest = _MOST_GROWTH_FACTOR * fields.length + _MOST_GROWTH_TOKENS
    gaps = []
    for start in starts:
        index = bisect.bisect_left(ends, start)
        if index < len(ends) and ends[index] - start <= longest:
            gaps.append(range(start, ends[index]))
    return gaps


def _trace_by_likeness(
    source: Source, fields: Fingerprint, beside_a_neighbour: list[int]
) -> Trace | None:
    """Return the stretch of the old length that is most like the cited code.

    One that starts beside an old neighbour wins if it is alike at all.
    """
    token_count = len(source.texts)
    anchored_scores = {}
    for start in beside_a_neighbour:
        if start < token_count:
            score = _resemblance(source, fields, start, start + fields.length)
            head = source.texts[start : start + _HEAD_TOKENS]
            if hash_texts(head, HEAD_DIGITS) == fields.head:
                score += 1
            anchored_scores[start] = score
    best = _best_start(anchored_scores)
    if best is not None:
        lines = source.lines_of_tokens(best, best + fields.length)
        return Trace(lines, is_alike=True, same_neighbours=1)

    line_starts = [start for start in range(token_count) if _is_line_boundary(source, start)]
    step = max(1, fields.length // _TOKENS_PER_STEP)
    scores = {}
    for start in line_starts[::step]:
        scores[start] = _resemblance(source, fields, start, start + fields.length)
    best = _best_start(scores)
    if best is None:
        return None
    lines = source.lines_of_tokens(best, best + fields.length)
    return Trace(lines, is_alike=scores[best] > _BEST_SCORE_WITHOUT_SKETCH, same_neighbours=0)


def _best_start(scores: dict[int, int]) -> int | None:
    """Return the first start with the highest score, or None if none has scored."""
    if not any(scores.values()):
        return None
    return max(scores, key=lambda start: scores[start])


def _resemblance(source: Source, fields: Fingerprint, start: int, end: int) -> int:
    """Score some tokens: a point for each slot in which the sketches agree, and for the needle."""
    texts = source.texts[start:end]
    score = sketches.agreement(fields.sketch, sketches.sketch(texts))
    data = " ".join(texts).encode(errors="replace")
    if sketches.has_needle(data, fields.needle):
        score += 1
    return score


def _exact_copies(source: Source, fields: Fingerprint) -> list[int]:
    """Return each position at which the cited tokens stand.

    They must stand as whole lines, or beside the same neighbours after lines were joined.
    """
    texts = source.texts
    head_length = min(_HEAD_TOKENS, fields.length)
    copies = []
    for start in range(len(texts) - fields.length + 1):
        # The cheapest test comes first.
        if hash_texts(texts[start : start + head_length], HEAD_DIGITS) != fields.head:
            continue
        if not _is_line_boundary(source, start) and _hash_before(source, start) != fields.before:
            continue
        end = start + fields.length
        if hash_texts(texts[start:end]) != fields.code:
            continue
        if _is_line_boundary(source, end) or _hash_after(source, end) == fields.after:
            copies.append(start)
    return copies


def _is_line_boundary(source: Source, position: int) -> bool:
    """Say whether a line ends just before this token, or just after it if it is a comma."""
    tokens = source.tokens
    if position < len(tokens) and tokens[position].text == ",":
        position += 1
    if position in (0, len(tokens)):
        return True
    previous_line = source.line_at(tokens[position - 1].end - 1)
    return previous_line < source.line_at(tokens[position].start)


def _count_same_neighbours(source: Source, fields: Fingerprint, start: int) -> int:
    count = 0
    if _hash_before(source, start) == fields.before:
        count += 1
    if _hash_after(source, start + fields.length) == fields.after:
        count += 1
    return count


def _hash_before(source: Source, position: int) -> int:
    start = max(0, position - NEIGHBOUR_TOKENS)
    return hash_texts(source.texts[start:position], NEIGHBOUR_DIGITS)


def _hash_after(source: Source, position: int) -> int:
    end = position + NEIGHBOUR_TOKENS
    return hash_texts(source.texts[position:end], NEIGHBOUR_DIGITS)
