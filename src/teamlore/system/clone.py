"""Asks about history in a way that tells "it was not so" from "this clone does not have it".

A shallow clone shows its oldest commits as if they had added every file. A partial clone lacks
old files or folders, and git gives up at the first one that it may not fetch.
"""

import contextlib
import functools
import os
from collections.abc import Collection, Iterable
from typing import NamedTuple

from teamlore.model import names
from teamlore.system import git, git_complaints, stamps
from teamlore.system.project import Project

# Stands for old content that a partial clone does not have.
UNFETCHED = b"\0"
# Enough for the versions that the citations of one moved folder ask about.
_REMEMBERED_ANSWERS = 2000
_REMEMBERED_FILES = 100


class NotInClone(Exception):
    """The answer lies in history that this clone does not have, or git gave none."""


class Commit(NamedTuple):
    """`parents` are the real ones, even where a shallow clone does not have them."""

    id: str
    parents: list[str]


class Clone:
    """The history that one operation can see. It remembers git's recent answers."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._ask = functools.lru_cache(maxsize=_REMEMBERED_ANSWERS)(self._run)
        self._blob = functools.lru_cache(maxsize=_REMEMBERED_FILES)(self._read_blob)

    @functools.cached_property
    def is_shallow(self) -> bool:
        folder = self._project.common_dir
        return folder is not None and os.path.exists(os.path.join(folder, "shallow"))

    @functools.cached_property
    def is_partial(self) -> bool:
        return bool(self._promisor_packs)

    @functools.cached_property
    def fetch_stamp(self) -> str:
        """A value that changes when a shallow or partial clone gets more of the history."""
        folder = self._project.common_dir
        if folder is None:
            return ""
        cuts = ""
        with contextlib.suppress(OSError):
            cuts = stamps.of_file(os.stat(os.path.join(folder, "shallow")))
        return names.short_hash(cuts, *self._promisor_packs)

    @functools.cached_property
    def _promisor_packs(self) -> list[str]:
        return git_complaints.promisor_packs(self._project)

    def head(self) -> str | None:
        """Return the current commit, or None outside git and before the first commit."""
        if not self._project.git_dir:
            return None
        answer = self._answer("rev-parse", "--verify", "--quiet", "HEAD", ok=(0, 1))
        return answer.strip() or None

    def cuts(self, *revisions: str) -> list[Commit]:
        """Return the commits at which a shallow clone's history of these revisions is cut off."""
        if not self.is_shallow:
            return []
        output = self._ask("rev-list", "--max-parents=0", "--pretty=raw", *revisions, "--")
        return [commit for commit in _commits(output or "") if commit.parents]

    def last_change(self, start: str, path: str, first_parents: bool = False) -> Commit:
        """Return the commit that gave a file the content that it has at `start`, or a cut."""
        flags = ["--first-parent"] if first_parents else []
        output = self._answer(
            "rev-list", "-1", "--pretty=raw", *flags, start, "--", git.literal(path)
        )
        if not output:
            raise NotInClone
        return _commits(output)[0]

    def changes(self, after: str, until: str, path: str) -> list[str]:
        """Return the descendants of `after` that changed a file, newest first."""
        span = f"{after}..{until}"
        return self._answer("rev-list", "--ancestry-path", span, "--", git.literal(path)).split()

    def changed_files(self, before: str, after: str) -> list[str]:
        """Return the files of `before` that differ in `after`, or without it in the checkout."""
        command = ["diff-tree", "-r", before, after] if after else ["diff-index", before]
        flags = ("-z", "--name-only", "--no-renames", "--relative", "--diff-filter=DM")
        return self._answer(*command, *flags, "--").split("\0")[:-1]

    def blob_id(self, commit: str, path: str) -> str | None:
        """Return git's name for a file's content, or None if the commit has no such file."""
        entry = self._answer("ls-tree", "-z", commit, "--", git.literal(path)).split()
        if entry[1:2] != ["blob"]:
            return None
        return entry[2]

    def content(self, commit: str, path: str) -> bytes | None:
        """Return a file as it was, or None if the commit has no such file."""
        blob_id = self.blob_id(commit, path)
        if blob_id is None:
            return None
        data = self._blob(blob_id)
        if data is None:
            raise NotInClone
        return data

    def contents(self, commit: str, paths: Collection[str]) -> dict[str, bytes]:
        """Return those of the files that the commit has, and whose content is in the clone."""
        wanted = set(paths)
        tops = sorted({git.literal(path.partition("/")[0]) for path in wanted})
        if not tops:
            return {}
        ids = {}
        for entry in git.fields(git.run(self._project, "ls-tree", "-r", "-z", commit, "--", *tops)):
            facts, _, path = entry.partition("\t")
            if path in wanted:
                ids[path] = facts.split()[2]
        blobs = self.blobs(ids.values())
        return {path: blobs[blob_id] for path, blob_id in ids.items() if blob_id in blobs}

    def blobs(self, ids: Iterable[str]) -> dict[str, bytes]:
        """Return the content of those that the clone has."""
        wanted = self._present(ids)
        pairs = zip(wanted, git.blobs(self._project, wanted), strict=True)
        return {blob_id: data for blob_id, data in pairs if data is not None}

    def sizes(self, ids: Iterable[str]) -> dict[str, int]:
        """Return the size in bytes of those that the clone has."""
        feed = "".join(f"{blob_id}\n" for blob_id in self._present(ids)).encode()
        if not feed:
            return {}
        output = git.run(self._project, "cat-file", "--batch-check", feed=feed) or b""
        rows = [line.split() for line in output.decode().splitlines()]
        return {row[0]: int(row[-1]) for row in rows if row[-1].isdigit()}

    def _present(self, ids: Iterable[str]) -> list[str]:
        wanted = list(dict.fromkeys(ids))
        if wanted and self.is_partial:
            # This is the one way to ask what is here that no release of git answers by fetching.
            flags = ("--objects", "--missing=allow-any", "--ignore-missing", "--stdin")
            feed = "".join(f"{blob_id}\n" for blob_id in wanted).encode()
            present = git.run(self._project, "rev-list", *flags, feed=feed) or b""
            wanted = present.decode().split()
        return wanted

    def _read_blob(self, blob_id: str) -> bytes | None:
        return self.blobs([blob_id]).get(blob_id)

    def _answer(self, *arguments: str, ok: tuple[int, ...] = (0,)) -> str:
        output = self._ask(*arguments, ok=ok)
        if output is None:
            raise NotInClone
        return output

    def _run(self, *arguments: str, ok: tuple[int, ...] = (0,)) -> str | None:
        output = git.run(self._project, *arguments, ok=ok)
        if output is None:
            return None
        return output.decode(errors="replace")


def _commits(raw: str) -> list[Commit]:
    """Read `--pretty=raw`, the one format that gives a cut commit's parents."""
    commits: list[Commit] = []
    for line in raw.split("\n"):
        if line.startswith("commit "):
            commits.append(Commit(line.split()[1], []))
        elif line.startswith("parent "):
            commits[-1].parents.append(line.split()[1])
    return commits
