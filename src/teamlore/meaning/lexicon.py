"""The installed model: a SQLite file of word pieces, each with a weight and a vector.

A vector has one byte a dimension. Each x of a unit vector is stored as ZERO + SCALE * x, so that
`math.dist` can compare two at C's speed. The hook imports this module, so it stays light.
"""

import math
import os
import re
import sqlite3
import unicodedata
from collections.abc import Sequence

from teamlore.system.project import data_home

ZERO = 128
SCALE = 400
# Starts a piece that goes on from another, as `##ing` does in `post`, `##ing`.
CONTINUATION = "##"
# A sentence model's network is in a folder beside the file, whose name starts so.
SENTENCE_FOLDER_PREFIX = "sentence-model-"

# These bound the lookups for one query.
_LONGEST_PIECE = 16
_MOST_QUERY_WORDS = 48
# With this share of its words in a script that the model lacks, a text gets no vector.
_UNKNOWN_WORDS_SHARE = 0.25
# A weight from 0 to 1 is rounded to this many steps, so that vectors add up as integers.
_WEIGHT_STEPS = 256
_BYTES_PER_SUM = 4
_ACCENT = "[\u0300-\u036f]"
# Translates a stored byte to the digit 0 if it is negative, and otherwise to 1.
_SIGN_DIGITS = b"0" * 128 + b"1" * 128

# A piece's weight and its stored vector.
Piece = tuple[float, bytes]


def location() -> str:
    return os.path.join(data_home(), "model.sqlite")


def identity() -> str:
    """Return a text that changes whenever the model does. It is empty if there is no model."""
    try:
        status = os.stat(location())
    except OSError:
        return ""
    return f"{status.st_mtime_ns}-{status.st_size}"


def words(text: str) -> list[str]:
    """Return the words of a lower-case text. Numbers and single letters mean too little."""
    if text.isascii():
        return re.findall(r"[a-z]{2,24}", text)
    letters_of_any_script = r"[^\W\d_]{2,24}"
    return re.findall(letters_of_any_script, _without_accents(text))


def _without_accents(text: str) -> str:
    decomposed = unicodedata.normalize("NFD", text)
    return unicodedata.normalize("NFC", re.sub(_ACCENT, "", decomposed))


def script_of(word: str) -> str:
    """Return the script of a word's last letter, such as `LATIN` or `CYRILLIC`."""
    if word.isascii():
        return "LATIN"
    letter_name = unicodedata.name(word[-1], "?")
    return letter_name.partition(" ")[0]


def cosine(query: Sequence[float], vector: bytes) -> float:
    """Return the cosine of two vectors on the stored scale, from the distance between them."""
    distance = math.dist(query, vector) / SCALE
    return 1 - distance**2 / 2


def signs(vector: bytes) -> bytes:
    """Return one bit for each dimension, which is enough to find the nearest few among many."""
    digits = vector.translate(_SIGN_DIGITS) or b"0"
    byte_count = math.ceil(len(vector) / 8)
    return int(digits, 2).to_bytes(byte_count)


class Lexicon:
    """The open model. It raises `sqlite3.DatabaseError` if the file is damaged."""

    def __init__(self) -> None:
        self.db = sqlite3.connect(location())
        try:
            self.about: dict[str, str] = dict(self.db.execute("SELECT key, value FROM about"))
        except sqlite3.DatabaseError:
            self.db.close()
            raise
        self._scripts = self.about["scripts"].split()

    def close(self) -> None:
        self.db.close()

    def sentence_folder(self) -> str:
        """Return where the whole sentence model is, or "" if only the table was installed."""
        name = self.about.get("sentence_folder")
        if not name:
            return ""
        return os.path.join(data_home(), name)

    def knows_most_of(self, text_words: Sequence[str]) -> bool:
        """Say whether enough of the words are in scripts that the model knows.

        A model for English spells a Russian word letter by letter, and that means nothing.
        """
        unknown = [
            word
            for word in text_words
            if not word.isascii() and script_of(word) not in self._scripts
        ]
        return len(unknown) < _UNKNOWN_WORDS_SHARE * len(text_words)

    def pieces(self, word: str) -> list[Piece]:
        """Split a word into the longest pieces from the left, as WordPiece does.

        Together they weigh as one word.
        """
        if script_of(word) not in self._scripts:
            return []
        pieces = []
        start = 0
        while start < len(word):
            longest = self._longest_piece(word, start)
            if longest is None:
                start += 1
                continue
            length, piece = longest
            pieces.append(piece)
            start += length
        divisor = math.sqrt(len(pieces))
        return [(weight / divisor, vector) for weight, vector in pieces]

    def query(self, query_words: Sequence[str]) -> tuple[float, ...] | None:
        """Return the vector of some words on the stored scale, or None if the model cannot say."""
        distinct_words = list(dict.fromkeys(query_words))[:_MOST_QUERY_WORDS]
        pieces = []
        for word in distinct_words:
            pieces += self.pieces(word)
        if not pieces or not self.knows_most_of(distinct_words):
            return None
        sums = _weighted_sum(pieces)
        length = math.hypot(*sums) or 1
        scale = SCALE / length
        return tuple([ZERO + value * scale for value in sums])

    def _longest_piece(self, word: str, start: int) -> tuple[int, Piece] | None:
        """Return the longest piece at this place in a word, with the letters that it covers."""
        mark = CONTINUATION if start else ""
        rest = word[start : start + _LONGEST_PIECE]
        candidates = [mark + rest[:length] for length in range(1, len(rest) + 1)]
        placeholders = ",".join("?" for _ in candidates)
        # Each candidate is a prefix of the next, so the last in order is the longest.
        query = f"SELECT * FROM pieces WHERE piece IN ({placeholders}) ORDER BY piece DESC LIMIT 1"
        row = self.db.execute(query, candidates).fetchone()
        if row is None:
            return None
        spelling, weight, vector = row
        return len(spelling) - len(mark), (weight, vector)


def _weighted_sum(pieces: list[Piece]) -> list[int]:
    """Add up stored vectors without numpy, and return the sum for each dimension around zero.

    Each dimension gets a few bytes of one long integer, so that one multiplication scales a whole
    vector.
    """
    _, first_vector = pieces[0]
    widened = bytearray(_BYTES_PER_SUM * len(first_vector))
    total = 0
    total_weight = 0
    for weight, vector in pieces:
        whole_weight = max(1, round(weight * _WEIGHT_STEPS))
        widened[::_BYTES_PER_SUM] = vector
        total += whole_weight * int.from_bytes(widened, "little")
        total_weight += whole_weight
    sums = memoryview(total.to_bytes(len(widened), "little")).cast("I")
    offset = ZERO * total_weight
    return [value - offset for value in sums]
