"""Finds in git the code that a record saw.

The fingerprint picks out the version of the cited file. It says nothing of other files, so those
are taken as they were when the record was last written.
"""

import os
from typing import NamedTuple

from teamlore.citations import fingerprint, kept, locate
from teamlore.citations.fingerprint import Fingerprint
from teamlore.citations.source import Source
from teamlore.citations.worktree import Worktree
from teamlore.model.citation import Citation
from teamlore.system import git
from teamlore.system.clone import NotInClone

# How many of a file's commits are searched for the very content that was cited.
_MOST_VERSIONS = 500
_VERSIONS_AT_ONCE = 25
# How many versions are parsed, if none is exactly that content.
_MOST_PARSED_VERSIONS = 30
# In git's words, the version that is staged.
_STAGED = ":0"


class Baseline(NamedTuple):
    """The cited file as it was, the code's place in it, and a commit from that time."""

    source: Source
    place: Citation
    commit: str
    # Whether the code around the cited code is known to be what the record saw.
    has_surroundings: bool
    # When an uncommitted record was written, or 0 for a committed one.
    written_ns: int

    def read(self, tree: Worktree, paths: list[str]) -> dict[str, bytes]:
        """Return those of the files that existed then, with their contents."""
        if not self.commit:
            # Without any commit, nothing says that another file was different.
            contents = {path: tree.content(path) or b"" for path in paths}
            return contents | {self.source.path: self.source.data}
        contents = tree.clone.contents(self.commit, paths)
        for path in paths:
            if self.written_ns and 0 < _written_ns(tree, path) <= self.written_ns:
                # The record saw this file as it is, even if no commit has it so.
                contents[path] = tree.content(path) or b""
        if self.source.path in paths:
            contents[self.source.path] = self.source.data
        return contents


def find(tree: Worktree, cited: Citation, fields: Fingerprint, record_path: str) -> Baseline | None:
    """Return the code as it was cited, or None if git does not have it."""
    try:
        head = tree.clone.head()
        if head is None:
            return _before_the_first_commit(tree, cited, fields)
        commits, written_ns = _when_written(tree, head, record_path)
    except NotInClone:
        return None

    def is_cited_content(data: bytes) -> bool:
        return fingerprint.is_same_file(cited, fields, fingerprint.content_hash(data))

    def baseline(commit: str, data: bytes, has_surroundings: bool) -> Baseline | None:
        tree.check_time()
        source = tree.parse(cited.path, data)
        place = locate.in_cited_file(source, cited, fields)
        if place is None or place.match != "same":
            return None
        return Baseline(source, place.citation, commit, has_surroundings, written_ns)

    at_the_time = _versions(tree, commits, cited.path)
    for commit, data in at_the_time:
        if is_cited_content(data):
            return baseline(commit, data, has_surroundings=True)
    if written_ns:
        (staged,) = git.blobs(tree.project, [f"{_STAGED}:{cited.path}"])
        for uncommitted in (tree.content(cited.path), staged):
            if uncommitted is not None and is_cited_content(uncommitted):
                return baseline(commits[-1], uncommitted, has_surroundings=True)

    others: dict[bytes, str] = {}
    revisions = _revisions(tree, head, cited.path)
    for start in range(0, len(revisions), _VERSIONS_AT_ONCE):
        tree.check_time()
        for commit, data in _versions(tree, revisions[start:][:_VERSIONS_AT_ONCE], cited.path):
            if is_cited_content(data):
                return baseline(commit, data, has_surroundings=True)
            if len(others) < _MOST_PARSED_VERSIONS:
                others.setdefault(data, commit)

    # The file was edited again before it was committed, or the commits were squashed.
    as_cited = kept.content(tree.project, cited)
    if as_cited is not None and (found := baseline(commits[-1], as_cited, has_surroundings=True)):
        return found
    for commit, data in at_the_time:
        if found := baseline(commit, data, has_surroundings=not written_ns):
            return found
    for data, commit in others.items():
        if found := baseline(commit, data, has_surroundings=False):
            return found
    return None


def _before_the_first_commit(
    tree: Worktree, cited: Citation, fields: Fingerprint
) -> Baseline | None:
    as_cited = kept.content(tree.project, cited)
    if as_cited is None:
        return None
    source = tree.parse(cited.path, as_cited)
    place = locate.in_cited_file(source, cited, fields)
    if place is None or place.match != "same":
        return None
    return Baseline(source, place.citation, commit="", has_surroundings=True, written_ns=0)


def _when_written(tree: Worktree, head: str, record_path: str) -> tuple[list[str], int]:
    """Return the commits at which the record may have been written, and the time if uncommitted."""
    committed = tree.clone.content(head, record_path)
    today = tree.content(record_path)
    if committed is not None and today is not None:
        if fingerprint.content_hash(committed) == fingerprint.content_hash(today):
            return [tree.clone.last_change(head, record_path).id], 0
    written_ns = _written_ns(tree, record_path)
    # The reflog counts whole seconds, so the second before is tried too.
    second = written_ns // 10**9
    commits = []
    for moment in (second - 1, second):
        commits.append(git.commit_of(tree.project, f"HEAD@{{{moment} +0000}}") or head)
    return list(dict.fromkeys(commits)), written_ns


def _written_ns(tree: Worktree, path: str) -> int:
    try:
        return os.lstat(tree.project.at(path)).st_mtime_ns
    except OSError:
        return 0


def _revisions(tree: Worktree, head: str, path: str) -> list[str]:
    """Return the commits just after and just before each change of a file, newest first."""
    limit = f"-n{_MOST_VERSIONS}"
    log = git.line(tree.project, "log", "--all", limit, "--format=%H", "--", git.literal(path))
    revisions = [head]
    for commit in (log or "").split():
        revisions += [commit, f"{commit}^"]
    return revisions


def _versions(tree: Worktree, commits: list[str], path: str) -> list[tuple[str, bytes]]:
    """Return each commit whose version of the file is in the clone, with that version."""
    contents = git.blobs(tree.project, [f"{commit}:{path}" for commit in commits])
    pairs = zip(commits, contents, strict=True)
    return [(commit, data) for commit, data in pairs if data is not None]
