"""Tells which matches a change has added and which it has removed, and which only moved."""

from collections.abc import Callable, Collection, Hashable, Sequence
from typing import NamedTuple

from teamlore.constraints.code import Match

Key = Callable[[Match], Hashable]


class Difference(NamedTuple):
    added: list[Match]
    removed: list[Match]


def _untouched(match: Match) -> Hashable:
    return match.path, match.before, match.statement, match.after


def _above_the_edit(match: Match) -> Hashable:
    """Among matches with equal surroundings, only their lines tell which one is new."""
    return _untouched(match), match.line


def _below_the_edit(match: Match) -> Hashable:
    return _untouched(match), match.lines_below


def _after_the_same(match: Match) -> Hashable:
    return match.path, match.before, match.statement


def _before_the_same(match: Match) -> Hashable:
    return match.path, match.statement, match.after


def _moved(match: Match) -> Hashable:
    return match.statement


def _under_the_same_name(match: Match) -> Hashable:
    """This knows a parameter or a variable, however much has changed around it."""
    if not match.named:
        return match
    return match.path, match.named


def _edited_between_the_same(match: Match) -> Hashable:
    return match.path, match.before, match.after


def _edited_after_the_same(match: Match) -> Hashable:
    return match.path, match.before


def _edited_before_the_same(match: Match) -> Hashable:
    return match.path, match.after


def _with_other_names(match: Match) -> Hashable:
    """A rename changes the neighbours too, but leaves all the signs where they were."""
    texts = (*match.before, *match.statement, *match.after)
    return match.path, tuple("" if text.isidentifier() else text for text in texts)


# An old and a new match are one if a key is equal for both. The surest key comes first.
_KEYS: Sequence[Key] = (
    _above_the_edit,
    _below_the_edit,
    _untouched,
    _after_the_same,
    _before_the_same,
    _moved,
    _under_the_same_name,
    _edited_between_the_same,
    _with_other_names,
    _edited_after_the_same,
    _edited_before_the_same,
)


def difference(old: list[Match], new: list[Match]) -> Difference:
    """Return the matches that have no counterpart. Each old one accounts for one new one."""
    left = Difference(new, old)
    for key in _KEYS:
        left = _unpaired(left, key)
    return left


def not_moved(old: list[Match], new: list[Match]) -> Difference:
    """Return the matches whose statement is not among the others, word for word."""
    return _unpaired(Difference(new, old), _moved)


def by_count(matches: Difference, paths: Collection[str]) -> Difference:
    """Pair what is left in these files. Where code does not parse, no statement can be told."""

    def key(match: Match) -> Hashable:
        if match.path in paths:
            return match.path
        return match

    return _unpaired(matches, key)


def _unpaired(matches: Difference, key: Key) -> Difference:
    if not matches.added or not matches.removed:
        return matches
    old_by_key: dict[Hashable, list[Match]] = {}
    for match in reversed(matches.removed):
        old_by_key.setdefault(key(match), []).append(match)
    added = []
    for match in matches.added:
        if counterparts := old_by_key.get(key(match)):
            counterparts.pop()
        else:
            added.append(match)
    removed = [match for others in old_by_key.values() for match in others]
    return Difference(added, sorted(removed))
