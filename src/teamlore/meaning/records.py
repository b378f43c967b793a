"""A record's vectors: of its heading, of the whole, and of each passage."""

import functools
from collections import Counter
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from teamlore.meaning import lexicon
from teamlore.meaning.lexicon import SCALE, Lexicon

_PASSAGE_WORDS = 24
_MOST_PASSAGES = 16
_MOST_WORDS = 4000
_REMEMBERED_WORDS = 50_000
Vector = NDArray[np.float32]


class Embedder:
    def __init__(self, model: Lexicon, stop_words: Collection[str]) -> None:
        self._model = model
        self._stop_words = stop_words
        self._dimensions = int(model.about["dimensions"])
        self._vector_of = functools.lru_cache(_REMEMBERED_WORDS)(self._word)

    def vectors(self, heading: str, body: str) -> bytes:
        """One after another. Empty for a text in a script that the model does not know."""
        top, rest = (
            [w for w in lexicon.words(text) if w not in self._stop_words][:_MOST_WORDS]
            for text in (heading, body)
        )
        if not self._model.knows_most_of(top + rest):
            return b""
        size = max(_PASSAGE_WORDS, -(-len(rest) // _MOST_PASSAGES))
        passages = [rest[start : start + size] for start in range(0, len(rest), size)]
        places = {word: place for place, word in enumerate(dict.fromkeys(top + rest))}
        counts = np.zeros((2 + len(passages), len(places)), np.float32)
        for row, part in zip(counts, (top, top + rest, *passages), strict=True):
            counted = Counter(part)
            row[[places[word] for word in counted]] = list(counted.values())
        sums = np.sqrt(counts) @ np.array([self._vector_of(word) for word in places])
        lengths = np.linalg.norm(sums, axis=1, keepdims=True)
        # A part with no known word takes the whole's vector, since zeros would read as half alike to everything.
        return stored(np.where(lengths > 0, sums, sums[1])) if lengths[1, 0] > 0 else b""

    def _word(self, word: str) -> Vector:
        vector = np.zeros(self._dimensions, np.float32)
        for weight, piece in self._model.pieces(word):
            vector += weight * (np.frombuffer(piece, np.uint8).astype(np.float32) - 128)
        return vector


def stored(rows: Vector) -> bytes:
    units = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    return bytes(np.clip(np.rint(128 + SCALE * units), 0, 255).astype(np.uint8).tobytes())
