"""Decides whether a prompt is about a record. Silence is the usual answer."""

import sqlite3

from teamlore.index import query, rank, terms
from teamlore.index.question import Question
from teamlore.index.rank import Ranked
from teamlore.model import limits

_CANDIDATES = 8
_NEAR_THE_BEST = 0.5
# Fitted on the tuning half of the prompts in bench/recall.py.
_ENOUGH_WITH_MEANING = 0.86
_WITHOUT_WORDS = 0.5
_ENOUGH_WORDS = 1.6
_EVERYDAY = 0.35
_EVERYDAY_TEXT = """
add ahead another any anything back bad better bug call change check code continue could create done else error explain
file find first fix function get give go going good great help hey hi implement issue keep know last let like line
look lot make mean more move much name need new next nice now ok okay old one only other problem put quick really
remove right run same say see set show something sound start still stop sure take tell test thank thanks thing think
time today try two update use used using want way well work write wrong yes
"""
_EVERYDAY_WORDS = frozenset(_EVERYDAY_TEXT.split()) | terms.STOP_WORDS


class Candidate:
    """`strength` is scaled so that 1 is just enough to speak."""

    def __init__(self, hit: Ranked, strength: float) -> None:
        self.hit = hit
        self.strength = strength
        self.is_relevant = False


def considered(db: sqlite3.Connection, prompt: str, wanted: query.Filter) -> list[Candidate]:
    """In the ranker's order. Empty where the prompt has only everyday words, or no record shares any."""
    # The start nearly always settles it, and costs less.
    if all(
        all(map(_is_everyday, terms.words(prompt[:end]))) for end in (500, limits.QUERY_CHARACTERS)
    ):
        return []
    question = Question(db, prompt)
    question.weights = {
        word: weight * (_EVERYDAY if _is_everyday(word) else 1)
        for word, weight in question.weights.items()
    }
    candidates = [
        Candidate(hit, _strength(question, hit))
        for hit in rank.ranked(db, question, wanted, _CANDIDATES)
    ]
    least = max([1, *(_NEAR_THE_BEST * candidate.strength for candidate in candidates)])
    for candidate in candidates:
        candidate.is_relevant = candidate.strength >= least
    return candidates


def _strength(question: Question, hit: Ranked) -> float:
    """Shared words alone can be chance, and so can a likeness of subject. Their product seldom is."""
    evidence = hit.evidence
    if evidence.meaning is not None:
        return (evidence.passage + _WITHOUT_WORDS) * max(0, evidence.meaning) / _ENOUGH_WITH_MEANING
    # A long prompt shares some words with anything. A store of a few records has few chances to be wrong.
    length = max(1, sum(question.weights.values())) ** 0.25
    return float(evidence.passage / length / min(_ENOUGH_WORDS, 1 + question.records / 25))


def _is_everyday(word: str) -> bool:
    return word in _EVERYDAY_WORDS or word.removesuffix("s") in _EVERYDAY_WORDS
