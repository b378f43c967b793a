"""Decides whether a prompt is about a record. Silence is the usual answer."""

import sqlite3

from teamlore.index import query, rank, terms
from teamlore.index.question import Question
from teamlore.index.rank import Ranked
from teamlore.model import limits

# A record needs this strength, and this share of the strongest record's.
ENOUGH_STRENGTH = 1
_SHARE_OF_THE_STRONGEST = 0.5
_CANDIDATES = 8
# The first characters of a prompt nearly always show a telling word, and cost less to split.
_PROMPT_START = 500

# These four were fitted on the tuning half of the prompts in bench/recall.py.
_ENOUGH_WITH_MEANING = 0.86
_PASSAGE_HEAD_START = 0.5
_ENOUGH_WITH_WORDS_ALONE = 1.6
_EVERYDAY_WEIGHT = 0.35
# Without a model, the bar starts at 1 in an empty store and rises by 1 for this many records.
_RECORDS_A_STEP = 25
# Without a model, the bar also rises with this power of the prompt's length.
_LENGTH_EXPONENT = 0.25

_EVERYDAY_TEXT = """
add ahead another any anything back bad better bug call change check code continue could create
done else error explain file find first fix function get give go going good great help hey hi
implement issue keep know last let like line look lot make mean more move much name need new next
nice now ok okay old one only other problem put quick really remove right run same say see set show
something sound start still stop sure take tell test thank thanks thing think time today try two
update use used using want way well work write wrong yes
"""
_EVERYDAY_WORDS = frozenset(_EVERYDAY_TEXT.split()) | terms.STOP_WORDS


class Candidate:
    """A record that was weighed for a prompt. A `strength` of 1 is just enough to speak.

    `weights` say how telling each of the prompt's words is.
    """

    def __init__(
        self, hit: Ranked, strength: float, is_relevant: bool, weights: dict[str, float]
    ) -> None:
        self.weights = weights
        self.hit = hit
        self.strength = strength
        self.is_relevant = is_relevant


def considered(db: sqlite3.Connection, prompt: str, wanted: query.Filter) -> list[Candidate]:
    """Return the records that a prompt may be about, in the ranker's order.

    There are none if the prompt has only everyday words, or no record shares any.
    """
    if _is_small_talk(prompt[:_PROMPT_START]) and _is_small_talk(prompt[: limits.QUERY_CHARACTERS]):
        return []
    question = Question(db, prompt)
    for word in question.weights:
        if _is_everyday(word):
            question.weights[word] *= _EVERYDAY_WEIGHT
    hits = rank.ranked(db, question, wanted, _CANDIDATES)
    strengths = [_strength(question, hit) for hit in hits]
    needed = max(ENOUGH_STRENGTH, _SHARE_OF_THE_STRONGEST * max(strengths, default=0))
    candidates = []
    for hit, strength in zip(hits, strengths, strict=True):
        candidates.append(Candidate(hit, strength, strength >= needed, question.weights))
    return candidates


def _strength(question: Question, hit: Ranked) -> float:
    evidence = hit.evidence
    if evidence.meaning is not None:
        # Shared words can be chance, and so can a likeness of subject. Their product seldom is.
        product = (evidence.passage + _PASSAGE_HEAD_START) * max(0, evidence.meaning)
        return product / _ENOUGH_WITH_MEANING
    # A long prompt shares some words with anything.
    length_penalty: float = max(1, sum(question.weights.values())) ** _LENGTH_EXPONENT
    # A store of a few records has few chances to be wrong.
    enough = min(_ENOUGH_WITH_WORDS_ALONE, 1 + question.record_count / _RECORDS_A_STEP)
    return evidence.passage / length_penalty / enough


def _is_small_talk(text: str) -> bool:
    return all(_is_everyday(word) for word in terms.words(text))


def _is_everyday(word: str) -> bool:
    return word in _EVERYDAY_WORDS or word.removesuffix("s") in _EVERYDAY_WORDS
