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
    record: str,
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
        source = tree.parsed(path, data)
        return locate.abroad(source, cited, fields, home_is_gone=True) is not None

    copy = trail.follow(tree, start, path, has_the_code)
    if not copy.since:
        # Either uncommitted work brought it, or not even the newest version is here.
        return copy.is_whole or None
    is_younger = _is_younger(tree, copy, record, history.citing(tree, cited, record))
    if is_younger:
        return True
    stood_beside = _stood_beside(tree, cited, fields, copy, start)
    if stood_beside is False:
        return True
    if stood_beside and is_younger is False:
        return False
    return None


def _is_younger(tree: Worktree, copy: Trail, record: str, cites: trail.Test) -> bool | None:
    """Say whether the record had the citation before the copy was made."""
    answers = [trail.had(tree, commit, record, cites) for commit in copy.before]
    if any(answers):
        return True
    if copy.is_whole and None not in answers:
        return False
    if trail.had(tree, copy.since, record, cites) is False:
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
        place = locate.at_home(tree.parsed(cited.path, data), cited, fields)
        return place is not None and place.match == "same"

    sees_all = copy.is_whole
    try:
        later = tree.clone.changes(copy.since, start, cited.path)
    except NotInClone:
        later = [start]
        sees_all = False
    for commit in (*later, copy.since):
        answer = trail.had(tree, commit, cited.path, has_the_code)
        if answer:
            return True
        if answer is None:
            sees_all = False
    if sees_all:
        return False
    return None
