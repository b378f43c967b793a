"""Finds the lines that two versions of a file share, in time proportional to their length.

difflib's time grows with the cube of the length at worst, so it gets only short stretches. A long
one is first cut at anchors: lines that are taken to be the same in both versions.
"""

import bisect
import difflib
import functools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

# A line's index in the old version, and in the new one.
_Pair = tuple[int, int]
_FindAnchors = Callable[[list[str], list[str]], list[_Pair]]

_MOST_LINES_FOR_DIFFLIB = 40
# Among lines that repeat, this many in a row show that the versions agree again.
_AGREEING_LINES = 8


class LineMatcher(difflib.SequenceMatcher[str]):
    """Gives difflib's opcodes for two lists of lines, however long they are."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__(None, old, new)
        self.old = old
        self.new = new

    def get_matching_blocks(self) -> list[difflib.Match]:
        blocks: list[difflib.Match] = []
        for old_index, new_index in _shared_lines(self.old, self.new):
            _append(blocks, old_index, new_index)
        # difflib expects an empty block at the very end.
        return [*blocks, difflib.Match(len(self.old), len(self.new), 0)]


def _append(blocks: list[difflib.Match], old_index: int, new_index: int) -> None:
    """Add a line as a block, or lengthen the last block if the line continues it."""
    if blocks:
        last = blocks[-1]
        if last.a + last.size == old_index and last.b + last.size == new_index:
            blocks[-1] = difflib.Match(last.a, last.b, last.size + 1)
            return
    blocks.append(difflib.Match(old_index, new_index, 1))


def _shared_lines(old: list[str], new: list[str]) -> list[_Pair]:
    by_runs = [
        functools.partial(_nearest_runs, length=_AGREEING_LINES),
        functools.partial(_nearest_runs, length=1),
    ]
    # A line that repeats in the file may be unique between two anchors, hence the second round.
    pairs = _around_anchors(old, new, [_unique_lines, _unique_lines, *by_runs])
    if _is_short(old, new):
        return pairs
    # One unique line that has moved past a thousand repeated ones is a poor anchor.
    return max(pairs, _around_anchors(old, new, by_runs), key=len)


def _around_anchors(old: list[str], new: list[str], ways: Sequence[_FindAnchors]) -> list[_Pair]:
    """Find anchors in the first way, and leave the stretches between them to the other ways."""
    find_anchors, *other_ways = ways
    end = (len(old), len(new))
    pairs = []
    old_start = new_start = 0
    for old_end, new_end in [*find_anchors(old, new), end]:
        stretch = _in_stretch(old[old_start:old_end], new[new_start:new_end], other_ways)
        for old_index, new_index in stretch:
            pairs.append((old_start + old_index, new_start + new_index))
        pairs.append((old_end, new_end))
        old_start = old_end + 1
        new_start = new_end + 1
    return pairs[:-1]


def _in_stretch(old: list[str], new: list[str], ways: Sequence[_FindAnchors]) -> list[_Pair]:
    if not ways or set(old).isdisjoint(new):
        return []
    if old == new:
        return [(index, index) for index in range(len(old))]
    if _is_short(old, new):
        return list(_by_difflib(old, new))
    return _around_anchors(old, new, ways)


def _is_short(old: list[str], new: list[str]) -> bool:
    return len(old) * len(new) <= _MOST_LINES_FOR_DIFFLIB**2


def _by_difflib(old: list[str], new: list[str]) -> Iterator[_Pair]:
    for block in difflib.SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
        for offset in range(block.size):
            yield block.a + offset, block.b + offset


def _unique_lines(old: list[str], new: list[str]) -> list[_Pair]:
    """Return as many as keep their order, of the lines that occur once in each version."""
    old_counts = Counter(old)
    new_counts = Counter(new)
    old_index_of = {line: index for index, line in enumerate(old)}
    unique = []
    for new_index, line in enumerate(new):
        if old_counts[line] == 1 and new_counts[line] == 1:
            unique.append((old_index_of[line], new_index))
    return _longest_in_order(unique)


def _longest_in_order(pairs: list[_Pair]) -> list[_Pair]:
    """Return the longest subsequence whose old indexes rise too. This is patience sorting.

    Of two lines that have changed places, the one that came first stays, as in difflib.
    """
    # `ends[n]` is the lowest pair that ends a rising subsequence of n + 1 pairs.
    ends: list[_Pair] = []
    previous: dict[_Pair, _Pair] = {}
    for pair in pairs:
        place = bisect.bisect_left(ends, pair)
        if place > 0:
            previous[pair] = ends[place - 1]
        if place == len(ends):
            ends.append(pair)
        else:
            ends[place] = pair

    backwards = ends[-1:]
    while backwards and backwards[-1] in previous:
        backwards.append(previous[backwards[-1]])
    return backwards[::-1]


def _nearest_runs(old: list[str], new: list[str], length: int) -> list[_Pair]:
    """Follow both versions, and after each difference go on from the nearest shared run."""
    pairs = []
    old_index = new_index = 0
    while old_index < len(old) and new_index < len(new):
        if old[old_index] == new[new_index]:
            pairs.append((old_index, new_index))
            old_index += 1
            new_index += 1
        else:
            old_index, new_index = next_run(old, new, old_index, new_index, length)
    return pairs


def next_run(old: list[str], new: list[str], old_start: int, new_start: int, length: int) -> _Pair:
    """Return the nearest places at which both versions have the same run, or else their ends.

    It looks no further ahead than it then moves, which keeps the whole comparison linear.
    """
    in_old: dict[tuple[str, ...], int] = {}
    in_new: dict[tuple[str, ...], int] = {}
    for distance in range(max(len(old) - old_start, len(new) - new_start)):
        old_index = min(old_start + distance, len(old))
        new_index = min(new_start + distance, len(new))
        old_run = tuple(old[old_index : old_index + length])
        new_run = tuple(new[new_index : new_index + length])
        in_old.setdefault(old_run, old_index)
        in_new.setdefault(new_run, new_index)
        for run in (old_run, new_run):
            if run in in_old and run in in_new:
                return in_old[run], in_new[run]
    return len(old), len(new)
