"""Verdicts and derived fingerprints, kept beside the index. Losing them only costs time."""

import contextlib
import json
import os
import sqlite3
from collections.abc import Sequence

from teamlore import __version__
from teamlore.system.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# How long to wait for another process that has the file locked.
_BUSY_SECONDS = 0.2
# Raise this when the same code would get another verdict. An install from git keeps its version.
_RULES = 4
_CREATE_TABLE = (
    "CREATE TABLE IF NOT EXISTS verdicts (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID"
)


class Cache:
    """Maps a list of strings to a list of JSON values. Nothing is written until `close`."""

    def __init__(self, project: Project, name: str = "citations") -> None:
        self._project = project
        file_name = f"{project.checkout}.sqlite-{name}"
        self._location = os.path.join(project.state, "index", file_name)
        self._db: sqlite3.Connection | None = None
        self._unsaved: dict[str, str] = {}

    def get(self, key: Sequence[str]) -> "list[Any] | None":
        """Return the saved value, or None if there is none or the file is damaged."""
        if self._db is None and not os.path.exists(self._location):
            return None
        query = "SELECT value FROM verdicts WHERE key = ?"
        try:
            row = self._connect().execute(query, (_encode_key(key),)).fetchone()
            if row is None:
                return None
            return list(json.loads(row[0]))
        except (sqlite3.DatabaseError, ValueError):
            return None

    def keys_mentioning(self, prefix: str) -> list[list[str]]:
        """Return the key of each value that holds a string with this prefix."""
        if not os.path.exists(self._location):
            return []
        unclosed_string = json.dumps(prefix).removesuffix('"')
        query = "SELECT key FROM verdicts WHERE instr(value, ?)"
        try:
            rows = self._connect().execute(query, (unclosed_string,))
            return [_decode_key(key) for (key,) in rows]
        except (sqlite3.DatabaseError, ValueError):
            return []

    def known_to_have_left(self, path: str) -> set[str]:
        """Return the files from which an earlier check saw cited code move to this one.

        This is a hint, not a verdict.
        """
        cited_paths = {key[0] for key in self.keys_mentioning(path)}
        return cited_paths - {path}

    def put(self, key: Sequence[str], value: "list[Any]") -> None:
        self._unsaved[_encode_key(key)] = json.dumps(value)

    def close(self) -> None:
        """Save what is new, if that can be done. A damaged file is deleted."""
        try:
            if self._unsaved and not self._project.git_has_failed:
                self._save()
        except (OSError, sqlite3.OperationalError):
            pass  # Read-only or busy.
        except sqlite3.DatabaseError:
            if self._db:
                self._db.close()  # Windows does not remove an open file.
            with contextlib.suppress(OSError):
                os.unlink(self._location)
        finally:
            if self._db:
                self._db.close()

    def _save(self) -> None:
        self._project.make_state("index")
        with self._connect() as db:
            db.execute(_CREATE_TABLE)
            db.executemany("INSERT OR REPLACE INTO verdicts VALUES (?, ?)", self._unsaved.items())

    def _connect(self) -> sqlite3.Connection:
        if self._db is None:
            self._db = sqlite3.connect(self._location, timeout=_BUSY_SECONDS)
        return self._db


def _encode_key(key: Sequence[str]) -> str:
    """Put our version first, so that no release trusts the verdicts of another."""
    return json.dumps([f"{__version__}/{_RULES}", *key])


def _decode_key(encoded: str) -> list[str]:
    version_and_key: list[str] = json.loads(encoded)
    return version_and_key[1:]
