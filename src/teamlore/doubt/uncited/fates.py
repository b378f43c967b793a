"""Says what became of a path, an identifier or a technology, from the cache and a few files."""

import json
import os
import sqlite3

from teamlore.doubt.uncited.database import UNCOMMITTED
from teamlore.system.project import Project

# What a `Fate` is of.
PATH = "path"
IDENTIFIER = "identifier"
TECHNOLOGY = "technology"
DEPENDENCY = "dependency"
# In the table of definitions, this keeps a dependency apart from an identifier.
DEPENDENCY_MARK = "+"

_MOST_RENAMES = 10
# Most projects have files of these names, so without a folder they may be anybody's.
_COMMON_STEMS = (
    "index main app config settings setup utils test tests script file data package package-lock"
    " requirements pyproject tsconfig __init__ conftest manifest output"
)

_REMOVALS = """
    SELECT path, commit_id, is_folder, successor FROM removals JOIN commits ON id = commit_id
    WHERE name = ? ORDER BY position DESC, path
"""
_LAST_DEFINITION = """
    SELECT path, commit_id, is_removal, successor FROM definitions JOIN commits ON id = commit_id
    WHERE name = ? ORDER BY position DESC LIMIT 1
"""
_KNOWN = """
    SELECT value FROM json_each(?)
    WHERE value IN (SELECT name FROM paths) OR value IN (SELECT name FROM removals)
"""
_DEFINED = "SELECT DISTINCT name FROM definitions WHERE name IN (SELECT value FROM json_each(?))"


class Fate:
    """The thing `name` left `path` in `commit`. If it lives on elsewhere, `now` says where."""

    def __init__(self, kind: str, name: str, path: str, commit: str, now: str = "") -> None:
        self.kind = kind
        self.name = name
        self.path = path
        self.commit = commit
        self.now = now


# The fate of all that is still there. What the repository never had has the fate None.
ALIVE = Fate("", "", "", "")


