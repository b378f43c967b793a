"""Tells which remarks make the same point in other words, and which say the opposite.

It compares telling words, so two remarks that share none are never joined.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from teamlore.durable import grammar, prose, topics, verbs
from teamlore.durable.grammar import words
from teamlore.index.terms import stem

_REFUSING = words("not no never stop avoid instead rather over without")
_ENDS_OF_A_REFUSAL = words(", : ? but because since so use prefer always otherwise")
_UNTELLING = grammar.SMALL_WORDS | grammar.OPENERS | grammar.POINTERS | _REFUSING | words("""
    use run make keep want need let tell said say go get put try add or because since otherwise
    project repo codebase team future forward decide decision agree prefer wrong nit
    change thing much more too very themselves itself anymore
""")  # fmt: skip
_IN_FULL = {
    "db": "database", "deps": "dependencies", "dep": "dependency", "docs": "documentation",
    "config": "configuration", "env": "environment", "prod": "production", "dir": "directory",
    "folder": "directory", "manually": "hand", "modify": "edit", "touch": "edit",
    "postgresql": "postgres", "logging": "log", "logger": "log",
}  # fmt: skip
# Half of all remarks have one of these, so each counts for little.
_EVERYDAY = frozenset(stem(word) for word in topics.CODE | topics.PROCESS | {"edit", "hand"})
_WEIGHT_OF_EVERYDAY = 0.5
_LEAST_SHARED_WEIGHT = 1.5
# Two remarks agree if they share this much of the shorter one, and this much of the longer one.
_LEAST_SHARE_OF_SHORTER = 0.5
_LEAST_SHARE_OF_LONGER = 0.25
# These bound the comparisons for one remark, which keeps the time linear.
_MOST_LOOKED_AT = 200
_MOST_COMPARED = 20


class Point(NamedTuple):
    """A remark's telling words, and those of them that it speaks against."""

    terms: frozenset[str]
    refused: frozenset[str]

    @property
    def wanted(self) -> frozenset[str]:
        return self.terms - self.refused


def point_of(statement: str) -> Point:
    terms = set()
    refused = set()
    # The names in code are the most telling words, so they are not left as quotations.
    plain = re.sub(r"[`\"#<>\[\]{}|;]|\(\)", " ", statement)
    for sentence in prose.sentences(f"so {plain.strip()}"):
        is_refusing = False
        before = ""
        for word in sentence:
            if word in _REFUSING:
                is_refusing = True
            elif word in _ENDS_OF_A_REFUSAL and before not in _REFUSING | {"ever"}:
                is_refusing = False
            before = word
            term = _term(word)
            if term:
                terms.add(term)
            if term and is_refusing:
                refused.add(term)
    return Point(frozenset(terms), frozenset(refused))


def groups(statements: Sequence[str]) -> list[list[int]]:
    """Return the positions of the statements that make each point. They come oldest first.

    A statement that a later one contradicts is in no group.
    """
    points = [point_of(statement) for statement in statements]
    found: list[list[int]] = []
    group_of: dict[int, list[int]] = {}
    positions_by_term: defaultdict[str, list[int]] = defaultdict(list)
    for at, point in enumerate(points):
        alike = [
            other for other in _nearest(point, positions_by_term) if _is_alike(point, points[other])
        ]
        agreeing = []
        for other in alike:
            if _is_opposite(point, points[other]):
                group_of[other].clear()
            else:
                agreeing.append(other)
        group = next((group_of[other] for other in agreeing if group_of[other]), [])
        if not group:
            found.append(group)
        group.append(at)
        group_of[at] = group
        for term in point.terms:
            positions_by_term[term].append(at)
    return [group for group in found if group]


def _term(word: str) -> str:
    base = verbs.base_and_ending(word)[0] or word
    if word in _UNTELLING or base in _UNTELLING or word == prose.QUOTED:
        return ""
    if not any(character.isalnum() for character in word):
        return ""
    return stem(_IN_FULL.get(word) or _IN_FULL.get(base, base))


def _nearest(point: Point, positions_by_term: dict[str, list[int]]) -> list[int]:
    shared: Counter[int] = Counter()
    for term in sorted(point.terms):
        shared.update(positions_by_term[term][-_MOST_LOOKED_AT:])
    return [position for position, _ in shared.most_common(_MOST_COMPARED)]


def _is_alike(one: Point, other: Point) -> bool:
    if _name_different_code(one, other):
        return False
    shorter, longer = sorted([_weight(one.terms), _weight(other.terms)])
    shared = _weight(one.terms & other.terms)
    if shared < _LEAST_SHARE_OF_SHORTER * shorter or shared < _LEAST_SHARE_OF_LONGER * longer:
        return False
    if shared >= _LEAST_SHARED_WEIGHT or one.terms == other.terms:
        return True
    # `Never use pip` is all in `use uv, not pip`.
    return shared == shorter and bool((one.refused & other.refused) - _EVERYDAY)


def _name_different_code(one: Point, other: Point) -> bool:
    names = _names_in_code(one)
    other_names = _names_in_code(other)
    return bool(names and other_names) and names.isdisjoint(other_names)


def _names_in_code(point: Point) -> set[str]:
    return {term for term in point.terms if re.search(r"\w[./_]\w", term)}


def _is_opposite(one: Point, other: Point) -> bool:
    if one.wanted & other.refused and other.wanted & one.refused:
        return not one.refused & other.refused
    return _only_asks_for(one, other.refused) or _only_asks_for(other, one.refused)


def _only_asks_for(point: Point, refused: frozenset[str]) -> bool:
    return bool(refused) and not point.refused and refused <= point.wanted


def _weight(terms: Iterable[str]) -> float:
    return sum(_WEIGHT_OF_EVERYDAY if term in _EVERYDAY else 1 for term in terms)
