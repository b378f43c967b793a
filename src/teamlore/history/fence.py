"""Finds the fixes that an edit would take apart, where their commits say why they were made."""

from typing import NamedTuple

from teamlore.history import (
    bearing,
    blame,
    code_lines,
    commits,
    losses,
    moves,
    reasons,
    renamed,
    respelled,
)
from teamlore.history.commits import Commit
from teamlore.history.losses import Edit, Loss
from teamlore.system import git
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely

# How many commits deep a line is followed, past those that only reformatted or extended it.
_MOST_ROUNDS = 3
# Of a larger removal, only the start is looked into.
_MOST_LINES = 400


class Fence(NamedTuple):
    """A fix, its reason, and a line of it that the edit loses, as the file was before the edit.

    `traces` are the code by which the line would be known in another file.
    """

    commit: Commit
    quote: str
    path: str
    number: int
    line: str
    traces: list[moves.Trace]


class _Candidate(NamedTuple):
    """A lost line that bears on a fix. `undone` are the fix's tokens that the edit takes away."""

    weight: float
    fence: Fence
    undone: frozenset[str]


def crossed_by(project: Project, edit: Edit, others: list[Edit]) -> list[Fence]:
    """Return the fences that an edit crosses, clearest first. `others` are made along with it."""
    if not bearing.can_hold_a_fix(edit.path) or bearing.is_generated(edit.before):
        return []
    lost = losses.between(edit.path, edit.before, edit.after)
    imports = code_lines.imports(edit.path, edit.before)
    numbers = [n for n, loss in lost.items() if n not in imports and bearing.is_worth_asking(loss)]
    candidates = _candidates(project, edit, {n: lost[n] for n in numbers[:_MOST_LINES]})
    if not candidates:
        return []

    committed = decode_loosely(git.blobs(project, [f"HEAD:{edit.path}"])[0]) or edit.before
    elsewhere = moves.other_work(project, edit.path, others)
    all_work = [edit._replace(before=committed), *elsewhere]
    fences: dict[str, Fence] = {}
    for _, fence, undone in sorted(candidates, key=lambda one: (-one.weight, one.fence.number)):
        loss = lost[fence.number]
        if fence.commit.id in fences or moves.are_gained(fence.traces, elsewhere):
            continue
        only_renamed = _renamed(loss, committed, all_work) - code_lines.in_strings(fence.line)
        if not undone or not undone <= only_renamed:
            fences[fence.commit.id] = fence
    return list(fences.values())


def _candidates(project: Project, edit: Edit, lost: dict[int, Loss]) -> list[_Candidate]:
    lines = edit.before.split("\n")
    found = []
    for commit, written in _writers(project, edit, lost):
        reason = reasons.reason_in(commit)
        if reason is None or not bearing.is_about_the_code(commit):
            continue
        if not reason.is_fix and not any(bearing.restores(lost[n], written[n]) for n in written):
            continue
        size = bearing.sizes(project, [commit])[commit.id]
        for number, brought in written.items():
            loss = lost[number]
            weight = bearing.weight(loss, brought, commit, reason, size)
            if not weight:
                continue
            undone = loss.tokens & brought.tokens
            # Where the fix itself was about the spelling, going back to the old one undoes it.
            is_restored = bearing.restores(loss, brought)
            if not is_restored and respelled.says_the_same(project, edit, loss, undone):
                continue
            line = lines[number - 1].strip()
            traces = moves.traces_of(number, loss, is_deleted=not edit.after)
            fence = Fence(commit, reason.quote, edit.path, number, line, traces)
            found.append(_Candidate(weight, fence, undone))
    return found


def _writers(
    project: Project, edit: Edit, lost: dict[int, Loss]
) -> list[tuple[Commit, dict[int, Loss]]]:
    """Return each commit that wrote what the edit loses, with what it brought to each line."""
    boundaries = blame.boundaries(project)
    ignored = blame.ignored(project)
    written: dict[str, dict[int, Loss]] = {}
    passed: set[str] = set()
    waiting = list(lost)
    for _ in range(_MOST_ROUNDS):
        if not waiting:
            break
        origins = blame.origins(project, edit.path, edit.before, waiting, passed) or {}
        brought = losses.brought_by(project, list(origins.values()))
        waiting = []
        to_pass = set()
        for number, origin in origins.items():
            if origin.commit in boundaries or origin.commit in passed:
                continue
            gain = brought[origin.version].get(origin.number)
            if gain and origin.commit not in ignored and bearing.undoes(lost[number], gain):
                written.setdefault(origin.commit, {})[number] = gain
            elif lost[number].tokens and origin.earlier:
                to_pass.add(origin.commit)
                waiting.append(number)
        passed |= to_pass
    return [(commit, written[commit.id]) for commit in commits.by_ids(project, list(written))]


def _renamed(loss: Loss, committed: str, work: list[Edit]) -> set[str]:
    """Return the names of the line's hunk that have only been given another."""
    swaps = renamed.swapped_names(loss.hunk)
    return {old for old, new in swaps if renamed.is_a_rename(old, new, committed, work)}
