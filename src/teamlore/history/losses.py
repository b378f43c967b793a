"""Compares two versions of a file, and says which lines of code the second has lost.

Taken backwards, the same comparison says what a commit has brought.
"""

import difflib
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.history import code_lines
from teamlore.history.blame import Origin
from teamlore.history.code_lines import Line
from teamlore.system import git
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely

# A shorter line, such as `return None`, stands in many places. Finding it elsewhere is no move.
_FEWEST_TOKENS_THAT_MOVE = 3
# Comparing takes time that grows with the square of the lines.
_MOST_LINES = 20_000
_WITHOUT_LAYOUT = str.maketrans("", "", " \t\n(){},;'\"\\")


class Edit(NamedTuple):
    path: str
    before: str
    after: str


class Hunk(NamedTuple):
    """Some lines in a row, by their numbers, and the lines that stand in their place."""

    old: dict[int, Line]
    new: list[Line]


class Loss(NamedTuple):
    """A line that is gone or rewritten. `tokens` are those of it that its hunk has fewer of.

    `added` has the new lines of the whole edit.
    """

    line: Line
    tokens: frozenset[str]
    hunk: Hunk
    added: list[Line]


def between(path: str, before: str, after: str) -> dict[int, Loss]:
    """Return the loss at each line of `before`. Comments, layout and moves lose nothing."""
    hunks = list(_hunks(code_lines.read(path, before), code_lines.read(path, after)))
    added = [line for hunk in hunks for line in hunk.new]
    added_lines = set(added)
    added_code = code_lines.spaced(added)
    losses = {}
    for hunk in hunks:
        if code_lines.spaced(list(hunk.old.values())) == code_lines.spaced(hunk.new):
            continue
        fewer = _count(list(hunk.old.values())) - _count(hunk.new)
        for number, line in hunk.old.items():
            can_move = len(line) >= _FEWEST_TOKENS_THAT_MOVE
            if line in hunk.new or (
                line in added_lines and (can_move or _has_moved(hunk, added_code))
            ):
                continue
            lost = frozenset(token for token in line if token in fewer)
            if can_move and code_lines.spaced([line]) in added_code:
                lost = frozenset()
            losses[number] = Loss(line, lost, hunk, added)
    return losses


def brought_by(project: Project, origins: list[Origin]) -> dict[str, dict[int, Loss]]:
    """Return what undoing each origin's commit would lose of its file, by the origin's version."""
    brought = {}
    for origin, written, earlier in _versions(project, origins):
        brought[origin.version] = between(origin.path, written, earlier)
    return brought


def only_layout(project: Project, origins: list[Origin]) -> set[str]:
    """Return the commits whose lines among these were all there before, in another layout."""
    layout = {origin.commit for origin in origins}
    for origin, written, earlier in _versions(project, origins):
        lines = written.split("\n")
        earlier_code = earlier.translate(_WITHOUT_LAYOUT)
        for number in [one.number for one in origins if one.version == origin.version]:
            # With its neighbours, a short line is not found just anywhere.
            code = "".join(lines[max(0, number - 2) : number + 1]).translate(_WITHOUT_LAYOUT)
            if code not in earlier_code:
                layout.discard(origin.commit)
    return layout


def _versions(project: Project, origins: list[Origin]) -> Iterator[tuple[Origin, str, str]]:
    """Return an origin for each commit and file, with the file's text after and before it."""
    distinct = list({origin.version: origin for origin in origins}.values())
    names = [name for origin in distinct for name in (origin.version, origin.earlier)]
    texts = [decode_loosely(blob) for blob in git.blobs(project, names)]
    return zip(distinct, texts[::2], texts[1::2], strict=True)


def _has_moved(hunk: Hunk, added_code: str) -> bool:
    """Say whether a longer line of the hunk has moved, which a short one will have followed."""
    longer = [line for line in hunk.old.values() if len(line) >= _FEWEST_TOKENS_THAT_MOVE]
    if not longer:
        return code_lines.spaced(list(hunk.old.values())) in added_code
    return any(code_lines.spaced([line]) in added_code for line in longer)


def _count(lines: list[Line]) -> Counter[str]:
    return Counter(token for line in lines for token in line)


def _hunks(before: list[str], after: list[str]) -> Iterator[Hunk]:
    old = [(number, line) for number, line in enumerate(before, 1) if line]
    new = [line for line in after if line]
    old_lines = [line for _, line in old]
    start = _common_start(old_lines, new)
    end = _common_start(old_lines[start:][::-1], new[start:][::-1])
    old = old[start : len(old) - end]
    new = new[start : len(new) - end]
    if min(len(old), len(new)) > _MOST_LINES:
        return
    matcher = difflib.SequenceMatcher(None, [line for _, line in old], new)
    for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if kind == "equal":
            continue
        removed = {number: code_lines.tokens(line) for number, line in old[old_start:old_end]}
        added = [code_lines.tokens(line) for line in new[new_start:new_end]]
        with_tokens = {number: line for number, line in removed.items() if line}
        yield Hunk(with_tokens, [line for line in added if line])


def _common_start(one: list[str], other: list[str]) -> int:
    for count, (line, other_line) in enumerate(zip(one, other, strict=False)):
        if line != other_line:
            return count
    return min(len(one), len(other))
