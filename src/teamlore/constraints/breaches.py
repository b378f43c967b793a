"""Judges a change against constraints. Only what the change itself does can break one."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from teamlore.constraints import excerpt, pairing, pattern, places
from teamlore.constraints.code import Code, Match
from teamlore.constraints.constraint import Constraint
from teamlore.model import globs
from teamlore.model.citation import Citation


class Change(NamedTuple):
    """One file before and after. Files on the shelves are never among the changes."""

    old: Code
    new: Code

    @classmethod
    def of(
        cls, path: str, old: bytes | None, new: bytes | None, may_parse: bool = True
    ) -> "Change":
        """None stands for a file that does not exist."""
        return cls(Code(path, old, may_parse), Code(path, new, may_parse))

    @property
    def path(self) -> str:
        return self.new.path

    def excerpts(self, text: str) -> excerpt.Excerpts:
        """Return as much of both versions as can bear on the matches of a text."""
        is_of_use = self.new.could_match(text) or self.old.could_match(text)
        if not is_of_use or not excerpt.is_enough_for(pattern.read(text, self.new.language)):
            return excerpt.Excerpts(self.old, self.new, [])
        if self.old not in self.new.excerpts_since:
            self.new.excerpts_since[self.old] = excerpt.of(self.old, self.new)
        return self.new.excerpts_since[self.old]

    def shortened(self, text: str) -> "Change":
        excerpts = self.excerpts(text)
        return Change(excerpts.old, excerpts.new)


class Breach(NamedTuple):
    """Where a change breaks a constraint.

    For `forbid`, `code` is the added line. For `require` it is the removed one, `line` is about
    where that stood in today's file, and `place` is the citation. For `changes_with`, `path` is the
    first file that changed, with its first changed line. `line` is None if the file is gone.
    """

    constraint: Constraint
    path: str
    line: int | None
    code: str = ""
    place: str = ""


def of_code(
    constraints: Sequence[Constraint], changes: Sequence[Change], earlier: Sequence[Change] = ()
) -> list[Breach]:
    """Return the forbidden code that the changes add, and the required code that they remove.

    `earlier` is work that led up to the changes. It may hold the first half of a move.
    """
    breaches = []
    for constraint in constraints:
        if constraint.kind == "forbid":
            breaches += _added(constraint, changes, earlier)
        elif constraint.kind == "require":
            breaches += _removed(constraint, changes, earlier)
    return breaches


def of_companions(
    constraints: Sequence[Constraint], changes: Sequence[Change], other_paths: Collection[str] = ()
) -> list[Breach]:
    """Return each `changes_with` whose files have changed alone.

    `other_paths` have changed too and count as company, but ask for none themselves.
    """
    all_paths = [*(change.path for change in changes), *other_paths]
    breaches = []
    for constraint in constraints:
        if constraint.kind != "changes_with" or not globs.without_exceptions(constraint.paths):
            continue
        if any(globs.covers(constraint.text, path) for path in all_paths):
            continue
        for change in changes:
            if constraint.covers(change.path) and _is_more_than_layout(change):
                breaches.append(Breach(constraint, change.path, _first_changed_line(change)))
                break
    return breaches


def _difference(text: str, changes: Sequence[Change]) -> pairing.Difference:
    old = [match for change in changes for match in change.old.matches(text)]
    new = [match for change in changes for match in change.new.matches(text)]
    difference = pairing.difference(old, new)
    paths = {match.path for match in difference.added}
    paths &= {match.path for match in difference.removed}
    broken = set()
    for change in changes:
        if change.path in paths and (change.old.is_broken or change.new.is_broken):
            broken.add(change.path)
    return pairing.by_count(difference, broken)


def _added(
    constraint: Constraint, changes: Sequence[Change], earlier: Sequence[Change]
) -> list[Breach]:
    text = constraint.text
    covered = [change for change in changes if constraint.covers(change.path)]
    if not any(change.new.could_match(text) for change in covered):
        return []
    short = [change.shortened(text) for change in covered]
    # Most changes have no match at all, and then the old versions need no searching.
    if not any(change.new.matches(text) for change in short):
        return []
    added = _difference(text, short).added
    if added and earlier:
        covered_earlier = [
            change.shortened(text) for change in earlier if constraint.covers(change.path)
        ]
        added = pairing.not_moved(_difference(text, covered_earlier).removed, added).added
    code_by_path = {change.path: change.new for change in covered}
    lines = dict.fromkeys((match.path, match.line) for match in added)
    return [Breach(constraint, path, line, code_by_path[path].line(line)) for path, line in lines]


def _removed(
    constraint: Constraint, changes: Sequence[Change], earlier: Sequence[Change]
) -> list[Breach]:
    breaches = []
    for cited in constraint.cites:
        for change in changes:
            if change.path != cited.path:
                continue
            judged = _enough_of(change, cited, constraint.text)
            if judged is None:
                continue
            others = [other for other in changes if other is not change]
            if lost := _lost_match(constraint.text, cited, judged, [judged, *others], earlier):
                line = _line_that_was_near(judged, cited, lost)
                code = change.old.line(lost.line)
                breaches.append(Breach(constraint, change.path, line, code, str(cited)))
    return breaches


def _enough_of(change: Change, cited: Citation, text: str) -> Change | None:
    """Return as much of a change as a cited place needs, or None if it cannot have lost a match."""
    if not change.old.could_match(text):
        return None
    excerpts = change.excerpts(text)
    short = Change(excerpts.old, excerpts.new)
    if not short.old.matches(text):
        return None
    # Cited lines are slow to find, and they only break when a match is gone from the file.
    if cited.lines and not _difference(text, [short]).removed:
        return None
    if not cited.symbol or not short.new.source.named(cited.symbol):
        return change
    if places.has_any_line(short.new, cited, excerpts.emptied_lines):
        return change
    return short


def _lost_match(
    text: str, cited: Citation, change: Change, changes: Sequence[Change], earlier: Sequence[Change]
) -> Match | None:
    """Return a match that the cited place had, if it now has none and has not simply moved."""
    has = places.matches(change.new, cited, text)
    if has and not cited.lines:
        return None
    had = places.matches(change.old, cited, text)
    if not had:
        return None
    is_still_there = has is not None and not cited.lines
    has_just_broken = change.new.is_broken and not change.old.is_broken
    if is_still_there and not has_just_broken:
        return had[0]

    removed = _difference(text, changes).removed
    if removed and earlier:
        removed = pairing.not_moved(removed, _difference(text, earlier).added).removed
    if has or not set(had) <= set(removed):
        return None
    return had[0]


def _line_that_was_near(change: Change, cited: Citation, lost: Match) -> int | None:
    source = change.new.source
    if not source.line_count:
        return None
    first = 1
    last = source.line_count
    if cited.symbol and (namesakes := source.named(cited.symbol)):
        first, last = source.span_of(namesakes[0])
    return max(first, min(lost.line, last))


def _is_more_than_layout(change: Change) -> bool:
    if change.old.exists != change.new.exists:
        return True
    return change.old.source.texts != change.new.source.texts


def _first_changed_line(change: Change) -> int | None:
    if not change.new.source.line_count or change.new.source.is_binary:
        return None
    old_lines = change.old.source.text.split("\n")
    new_lines = change.new.source.text.split("\n")
    number = 1
    for old, new in zip(old_lines, new_lines, strict=False):
        if old != new:
            break
        number += 1
    return min(number, change.new.source.line_count)
