"""Says whether a record named a thing before that was lost. Only then is the loss news to it.

The commit in which a record first had the name says when it was written, unless that commit
brought in many notes at once. Where nothing tells, the record is taken to be the older.
"""

import os
import sqlite3
import time

from teamlore.doubt.evidence import Claim
from teamlore.doubt.uncited import database
from teamlore.doubt.uncited.database import UNCOMMITTED
from teamlore.layouts.shelves import holder, shelves
from teamlore.system.project import Project

# When a record came to name a thing, as seen from the commit that took the thing away.
BEFORE = "before"
SAME_COMMIT = "same commit"
AFTER = "after"

# The history of these files is noted, since they may be records.
NOTE_ENDINGS = (".md", ".mdc")
# A change that writes this many notes is an import or a reorganisation.
_NOTES_IN_AN_IMPORT = 5

_VERSIONS = """
    SELECT position, commit_id, path FROM writings JOIN commits ON id = commit_id WHERE path = ?
"""
_OLD_PATHS = "SELECT path FROM removals JOIN commits ON id = commit_id WHERE successor = ?"
_WRITINGS_IN_A_FOLDER = """
    SELECT 1 FROM writings JOIN commits ON id = commit_id
    WHERE substr(path, 1, length(:folder)) = :folder AND position < :position LIMIT 1
"""


class Version:
    """What `commit` wrote to the file at `path`. `is_first` says that it made the file."""

    def __init__(self, commit: str, path: str, is_first: bool) -> None:
        self.commit = commit
        self.path = path
        self.is_first = is_first


class Timing:
    """Answers without git, so it takes a name to be as old as its record's file.

    `exact_timing` has a subclass that reads the file's versions. Its kept answers count here.
    """

    def __init__(self, project: Project, db: sqlite3.Connection) -> None:
        self.project = project
        self.db = db

    def of(self, claim: Claim, word: str, lost_path: str, lost_in: str) -> str:
        """Say when the record came to have the word for what left `lost_path` in a commit."""
        query = "SELECT timing FROM timings WHERE path = ? AND word = ? AND commit_id = ?"
        row = self.db.execute(query, (claim.path, word, lost_in)).fetchone()
        if row:
            return str(row[0])
        return self.work_out(claim, word, lost_path, lost_in)

    def work_out(self, claim: Claim, word: str, lost_path: str, lost_in: str) -> str:
        if not claim.path.endswith(NOTE_ENDINGS) or not os.path.exists(self.project.at(claim.path)):
            return BEFORE
        version = self.first_with(word, claim.path)
        if version is None or not self.has_in_its_past(version.commit, lost_in):
            return BEFORE
        if version.is_first and claim.is_copy:
            return BEFORE
        if version.is_first and claim.day:
            # A record's own date outlives any import.
            if claim.day < self._day_of(lost_in):
                return BEFORE
        elif self._is_import(claim, version):
            return BEFORE

        if version.commit != lost_in:
            return BEFORE if self.was_carried_over(word, version) else AFTER
        if lost_in != UNCOMMITTED:
            return SAME_COMMIT
        return AFTER if self._changed_ns(claim.path) > self._changed_ns(lost_path) else BEFORE

    def versions(self, path: str) -> list[Version]:
        """Return the committed versions of a note under all its names, oldest first."""
        paths = [path]
        rows: list[tuple[int, str, str]] = []
        for known in paths:
            rows += self.db.execute(_VERSIONS, (known,))
            old_paths = {old for (old,) in self.db.execute(_OLD_PATHS, (known,))}
            paths += old_paths.difference(paths)
        ordered = enumerate(sorted(rows))
        return [Version(commit, name, number == 0) for number, (_, commit, name) in ordered]

    def first_with(self, word: str, path: str) -> Version | None:
        """Return the version of a note that first had the word, or None if that is unknown."""
        versions = self.versions(path)
        if versions:
            return versions[0]
        if not database.fact(self.db, "surveyed"):
            return None  # Its commit may be among those that are still unread.
        return Version(UNCOMMITTED, path, is_first=True)

    def has_in_its_past(self, commit: str, earlier: str) -> bool:
        """Say whether a commit is the earlier one, or was made on top of it."""
        return self.position(commit) >= self.position(earlier) > 0

    def was_carried_over(self, word: str, version: Version) -> bool:
        """Say whether the word came from another note, as when notes are merged or rewritten."""
        return bool(self.removed_notes(version.commit))

    def todays_files(self) -> list[str]:
        return [path for (path,) in self.db.execute("SELECT path FROM paths")]

    def position(self, commit: str) -> int:
        row = self.db.execute("SELECT position FROM commits WHERE id = ?", (commit,)).fetchone()
        return int(row[0]) if row else 0

    def removed_notes(self, commit: str) -> list[str]:
        query = "SELECT path FROM removals WHERE commit_id = ? AND successor = ''"
        paths = [path for (path,) in self.db.execute(query, (commit,))]
        return [path for path in paths if path.endswith(NOTE_ENDINGS)]

    def notes_written_with(self, version: Version) -> list[str]:
        """Return the notes of the same store that the same change wrote, this one among them."""
        if version.commit == UNCOMMITTED:
            committed = {path for (path,) in self.db.execute("SELECT DISTINCT path FROM writings")}
            paths = {version.path, *self.todays_files()} - committed
        else:
            query = "SELECT path FROM writings WHERE commit_id = ?"
            paths = {path for (path,) in self.db.execute(query, (version.commit,))}
        store = self._store_of(version.path)
        return [path for path in paths if path.startswith(store) and path.endswith(NOTE_ENDINGS)]

    def _is_import(self, claim: Claim, version: Version) -> bool:
        if claim.is_entry and version.is_first:
            return True  # Its file is a whole store.
        count = len(self.notes_written_with(version))
        if count >= _NOTES_IN_AN_IMPORT:
            return True
        values = {"folder": self._store_of(version.path), "position": self.position(version.commit)}
        return count > 1 and not self.db.execute(_WRITINGS_IN_A_FOLDER, values).fetchone()

    def _store_of(self, path: str) -> str:
        """Return how the paths start of the notes that are kept with this one."""
        shelf = holder(shelves(self.project), path)
        folder = shelf.folder if shelf else path.rpartition("/")[0]
        return f"{folder}/" if folder else path

    def _day_of(self, commit: str) -> str:
        row = self.db.execute("SELECT made_at FROM commits WHERE id = ?", (commit,)).fetchone()
        seconds = time.time() if commit == UNCOMMITTED else row[0]
        return time.strftime("%Y-%m-%d", time.gmtime(seconds))

    def _changed_ns(self, path: str) -> int:
        """Return when a file was written, or else when its nearest folder last lost or got one."""
        while True:
            try:
                return os.lstat(self.project.at(path)).st_mtime_ns
            except OSError:
                if not path:
                    return 0
                path = path.rpartition("/")[0]
