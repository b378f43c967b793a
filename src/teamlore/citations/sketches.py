"""Recognises code again from a few committed digits, when git no longer has the old text.

A sketch is a MinHash of the code's words: the more words two pieces of code share, the more slots
of their sketches agree. A needle stands for the code's longest word, and is enough to pass over
most files without parsing them.
"""

import functools
import hashlib
import re
import struct
import zlib
from collections.abc import Iterable

# A slot is one hexadecimal digit of a sketch.
_SLOTS = 12
_SLOT_BITS = 4
_SLOT_MASK = 0xF
# This many slots agree when two pieces of code share about half of their words.
_LEAST_AGREEMENT = 7

# A needle has the word's length in its high bits, and a checksum in these low bits.
_CHECKSUM_BITS = 16
_CHECKSUM_MASK = 0xFFFF
_LONG_WORD = r"[A-Za-z_][A-Za-z0-9_]{3,200}"
# After a backslash, the first letter belongs to an escape such as `\n`.
_LONG_WORD_IN_TEXT = rf"(?<![\w\\]){_LONG_WORD}\b"

_KEYWORD_TEXT = """
and as async await bool class const def do else end export false False fn for from func function
if import in int is let mut new nil None not null or private pub public return self static str
string this true True var void while
"""
_KEYWORDS = frozenset(_KEYWORD_TEXT.split())


def sketch(texts: Iterable[str], own_name: str = "") -> int:
    """Return the sketch of some tokens. A symbol's own name proves nothing, so it is left out."""
    words = set()
    for text in set(texts):
        words.update(re.findall(r"\w+", text))
    words -= _KEYWORDS
    words.discard(own_name)

    hashes_by_word = [_hash_for_each_slot(word) for word in words]
    hashes_by_slot = zip(*hashes_by_word, strict=True)
    digits = 0
    for slot, hashes in enumerate(hashes_by_slot):
        digit = min(hashes) & _SLOT_MASK
        digits |= digit << (_SLOT_BITS * slot)
    return digits


@functools.lru_cache(maxsize=100_000)
def _hash_for_each_slot(word: str) -> tuple[int, ...]:
    digest = hashlib.sha512(word.encode(errors="replace")).digest()
    return struct.unpack_from(f">{_SLOTS}I", digest)


def agreement(cited_sketch: int, other_sketch: int) -> int:
    """Return how many slots agree, or 0 if that is too few for the code to be alike."""
    has_no_words = cited_sketch == 0
    if has_no_words:
        return 0
    differences = cited_sketch ^ other_sketch
    agreeing = 0
    for slot in range(_SLOTS):
        difference = (differences >> (_SLOT_BITS * slot)) & _SLOT_MASK
        if difference == 0:
            agreeing += 1
    if agreeing < _LEAST_AGREEMENT:
        return 0
    return agreeing


def needle(texts: Iterable[str]) -> int:
    """Return the needle of some tokens, or 0 if they have no long word."""
    distinct = set(texts) - _KEYWORDS
    # A name is safer than a word of a string, which wrapping may split.
    words = [text for text in distinct if re.fullmatch(_LONG_WORD, text)]
    if not words:
        for text in distinct:
            words += re.findall(_LONG_WORD_IN_TEXT, text)
    if not words:
        return 0
    longest = max(words, key=lambda word: (len(word), word))
    return _needle_of(longest.encode())


def has_needle(data: bytes, wanted: int) -> bool:
    """Say whether the data has a word with this needle."""
    if not wanted:
        return False
    length = wanted >> _CHECKSUM_BITS
    word_of_that_length = rb"\b[A-Za-z_]\w{%d}\b" % (length - 1)
    words = set(re.findall(word_of_that_length, data))
    return any(_needle_of(word) == wanted for word in words)


def _needle_of(word: bytes) -> int:
    checksum = zlib.crc32(word) & _CHECKSUM_MASK
    return (len(word) << _CHECKSUM_BITS) | checksum
