"""Judges recent commits by a constraint, as the hook would have judged them."""

import functools
import re
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from teamlore.citations.worktree import OutOfTime
from teamlore.constraints import breaches
from teamlore.constraints.breaches import Change
from teamlore.constraints.constraint import Constraint, could_match
from teamlore.constraints.history import Commit, History
from teamlore.constraints.narrowing import narrowed
from teamlore.model import globs

_WORD = re.compile(r"[a-z_]+")


@dataclass
class Replay:
    """`judged` counts the commits, and `touching` those of them that changed the files in question.

    `lacking` counts the commits whose files a partial clone does not have. They are not judged.
    """

    judged: int = 0
    touching: int = 0
    stopped: list[Commit] = field(default_factory=list)
    lacking: int = 0
    is_out_of_time: bool = False


def replay(history: History, constraint: Constraint, deadline: float) -> Replay:
    """Go back through the commits until the deadline, a `time.monotonic` value."""
    is_about = functools.cache(_test_of_paths(constraint))
    accompanied = {commit.id for commit in history.commits if _has_company(constraint, commit)}

    def is_wanted(commit: Commit, path: str) -> bool:
        return commit.id not in accompanied and is_about(path)

    result = Replay()
    for commit, changes in history.changes(history.commits, is_wanted):
        if changes is None:
            result.lacking += 1
            continue
        try:
            is_stopped = _is_stopped(history, constraint, commit, _until(deadline, changes))
        except OutOfTime:
            result.is_out_of_time = True
            break
        result.judged += 1
        if any(is_about(file.path) for file in commit.files):
            result.touching += 1
        if is_stopped:
            result.stopped.append(commit)
    return result


def _test_of_paths(constraint: Constraint) -> Callable[[str], bool]:
    if constraint.kind == "require":
        cited_paths = {cited.path for cited in constraint.cites}
        return lambda path: path in cited_paths
    return constraint.covers


def _has_company(constraint: Constraint, commit: Commit) -> bool:
    if constraint.kind != "changes_with":
        return False
    paths = [*(file.path for file in commit.files), *commit.other_paths]
    return any(globs.covers(constraint.text, path) for path in paths)


def _is_stopped(
    history: History, constraint: Constraint, commit: Commit, changes: Iterable[Change]
) -> bool:
    if constraint.kind == "changes_with":
        return any(_is_alone(constraint, change) for change in changes)
    if constraint.kind == "forbid":
        return _adds_forbidden_code(constraint, changes)

    cited = list(changes)
    if not breaches.of_code([constraint], cited):
        return False
    # Required code may have moved to any other file of the commit.
    ((_, all_changes),) = history.changes([commit], lambda commit, path: True)
    return bool(breaches.of_code([constraint], all_changes or cited))


def _until(deadline: float, changes: list[Change]) -> Iterator[Change]:
    """Look at the clock before each file, since a single commit can hold thousands."""
    for change in changes:
        if time.monotonic() > deadline:
            raise OutOfTime
        yield change


def _is_alone(constraint: Constraint, change: Change) -> bool:
    """Judge one file of a commit that has no company."""
    return bool(breaches.of_companions([constraint], [_unless_broken(narrowed(change), change)]))


def _adds_forbidden_code(constraint: Constraint, changes: Iterable[Change]) -> bool:
    with_matches = []
    for change in changes:
        if not could_match(constraint.text, _lowered(change)):
            continue
        narrow = narrowed(change)
        if not _has_whole_words(constraint.text, _lowered(narrow)):
            continue
        narrow = _unless_broken(narrow, change)
        if narrow.new.matches(constraint.text) or narrow.old.matches(constraint.text):
            with_matches.append(narrow)
    return bool(breaches.of_code([constraint], with_matches))


def _lowered(change: Change) -> str:
    return f"{change.old.source.text}\n{change.new.source.text}".lower()


def _has_whole_words(text: str, lowered_code: str) -> bool:
    """Do as `could_match` does, but do not take `blueprint` for `print`."""
    shared = set(_WORD.findall(text.lower())) & set(_WORD.findall(lowered_code))
    return could_match(text, " ".join(shared))


def _unless_broken(narrow: Change, whole: Change) -> Change:
    if narrow.old.is_broken or narrow.new.is_broken:
        return whole
    return narrow
