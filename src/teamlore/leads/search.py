"""What a source is given to search with."""

from collections.abc import Callable
from dataclasses import dataclass

from teamlore.citations.cache import Cache
from teamlore.citations.worktree import Worktree
from teamlore.system.project import Project

# It takes the plural of what is being read, how many are done, and how many there are.
Progress = Callable[[str, int, int], None]


@dataclass(frozen=True)
class Search:
    """One run of `learn`.

    - `is_named` says that the person asked for this source, and should hear if it is not there.
    - `since` is the first day that counts, or empty.
    - `wanted` is how many leads will be shown, so a source may stop well after so many good ones.
    - `is_answered` takes an identity, and says that a person has had that lead already.
    - `cache` keeps what a source has read, so that the next run reads only what is new.
    - `deadline` is on the monotonic clock. A source that reaches it yields what it has.

    A source tells the person what it could not read through `project.notify`.
    """

    project: Project
    tree: Worktree
    since: str
    wanted: int
    is_answered: Callable[[str], bool]
    cache: Cache
    progress: Progress
    deadline: float
    is_named: bool = False
