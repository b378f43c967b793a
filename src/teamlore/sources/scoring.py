"""Scores how likely a pair is to hide a conflict, so that the few which are shown are the best."""

import re

from teamlore.sources.conflicts.sentence import NEGATION, Sentence
from teamlore.sources.keywords import keywords

_CHANGE = re.compile(
    r"(?i)\b(?:now|no longer|any ?more|instead|chang\w+|mov(?:ed|ing)|switch\w+|from now|decided"
    r"|agreed|new|replac\w+|took over)\b"
)
_SETS_A_RULE = re.compile(
    r"(?i)\b(?:must|shall|required?s?|optional|mandatory|at (?:least|most)|minimum|maximum|within"
    r"|(?<!we )(?<!I )ha(?:s|ve) to|only|unanimous\w*|(?:not |no longer )?allowed|stopped|dropped"
    r"|no longer|any ?more|instead of|rather than|from now|going forward|effective|decided|agreed"
    r"|voted|(?:is|are|will) now|now (?:needs?|has|have)|raised|lowered|reduced|extended)\b"
)
_NO_CHANGE = re.compile(
    r"(?i)\b(?:still|remains?|unchanged|as (?:usual|always|before|planned)|no change|stays?"
    r"|same as|(?:is|are) the same)\b"
)
# These raise or lower a candidate's score, by how likely it is to hide a conflict.
_COMPARABLE_BONUS = 0.25
_CHANGE_BONUS = 0.1
_NO_CHANGE_FACTOR = 0.5
_ONLY_CONTEXT_FACTOR = 0.7
_UNASSERTED_FACTOR = 0.2
# These apply only to the sentences of a long record.
_UNASSERTED_FACTOR_IN_A_DOCUMENT = 0.7
_OPPOSITE_BONUS = 0.05
_RULE_BONUS = 0.25
_DOCUMENT_BONUS_FACTOR = 2
_LONE_KEYWORD_FACTOR = 0.5
_LEAST_SHARED_KEYWORDS = 2
_BEFORE_A_NUMBER = re.compile(r"(?<!\S)(\S+) (?:[<>=]+ )?v?\d")


def score(likeness: float, claim: Sentence, said: Sentence, is_asserted: bool) -> float:
    """Return the likeness, raised or lowered by the signs of a conflict."""
    bonus = 0.0
    if _are_comparable(claim, said):
        bonus += _COMPARABLE_BONUS
    if _CHANGE.search(said.text):
        bonus += _CHANGE_BONUS
    shared = said.keywords & claim.keywords
    if claim.topic:
        total = likeness + bonus
        unasserted_factor = _UNASSERTED_FACTOR
    else:
        total = likeness * _factor_in_a_document(claim, said, bonus)
        unasserted_factor = _UNASSERTED_FACTOR_IN_A_DOCUMENT
    if _NO_CHANGE.search(said.text):
        total *= _NO_CHANGE_FACTOR
    if not shared:
        total *= _ONLY_CONTEXT_FACTOR
    if not is_asserted:
        total *= unasserted_factor
    return total


def _factor_in_a_document(claim: Sentence, said: Sentence, bonus: float) -> float:
    """Weigh the signs of a conflict, which among many sentences count only with a likeness."""
    if len(said.keywords & claim.keywords) < _LEAST_SHARED_KEYWORDS:
        return _LONE_KEYWORD_FACTOR
    if _SETS_A_RULE.search(said.text):
        bonus += _RULE_BONUS
    if bool(NEGATION.search(claim.text)) != bool(NEGATION.search(said.text)):
        bonus += _OPPOSITE_BONUS
    return 1 + _DOCUMENT_BONUS_FACTOR * bonus


def _are_comparable(claim: Sentence, said: Sentence) -> bool:
    """Say whether both have a value of the same kind, or both name an owner."""
    claimed_kinds = {value.kind for value in claim.values}
    if not claim.topic and not _share_more_than_names(claim, said):
        claimed_kinds.discard("version")
    if any(value.kind in claimed_kinds for value in said.values):
        return True
    return bool(said.owners and claim.owners)


def _share_more_than_names(claim: Sentence, said: Sentence) -> bool:
    """Say whether they share more than the product. Any two remarks on it may give a version."""
    names = keywords(" ".join(_BEFORE_A_NUMBER.findall(claim.text)))
    return len((said.keywords & claim.keywords) - names) >= _LEAST_SHARED_KEYWORDS
