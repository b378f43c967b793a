"""Finds the decisions' titles that a series of commits has taken back, and not restored."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.upkeep import reversals


class Match(NamedTuple):
    """A subject and a title that it reverses, and how many words they share."""

    subject_index: int
    title_index: int
    shared_words: int


def matches(subjects: list[str], titles: list[str]) -> Iterator[Match]:
    """Yield the matches in the order of the subjects, which come newest first."""
    chosen = [reversals.chosen_words(title) for title in titles]
    titles_by_word = defaultdict(list)
    for title_index, words in enumerate(chosen):
        for word in words:
            titles_by_word[word].append(title_index)

    for subject_index, swap in _lasting_swaps(subjects):
        concerned = {index for word in swap.gone for index in titles_by_word[word]}
        for title_index in sorted(concerned):
            if reversals.reverses(swap, titles[title_index]):
                yield Match(subject_index, title_index, len(swap.gone & chosen[title_index]))


def _lasting_swaps(subjects: list[str]) -> Iterator[tuple[int, reversals.Swap]]:
    """Yield the commits that take something away which no later one has brought back."""
    restorations: list[set[str]] = []
    for index, subject in _not_reverted(subjects):
        swap = reversals.swap_in(subject)
        if swap and not any(_restores(words, swap) for words in restorations):
            yield index, swap
        if words := reversals.brought_back(subject):
            restorations.append(words)


def _restores(words: set[str], swap: reversals.Swap) -> bool:
    return words <= swap.gone or swap.gone <= words


def _not_reverted(subjects: list[str]) -> Iterator[tuple[int, str]]:
    """Yield each subject with its index, except those that a later commit took back."""
    reverted: set[str] = set()
    for index, subject in enumerate(subjects):
        if subject in reverted:
            reverted.remove(subject)
            continue
        if revert := reversals.REVERT.fullmatch(subject):
            reverted.add(revert[1])
        elif subject.startswith('Reapply "'):
            # This is what git calls the revert of a revert.
            reverted.add(subject.replace("Reapply", "Revert", 1))
        yield index, subject
