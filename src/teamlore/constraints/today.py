"""Finds the forbidden code that the working tree has already."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from teamlore.citations import causes
from teamlore.citations.worktree import Worktree
from teamlore.constraints.breaches import Breach
from teamlore.constraints.code import Code
from teamlore.constraints.constraint import Constraint, is_memory
from teamlore.layouts import shelves
from teamlore.system import files
from teamlore.system.project import Project


@dataclass
class Matches:
    """What a search of today's code found.

    `places` has one entry for each constraint and line, in the order of the paths.
    The other two list the covered files that were not searched. One is `out_of_reach` if it is not
    checked out, too large or unreadable.
    """

    places: list[Breach] = field(default_factory=list)
    out_of_reach: list[str] = field(default_factory=list)
    out_of_time: list[str] = field(default_factory=list)

    @property
    def unread(self) -> list[str]:
        return [*self.out_of_reach, *self.out_of_time]

    def of(self, constraint: Constraint) -> list[Breach]:
        return [place for place in self.places if place.constraint is constraint]


def code_files(worktree: Worktree) -> list[str]:
    """Return the files that a constraint can be about. Git ignores none, and no shelf has any."""
    all_shelves = shelves.shelves(worktree.project)
    return [path for path in worktree.files if not is_memory(all_shelves, path)]


def matches(
    project: Project, constraints: Sequence[Constraint], deadline: float = math.inf
) -> Matches:
    """Search for each `forbid` among the constraints. `deadline` is a `time.monotonic` value."""
    if not any(constraint.kind == "forbid" for constraint in constraints):
        return Matches()
    worktree = Worktree(project)
    return matches_in(worktree, code_files(worktree), constraints, deadline)


def matches_in(
    worktree: Worktree,
    paths: Sequence[str],
    constraints: Sequence[Constraint],
    deadline: float = math.inf,
) -> Matches:
    """Search only these files."""
    forbids = [constraint for constraint in constraints if constraint.kind == "forbid"]
    found = Matches()
    for path in paths:
        covering = [constraint for constraint in forbids if constraint.covers(path)]
        if not covering:
            continue
        if time.monotonic() > deadline:
            found.out_of_time.append(path)
            continue
        data = files.read_code(worktree.project, path)
        if data is not None:
            found.places += _places(Code(path, data), covering)
        elif is_out_of_reach(worktree, path):
            found.out_of_reach.append(path)
    return found


def is_out_of_reach(worktree: Worktree, path: str) -> bool:
    """Say whether a file that could not be read has content, unlike a link or a deleted file."""
    return worktree.why_out_of_sight(path) in (causes.SPARSE, causes.UNREADABLE)


def _places(code: Code, constraints: Sequence[Constraint]) -> list[Breach]:
    places = []
    for constraint in constraints:
        lines = dict.fromkeys(match.line for match in code.matches(constraint.text))
        places += [Breach(constraint, code.path, line, code.line(line)) for line in lines]
    return places
