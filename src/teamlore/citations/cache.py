"""Verdicts, kept beside the index under the content that they were reached on. Losing them only costs time."""

import contextlib
import json
import os
import sqlite3
from typing import Any

from teamlore import __version__
from teamlore.system.project import Project

_BUSY_SECONDS = 0.2


class Cache:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._location = os.path.join(
            project.state, "index", f"{project.checkout}.sqlite-citations"
        )
        self._db: sqlite3.Connection | None = None
        self._new: dict[str, str] = {}

    def get(self, *key: str) -> list[Any] | None:
        with contextlib.suppress(sqlite3.DatabaseError, ValueError):
            if self._db or os.path.exists(self._location):
                row = (
                    self._connect()
                    .execute("SELECT value FROM verdicts WHERE key = ?", (_joined(key),))
                    .fetchone()
                )
                return list(json.loads(row[0])) if row else None
        return None

    def keys_mentioning(self, text: str) -> list[list[str]]:
        with contextlib.suppress(sqlite3.DatabaseError, ValueError):
            if os.path.exists(self._location):
                rows = self._connect().execute(
                    "SELECT key FROM verdicts WHERE instr(value, ?)", (json.dumps(text)[:-1],)
                )
                return [json.loads(key)[1:] for (key,) in rows]
        return []

    def put(self, value: list[Any], *key: str) -> None:
        self._new[_joined(key)] = json.dumps(value)

    def close(self) -> None:
        try:
            if self._new:
                self._project.make_state("index")
                with self._connect() as db:
                    db.execute(
                        "CREATE TABLE IF NOT EXISTS verdicts (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID"
                    )
                    db.executemany(
                        "INSERT OR REPLACE INTO verdicts VALUES (?, ?)", self._new.items()
                    )
        except (OSError, sqlite3.OperationalError):
            pass  # Read-only or busy.
        except sqlite3.DatabaseError:
            with contextlib.suppress(OSError):
                os.unlink(self._location)
        finally:
            if self._db:
                self._db.close()

    def _connect(self) -> sqlite3.Connection:
        self._db = self._db or sqlite3.connect(self._location, timeout=_BUSY_SECONDS)
        return self._db


def _joined(key: tuple[str, ...]) -> str:
    return json.dumps([__version__, *key])
