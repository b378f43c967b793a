"""The words and numbers of a text, in the form that `likeness` compares.

A word is a checksum of its stem, which is the same in every process.
"""

import functools
import re
import zlib

from teamlore.index import terms

_NEGATING_WORDS = "not never no cannot avoid stop without don doesn t always must не"
_NUMBER_WORDS = "two three four five six seven eight nine ten"
_DIGITS_OF = {word: str(number) for number, word in enumerate(_NUMBER_WORDS.split(), 2)}
# Negations and numbers are compared apart from the other words.
_IGNORED_WORDS = terms.STOP_WORDS.union(_NEGATING_WORDS.split(), _DIGITS_OF)
# `3`, `1.5` and `v2.1`, but not `2026-03-04`, `12:30` or `#17`.
_QUANTITY = re.compile(r"(?<![\w#.:/-])v?(\d+(?:[.,]\d+)*)(?![\d:/-]|[.,]\d)")
_LETTERS = re.compile(r"[^\W\d_]+")


def numbers(text: str) -> frozenset[str]:
    """Return the text's quantities and versions, but no dates or ticket numbers."""
    quantities = _QUANTITY.findall(text)
    for word in re.findall(r"[a-z]+", text.lower()):
        if word in _DIGITS_OF:
            quantities.append(_DIGITS_OF[word])
    return frozenset(quantities)


def distinct(text: str) -> frozenset[int]:
    """Return the set of the text's telling words."""
    return frozenset(in_order(text))


def in_order(text: str) -> list[int]:
    """Return the text's telling words in order, with repeats."""
    if text.isascii():
        chunks = text.lower().split()
    else:
        chunks = terms.for_index(text).split()
    words: list[int] = []
    for chunk in chunks:
        words += _words_in_chunk(chunk)
    return words


@functools.lru_cache(maxsize=200_000)
def _words_in_chunk(chunk: str) -> tuple[int, ...]:
    """Return a checksum for the stem of each telling word in a text without spaces."""
    checksums = []
    for word in _LETTERS.findall(chunk.replace("++", "pp").replace("c#", "csharp")):
        if word not in _IGNORED_WORDS:
            checksums.append(zlib.crc32(terms.stem(word).encode()))
    return tuple(checksums)
