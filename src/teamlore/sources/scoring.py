"""Scores how likely a pair is to hide a conflict, so that the few which are shown are the best.

A conflict needs a remark that says how things are, and a claim that is a rule or has a value.
"""

import functools
import re

from teamlore.sources import themes
from teamlore.sources.conflicts.sentence import NEGATION, Sentence
from teamlore.sources.keywords import keywords
from teamlore.sources.nearness import Near
from teamlore.sources.values import values_in

_CHANGE = re.compile(
    r"(?i)\b(?:now|nowadays|these days|no longer|any ?more|instead|rather than|changed"
    r"|mov(?:ed|ing)|switch\w+|going forward|effective|decided|agreed|voted|replac\w+|took over"
    r"|stopped|dropped|raised|lowered|reduced|extended)\b"
)
_RULE = re.compile(
    r"(?i)\b(?:must|shall|requir\w+|optional|mandatory|at (?:least|most)|minimum|maximum|within"
    r"|(?<!we )(?<!I )(?:ha(?:s|ve) to|needs?|needed)|only|unanimous\w*|allowed|enough|always|never"
    r"|can(?:not|'t)?|up to|more than|limit\w*|cap(?:ped)?|majority|automatic\w*|unless|without"
    r"|any(?:one|body)|every(?:one|body)?|responsible)\b"
)
# A document lays down a rule in these words too, where a speaker would only plan or guess.
_WRITTEN_RULE = re.compile(r"(?i)\b(?:should|may|will|expected|all|any|each|(?:is|are) to)\b")
# One person's view, a task, or a report of progress.
_PASSING = re.compile(
    r"(?i)\b(?:I|my|think|seems?|looks? like|maybe|might|probably|should|let's|hopefully|please"
    r"|we need|going to|want\w*|trying|working on|waiting|was|were|discussed|presented|proposed"
    r"|suggested|explained|asked|raised concerns?)\b"
)
# A line with none of these is a label, such as "Quarterly budget review".
_SIGN_OF_A_SENTENCE = re.compile(
    r"(?i)\b(?:an?|the|is|are|be|has|have|do|does|we|you|it|they|to|by|in|on|at|after|will|can"
    r"|must|no|not|now|only)\b|n't|\d|[.!]$|[^\x00-\x7f]"
)
# "One" is more often a pronoun than a count, as in "this one" or "one of us".
_ONE_AS_A_PRONOUN = re.compile(
    r"(?i)\b(?:the|this|that|no|each|which|an?|any|other)(?: \w+)? one\b|\bone (?:of|who|that)\b"
)
_NO_CHANGE = re.compile(
    r"(?i)\b(?:still|remains?|unchanged|as (?:usual|always|before|planned)|no changes?|stays"
    r"|same as|(?:is|are) the same)\b"
)
# These say much the same to a reader, as "monthly" and "every four weeks" do.
_SAME_KIND = {"interval": "duration", "rate": "duration", "weekday": "date", "percent": "share"}
_SHARE = re.compile(
    r"(?i)\b(?:half|majority|supermajority|unanimous\w*|\d/\d"
    r"|(?:an?|one|two|three)[ -](?:third|fourth|quarter(?= of)|fifth)s?)\b"
)
# Any number or length of time may conflict with a claim that there is no bound.
_NO_BOUND = re.compile(
    r"(?i)\b(?:no|not|without) (?:\w+[ -])?(?:limit\w*|maximum|minimum|cap|fixed|deadline)\b"
    r"|\b(?:unlimited|indefinitely|forever|as many)\b"
)
_BOUNDS = frozenset(["count", "duration", "money", "size"])
# Any two remarks may have one of these, so sharing the kind tells less.
_COMMON_KINDS = frozenset(["date", "version", "time", "count", "owner"])

_CHANGE_FACTOR = 1.2
_RULE_FACTOR = 1.35
_NEGATION_FACTOR = 1.15
_VALUE_FACTOR = 1.15
_PASSING_FACTOR = 0.75
_NO_CHANGE_FACTOR = 0.8
_UNASSERTED_FACTOR = 0.85
_CLAIMED_RULE_FACTOR = 1.25
_FRAGMENT_FACTOR = 0.7
_COMPARABLE_FACTOR = 1.5
_COMPARABLE_BONUS = 0.4
_WEAKLY_COMPARABLE_FACTOR = 1.15
_OPPOSITE_FACTOR = 1.1


def of_remark(said: Sentence, is_asserted: bool) -> float:
    """Return a factor that is over 1 for a remark that states a practice, a value or a change."""
    factor = 1.0
    if _CHANGE.search(said.text):
        factor *= _CHANGE_FACTOR
    if _RULE.search(said.text):
        factor *= _RULE_FACTOR
    if NEGATION.search(said.text):
        factor *= _NEGATION_FACTOR
    if _kinds_in(said) - _COMMON_KINDS:
        factor *= _VALUE_FACTOR
    if _PASSING.search(said.text):
        factor *= _PASSING_FACTOR
    if _NO_CHANGE.search(said.text):
        factor *= _NO_CHANGE_FACTOR
    if not _SIGN_OF_A_SENTENCE.search(said.text):
        factor *= _FRAGMENT_FACTOR
    if not is_asserted:
        factor *= _UNASSERTED_FACTOR
    return factor


def of_pair(near: Near, said: Sentence) -> float:
    """Return the nearness, raised for a rule, and for a value that the remark could replace."""
    claim = near.claim.sentence
    score = near.nearness
    shared_kinds = _kinds_in(said) & _kinds_in(claim)
    if shared_kinds - _COMMON_KINDS or _bounds(said, claim) or _bounds(claim, said):
        score = _COMPARABLE_FACTOR * score + _COMPARABLE_BONUS
    elif shared_kinds:
        score *= _WEAKLY_COMPARABLE_FACTOR
    if _denies(claim) != _denies(said):
        score *= _OPPOSITE_FACTOR
    return score * _firmness(claim)


def _bounds(one: Sentence, other: Sentence) -> bool:
    """Say whether one gives a value where the other says that there is no bound."""
    return "no bound" in _kinds_in(other) and bool(_kinds_in(one) & _BOUNDS)


@functools.lru_cache(maxsize=10_000)
def _denies(sentence: Sentence) -> bool:
    return bool(NEGATION.search(sentence.text))


@functools.lru_cache(maxsize=10_000)
def _firmness(sentence: Sentence) -> float:
    """Say how far the sentence lays something down. All of a short record does."""
    text = sentence.text
    if text.endswith((":", "?", "|")):
        return _FRAGMENT_FACTOR
    if sentence.topic or _kinds_in(sentence) - _COMMON_KINDS:
        return _CLAIMED_RULE_FACTOR
    if _RULE.search(text) or _WRITTEN_RULE.search(text) or NEGATION.search(text):
        return _CLAIMED_RULE_FACTOR
    return 1.0


@functools.lru_cache(maxsize=10_000)
def _kinds_in(sentence: Sentence) -> frozenset[str]:
    """Return the kinds of value that the sentence has. An owner is one, and so is each count."""
    kinds = set()
    for value in values_in(_ONE_AS_A_PRONOUN.sub("", sentence.text)):
        kinds.add(_SAME_KIND.get(value.kind, value.kind))
        if value.kind == "count":
            counted = themes.themes_of(keywords(" ".join(value.about)))
            kinds.update(f"count of {theme}" for theme in counted)
    if _SHARE.search(sentence.text):
        kinds.add("share")
    if _NO_BOUND.search(sentence.text):
        kinds.add("no bound")
    if sentence.owners:
        kinds.add("owner")
    return frozenset(kinds)
