"""The files of the checkout as one operation sees them.

They are listed once, and the ones that were read last are remembered.
"""

import functools
import math
import os
import time
from typing import NamedTuple

from teamlore.citations import causes, kinds
from teamlore.citations.causes import Cause
from teamlore.citations.source import Source
from teamlore.model import limits
from teamlore.system import files, git
from teamlore.system.clone import Clone
from teamlore.system.project import Project

# Outside git there are no ignore rules, so these folders are skipped by name.
_GENERATED_FOLDERS = ("node_modules", "venv", "__pycache__", "target", "dist", "build")
# How many files outside a sparse checkout one search may read from git.
_MOST_SPARSE_FILES = 5000
# How many of a file's commits are searched for its old content.
_MOST_VERSIONS = 200
# In git's words: the mode of a submodule, the tag of a sparse file, and the staged version.
_SUBMODULE_MODE = "160000"
_SPARSE_TAG = "S"
_STAGED = ":0"


class OutOfTime(Exception):
    """The operation's time for citations has passed."""


class _Listing(NamedTuple):
    """What the checkout has. `files` includes the sparse ones."""

    files: set[str]
    submodules: set[str]
    # The blob id of each file that is tracked, but not checked out.
    sparse: dict[str, str]


class Worktree:
    """Reads the checkout. Past the deadline, a `time.monotonic` value, it raises `OutOfTime`."""

    def __init__(self, project: Project, deadline: float = math.inf) -> None:
        self.project = project
        self.clone = Clone(project)
        self._deadline = deadline
        self._families: dict[str, list[str]] = {}
        self._sparse_contents: dict[str, bytes | None] = {}
        # Each instance has caches of its own, whose sizes bound its memory.
        self.source = functools.lru_cache(maxsize=300)(self._source)
        self.parse = functools.lru_cache(maxsize=100)(Source)
        self.versions = functools.lru_cache(maxsize=20)(self._versions)
        self._read = functools.lru_cache(maxsize=20_000)(self._read_from_disk)

    @functools.cached_property
    def files(self) -> list[str]:
        """The path of every file that git does not ignore, in order."""
        return sorted(self._listing.files)

    def family_of(self, path: str) -> list[str]:
        """Return the files to which code from this one could have moved."""
        if not self._families:
            for file in self.files:
                self._families.setdefault(kinds.family(file), []).append(file)
        return self._families.get(kinds.family(path), [])

    def find(self, typed: str) -> str | None:
        """Return the file that a typed path means, past any link inside the project."""
        for path in self.project.possible_paths(typed):
            location = self.project.at(path)
            if os.path.isfile(location):
                return self.project.relative(os.path.realpath(location))
        return None

    def file_meant(self, mention: str) -> str | None:
        """Return the file with this path, or else the only one whose path ends so."""
        if mention in self._listing.files:
            return mention
        paths = [path for path in self.files if path.endswith(f"/{mention}")]
        if len(paths) == 1:
            return paths[0]
        return None

    def why_out_of_sight(self, path: str) -> Cause | None:
        """Return why a file that cannot be read may exist all the same, or None if it is gone."""
        location = self.project.at(path)
        if os.path.isabs(path) or ".." in path.split("/") or not self.project.relative(location):
            return causes.OUTSIDE
        if path in self._listing.sparse:
            return causes.SPARSE
        if os.path.realpath(location) != location and os.path.lexists(location):
            return causes.LINK
        if self._is_in_absent_submodule(path):
            return causes.SUBMODULE
        if _is_file_with_exact_name(location):
            return causes.UNREADABLE
        return None

    def why_no_history(self) -> Cause:
        """Return the cause to give where the clone could not answer a question about the past."""
        if self.clone.cuts("--all"):
            return causes.SHALLOW
        if self.clone.is_partial:
            return causes.PARTIAL
        return causes.NO_ANSWER

    def is_sparse(self, path: str) -> bool:
        """Say whether this file, or any in this folder, is tracked but not checked out."""
        sparse = self._listing.sparse
        return path in sparse or any(file.startswith(f"{path}/") for file in sparse)

    def is_ignored(self, path: str) -> bool:
        return bool(git.ignored(self.project, [path]))

    def load_sparse_files(self, paths: list[str]) -> bool:
        """Read from git those that are not checked out, and say whether it had them all."""
        blob_ids = self._listing.sparse
        sparse_paths = [path for path in paths if path in blob_ids]
        unread = [path for path in sparse_paths if path not in self._sparse_contents]
        unread = unread[:_MOST_SPARSE_FILES]
        blobs = self.clone.blobs(blob_ids[path] for path in unread)
        for path in unread:
            self._sparse_contents[path] = blobs.get(blob_ids[path])
        return all(self._sparse_contents.get(path) is not None for path in sparse_paths)

    def check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise OutOfTime

    def content(self, path: str) -> bytes | None:
        """Return a file's bytes, or None. A sparse file has some after `load_sparse_files`."""
        self.check_time()
        return self._sparse_contents.get(path) or self._read(path)

    def was_touched_since(self, path: str, time_ns: int) -> bool:
        """Say whether a file may have changed, or have been moved here, since this time."""
        location = self.project.at(path)
        try:
            statuses = [os.lstat(location), os.lstat(os.path.dirname(location))]
        except OSError:
            return path in self._listing.sparse
        return any(max(status.st_mtime_ns, status.st_ctime_ns) >= time_ns for status in statuses)

    @functools.cached_property
    def _listing(self) -> _Listing:
        tracked = git.run(self.project, "ls-files", "-z", "-t", "--stage")
        if tracked is None:
            return _Listing(files=set(self._walk_without_git()), submodules=set(), sparse={})
        untracked = git.run(self.project, "ls-files", "-z", "--others", "--exclude-standard")
        listing = _Listing(files=set(git.fields(untracked)), submodules=set(), sparse={})
        for entry in git.fields(tracked):
            facts, _, path = entry.partition("\t")
            tag, mode, blob_id, _stage = facts.split()
            if mode == _SUBMODULE_MODE:
                listing.submodules.add(path)
                continue
            listing.files.add(path)
            if tag == _SPARSE_TAG:
                listing.sparse[path] = blob_id
        return listing

    def _walk_without_git(self) -> list[str]:
        paths = []
        for folder, subfolders, names in os.walk(self.project.root):
            subfolders[:] = [name for name in subfolders if not _is_skipped_folder(name)]
            for name in names:
                paths.append(self.project.relative(os.path.join(folder, name)) or name)
            if len(paths) > limits.RECORDS:
                break
        return paths

    def _is_in_absent_submodule(self, path: str) -> bool:
        for submodule in self._listing.submodules:
            if path.startswith(f"{submodule}/"):
                if not os.path.exists(self.project.at(f"{submodule}/.git")):
                    return True
        return False

    def _read_from_disk(self, path: str) -> bytes | None:
        return files.read_code(self.project, path)

    def _source(self, path: str) -> Source | None:
        """Return a file as it is now, or None if it cannot be read."""
        data = self.content(path)
        if data is None:
            return None
        return Source(path, data)

    def _versions(self, path: str) -> list[Source]:
        """Return each content that git has for the file, newest first."""
        log = git.line(
            self.project,
            "log",
            "--all",
            f"-n{_MOST_VERSIONS}",
            "--format=%H",
            "--",
            git.literal(path),
        )
        commits = (log or "").split()
        object_names = [f"{revision}:{path}" for revision in [_STAGED, *commits]]
        distinct_contents = dict.fromkeys(git.blobs(self.project, object_names))
        return [Source(path, data) for data in distinct_contents if data is not None]


def _is_skipped_folder(name: str) -> bool:
    return name.startswith(".") or name in _GENERATED_FOLDERS


def _is_file_with_exact_name(location: str) -> bool:
    """Say whether a file exists in this very spelling. Some file systems ignore case."""
    folder, name = os.path.split(location)
    return os.path.isfile(location) and name in os.listdir(folder)
