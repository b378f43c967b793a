"""Recognises code again from a few committed digits, when git no longer has the old text."""

import functools
import hashlib
import re
import struct
import zlib
from collections.abc import Iterable

_SLOTS = 12
_ALIKE = 7
_WORD = r"[A-Za-z_][A-Za-z0-9_]{3,200}"
_KEYWORD_TEXT = """
and as async await bool class const def do else end export false False fn for from func function if import in int
is let mut new nil None not null or private pub public return self static str string this true True var void while
"""
_KEYWORDS = frozenset(_KEYWORD_TEXT.split())


def sketch(texts: Iterable[str], but: str = "") -> int:
    """A MinHash of the code's words, one hexadecimal digit a slot. `but` is its own name, which proves nothing."""
    words = {word for text in set(texts) for word in re.findall(r"\w+", text)} - _KEYWORDS - {but}
    slots = zip(*map(_hashes, words), strict=True)
    return sum((min(slot) & 15) << (4 * number) for number, slot in enumerate(slots))


@functools.lru_cache(maxsize=100_000)
def _hashes(word: str) -> tuple[int, ...]:
    return struct.unpack(
        f">{_SLOTS}I", hashlib.sha512(word.encode(errors="replace")).digest()[: 4 * _SLOTS]
    )


def agreement(one: int, other: int) -> int:
    """How many slots agree, or 0 if too few for the two to share about half of their words."""
    equal = sum((one ^ other) >> (4 * number) & 15 == 0 for number in range(_SLOTS))
    return equal if one and equal >= _ALIKE else 0


def needle(texts: Iterable[str]) -> int:
    """The length and checksum of the code's longest word: enough to pass over most files without parsing them."""
    distinct = set(texts) - _KEYWORDS
    # A name is safer than a word of a string, which wrapping may split.
    words = [text for text in distinct if re.fullmatch(_WORD, text)]
    words = words or [
        word for text in distinct for word in re.findall(rf"(?<![\w\\]){_WORD}\b", text)
    ]
    return _needle_of(max(words, key=lambda word: (len(word), word)).encode()) if words else 0


def has_needle(data: bytes, wanted: int) -> bool:
    words = re.findall(rb"\b[A-Za-z_]\w{%d}\b" % ((wanted >> 16) - 1), data) if wanted else ()
    return any(_needle_of(word) == wanted for word in set(words))


def _needle_of(word: bytes) -> int:
    return len(word) << 16 | zlib.crc32(word) & 0xFFFF
