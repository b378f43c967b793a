"""Turns a table of token vectors into the installed model's file."""

import contextlib
import os
import sqlite3
from collections import Counter

import numpy as np

from teamlore.meaning import lexicon, records
from teamlore.meaning.records import Vector
from teamlore.meaning.sources import Tokens

_MOST_DIMENSIONS = 384
_WHITENING = 0.7
# The rank at which a piece counts half. Vocabularies list the commonest first.
_COMMON_RANK = 100
# A script is known if at least this share of the model's longer pieces is in it.
_KNOWN_SHARE = 0.005


def write(tokens: Tokens, about: dict[str, str]) -> None:
    """Replaces the installed model in one step."""
    vectors, weights = _derived(tokens) if tokens.is_derived else _trained(tokens.vectors)
    data, size = records.stored(vectors), vectors.shape[1]
    rows = [
        (piece, float(weights[at]), data[at * size : (at + 1) * size])
        for at, piece in enumerate(tokens.pieces)
    ]
    longer = [word for piece in tokens.pieces if len(word := piece.removeprefix("##")) > 1]
    scripts = [
        name
        for name, count in Counter(map(lexicon.script_of, longer)).items()
        if count >= _KNOWN_SHARE * len(longer)
    ]
    about = about | {
        "dimensions": str(size),
        "pieces": str(len(rows)),
        "scripts": " ".join(sorted(scripts)),
    }
    draft = f"{lexicon.location()}.{os.getpid()}"
    os.makedirs(os.path.dirname(draft), exist_ok=True)
    try:
        with contextlib.closing(sqlite3.connect(draft)) as db, db:
            db.execute("CREATE TABLE about (key TEXT PRIMARY KEY, value TEXT)")
            db.execute(
                "CREATE TABLE pieces (piece TEXT PRIMARY KEY, weight REAL, vector BLOB) WITHOUT ROWID"
            )
            db.executemany("INSERT INTO about VALUES (?, ?)", about.items())
            db.executemany("INSERT INTO pieces VALUES (?, ?, ?)", sorted(rows))
        os.replace(draft, lexicon.location())
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(draft)


def _derived(tokens: Tokens) -> tuple[Vector, Vector]:
    """Lone tokens all point much the same way. Centring and partly whitening them leaves what tells them apart."""
    units = tokens.vectors / np.linalg.norm(tokens.vectors, axis=1, keepdims=True)
    centred = units - units.mean(axis=0)
    variances, axes = (
        part[..., ::-1][..., :_MOST_DIMENSIONS] for part in np.linalg.eigh(centred.T @ centred)
    )
    vectors = centred @ axes / np.maximum(variances, variances[0] * 1e-3) ** (_WHITENING / 2)
    # Single letters come first in a vocabulary for another reason, and mean little.
    is_word = np.array([len(piece.removeprefix("##")) > 1 for piece in tokens.pieces])
    ranks = np.cumsum(is_word)
    return _spread(vectors), np.where(is_word, ranks / (ranks + _COMMON_RANK), 0.1).astype(
        np.float32
    )


def _trained(table: Vector) -> tuple[Vector, Vector]:
    """A trained table has its weights in its rows' lengths, and its most useful dimensions first."""
    vectors = table[:, :_MOST_DIMENSIONS]
    lengths = np.linalg.norm(vectors, axis=1)
    return _spread(vectors), lengths / max(float(lengths.max()), 1e-9)


def _spread(vectors: Vector) -> Vector:
    """A fixed rotation into the full width. It keeps every angle, and leaves no value too large for its byte."""
    rotation = np.linalg.qr(
        np.random.default_rng(0).standard_normal((_MOST_DIMENSIONS, _MOST_DIMENSIONS))
    )[0]
    return np.asarray(vectors @ rotation[: vectors.shape[1]], np.float32)
