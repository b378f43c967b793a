"""Which files git saw go, when, and where to."""

from typing import NamedTuple

from teamlore.system import git
from teamlore.system.project import Project

_LOG = ("log", "-z", "--name-status", "--format=%x01%H %as")
_MOST_RENAMES = 10
_GAVE_UP = 128


class Removal(NamedTuple):
    """`commit` and `day` are empty for a removal that is not committed yet."""

    commit: str
    day: str


class Removals:
    """`is_whole` is false where a partial clone lacks the older folders."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._renames: dict[str, dict[str, str]] = {}
        self._last: dict[str, Removal] = {}
        self._only_exact: set[str] = set()
        uncommitted = git.run(
            project,
            "diff-index",
            "-z",
            "--name-only",
            "--no-renames",
            "--diff-filter=D",
            "HEAD",
            "--",
        )
        for path in git.fields(uncommitted):
            self._add(path, Removal("", ""))
        # Detecting renames over a whole history is slow, so that waits until a path is asked about.
        command = (*_LOG, "--no-renames", "--diff-filter=D")
        log = git.run(project, *command)
        self.is_whole = log is not None
        if log is None:
            # What git printed before it gave up is the newest part, and is true.
            log = git.run(project, *command, ok=(_GAVE_UP,))
        fields = iter(git.fields(log))
        removal = Removal("", "")
        for field in fields:
            if field.lstrip("\n").startswith("\x01"):
                removal = Removal(*field.strip("\n\x01").split())
            else:
                self._add(next(fields), removal)

    def _add(self, path: str, removal: Removal) -> None:
        while path and path not in self._last:
            self._last[path] = removal
            path = path.rpartition("/")[0]

    def last(self, path: str) -> Removal | None:
        """The latest removal of this file, or of any file in this folder."""
        return self._last.get(path)

    def renamed_to(self, path: str) -> list[str]:
        """Each name that the file or folder went on to have."""
        names: list[str] = []
        while len(names) < _MOST_RENAMES and (removal := self.last(path)):
            renames = self._renames_in(removal.commit)
            inside = (
                new.removesuffix(old[len(path) :])
                for old, new in renames.items()
                if _same_end(path, old, new)
            )
            if not (path := renames.get(path) or next(inside, "")) or path in names:
                break
            names.append(path)
        return names

    def may_hide_a_rename(self, path: str) -> bool:
        """Say whether a path that seems removed may have been renamed and edited at once."""
        removal = self.last(path)
        if removal is None:
            return False
        self._renames_in(removal.commit)
        return removal.commit in self._only_exact

    def _renames_in(self, commit: str) -> dict[str, str]:
        if commit not in self._renames:
            output = self._find_renames(commit, "-M")
            if output is None:
                # A partial clone lacks the old files, but unchanged ones match by their ids.
                output = self._find_renames(commit, "-M100%")
                self._only_exact.add(commit)
            fields = git.fields(output)
            self._renames[commit] = dict(zip(fields[1::3], fields[2::3], strict=True))
        return self._renames[commit]

    def _find_renames(self, commit: str, likeness: str) -> bytes | None:
        flags = ("-z", likeness, "--name-status", "--diff-filter=R")
        if commit:
            return git.run(self._project, "diff-tree", *flags, "-r", "--no-commit-id", commit, "--")
        return git.run(self._project, "diff-index", *flags, "HEAD", "--")


def _same_end(folder: str, old: str, new: str) -> bool:
    return old.startswith(folder + "/") and new.endswith(old[len(folder) :])
