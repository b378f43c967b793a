"""Follows something back through the versions of a file, as far as the clone can see."""

from collections.abc import Callable
from typing import NamedTuple

from teamlore.citations.worktree import Worktree
from teamlore.system.clone import NotInClone

# Says whether one version of a file has the thing.
Test = Callable[[bytes], bool]


class Trail(NamedTuple):
    """How long a file has had something without a break.

    It is known to have had it from the commit `since`, which is empty if not even at the start.
    The commits in `before` are the nearest that are known to lack it.
    With `is_whole`, no version was out of sight, so `since` is the commit that brought it.
    """

    since: str
    before: list[str]
    is_whole: bool


def had(tree: Worktree, commit: str, path: str, test: Test) -> bool | None:
    """Say whether the file had the thing at this commit, or None if the clone cannot tell."""
    tree.check_time()
    try:
        data = tree.clone.content(commit, path)
    except NotInClone:
        return None
    return data is not None and test(data)


def follow(tree: Worktree, start: str, path: str, test: Test) -> Trail:
    since = ""
    is_whole = True
    commits = [start]
    while True:
        answers = {commit: had(tree, commit, path, test) for commit in commits}
        # After a merge, the trail goes on in the first parent that may have it.
        commit = next((one for one in commits if answers[one] is not False), None)
        if commit is None:
            return Trail(since, commits, is_whole)
        if answers[commit] is None:
            is_whole = False
        if is_whole:
            since = commit
        try:
            change = tree.clone.last_change(commit, path)
        except NotInClone:
            return Trail(since, [], is_whole=False)
        if is_whole:
            since = change.id
        commits = change.parents
