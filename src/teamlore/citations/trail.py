"""Follows something back through the versions of a file, as far as the clone can see."""

from collections.abc import Callable
from typing import NamedTuple

from teamlore.citations.worktree import Worktree
from teamlore.system.clone import NotInClone

# Says whether one version of a file has what is being followed.
ContentTest = Callable[[bytes], bool]


class Trail(NamedTuple):
    """How long a file has passed a test without a break."""

    # It is known to have passed from this commit on. Empty if not even at the starting commit.
    since: str
    # The nearest commits at which it is known to fail.
    commits_before: list[str]
    # No version was out of sight, so `since` is the commit that made it pass.
    is_complete: bool


def passes_at(tree: Worktree, commit: str, path: str, test: ContentTest) -> bool | None:
    """Say whether a file passed the test at this commit, or None if the clone cannot tell."""
    tree.check_time()
    try:
        data = tree.clone.content(commit, path)
    except NotInClone:
        return None
    return data is not None and test(data)


def follow(tree: Worktree, start: str, path: str, test: ContentTest) -> Trail:
    """Go back from the commit `start`, one change of the file at a time, while it passes."""
    since = ""
    is_complete = True
    commits = [start]
    while True:
        answers = {commit: passes_at(tree, commit, path, test) for commit in commits}
        may_pass = [commit for commit in commits if answers[commit] is not False]
        if not may_pass:
            return Trail(since, commits, is_complete)
        # After a merge, the trail goes on in the first parent that may pass.
        commit = may_pass[0]
        if answers[commit] is None:
            is_complete = False
        if is_complete:
            since = commit
        try:
            change = tree.clone.last_change(commit, path)
        except NotInClone:
            return Trail(since, commits_before=[], is_complete=False)
        if is_complete:
            since = change.id
        commits = change.parents
