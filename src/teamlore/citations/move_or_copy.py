"""Tells code that moved to another file from a copy that was there all along.

A copy is old if it is no younger than the citation's commit, and stood beside the cited code.
"""

from teamlore.citations import history, locate, trail
from teamlore.citations.fingerprint import Fingerprint
from teamlore.citations.trail import Trail
from teamlore.citations.worktree import Worktree
from teamlore.model.citation import Citation
from teamlore.system.clone import NotInClone


def is_a_move(
    tree: Worktree,
    cited: Citation,
    fields: Fingerprint,
    record_path: str,
    path: str,
    start: str | None = None,
) -> bool | None:
    """Say whether the cited code in `path` moved there, or None if the clone cannot tell.

    `start` is the commit to look back from, if it is not the current one.
    """
    try:
        start = start or tree.clone.head()
    except NotInClone:
        return None
    if start is None:
        return True

    def has_the_code(data: bytes) -> bool:
        source = tree.parse(path, data)
        return locate.in_other_file(source, cited, fields, cited_file_is_gone=True) is not None

    copy = trail.follow(tree, start, path, has_the_code)
    if not copy.since:
        if copy.is_complete:
            return True  # Uncommitted work brought it.
        return None  # Not even the newest version is in the clone.

    has_citation = history.citation_test(tree, cited, record_path)
    is_younger = _is_younger(tree, copy, record_path, has_citation)
    if is_younger:
        return True
    stood_beside = _stood_beside(tree, cited, fields, copy, start)
    if stood_beside is False:
        return True
    if stood_beside is None or is_younger is None:
        return None
    return False


def _is_younger(
    tree: Worktree, copy: Trail, record_path: str, has_citation: trail.ContentTest
) -> bool | None:
    """Say whether the record had the citation before the copy was made."""
    answers = [
        trail.passes_at(tree, commit, record_path, has_citation) for commit in copy.commits_before
    ]
    if any(answers):
        return True
    if copy.is_complete and None not in answers:
        return False
    if trail.passes_at(tree, copy.since, record_path, has_citation) is False:
        return False
    return None


def _stood_beside(
    tree: Worktree,
    cited: Citation,
    fields: Fingerprint,
    copy: Trail,
    start: str,
) -> bool | None:
    """Say whether any commit had both the copy and the code in its cited place."""

    def has_the_code(data: bytes) -> bool:
        return locate.is_unchanged_in(tree.parse(cited.path, data), cited, fields)

    saw_every_version = copy.is_complete
    try:
        later_commits = tree.clone.changes(copy.since, start, cited.path)
    except NotInClone:
        later_commits = [start]
        saw_every_version = False
    for commit in (*later_commits, copy.since):
        answer = trail.passes_at(tree, commit, cited.path, has_the_code)
        if answer:
            return True
        if answer is None:
            saw_every_version = False
    if saw_every_version:
        return False
    return None
