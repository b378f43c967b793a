"""Turns a table of token vectors into the installed model's file."""

import contextlib
import os
import sqlite3
from collections import Counter

import numpy as np

from teamlore.meaning import lexicon, records, sentence_files
from teamlore.meaning.lexicon import CONTINUATION
from teamlore.meaning.records import Vector
from teamlore.meaning.sources import TokenTable
from teamlore.system import patient

# Every installed model has this many. A wider table is cut, and a narrower one is rotated into it.
_DIMENSIONS = 384
# From 0, which leaves each axis its variance, to 1, which gives them all the same.
_WHITENING = 0.7
# Whitening takes no axis for weaker than this share of the strongest, which bounds its stretch.
_LEAST_VARIANCE_SHARE = 1e-3
# The rank at which a piece counts half. Vocabularies list the commonest first.
_HALF_WEIGHT_RANK = 100
# Single letters come first in a vocabulary for another reason, and mean little.
_LETTER_WEIGHT = 0.1
# A script is known if at least this share of the model's longer pieces is in it.
_KNOWN_SCRIPT_SHARE = 0.005

_CREATE_ABOUT = "CREATE TABLE about (key TEXT PRIMARY KEY, value TEXT)"
_CREATE_PIECES = (
    "CREATE TABLE pieces (piece TEXT PRIMARY KEY, weight REAL, vector BLOB) WITHOUT ROWID"
)

# A piece, its weight and its stored vector.
_Row = tuple[str, float, bytes]


def write(table: TokenTable, source: str, about: dict[str, str]) -> None:
    """Install the model in the folder `source` in place of the earlier one.

    `about` has its name and its licence.
    """
    if table.is_derived:
        vectors = _centre_and_whiten(table.vectors)
        weights = _weights_by_rank(table.pieces)
    else:
        # A trained table has its most useful dimensions first.
        vectors = table.vectors[:, :_DIMENSIONS]
        weights = _weights_by_length(vectors)
    data = records.to_stored(_rotate_into_full_width(vectors))

    rows = []
    for index, piece in enumerate(table.pieces):
        start = index * _DIMENSIONS
        rows.append((piece, float(weights[index]), data[start : start + _DIMENSIONS]))
    about = {
        **about,
        "dimensions": str(_DIMENSIONS),
        "pieces": str(len(rows)),
        "scripts": " ".join(_known_scripts(table.pieces)),
    }
    _replace_file(about, rows, sentence_source=source if table.is_derived else None)


def _replace_file(about: dict[str, str], rows: list[_Row], sentence_source: str | None) -> None:
    """Write a draft and then rename it, so that no reader sees half a model."""
    draft = f"{lexicon.location()}.{os.getpid()}"
    os.makedirs(os.path.dirname(draft), exist_ok=True)
    try:
        with contextlib.closing(sqlite3.connect(draft)) as db:
            db.execute(_CREATE_ABOUT)
            db.execute(_CREATE_PIECES)
            if sentence_source:
                about = about | sentence_files.install(sentence_source, db)
            db.executemany("INSERT INTO about VALUES (?, ?)", about.items())
            db.executemany("INSERT INTO pieces VALUES (?, ?, ?)", sorted(rows))
            db.commit()
        patient.replace(draft, lexicon.location())
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(draft)


def _known_scripts(pieces: list[str]) -> list[str]:
    """Return the scripts in which the model has words, and not only letters."""
    words = [piece.removeprefix(CONTINUATION) for piece in pieces if _is_word(piece)]
    counts = Counter(lexicon.script_of(word) for word in words)
    least = _KNOWN_SCRIPT_SHARE * len(words)
    return sorted(script for script, count in counts.items() if count >= least)


def _is_word(piece: str) -> bool:
    """Say whether a piece is more than a single letter."""
    return len(piece.removeprefix(CONTINUATION)) > 1


def _centre_and_whiten(vectors: Vector) -> Vector:
    """Leave only what tells the vectors apart. Those of lone tokens all point much the same way."""
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    centred = units - units.mean(axis=0)
    # `eigh` gives the principal axes from the weakest to the strongest.
    variances, axes = np.linalg.eigh(centred.T @ centred)
    variances = np.flip(variances)[:_DIMENSIONS]
    axes = np.fliplr(axes)[:, :_DIMENSIONS]
    variances = np.maximum(variances, variances[0] * _LEAST_VARIANCE_SHARE)
    whitened: Vector = (centred @ axes) / variances ** (_WHITENING / 2)
    return whitened


def _weights_by_rank(pieces: list[str]) -> Vector:
    """Return weights that rise towards 1 as the pieces get rarer."""
    is_word = np.array([_is_word(piece) for piece in pieces])
    ranks = np.cumsum(is_word)
    word_weights = ranks / (ranks + _HALF_WEIGHT_RANK)
    return np.where(is_word, word_weights, _LETTER_WEIGHT).astype(np.float32)


def _weights_by_length(vectors: Vector) -> Vector:
    """Return the weights that a trained table has in its rows' lengths, scaled to at most 1."""
    lengths: Vector = np.linalg.norm(vectors, axis=1)
    longest = max(float(lengths.max()), records.NEARLY_ZERO)
    return lengths / longest


def _rotate_into_full_width(vectors: Vector) -> Vector:
    """Apply a fixed rotation. It keeps every angle, and leaves no value too large for its byte."""
    noise = np.random.default_rng(seed=0).standard_normal((_DIMENSIONS, _DIMENSIONS))
    rotation, _ = np.linalg.qr(noise)
    width = vectors.shape[1]
    return np.asarray(vectors @ rotation[:width], np.float32)
