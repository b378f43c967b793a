"""Which files git saw go, when, and where to."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.system import git
from teamlore.system.project import Project

# This character tells a commit's heading from the files under it.
_HEADING = "\x01"
# Detecting renames over a whole history is slow, so that waits until a path is asked about.
_LOG_OF_REMOVALS = (
    "log",
    "-z",
    "--name-status",
    "--format=%x01%H %as",
    "--no-renames",
    "--diff-filter=D",
)
# The longest chain of renames that is followed. Each link costs a git process.
_MOST_RENAMES = 10


class Removal(NamedTuple):
    """`commit` and `day` are empty for a removal that is not committed yet."""

    commit: str
    day: str


_UNCOMMITTED = Removal(commit="", day="")


class Removals:
    """The last removal of each path.

    `is_whole` is false where a partial clone lacks the older folders.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        self._last: dict[str, Removal] = {}
        self._renames_by_commit: dict[str, dict[str, str]] = {}
        # The commits in which only the renames of unchanged files could be found.
        self._only_exact: set[str] = set()

        self._add_uncommitted()
        log = git.run(project, *_LOG_OF_REMOVALS)
        self.is_whole = log is not None
        if log is None:
            # What git printed before it gave up is the newest part, and is true.
            log = git.run(project, *_LOG_OF_REMOVALS, ok=(git.FATAL,))
        self._add_committed(log)

    def last(self, path: str) -> Removal | None:
        """Return the latest removal of this file, or of any file in this folder."""
        return self._last.get(path)

    def renamed_to(self, path: str) -> list[str]:
        """Return each name that the file or folder went on to have."""
        names: list[str] = []
        while len(names) < _MOST_RENAMES:
            path = self._next_name(path)
            if not path or path in names:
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

    def _add_uncommitted(self) -> None:
        flags = ("-z", "--name-only", "--no-renames", "--diff-filter=D")
        output = git.run(self._project, "diff-index", *flags, "HEAD", "--")
        for path in git.fields(output):
            self._add(path, _UNCOMMITTED)

    def _add_committed(self, log: bytes | None) -> None:
        """Read a log in which each heading is followed by pairs of a status and a path."""
        fields = iter(git.fields(log))
        removal = _UNCOMMITTED
        for field in fields:
            if field.lstrip("\n").startswith(_HEADING):
                commit, day = field.strip("\n" + _HEADING).split()
                removal = Removal(commit, day)
            else:
                path = next(fields)
                self._add(path, removal)

    def _add(self, path: str, removal: Removal) -> None:
        """Note a removal for the file and its folders, unless they have a later one."""
        while path and path not in self._last:
            self._last[path] = removal
            path = path.rpartition("/")[0]

    def _next_name(self, path: str) -> str:
        """Return the name that a path got at its last removal, or an empty text."""
        removal = self.last(path)
        if removal is None:
            return ""
        return self._renames_in(removal.commit).get(path, "")

    def _renames_in(self, commit: str) -> dict[str, str]:
        """Map each file and folder that a commit took away to its new path, or to ""."""
        if commit not in self._renames_by_commit:
            output = self._find_renames(commit, "-M")
            if output is None:
                # A partial clone lacks the old files, but unchanged ones match by their ids.
                output = self._find_renames(commit, "-M100%")
                self._only_exact.add(commit)
            successors = successors_in(output or b"")
            self._renames_by_commit[commit] = successors_of_folders(successors) | successors
        return self._renames_by_commit[commit]

    def _find_renames(self, commit: str, similarity: str) -> bytes | None:
        flags = ("-z", similarity, "--name-status", "--diff-filter=DR")
        if commit:
            return git.run(self._project, "diff-tree", *flags, "-r", "--no-commit-id", commit, "--")
        return git.run(self._project, "diff-index", *flags, "HEAD", "--")


def successors_in(listing: bytes) -> dict[str, str]:
    """Read `--name-status -z` of removals and renames. A removed file's successor is ""."""
    successors = {}
    fields = iter(git.fields(listing))
    for status in fields:
        if old := next(fields, ""):
            successors[old] = next(fields, "") if status.startswith("R") else ""
    return successors


def successors_of_folders(successors: dict[str, str]) -> dict[str, str]:
    """Say where the folders of these files went, since git renames only files.

    A folder was renamed if most of its files went to one place. Otherwise its successor is "".
    """
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for old, new in successors.items():
        for folder in folders_of(old):
            inner_path = old.removeprefix(folder)
            place = new.removesuffix(inner_path) if new.endswith(inner_path) else ""
            votes[folder][place] += 1

    folders = {}
    for folder, places in votes.items():
        place, count = places.most_common(1)[0]
        folders[folder] = place if 2 * count > places.total() else ""
    return folders


def folders_of(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path
