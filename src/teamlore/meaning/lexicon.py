"""The installed model: a SQLite file of word pieces, each with a weight and a vector of one byte a dimension.

A vector is stored as 128 + SCALE * x for each x of a unit vector, so that `math.dist` can compare two at C's speed.
"""

import math
import os
import re
import sqlite3
import unicodedata
from collections.abc import Sequence

from teamlore.system.project import data_home

SCALE = 400
_LONGEST_PIECE = 16
_MOST_QUERY_WORDS = 48
_SIGNS = b"0" * 128 + b"1" * 128
Piece = tuple[float, bytes]


def location() -> str:
    return os.path.join(data_home(), "model.sqlite")


def identity() -> str:
    """Changes whenever the model does. Empty without one."""
    try:
        status = os.stat(location())
    except OSError:
        return ""
    return f"{status.st_mtime_ns}-{status.st_size}"


def words(text: str) -> list[str]:
    """From text that is already lower-case. Numbers and single letters mean little on their own."""
    if text.isascii():
        return re.findall(r"[a-z]{2,24}", text)
    return re.findall(r"[^\W\d_]{2,24}", plain(text))


def plain(text: str) -> str:
    return unicodedata.normalize(
        "NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    )


def script_of(word: str) -> str:
    return "LATIN" if word.isascii() else unicodedata.name(word[-1], "?").partition(" ")[0]


def cosine(query: Sequence[float], vector: bytes) -> float:
    return 1 - (math.dist(query, vector) / SCALE) ** 2 / 2


def signs(vector: bytes) -> bytes:
    """One bit a dimension: enough to find the nearest few among many."""
    return int(vector.translate(_SIGNS) or b"0", 2).to_bytes(-(-len(vector) // 8))


class Lexicon:
    """Raises `sqlite3.DatabaseError` if the file is damaged."""

    def __init__(self) -> None:
        self._db = sqlite3.connect(location())
        try:
            self.about: dict[str, str] = dict(self._db.execute("SELECT key, value FROM about"))
        except sqlite3.DatabaseError:
            self._db.close()
            raise
        self._scripts = self.about["scripts"].split()

    def close(self) -> None:
        self._db.close()

    def knows_most_of(self, found: Sequence[str]) -> bool:
        """A model for English spells a Russian word letter by letter, and that means nothing."""
        unknown = sum(script_of(word) not in self._scripts for word in found if not word.isascii())
        return unknown * 4 < len(found)

    def pieces(self, word: str) -> list[Piece]:
        """The longest pieces from the left, as WordPiece takes them. Together they weigh as one word."""
        if script_of(word) not in self._scripts:
            return []
        found, start = [], 0
        while start < len(word):
            mark = "##" if start else ""
            options = [
                mark + word[start:end]
                for end in range(start + 1, min(len(word), start + _LONGEST_PIECE) + 1)
            ]
            sql = f"SELECT * FROM pieces WHERE piece IN ({','.join('?' * len(options))}) ORDER BY piece DESC LIMIT 1"
            row = self._db.execute(sql, options).fetchone()
            start += len(row[0]) - len(mark) if row else 1
            found += [row[1:]] if row else []
        return [(weight / math.sqrt(len(found)), vector) for weight, vector in found]

    def query(self, found: Sequence[str]) -> tuple[float, ...] | None:
        """The vector of these words on the stored scale, or None where the model cannot say."""
        found = list(dict.fromkeys(found))[:_MOST_QUERY_WORDS]
        pieces = [piece for word in found for piece in self.pieces(word)]
        if not pieces or not self.knows_most_of(found):
            return None
        weights = [max(1, round(weight * 256)) for weight, _ in pieces]
        # Each dimension gets four bytes of one long integer, so that one multiplication scales a whole vector.
        spread, total = bytearray(4 * len(pieces[0][1])), 0
        for weight, (_, vector) in zip(weights, pieces, strict=True):
            spread[::4] = vector
            total += weight * int.from_bytes(spread, "little")
        offset = 128 * sum(weights)
        sums = [
            value - offset for value in memoryview(total.to_bytes(len(spread), "little")).cast("I")
        ]
        scale = SCALE / (math.hypot(*sums) or 1)
        return tuple([128 + value * scale for value in sums])
