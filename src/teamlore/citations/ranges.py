"""Fingerprints a range of lines, and finds it again wherever it has shifted to."""

import bisect
from typing import NamedTuple

from teamlore.citations import sketches
from teamlore.citations.fingerprint import Fingerprint, hashed
from teamlore.citations.source import Source

_HEAD = 3
_CONTEXT = 8


class Trace(NamedTuple):
    """What stands where the code stood: whether it resembles it, and how many of its two neighbours are the same."""

    lines: tuple[int, int]
    alike: bool
    neighbours: int


def describe(source: Source, first: int, last: int) -> Fingerprint | None:
    """None for lines with nothing on them."""
    start, end = source.tokens_on(first, last)
    if start == end:
        return None if source.as_words else describe(source.words, first, last)
    texts = source.texts[start:end]
    top, bottom = source.lines_of(start, end)
    fields = Fingerprint(
        code=hashed(texts),
        sketch=sketches.sketch(texts),
        needle=sketches.needle(texts),
        as_words=int(source.as_words),
        above=max(0, top - first),
        below=max(0, last - bottom),
        length=len(texts),
        head=hashed(texts[:_HEAD], 3),
        before=_before(source, start),
        after=_after(source, end),
    )
    return fields._replace(copies=len(_copies(source, fields)))


def find(source: Source, fields: Fingerprint, near: int, is_home: bool) -> tuple[int, int] | None:
    """The lines that hold the same code. Where the file had several copies, the surroundings say which was meant."""
    source = source.words if fields.as_words else source
    copies = _copies(source, fields)

    def surroundings(start: int) -> int:
        return (_before(source, start) == fields.before) + (
            _after(source, start + fields.length) == fields.after
        )

    if not copies:
        return None
    best = max(
        copies,
        key=lambda start: (
            surroundings(start),
            -abs(source.line_at(source.tokens[start].start) - near),
        ),
    )
    if is_home and len(copies) < fields.copies and surroundings(best) < 2:
        return None
    top, bottom = source.lines_of(best, best + fields.length)
    # If other code stands between the old neighbours, this is the same text somewhere else, and the cited one changed.
    old = trace(source, fields) if is_home and surroundings(best) < 2 else None
    is_apart = old and (old.lines[1] < top or bottom < old.lines[0])
    if old and is_apart and old.neighbours + old.alike >= 2 and old.neighbours > surroundings(best):
        return None
    return max(1, top - fields.above), min(source.line_count, bottom + fields.below)


def trace(source: Source, fields: Fingerprint) -> Trace | None:
    """Where the code stood, by its old neighbours or else by likeness. None if nothing is left of it."""
    source = source.words if fields.as_words else source
    total = len(source.texts)
    starts = [at for at in range(total + 1) if _before(source, at) == fields.before]
    ends = [at for at in range(total + 1) if _after(source, at) == fields.after]
    gaps = [
        (start, ends[at]) for start in starts if (at := bisect.bisect_left(ends, start)) < len(ends)
    ]
    gaps = [(start, end) for start, end in gaps if end - start <= 3 * fields.length + 200]
    if any(start == end for start, end in gaps) and len(starts) == 1:
        return None
    if gaps := [(start, end) for start, end in gaps if start < end]:
        start, end = min(gaps, key=lambda gap: abs(gap[1] - gap[0] - fields.length))
        return Trace(source.lines_of(start, end), _resemblance(source, fields, start, end) > 0, 2)
    beside = [*starts, *(max(0, end - fields.length) for end in ends)]
    lines = [at for at in range(total) if _breaks_at(source, at)]
    windows = [at for at in (*beside, *lines[:: max(1, fields.length // 40)]) if at < total]
    scores = {at: _resemblance(source, fields, at, at + fields.length) for at in windows}
    for at in scores.keys() & beside:
        scores[at] += hashed(source.texts[at : at + _HEAD], 3) == fields.head
    best = max(scores, key=lambda at: (scores[at] > 0 and at in beside, scores[at]), default=None)
    if best is None or not scores[best]:
        return None
    return Trace(
        source.lines_of(best, best + fields.length),
        scores[best] > 2 or best in beside,
        int(best in beside),
    )


def _resemblance(source: Source, fields: Fingerprint, start: int, end: int) -> int:
    texts = source.texts[start:end]
    has_needle = sketches.has_needle(" ".join(texts).encode(errors="replace"), fields.needle)
    return sketches.agreement(fields.sketch, sketches.sketch(texts)) + has_needle


def _copies(source: Source, fields: Fingerprint) -> list[int]:
    """Where the same tokens stand as whole lines, or between the same neighbours after lines were joined."""
    texts, length = source.texts, fields.length
    return [
        start
        for start in range(len(texts) - length + 1)
        if hashed(texts[start : start + min(_HEAD, length)], 3) == fields.head
        and (_breaks_at(source, start) or _before(source, start) == fields.before)
        and hashed(texts[start : start + length]) == fields.code
        and (_breaks_at(source, start + length) or _after(source, start + length) == fields.after)
    ]


def _breaks_at(source: Source, at: int) -> bool:
    at += source.texts[at : at + 1] == [","]
    if at in (0, len(source.tokens)):
        return True
    return source.line_at(source.tokens[at - 1].end - 1) < source.line_at(source.tokens[at].start)


def _before(source: Source, at: int) -> int:
    return hashed(source.texts[max(0, at - _CONTEXT) : at], 5)


def _after(source: Source, at: int) -> int:
    return hashed(source.texts[at : at + _CONTEXT], 5)
