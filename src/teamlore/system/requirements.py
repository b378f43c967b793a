"""The least git and SQLite that teamlore works with, and what to say where they are not met."""

import contextlib
import re
import sqlite3

from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message

# The first in which `rev-parse` obeys `--end-of-options`.
LEAST_GIT = (2, 30)
# The first in which FTS5 takes `remove_diacritics 2`.
LEAST_SQLITE = (3, 27)
# A build of SQLite may leave these out.
_SQLITE_PARTS = {
    "FTS5": "CREATE VIRTUAL TABLE trial USING fts5 (text)",
    "JSON": "SELECT value FROM json_each('[]')",
}


def git_shortfall(printed_version: str) -> str | None:
    """Return a notice if the git that printed this for `--version` is too old."""
    found = re.match(r"git version ((\d+)\.(\d+)\S*)", printed_version)
    if not found or (int(found[2]), int(found[3])) >= LEAST_GIT:
        return None
    return Message(
        "This is git {version}, and teamlore needs {least} or later."
        " Until you upgrade git, what comes from the history may be missing or wrong.",
        version=found[1],
        least=_dotted(LEAST_GIT),
    )


def require_sqlite() -> None:
    """Raise if Python's SQLite lacks something. Call it before blaming a file for a failure."""
    hint = Message(
        "Install teamlore with a Python that has SQLite {least} or later, with FTS5 and JSON."
        " Your records and local state are unharmed.",
        least=_dotted(LEAST_SQLITE),
    )
    version = sqlite3.sqlite_version
    if sqlite3.sqlite_version_info < LEAST_SQLITE:
        message = Message("This Python's SQLite {version} is too old.", version=version)
        raise TeamloreError("unfit-sqlite", message, hint)
    with contextlib.closing(sqlite3.connect(":memory:")) as db:
        for part, statement in _SQLITE_PARTS.items():
            try:
                db.execute(statement)
            except sqlite3.OperationalError:
                message = Message(
                    "This Python's SQLite {version} was built without {part}.",
                    version=version,
                    part=part,
                )
                raise TeamloreError("unfit-sqlite", message, hint) from None


def _dotted(version: tuple[int, int]) -> str:
    return ".".join(map(str, version))