class Fates:
    """Answers from what earlier commands have found. `survey` has a subclass that looks further."""

    def __init__(self, project: Project, db: sqlite3.Connection) -> None:
        self.project = project
        self.db = db
        # The paths on whose state the answers so far depend.
        self.consulted: set[str] = set()

    def known_among(self, paths: list[str]) -> list[str]:
        """Return those of the paths whose last part the repository has, or had."""
        if not paths:
            return []
        last_parts = [last_part(path.rstrip("/")) for path in paths]
        known = {name for (name,) in self.db.execute(_KNOWN, (json.dumps(last_parts),))}
        return [path for path, name in zip(paths, last_parts, strict=True) if name in known]

    def of_path(self, written: str) -> Fate | None:
        """Return the fate of a path, which may lack its first folders, or all of them."""
        path = written.rstrip("/")
        if self.exists(path):
            return ALIVE
        is_present = self.has_path_ending(path)
        if is_present and "/" not in path:
            return ALIVE

        removal = self._removal_meant(written)
        if is_present and not (removal and removal[0] == path):
            return ALIVE
        if removal is None:
            return None
        old_path, commit, successor = removal
        if self.exists(old_path):
            return ALIVE
        now = self._follow(successor)
        if is_present and not now:
            return ALIVE
        return Fate(PATH, written, old_path, commit, now)

    def has_path_ending(self, ending: str) -> bool:
        return bool(self.paths_ending(ending))

    def paths_ending(self, ending: str) -> list[tuple[str, str]]:
        """Return today's paths that end so, each with the reason for its absence, if any."""
        query = "SELECT path, absence FROM paths WHERE name = ?"
        rows = self.db.execute(query, (last_part(ending),))
        return [(path, absence) for path, absence in rows if _ends_with(path, ending)]

    def defined_among(self, names: list[str]) -> list[str]:
        """Return those of the names that the code has ever defined."""
        if not names:
            return []
        defined = {name for (name,) in self.db.execute(_DEFINED, (json.dumps(names),))}
        return [name for name in names if name in defined]

    def of_identifier(self, name: str, owner: str = "") -> Fate | None:
        """Return the fate of a name that the code once defined. `owner` stood before its dot."""
        row = self.db.execute(_LAST_DEFINITION, (name,)).fetchone()
        if row is None:
            return None
        path, commit, is_removal, successor = row
        if owner and not self._is_our_owner(owner, path):
            return None
        if not self.is_unused(name, path, is_removal):
            return ALIVE
        if not is_removal:
            return None  # It went in a merge, or in history that was not read.

        if name.startswith(DEPENDENCY_MARK):
            return Fate(DEPENDENCY, name.removeprefix(DEPENDENCY_MARK), path, commit)
        if successor and self.is_unused(successor, path, is_removal=False):
            successor = ""
        return Fate(IDENTIFIER, name, path, commit, successor)

    def is_unused(self, name: str, home: str, is_removal: bool) -> bool:
        """Say whether no code has a name any more. `home` is the file that last defined it."""
        search = self.last_search(name)
        if search is None:
            return False
        path, searched_at_ns = search
        return not path and not self.is_back(name, home, searched_at_ns)

    def is_back(self, name: str, home: str, searched_at_ns: int) -> bool:
        """Say whether an edit since the last search may have put a name back into its file."""
        if not self.was_touched_since(home, searched_at_ns):
            return False
        from teamlore.system import files

        content = files.read_code(self.project, home) or b""
        return name.removeprefix(DEPENDENCY_MARK).lower().encode() in content.lower()

    def last_search(self, name: str) -> tuple[str, int] | None:
        query = "SELECT path, searched_at_ns FROM searches WHERE name = ?"
        row: tuple[str, int] | None = self.db.execute(query, (name,)).fetchone()
        return row

    def was_touched_since(self, path: str, time_ns: int) -> bool:
        try:
            status = os.lstat(self.project.at(path))
        except OSError:
            return False
        return max(status.st_mtime_ns, status.st_ctime_ns) >= time_ns

    def lost_technologies(self) -> list[Fate]:
        rows = self.db.execute("SELECT name, path, commit_id FROM technologies")
        return [Fate(TECHNOLOGY, *row) for row in rows if not self.exists(row[1])]

    def _is_our_owner(self, owner: str, path: str) -> bool:
        """In `requests.get_json`, the name is another library's, whatever ours was called."""
        if owner in ("self", "this") or owner.lower() in path.lower():
            return True
        return bool(self.defined_among([owner]))

    def _removal_meant(self, written: str) -> tuple[str, str, str] | None:
        """Return the path, commit and successor of the latest removal that the words can mean."""
        ending = written.rstrip("/")
        rows = self.db.execute(_REMOVALS, (last_part(ending),)).fetchall()
        is_bare = "/" not in ending
        is_common = is_bare and ending.partition(".")[0] in _COMMON_STEMS.split()
        for path, commit, _is_folder, successor in rows:
            if path == ending:
                return path, commit, successor
        for path, commit, is_folder, successor in rows:
            if _ends_with(path, ending) and not is_common and not (is_bare and is_folder):
                return path, commit, successor
        return None

    def _follow(self, path: str) -> str:
        """Return where a path is after all its renames, or "" if it was removed in the end."""
        for _ in range(_MOST_RENAMES):
            if not path or any(found == path for found, _ in self.paths_ending(path)):
                return path
            rows = self.db.execute(_REMOVALS, (last_part(path),)).fetchall()
            path = next((row[3] for row in rows if row[0] == path), "")
        return ""

    def exists(self, path: str) -> bool:
        self.consulted.add(path)
        return os.path.lexists(self.project.at(path))


def commit_or_none(fate: Fate) -> str | None:
    if fate.commit == UNCOMMITTED:
        return None
    return fate.commit


def last_part(path: str) -> str:
    return path.rpartition("/")[2]


def _ends_with(path: str, ending: str) -> bool:
    return path == ending or path.endswith(f"/{ending}")
