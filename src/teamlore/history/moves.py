"""Looks for removed code in the other files that have changed, since a move takes several edits."""

import posixpath
import zlib
from functools import cache
from typing import NamedTuple

from teamlore.history import bearing, code_lines
from teamlore.history.losses import Edit, Loss
from teamlore.system import files, git
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely

_MOST_OTHER_FILES = 50
_FEWEST_TOKENS_THAT_LEAVE_A_FILE = 4


class Trace(NamedTuple):
    """Some tokens in a row. Only checksums are kept, since a note must not store a secret."""

    first: int
    length: int
    checksum: int


def traces_of(number: int, loss: Loss, is_deleted: bool) -> list[Trace]:
    """Return the code by which a lost line is known elsewhere. A short one goes with a longer."""
    removed = loss.hunk.old
    longer = [one for one in removed if len(removed[one]) >= _FEWEST_TOKENS_THAT_LEAVE_A_FILE]
    lines = list(removed.values())
    if longer:
        lines = [removed[min(longer, key=lambda one: abs(one - number))]]
    if is_deleted:
        # When a whole file moves, a short line may be the one thing that is left behind.
        return [_trace(lines), _trace([loss.line])]
    return [_trace(lines)]


def _trace(lines: list[code_lines.Line]) -> Trace:
    tokens = [token for line in lines for token in line]
    return Trace(_checksum(tokens[:1]), len(tokens), _checksum(tokens))


def other_work(project: Project, path: str, others: list[Edit], since: str = "HEAD") -> list[Edit]:
    """Return `others`, and what else has been written since a commit, apart from this path."""
    status = git.fields(git.run(project, "status", "-z", "--no-renames", "-uall"))
    paths = [entry[3:] for entry in status if "D" not in entry[:2]]
    if since != "HEAD":
        options = ("-r", "-z", "--name-only", "--diff-filter=d")
        committed = git.fields(git.run(project, "diff-tree", *options, since, "HEAD"))
        paths = list(dict.fromkeys(paths + committed))
    named = {path, *(other.path for other in others)}
    paths = [one for one in paths if one not in named and bearing.can_hold_a_fix(one)]
    # Where a whole folder moves, each file is likely to keep its name.
    paths.sort(key=lambda one: posixpath.basename(one) != posixpath.basename(path))
    paths = paths[:_MOST_OTHER_FILES]
    work = list(others)
    blobs = git.blobs(project, [f"{since}:{one}" for one in paths])
    for one, blob in zip(paths, blobs, strict=True):
        work.append(Edit(one, decode_loosely(blob), decode_loosely(files.read_code(project, one))))
    return work


def are_gained(traces: list[Trace], work: list[Edit]) -> bool:
    return all(_is_gained(trace, work) for trace in traces)


def _is_gained(trace: Trace, work: list[Edit]) -> bool:
    return any(
        _count(trace, edit.path, edit.after) > _count(trace, edit.path, edit.before)
        for edit in work
    )


def _count(trace: Trace, path: str, text: str) -> int:
    tokens = _tokens(path, text)
    first = {token for token in set(tokens) if _checksum([token]) == trace.first}
    starts = [start for start, token in enumerate(tokens) if token in first]
    return sum(
        _checksum(tokens[start : start + trace.length]) == trace.checksum for start in starts
    )


def _checksum(tokens: list[str]) -> int:
    return zlib.crc32(" ".join(tokens).encode(errors="replace"))


@cache
def _tokens(path: str, text: str) -> list[str]:
    return [token for line in code_lines.read(path, text) for token in code_lines.tokens(line)]
