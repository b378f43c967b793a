"""The files of the checkout as one operation sees them. It lists them once, and remembers the recent ones."""

import functools
import os
import time

from teamlore.citations import causes, kinds
from teamlore.citations.causes import Cause
from teamlore.citations.source import Source
from teamlore.model import limits
from teamlore.system import files, git
from teamlore.system.clone import Clone
from teamlore.system.project import Project

_NOT_OURS = ("node_modules", "venv", "__pycache__", "target", "dist", "build")
_MOST_UNFETCHED = 5000
_VERSIONS = 200


class OutOfTime(Exception):
    pass


class Worktree:
    def __init__(self, project: Project, deadline: float = float("inf")) -> None:
        self.project = project
        self.deadline = deadline
        self.clone = Clone(project)
        self.source = functools.lru_cache(maxsize=300)(self._source)
        self.read = functools.lru_cache(maxsize=20_000)(functools.partial(files.read_code, project))
        self.parsed = functools.lru_cache(maxsize=100)(Source)
        self.versions = functools.lru_cache(maxsize=20)(self._versions)
        self._families: dict[str, list[str]] = {}
        self._elsewhere: dict[str, bytes | None] = {}
        self._sparse_ids: dict[str, str] = {}

    @functools.cached_property
    def _listed(self) -> dict[str, str]:
        """Each path with its state: `here`, `sparse` (tracked, but not checked out) or `submodule`."""
        tracked = git.run(self.project, "ls-files", "-z", "-t", "--stage")
        if tracked is None:
            return dict.fromkeys(self._walk(), "here")
        listed = dict.fromkeys(
            git.fields(git.run(self.project, "ls-files", "-z", "--others", "--exclude-standard")),
            "here",
        )
        for entry in git.fields(tracked):
            facts, _, path = entry.partition("\t")
            listed[path] = (
                "submodule" if facts[2:8] == "160000" else "sparse" if facts[0] == "S" else "here"
            )
            if listed[path] == "sparse":
                self._sparse_ids[path] = facts.split()[2]
        return listed

    def _walk(self) -> list[str]:
        found = []
        for folder, folders, names in os.walk(self.project.root):
            folders[:] = [name for name in folders if name[0] != "." and name not in _NOT_OURS]
            found += [self.project.relative(os.path.join(folder, name)) or name for name in names]
            if len(found) > limits.RECORDS:
                break
        return found

    @functools.cached_property
    def files(self) -> list[str]:
        return sorted(path for path, state in self._listed.items() if state != "submodule")

    def like(self, path: str) -> list[str]:
        """The files to which code from this one could have moved."""
        if not self._families:
            for other in self.files:
                self._families.setdefault(kinds.family(other), []).append(other)
        return self._families.get(kinds.family(path), [])

    def find(self, typed: str) -> str | None:
        """The file that a typed path means, past any link inside the project."""
        for path in self.project.possible_paths(typed):
            if os.path.isfile(self.project.at(path)):
                return self.project.relative(os.path.realpath(self.project.at(path)))
        return None

    def file_meant(self, mention: str) -> str | None:
        """The file with this path, or the only one whose path ends so."""
        found = [path for path in self.files if path == mention or path.endswith(f"/{mention}")]
        return mention if mention in found else found[0] if len(found) == 1 else None

    def why_unseen(self, path: str) -> str | None:
        """For a path that cannot be read: why it may exist all the same."""
        location = self.project.at(path)
        if os.path.isabs(path) or ".." in path.split("/") or not self.project.relative(location):
            return causes.OUTSIDE.reason
        if self._listed.get(path) == "sparse":
            return causes.SPARSE.reason
        if os.path.realpath(location) != location and os.path.lexists(location):
            return causes.LINK.reason
        parts = path.split("/")
        for folder in ("/".join(parts[:depth]) for depth in range(1, len(parts))):
            if self._listed.get(folder) == "submodule" and not os.path.exists(
                self.project.at(f"{folder}/.git")
            ):
                return causes.SUBMODULE.reason
        if os.path.isfile(location) and os.path.basename(location) in os.listdir(
            os.path.dirname(location)
        ):
            return causes.UNREADABLE.reason
        return None

    def why_no_history(self) -> Cause:
        """Return the cause to give where the clone could not answer a question about the past."""
        if self.clone.cuts("--all"):
            return causes.SHALLOW
        if self.clone.is_partial:
            return causes.PARTIAL
        return causes.NO_ANSWER

    def is_sparse(self, path: str) -> bool:
        """Whether this file, or any in this folder, is tracked but not checked out."""
        return any(
            state == "sparse" and f"{other}/".startswith(f"{path}/")
            for other, state in self._listed.items()
        )

    def is_ignored(self, path: str) -> bool:
        return bool(git.ignored(self.project, [path]))

    def fetch_sparse(self, paths: list[str]) -> bool:
        """Takes those that are not checked out from git. False if it does not have them all."""
        sparse = [path for path in paths if self._listed.get(path) == "sparse"]
        new = [path for path in sparse if path not in self._elsewhere][:_MOST_UNFETCHED]
        contents = self.clone.blobs(self._sparse_ids[path] for path in new)
        for path in new:
            self._elsewhere[path] = contents.get(self._sparse_ids[path])
        return all(self._elsewhere.get(path) is not None for path in sparse)

    def check_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfTime

    def content(self, path: str) -> bytes | None:
        self.check_time()
        return self._elsewhere.get(path) or self.read(path)

    def touched_since(self, path: str, moment: int) -> bool:
        try:
            both = os.lstat(self.project.at(path)), os.lstat(os.path.dirname(self.project.at(path)))
        except OSError:
            return self._listed.get(path) == "sparse"
        return any(max(status.st_mtime_ns, status.st_ctime_ns) >= moment for status in both)

    def _versions(self, path: str) -> list[Source]:
        """Return each content that git has for the file, newest first."""
        log = git.line(
            self.project, "log", "--all", f"-n{_VERSIONS}", "--format=%H", "--", git.literal(path)
        )
        commits = [":0", *(log or "").split()]
        contents = git.blobs(self.project, [f"{commit}:{path}" for commit in commits])
        return [Source(path, data) for data in dict.fromkeys(contents) if data is not None]

    def _source(self, path: str) -> Source | None:
        data = self.content(path)
        return None if data is None else Source(path, data)
