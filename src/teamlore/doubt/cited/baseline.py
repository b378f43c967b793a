"""Finds in git the code that a record saw.

The fingerprint picks out the version of the cited file. It says nothing of other files, so those
are taken as they were when the citation was made or last confirmed.
"""

from typing import NamedTuple

from teamlore.citations import fingerprint, kept, locate
from teamlore.citations.fingerprint import Fingerprint
from teamlore.citations.source import Source
from teamlore.citations.worktree import Worktree
from teamlore.doubt.cited import origin
from teamlore.doubt.cited.origin import Moment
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


class Snapshot:
    """The files at one time. A partial clone is `lacking` some, and later versions stand in."""

    def __init__(self, tree: Worktree, commit: str, written_ns: int) -> None:
        self.lacking: set[str] = set()
        self._tree = tree
        self._commit = commit
        self._written_ns = written_ns

    def read(self, paths: list[str]) -> dict[str, bytes]:
        """Return those of the files that existed then, with their contents."""
        tree = self._tree
        if not self._commit:
            # Without any commit, nothing says that another file was different.
            return {path: tree.content(path) or b"" for path in paths}
        contents = tree.clone.contents(self._commit, paths)
        for path in paths:
            if self._written_ns and 0 < origin.written_ns(tree, path) <= self._written_ns:
                # The record saw this file as it is, even if no commit has it so.
                contents[path] = tree.content(path) or b""
            elif path not in contents and tree.clone.is_partial and self._may_have_had(path):
                self.lacking.add(path)
                contents[path] = self._earliest_at_hand(path)
        return contents

    def _may_have_had(self, path: str) -> bool:
        try:
            return self._tree.clone.blob_id(self._commit, path) is not None
        except NotInClone:
            return True

    def _earliest_at_hand(self, path: str) -> bytes:
        try:
            later = self._tree.clone.changes(self._commit, "HEAD", path)
        except NotInClone:
            later = []
        for commit in [*reversed(later), "HEAD"]:
            self._tree.check_time()
            if contents := self._tree.clone.contents(commit, [path]):
                return contents[path]
        return b""


def find(tree: Worktree, cited: Citation, fields: Fingerprint, moment: Moment) -> Baseline | None:
    """Return the code as it was cited, or None if git does not have it."""
    commits, written_ns = moment
    if not commits:
        return _before_the_first_commit(tree, cited, fields)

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
    revisions = _revisions(tree, cited.path)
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


def earliest(
    tree: Worktree, cited: Citation, fields: Fingerprint, moment: Moment
) -> Baseline | None:
    """Return the first version of the cited code that an incomplete clone has since that moment."""
    if not moment.commits:
        return None
    for commit, data in _versions(tree, [moment.commits[-1], "HEAD"], cited.path):
        source = tree.parse(cited.path, data)
        if place := locate.in_cited_file(source, cited, fields):
            return Baseline(source, place.citation, commit, has_surroundings=True, written_ns=0)
    return None


def _revisions(tree: Worktree, path: str) -> list[str]:
    """Return the commits just after and just before each change of a file, newest first."""
    limit = f"-n{_MOST_VERSIONS}"
    log = git.line(tree.project, "log", "--all", limit, "--format=%H", "--", git.literal(path))
    revisions = []
    for commit in (log or "").split():
        revisions += [commit, f"{commit}^"]
    return [*revisions, "HEAD"]


def _versions(tree: Worktree, commits: list[str], path: str) -> list[tuple[str, bytes]]:
    """Return each commit whose version of the file is in the clone, with that version."""
    if tree.clone.is_partial:
        # git gives up on a whole batch at the first file that it may not fetch.
        found = [(commit, tree.clone.contents(commit, [path])) for commit in commits]
        return [(commit, files[path]) for commit, files in found if files]
    contents = git.blobs(tree.project, [f"{commit}:{path}" for commit in commits])
    pairs = zip(commits, contents, strict=True)
    return [(commit, data) for commit, data in pairs if data is not None]
