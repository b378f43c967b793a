"""Finds the lines that two versions of a file share, quickly even if the file is long."""

import difflib
import itertools
from collections import Counter


class LineMatcher(difflib.SequenceMatcher[str]):
    """difflib alone takes minutes on a long file with many edits.

    This first matches the anchors, lines that occur once in each version, and leaves to difflib
    only the stretches between them.
    """

    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__(None, old, new)
        self.old = old
        self.new = new

    def get_matching_blocks(self) -> list[difflib.Match]:
        anchors = _anchors(self.old, self.new)
        # difflib expects an empty block at the very end.
        final_block = difflib.Match(len(self.old), len(self.new), 0)
        blocks: list[difflib.Match] = []
        old_start = new_start = 0
        for anchor in [*anchors, final_block]:
            stretch = difflib.SequenceMatcher(
                None, self.old[old_start : anchor.a], self.new[new_start : anchor.b]
            )
            for block in stretch.get_matching_blocks()[:-1]:
                _append(blocks, difflib.Match(old_start + block.a, new_start + block.b, block.size))
            _append(blocks, anchor)
            old_start = anchor.a + 1
            new_start = anchor.b + 1
        return blocks


def _append(blocks: list[difflib.Match], block: difflib.Match) -> None:
    """Add the block, or lengthen the last one if the block continues it."""
    if blocks and block.size:
        last = blocks[-1]
        if last.a + last.size == block.a and last.b + last.size == block.b:
            blocks[-1] = last._replace(size=last.size + block.size)
            return
    blocks.append(block)


def _anchors(old: list[str], new: list[str]) -> list[difflib.Match]:
    """Return the lines that occur once in each version and keep their order among such lines."""
    old_counts = Counter(old)
    new_counts = Counter(new)
    new_index_of = {line: index for index, line in enumerate(new)}
    unique = []
    for old_index, line in enumerate(old):
        if old_counts[line] == 1 and new_counts[line] == 1:
            unique.append(difflib.Match(old_index, new_index_of[line], 1))

    # A line has kept its order if no earlier line went past it and no later line came before it.
    new_indexes = [match.b for match in unique]
    highest_so_far = list(itertools.accumulate(new_indexes, max))
    lowest_from_here = list(itertools.accumulate(reversed(new_indexes), min))
    lowest_from_here.reverse()
    anchors = []
    for match, highest, lowest in zip(unique, highest_so_far, lowest_from_here, strict=True):
        if highest == lowest:
            anchors.append(match)
    return anchors
