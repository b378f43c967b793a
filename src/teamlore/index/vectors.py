"""Gives each record its vectors.

They are cached by content for the whole clone, so no worktree computes one twice.
"""

import contextlib
import functools
import sqlite3
from typing import TYPE_CHECKING

from teamlore.index import database, terms, vector_cache
from teamlore.meaning.lexicon import Lexicon, signs
from teamlore.model import names
from teamlore.system.project import Project

if TYPE_CHECKING:
    from teamlore.meaning.records import Embedder

# The work is saved after this many records.
_BATCH = 500
# The cache keeps two entries for each record, and this many more.
_SPARE_ENTRIES = 20_000


def catch_up(project: Project, db: sqlite3.Connection, model: str) -> None:
    """Add the vectors that are missing. This commits the refresh's transaction as it goes."""
    if database.meta(db, "model") != model:
        db.execute("DELETE FROM vectors")
        db.execute("DELETE FROM signs")
        database.set_meta(db, "model", model)
    if not model:
        return
    rows = db.execute("SELECT n FROM records WHERE n NOT IN (SELECT n FROM signs)")
    waiting = [number for (number,) in rows]
    if not waiting:
        return
    try:
        lexicon = Lexicon()
    except sqlite3.DatabaseError:
        return  # `status` says that the model is damaged. Until then ranking goes by keywords.

    cache = vector_cache.opened(project, "vectors.cache")
    with contextlib.closing(lexicon), contextlib.closing(cache):
        source = _VectorSource(model, lexicon, cache)
        for done, number in enumerate(waiting, 1):
            if not _add_vectors(db, number, source):
                return  # As above.
            if done % _BATCH == 0 or done == len(waiting):
                (highest_number,) = db.execute("SELECT max(n) FROM records").fetchone()
                vector_cache.trim_and_save(cache, 2 * highest_number + _SPARE_ENTRIES)
                database.commit_and_go_on(db)
            project.progress(done, len(waiting))


class _VectorSource:
    """Takes a text's vectors from the cache, or else computes and caches them."""

    def __init__(self, model: str, lexicon: Lexicon, cache: sqlite3.Connection) -> None:
        self.dimensions = int(lexicon.about["dimensions"])
        self._model = model
        self._lexicon = lexicon
        self._cache = cache

    def vectors(self, heading: list[str], body: str) -> bytes:
        key = names.short_hash(database.VERSION, self._model, *heading, body)
        vectors = vector_cache.get(self._cache, key)
        if vectors is None:
            vectors = self._embedder.vectors(" ".join(heading), body)
            vector_cache.put(self._cache, key, vectors)
        return vectors

    @functools.cached_property
    def _embedder(self) -> "Embedder":
        # numpy takes longer to load than most refreshes.
        from teamlore.meaning.records import Embedder

        return Embedder(self._lexicon, terms.STOP_WORDS)


def _add_vectors(db: sqlite3.Connection, number: int, source: _VectorSource) -> bool:
    """Return False if the model's file proves damaged."""
    sql = "SELECT title, summary, keywords, body FROM search WHERE rowid = ?"
    title, summary, keywords, body = db.execute(sql, (number,)).fetchone()
    heading = [title, title, summary, keywords]  # The title counts twice.
    try:
        vectors = source.vectors(heading, body)
    except sqlite3.DatabaseError:
        return False
    # The heading's vector comes first, and that of the whole record second.
    whole = vectors[source.dimensions : 2 * source.dimensions]
    db.execute("INSERT INTO vectors VALUES (?, ?)", (number, vectors))
    db.execute("INSERT INTO signs VALUES (?, ?)", (number, signs(whole)))
    return True
