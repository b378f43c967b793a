"""Reads recent commits as the changes that constraints judge."""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from teamlore.constraints.breaches import Change
from teamlore.constraints.code import Code
from teamlore.constraints.constraint import is_memory
from teamlore.layouts import shelves
from teamlore.model import limits
from teamlore.system import git
from teamlore.system.clone import Clone
from teamlore.system.project import Project

# The other modes are links and submodules, which hold no code.
_MODE_OF_A_FILE = "100"
# How much is asked of git at once, and how many versions stay in memory with their tokens.
_BATCH_BYTES = 20 * 1024 * 1024
_REMEMBERED_VERSIONS = 200


class ChangedFile(NamedTuple):
    """`old` and `new` are the ids of its blobs, or None where there is no such file."""

    path: str
    old: str | None
    new: str | None


class Commit(NamedTuple):
    """`files` leaves out those on the shelves, whose paths are in `other_paths`."""

    id: str
    subject: str
    files: list[ChangedFile]
    other_paths: list[str]


class History:
    """The latest commits of HEAD, newest first.

    Merges are left out, since the commits that they bring are there themselves. So are the oldest
    commits of a shallow clone, which only seem to add every file.
    """

    def __init__(self, project: Project, most: int) -> None:
        self.clone = Clone(project)
        self._project = project
        self._most = most
        self._blobs: dict[str, bytes] = {}
        # What one commit leaves is what the next one finds, so each version is parsed once.
        self._code = functools.lru_cache(maxsize=_REMEMBERED_VERSIONS)(Code)

    @functools.cached_property
    def commits(self) -> list[Commit]:
        shape = ("-z", "--raw", "--no-abbrev", "--no-renames", "--root", "--format=%H %s")
        plain = ("--no-color", "--encoding=UTF-8")
        arguments = ("log", "--no-merges", f"-n{self._most}", *shape, *plain, "HEAD", "--")
        # A clone without old folders gives up on the way, after some whole commits.
        output = git.run(self._project, *arguments, ok=(0, git.FATAL))
        cut_ids = {commit.id for commit in self.clone.cuts("HEAD")}
        return [commit for commit in self._read_log(output) if commit.id not in cut_ids]

    @functools.cached_property
    def lacks_folders(self) -> bool:
        """Whether a partial clone has more commits than git could list the files of."""
        if not self.clone.is_partial or self.clone.is_shallow:
            return False
        count = git.line(
            self._project, "rev-list", "--count", "--no-merges", f"-n{self._most}", "HEAD", "--"
        )
        return len(self.commits) < int(count or 0)

    def changes(
        self, commits: Sequence[Commit], is_wanted: Callable[[Commit, str], bool]
    ) -> Iterator[tuple[Commit, list[Change] | None]]:
        """Yield each commit with its changes to the wanted paths, the smallest file first.

        The changes are None if the clone lacks any of those files' content.
        """
        wanted = []
        for commit in commits:
            wanted.append([file for file in commit.files if is_wanted(commit, file.path)])
        sizes = self.clone.sizes(_blob_ids([file for files in wanted for file in files]))
        for position, commit in enumerate(commits):
            files = wanted[position]
            if not all(blob_id in sizes for blob_id in _blob_ids(files)):
                yield commit, None
                continue
            if not all(blob_id in self._blobs for blob_id in _blob_ids(files)):
                self._load(wanted[position:], sizes)
            files.sort(key=lambda file: sizes[file.new or file.old or ""])
            yield commit, [self._change(file) for file in files]

    def _change(self, file: ChangedFile) -> Change:
        old = self._code(file.path, self._blobs.get(file.old or ""))
        new = self._code(file.path, self._blobs.get(file.new or ""))
        return Change(old, new)

    def _load(self, upcoming: Sequence[list[ChangedFile]], sizes: dict[str, int]) -> None:
        """Read the files of the next commit, and of as many later ones as fit in a batch."""
        self._blobs = {}
        batch = set()
        total = 0
        for files in upcoming:
            for blob_id in _blob_ids(files):
                if sizes.get(blob_id, 0) > limits.CITED_BYTES:
                    # It is too large to read, and stands as a binary file of its own content.
                    self._blobs[blob_id] = b"\0" + blob_id.encode()
                elif blob_id in sizes and blob_id not in batch:
                    batch.add(blob_id)
                    total += sizes[blob_id]
            if total > _BATCH_BYTES:
                break
        self._blobs |= self.clone.blobs(batch)

    def _read_log(self, output: bytes | None) -> list[Commit]:
        """Read fields that are either `ID SUBJECT`, or `:MODE MODE ID ID STATUS` before a path."""
        all_shelves = shelves.shelves(self._project)
        commits: list[Commit] = []
        fields = iter(git.fields(output))
        for field in fields:
            if not field.lstrip().startswith(":"):
                commit_id, _, subject = field.strip().partition(" ")
                commits.append(Commit(commit_id, subject, [], []))
                continue
            old_mode, new_mode, old_id, new_id, _status = field.lstrip("\n:").split()
            file = ChangedFile(next(fields, ""), _blob(old_mode, old_id), _blob(new_mode, new_id))
            if file.old == file.new or is_memory(all_shelves, file.path):
                commits[-1].other_paths.append(file.path)
            else:
                commits[-1].files.append(file)
        return commits


def _blob(mode: str, object_id: str) -> str | None:
    if mode.startswith(_MODE_OF_A_FILE):
        return object_id
    return None


def _blob_ids(files: Sequence[ChangedFile]) -> list[str]:
    return [blob_id for file in files for blob_id in (file.old, file.new) if blob_id]
