"""Counts tokens with tiktoken's cl100k, where that is installed and would need no download."""

import contextlib
import hashlib
import importlib
import importlib.util
import os
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from typing import Any

from teamlore.model import names
from teamlore.system.project import Project

NAME = "cl100k_base"
# tiktoken's own name for the vocabulary in its cache, and the hash without which it would fetch it again.
_FILE = "9b5ad71b2ce5302211f9c61530b329a4922fc6a4"
_SHA256 = "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7"
_BUNDLED = "cl100k_base_offline"


@contextlib.contextmanager
def counter(project: Project) -> Iterator[Callable[[str], int] | None]:
    """None where only an estimate is possible. Counts are cached by content, so the vocabulary seldom has to load."""
    if not (name := _available()):
        yield None
        return
    known, new = _load(project), dict[str, int]()
    encodings: list[Any] = []

    def count(text: str) -> int:
        if (key := names.short_hash(text)) not in known:
            encodings[:] = encodings or [importlib.import_module("tiktoken").get_encoding(name)]
            known[key] = new[key] = len(encodings[0].encode(text, disallowed_special=()))
        return known[key]

    yield count
    with contextlib.suppress(OSError, sqlite3.Error), contextlib.closing(_cache(project)) as db, db:
        db.executemany("INSERT OR REPLACE INTO counts VALUES (?, ?)", new.items())


def _available() -> str | None:
    if not importlib.util.find_spec("tiktoken"):
        return None
    usual = os.path.join(tempfile.gettempdir(), "data-gym-cache")
    folder = os.environ.get("TIKTOKEN_CACHE_DIR", os.environ.get("DATA_GYM_CACHE_DIR", usual))
    with contextlib.suppress(OSError), open(os.path.join(folder, _FILE), "rb") as file:
        if folder and hashlib.sha256(file.read()).hexdigest() == _SHA256:
            return NAME
    with contextlib.suppress(ImportError):
        return (
            _BUNDLED
            if _BUNDLED in importlib.import_module("tiktoken").list_encoding_names()
            else None
        )
    return None


def _cache(project: Project) -> sqlite3.Connection:
    db = sqlite3.connect(os.path.join(project.make_state("index"), "tokens.cache"), timeout=2)
    db.execute(
        "CREATE TABLE IF NOT EXISTS counts (key TEXT PRIMARY KEY, tokens INTEGER) WITHOUT ROWID"
    )
    return db


def _load(project: Project) -> dict[str, int]:
    with contextlib.suppress(OSError, sqlite3.Error), contextlib.closing(_cache(project)) as db:
        return dict(db.execute("SELECT * FROM counts"))
    return {}
