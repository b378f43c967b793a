"""Splits a text into a sentence model's tokens, always taking the longest that fits.

For WordPiece that is exact, and for other vocabularies it is close. The `tokenizers` library would
take a fifth of the time that a doubtful prompt may have, only to load.
"""

import re
import sqlite3
import unicodedata
from collections.abc import Iterator

from teamlore.meaning.lexicon import CONTINUATION

_LONGEST_TOKEN = 24
# WordPiece makes a word of each punctuation mark and of each Chinese character.
_WORD_PIECE_WORD = r"[^\W_\u3400-\u9fff]+|\S"
_ACCENT = "[\u0300-\u036f]"


class Tokenizer:
    """Uses the table `tokens` of the installed model, and what its `about` says of them."""

    def __init__(self, db: sqlite3.Connection, about: dict[str, str]) -> None:
        self._db = db
        self._word_start = about["word_start"]
        self._is_uncased = about["is_uncased"] == "true"
        self._opening, self._closing = (int(mark) for mark in about["sentence_marks"].split())
        self._most_tokens = int(about["most_tokens"])

    def token_ids(self, text: str) -> list[int]:
        """Return the ids of the text's first tokens, between the marks of a sentence."""
        ids = [self._opening]
        for word in self._words(text):
            for token_id in self._split(word):
                if len(ids) == self._most_tokens - 1:
                    return [*ids, self._closing]
                ids.append(token_id)
        return [*ids, self._closing]

    def _words(self, text: str) -> list[str]:
        if self._is_uncased:
            text = text.lower()
        if self._word_start:
            return [self._word_start + word for word in unicodedata.normalize("NFKC", text).split()]
        if self._is_uncased and not text.isascii():
            text = re.sub(_ACCENT, "", unicodedata.normalize("NFD", text))
        return re.findall(_WORD_PIECE_WORD, text)

    def _split(self, word: str) -> Iterator[int]:
        """A character that no token has is passed over."""
        start = 0
        while start < len(word):
            mark = CONTINUATION if start and not self._word_start else ""
            rest = word[start : start + _LONGEST_TOKEN]
            candidates = [mark + rest[:length] for length in range(1, len(rest) + 1)]
            placeholders = ",".join("?" for _ in candidates)
            # Each candidate is a prefix of the next, so the last in order is the longest.
            sql = f"SELECT * FROM tokens WHERE token IN ({placeholders}) ORDER BY token DESC"
            longest = self._db.execute(sql, candidates).fetchone()
            if longest is None:
                start += 1
                continue
            token, token_id = longest
            yield token_id
            start += len(token) - len(mark)
