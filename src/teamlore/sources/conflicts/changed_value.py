"""Finds a statement that gives another number, date or version than the claim does."""

import re

from teamlore.sources.conflicts.sentence import NEGATION, SAME, Sentence
from teamlore.sources.keywords import keywords, keywords_in_order
from teamlore.sources.statements import split_clauses
from teamlore.sources.values import Value, values_in

# Any other kind of value is a number.
_CONFLICT_KINDS = {"version": "version", "date": "date", "weekday": "date", "time": "date"}
# What was measured once, as in "the export took 90 seconds", changes no rule.
_MEASURED = re.compile(r"(?i)\b(?:we hit|saw|peaked|reached|measured|averaged|took(?! over))\b")
# For example: "between 3 and 5", "3 to 5" or "3-5". It captures the lower bound.
_RANGE = re.compile(r"between (\d+) and \d|(\d+) ?(?:to|[-–]) ?\d")
# Two values are of the same thing if there are this many signs of it, and more for a long claim.
_LEAST_SIGNS = 2
_KEYWORDS_FOR_EACH_SIGN = 4


def compare_values(claim: Sentence, statement: Sentence, context: frozenset[str]) -> str | None:
    """Return "number", "date" or "version" for a change, `SAME` for none, or None if unsure."""
    verdict = None
    for claimed in claim.values:
        if claimed.is_old:
            continue
        rivals = [value for value in statement.values if _is_rival(claimed, value)]
        new_values = [value for value in rivals if not value.is_old]
        if not new_values:
            continue
        if _lists_any(claim, new_values):
            verdict = SAME
        elif _is_within_range(claim, claimed.kind, new_values):
            continue
        elif _is_replaced(claimed, rivals, claim, statement, context):
            return _CONFLICT_KINDS.get(claimed.kind, "number")
    return verdict


def _is_rival(claimed: Value, stated: Value) -> bool:
    """Say whether the stated value could take the place of the claimed one."""
    if claimed.kind != stated.kind:
        return False
    if claimed.about & stated.about:
        return True
    if claimed.kind == "count":
        return bool(_about_keywords(claimed) & _about_keywords(stated))
    if claimed.kind == "version" and claimed.about and stated.about:
        return _may_be_of_one_product(claimed, stated)
    return True


def _may_be_of_one_product(claimed: Value, stated: Value) -> bool:
    """Say whether two versions that follow different words may still be of the same thing."""
    if "version" in claimed.about | stated.about:
        return True
    both_have_dots = len(claimed.amount) > 1 and len(stated.amount) > 1
    both_follow_names = _about_keywords(claimed) and _about_keywords(stated)
    return both_have_dots and not both_follow_names


def _about_keywords(value: Value) -> frozenset[str]:
    return keywords(" ".join(value.about))


def _lists_any(claim: Sentence, new_values: list[Value]) -> bool:
    """Say whether the claim has one of these. It may list several, such as a try and a retry."""
    for stated in new_values:
        for claimed in claim.values:
            if claimed.kind == stated.kind and not claimed.is_old and claimed.agrees(stated):
                return True
    return False


def _is_within_range(claim: Sentence, kind: str, new_values: list[Value]) -> bool:
    """Say whether the claim gives a range of numbers that holds all of these."""
    bounds = _RANGE.search(claim.text)
    if not bounds or kind in _CONFLICT_KINDS:
        return False
    amounts = [_number(value) for value in claim.values if value.kind == kind]
    lowest = min(float(bounds[1] or bounds[2]), *amounts)
    highest = max(amounts)
    return all(lowest <= _number(value) <= highest for value in new_values)


def _number(value: Value) -> float:
    return value.amount[0] or 0


def _is_replaced(
    claimed: Value,
    rivals: list[Value],
    claim: Sentence,
    statement: Sentence,
    context: frozenset[str],
) -> bool:
    """Say whether the statement is about the claim's subject, and sets a new value for it."""
    new_values = [value for value in rivals if not value.is_old]
    unit = _about_keywords(claimed)
    shared = claim.keywords & statement.keywords
    subject = shared - unit
    # As the 30 is in "from 30 to 60".
    is_called_old = any(value.is_old and claimed.agrees(value) for value in rivals)
    if is_called_old and subject:
        return True

    has_same_unit = any(claimed.about & value.about for value in new_values)
    # A sentence's first keyword is usually what it is about.
    first_keyword = set(keywords_in_order(claim.text)[:1]) - claim.topic_keywords
    signs = [
        is_called_old,
        has_same_unit,
        has_same_unit and unit & claim.topic_keywords,
        subject & claim.topic_keywords,
        subject & first_keyword,
        claim.keywords & (context - shared),
    ]
    sign_count = len(subject) + len([sign for sign in signs if sign])
    needed = max(_LEAST_SIGNS, len(claim.keywords) / _KEYWORDS_FOR_EACH_SIGN)
    return sign_count >= needed and _affirms_any(statement, new_values)


def _affirms_any(statement: Sentence, new_values: list[Value]) -> bool:
    for clause in split_clauses(statement.text):
        if NEGATION.search(clause) or _MEASURED.search(clause):
            continue
        if any(value in new_values for value in values_in(clause)):
            return True
    return False
