"""A record's vectors: of its heading, of the whole, and of each passage."""

import functools
import math
from collections import Counter
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from teamlore.meaning import lexicon
from teamlore.meaning.lexicon import SCALE, ZERO, Lexicon

# A passage has this many words, or more in a body that would otherwise have too many passages.
_PASSAGE_WORDS = 24
_MOST_PASSAGES = 16
# These bound the time for one record, and the memory for all.
_MOST_WORDS = 4000
_REMEMBERED_WORDS = 50_000
# The place of the whole record's vector, which comes after the heading's.
_WHOLE = 1
# Stands in for a length of zero in a division.
NEARLY_ZERO = 1e-9

# One vector, or an array of them.
Vector = NDArray[np.float32]


class Embedder:
    """Makes the vectors of many records, and remembers those of their words."""

    def __init__(self, model: Lexicon, stop_words: Collection[str]) -> None:
        self._model = model
        self._stop_words = stop_words
        self._dimensions = int(model.about["dimensions"])
        self._word_vector = functools.lru_cache(_REMEMBERED_WORDS)(self._compute_word_vector)

    def vectors(self, heading: str, body: str) -> bytes:
        """Return a record's stored vectors, one after another.

        There are none for a text in a script that the model does not know.
        """
        heading_words = self._words(heading)
        body_words = self._words(body)
        all_words = heading_words + body_words
        if not self._model.knows_most_of(all_words):
            return b""
        sums = self._sum_each([heading_words, all_words, *_passages(body_words)])
        has_known_words = np.linalg.norm(sums, axis=1) > 0
        if not has_known_words[_WHOLE]:
            return b""
        # A part with no known word takes the whole's vector, since zeros would read as half alike
        # to everything.
        sums[~has_known_words] = sums[_WHOLE]
        return to_stored(sums)

    def _words(self, text: str) -> list[str]:
        words = [word for word in lexicon.words(text) if word not in self._stop_words]
        return words[:_MOST_WORDS]

    def _sum_each(self, parts: list[list[str]]) -> Vector:
        """Return a sum of word vectors for each part. A word weighs as the root of its count."""
        distinct_words = list(dict.fromkeys(parts[_WHOLE]))
        column_of = {word: column for column, word in enumerate(distinct_words)}
        counts = np.zeros((len(parts), len(distinct_words)), np.float32)
        for row, part in enumerate(parts):
            word_counts = Counter(part)
            columns = [column_of[word] for word in word_counts]
            counts[row, columns] = list(word_counts.values())
        word_vectors = np.array([self._word_vector(word) for word in distinct_words])
        sums: Vector = np.sqrt(counts) @ word_vectors
        return sums

    def _compute_word_vector(self, word: str) -> Vector:
        vector = np.zeros(self._dimensions, np.float32)
        for weight, stored in self._model.pieces(word):
            piece_vector = np.frombuffer(stored, np.uint8).astype(np.float32) - ZERO
            vector += weight * piece_vector
        return vector


def to_stored(vectors: Vector) -> bytes:
    """Scale each row to a unit vector, and return them all with one byte a dimension."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    units = vectors / np.maximum(lengths, NEARLY_ZERO)
    values = np.clip(np.rint(ZERO + SCALE * units), 0, 255)
    return bytes(values.astype(np.uint8).tobytes())


def _passages(words: list[str]) -> list[list[str]]:
    size = max(_PASSAGE_WORDS, math.ceil(len(words) / _MOST_PASSAGES))
    return [words[start : start + size] for start in range(0, len(words), size)]
