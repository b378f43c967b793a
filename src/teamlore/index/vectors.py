"""Gives each record its vectors. They are cached by content for the whole clone, so no worktree computes one twice."""

import contextlib
import os
import sqlite3

from teamlore.index import database, terms
from teamlore.meaning.lexicon import Lexicon, signs
from teamlore.model import names
from teamlore.system.project import Project

_BATCH = 500
_SPARE = 20_000
_BUSY_SECONDS = 5


def catch_up(project: Project, db: sqlite3.Connection, model: str) -> None:
    """Inside the refresh's transaction, which it commits as it goes."""
    if database.meta(db, "model") != model:
        db.execute("DELETE FROM vectors")
        db.execute("DELETE FROM signs")
        database.set_meta(db, "model", model)
    waiting = (
        [n for (n,) in db.execute("SELECT n FROM records WHERE n NOT IN (SELECT n FROM signs)")]
        if model
        else []
    )
    if not waiting:
        return
    try:
        lexicon = Lexicon()
    except sqlite3.DatabaseError:
        return  # `status` says that the model is damaged. Until then ranking goes by keywords.
    embedder, size = None, int(lexicon.about["dimensions"])
    with contextlib.closing(lexicon), contextlib.closing(_cache(project)) as cache:
        for done, n in enumerate(waiting, 1):
            *heading, body = db.execute(
                "SELECT title, title, summary, keywords, body FROM search WHERE rowid = ?", (n,)
            ).fetchone()
            key = names.short_hash(database.VERSION, model, *heading, body)
            if (vectors := _cached(cache, key)) is None:
                from teamlore.meaning.records import (
                    Embedder,  # numpy takes longer to load than most refreshes.
                )

                embedder = embedder or Embedder(lexicon, terms.STOP_WORDS)
                vectors = embedder.vectors(" ".join(heading), body)
                with contextlib.suppress(sqlite3.DatabaseError):
                    cache.execute("INSERT OR IGNORE INTO vectors VALUES (?, ?)", (key, vectors))
            db.execute("INSERT INTO vectors VALUES (?, ?)", (n, vectors))
            db.execute("INSERT INTO signs VALUES (?, ?)", (n, signs(vectors[size : 2 * size])))
            if done % _BATCH == 0 or done == len(waiting):
                _save(cache, db.execute("SELECT max(n) FROM records").fetchone()[0])
                db.execute("COMMIT")
                db.execute("BEGIN IMMEDIATE")
            project.progress(done, len(waiting))


def _cache(project: Project) -> sqlite3.Connection:
    """A damaged cache is replaced. Where there can be none on disk, one in memory does no harm."""
    location = os.path.join(project.state, "index", "vectors.cache")
    for where in (location, location, ":memory:"):
        try:
            cache = sqlite3.connect(where, timeout=_BUSY_SECONDS)
            cache.execute("CREATE TABLE IF NOT EXISTS vectors (key TEXT UNIQUE, data BLOB)")
            break
        except sqlite3.OperationalError:
            continue
        except sqlite3.DatabaseError:
            with contextlib.suppress(OSError):
                os.unlink(location)
    return cache


def _cached(cache: sqlite3.Connection, key: str) -> bytes | None:
    with contextlib.suppress(sqlite3.DatabaseError):
        row = cache.execute("SELECT data FROM vectors WHERE key = ?", (key,)).fetchone()
        return bytes(row[0]) if row else None
    return None


def _save(cache: sqlite3.Connection, records: int) -> None:
    with contextlib.suppress(sqlite3.DatabaseError):
        cache.execute(
            "DELETE FROM vectors WHERE rowid < (SELECT max(rowid) FROM vectors) - ?",
            (2 * records + _SPARE,),
        )
        cache.commit()
