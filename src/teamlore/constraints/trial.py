"""Tries a constraint on today's code and on recent commits, before anybody is held to it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from teamlore.citations.worktree import Worktree
from teamlore.constraints import places, replay, scripts, today
from teamlore.constraints.code import Code
from teamlore.constraints.constraint import Constraint
from teamlore.constraints.history import History
from teamlore.model import globs, limits, secrets
from teamlore.model.messages import Message, plural
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely

_MOST_EXAMPLES = 3
_SHOWN_CHARACTERS = 120
# A secret is recognised by what stands around it, so more is scanned than is shown.
_SCANNED_LINES = 60
_SCANNED_CHARACTERS = 2000

# A constraint looks too wide if this many places match already, or if it would have stopped at
# least this many commits and this share of those that changed its files.
_MANY_PLACES = 20
_SEVERAL_COMMITS = 3
_LARGE_SHARE = {"forbid": 0.1, "require": 0.1, "changes_with": 0.25}


@dataclass(frozen=True)
class Place:
    path: str
    line: int
    code: str


@dataclass(frozen=True)
class StoppedCommit:
    commit: str
    subject: str


@dataclass
class Trial:
    """What one constraint would do here. Each attribute is a JSON field.

    `files` counts the files that it is about, and `unread_files` those that were not searched.
    `matches` counts lines of today's code, or for a `forbid_command` lines of scripts.
    `commits` counts those that were judged, and `touching` those of them that changed its files.
    `cut_short_by` is `time`, `shallow-clone` or `partial-clone`, if more could not be judged.
    """

    record: str
    kind: str
    text: str
    warnings: list[str] = field(default_factory=list)
    files: int = 0
    unread_files: int = 0
    matches: int = 0
    matching_files: int = 0
    first_matches: list[Place] = field(default_factory=list)
    commits: int = 0
    touching: int = 0
    stopped: int = 0
    first_stopped: list[StoppedCommit] = field(default_factory=list)
    cut_short_by: str | None = None


def run(
    project: Project, constraints: Sequence[Constraint], seconds: float = limits.TRIAL_SECONDS
) -> list[Trial]:
    """Try each constraint. They share the time, and what one leaves over goes to the next."""
    if not constraints:
        return []
    worktree = Worktree(project)
    paths = today.code_files(worktree)
    history = History(project, limits.TRIAL_COMMITS)
    end = time.monotonic() + seconds
    trials = []
    for position, constraint in enumerate(constraints):
        start = time.monotonic()
        share = (end - start) / (len(constraints) - position)
        trial = Trial(constraint.record, constraint.kind, secrets.redacted(constraint.text))
        _try_today(trial, worktree, paths, constraint, deadline=start + share / 2)
        if constraint.kind != "forbid_command":
            _try_history(trial, history, constraint, deadline=start + share)
        trial.warnings = _too_wide(trial) + _about_globs(constraint, paths, worktree.files)
        trials.append(trial)
    return trials


def _try_today(
    trial: Trial, worktree: Worktree, paths: list[str], constraint: Constraint, deadline: float
) -> None:
    lines: list[tuple[str, int]] = []
    if constraint.kind == "require":
        trial.files = len({cited.path for cited in constraint.cites})
        lines = _required_lines(worktree, constraint)
    elif constraint.kind == "forbid_command":
        lines = _script_lines(trial, worktree, paths, deadline)
    else:
        covered = [path for path in paths if constraint.covers(path)]
        found = today.matches_in(worktree, covered, [constraint], deadline)
        trial.files = len(covered)
        trial.unread_files = len(found.unread)
        lines = [(place.path, place.line or 1) for place in found.places]
    trial.matches = len(lines)
    trial.matching_files = len({path for path, _line in lines})
    trial.first_matches = [_quoted(worktree, path, line) for path, line in lines[:_MOST_EXAMPLES]]


def _required_lines(worktree: Worktree, constraint: Constraint) -> list[tuple[str, int]]:
    lines = set()
    for cited in constraint.cites:
        code = Code(cited.path, worktree.content(cited.path))
        for match in places.matches(code, cited, constraint.text) or ():
            lines.add((match.path, match.line))
    return sorted(lines)


def _script_lines(
    trial: Trial, worktree: Worktree, paths: list[str], deadline: float
) -> list[tuple[str, int]]:
    lines = []
    for path in filter(scripts.may_be_one, paths):
        trial.files += 1
        if time.monotonic() > deadline:
            trial.unread_files += 1
            continue
        data = worktree.content(path)
        if data is None and today.is_out_of_reach(worktree, path):
            trial.unread_files += 1
        text = decode_loosely(data or b"")
        lines += [(path, number) for number in scripts.lines_running(trial.text, path, text)]
    return lines


def _quoted(worktree: Worktree, path: str, number: int) -> Place:
    lines = decode_loosely(worktree.content(path) or b"").split("\n")
    start = max(0, number - _SCANNED_LINES)
    around = [line[:_SCANNED_CHARACTERS] for line in lines[start : number + _SCANNED_LINES]]
    scrubbed = secrets.scrubbed("\n".join(around)).split("\n")
    # A slice, since the file may have become shorter in the meantime.
    code = "".join(scrubbed[number - start - 1 : number - start])
    return Place(path, number, _shortened(code.strip()))


def _shortened(text: str) -> str:
    if len(text) > _SHOWN_CHARACTERS:
        return text[:_SHOWN_CHARACTERS] + "…"
    return text


def _try_history(trial: Trial, history: History, constraint: Constraint, deadline: float) -> None:
    result = replay.replay(history, constraint, deadline)
    trial.commits = result.judged
    trial.touching = result.touching
    trial.stopped = len(result.stopped)
    for commit in result.stopped[:_MOST_EXAMPLES]:
        subject = secrets.scrubbed(commit.subject[:_SCANNED_CHARACTERS])
        trial.first_stopped.append(StoppedCommit(commit.id, _shortened(subject)))

    if result.is_out_of_time:
        trial.cut_short_by = "time"
    elif result.lacking or history.lacks_folders:
        trial.cut_short_by = "partial-clone"
    elif history.clone.is_shallow and result.judged < limits.TRIAL_COMMITS:
        trial.cut_short_by = "shallow-clone"


def _too_wide(trial: Trial) -> list[str]:
    if trial.kind == "forbid_command":
        if trial.matches:
            return [Message("It may be too wide: the repository's own scripts run this command.")]
        return []
    share = trial.stopped / max(1, trial.touching)
    if trial.stopped >= _SEVERAL_COMMITS and share >= _LARGE_SHARE[trial.kind]:
        warning = Message(
            "It looks too wide: it would have stopped {percent}% of the commits to its files.",
            percent=round(100 * share),
        )
        return [warning]
    if trial.kind == "forbid" and trial.matches >= _MANY_PLACES:
        warning = plural(
            "It looks too wide: today's code does this in {n} place.",
            "It looks too wide: today's code does this in {n} places.",
            trial.matches,
        )
        return [warning]
    return []


def _about_globs(constraint: Constraint, code_paths: list[str], all_paths: list[str]) -> list[str]:
    """Warn of each glob that matches no file, which is most often a slip of the finger."""
    if constraint.kind not in ("forbid", "changes_with"):
        return []
    warnings: list[str] = []
    if constraint.paths and not any(constraint.covers(path) for path in code_paths):
        warnings.append(Message("Its paths match no file, so it would stop nothing today."))
    else:
        for glob in globs.without_exceptions(constraint.paths):
            if not any(globs.covers(glob, path) for path in code_paths):
                warnings.append(Message("Its path `{glob}` matches no file.", glob=glob))
    if constraint.kind == "changes_with":
        if not any(globs.covers(constraint.text, path) for path in all_paths):
            warnings.append(Message("No file matches `{glob}`.", glob=constraint.text))
    return warnings
