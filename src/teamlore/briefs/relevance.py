"""Decides whether a prompt is about a record. Silence is the usual answer.

A quick test on shared words settles the clear cases either way. If it leaves doubt, the sentence
model reads the few candidates. `bench/recall.py` measures every number here.
"""

import math
import sqlite3

from teamlore.index import query, rank, terms
from teamlore.index.question import Question
from teamlore.index.rank import Ranked
from teamlore.model.errors import TeamloreError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    # Says how close each of some hits is to the question, from 0 to 1.
    ReadClosely = Callable[[Question, list[Ranked]], list[float]]

# A record needs this strength, and this share of the strongest record's unless it is clear.
ENOUGH_STRENGTH = 1
SHARE_OF_THE_STRONGEST = 1 / 3
# Between these two quick strengths, the sentence model decides.
CLEARLY_NOT = 0.35
CLEARLY = 2
_CANDIDATES = 8
_MOST_READ_CLOSELY = 5
# The first characters of a prompt nearly always show a telling word, and cost less to split.
_PROMPT_START = 500

# The overlap that is just enough, with words alone or with a meaning of the usual size.
_ENOUGH_OVERLAP = 33
_USUAL_MEANING = 0.375
# The same for the sentence model. It is surer, so it counts with a power and needs less overlap.
_ENOUGH_OVERLAP_READ_CLOSELY = 13
_USUAL_CLOSENESS = 0.42
_CLOSENESS_EXPONENT = 2
# In a small store every word looks rare, so there the overlap counts for less.
_LARGE_STORE = 1000
_RARITY_EXPONENT = 0.15

# A long prompt shares some words with anything, so its overlap shrinks from this weight on.
_WEIGHT_OF_A_SHORT_PROMPT = 5
_LENGTH_EXPONENT = 1.15
# A script without spaces is split into overlapping pairs, of which about one in three is a word.
_SHARE_OF_A_PAIR = 1 / 3
# A question after some background is weighed by itself too, but that is a second chance.
_SHARE_FOR_A_CLOSING_QUESTION = 0.7
# A prompt of a few words cannot share many, so sharing nearly all of them counts extra.
_NEARLY_ALL = 0.85
_FACTOR_FOR_NEARLY_ALL = 1.5
# Each record is a chance to be wrong, so the bar is lower in a store of fewer than these.
_SMALL_STORE = 20
_UNSEEN_RECORDS = 4
_PASSAGE_HEAD_START = 0.5
_MEANING_HEAD_START = 0.05
_EVERYDAY_WEIGHT = 0.35

_EVERYDAY_TEXT = """
add ahead another any anything back bad better bug call change check code continue could create
done else error explain file find first fix function get give go going good great help hey hi
implement issue keep know last let like line look lot make mean more move much name need new next
nice now ok okay old one only other problem put quick really remove right run same say see set show
something sound start still stop sure take tell test thank thanks thing think time today try two
update use used using want way well work write wrong yes
"""
# Any two paths share these, so they count for nothing.
_PARTS_OF_EVERY_PATH = ("src", "lib", "py", "js", "jsx", "ts", "tsx", "rb", "rs", "md")
_EVERYDAY_WORDS = frozenset(_EVERYDAY_TEXT.split()) | terms.STOP_WORDS


class Candidate:
    """A record that was weighed for a prompt. A strength of 1 is just enough to speak.

    `strength` is the one that counts: `quick_strength`, unless the sentence model was asked.
    `closeness` is what that model said, if it read this record. `is_passed_over` says that it
    was asked and did not. `allowance` is the factor by which a small store has raised `overlap`.
    """

    def __init__(self, hit: Ranked, overlap: float, allowance: float) -> None:
        overlap *= allowance
        quick_strength = _quick_strength(hit, overlap)
        self.allowance = allowance
        self.is_passed_over = False
        self.hit = hit
        self.overlap = overlap
        self.quick_strength = quick_strength
        self.strength = quick_strength
        self.closeness: float | None = None
        self.is_relevant = False


class Weighing:
    """All that was weighed for a prompt, in the ranker's order.

    `step` is what settled it: `small-talk`, `words`, `clear`, `sentence-model` or `failed`.
    `weights` say how telling each of the prompt's words is. `problem` says why the model failed.
    """

    def __init__(self, step: str, weights: dict[str, float], candidates: list[Candidate]) -> None:
        self.step = step
        self.weights = weights
        self.candidates = candidates
        self.problem = ""

    @property
    def relevant(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate.is_relevant]


def weigh(
    db: sqlite3.Connection,
    asked: str,
    wanted: query.Filter,
    read_closely: "ReadClosely | None" = None,
) -> Weighing:
    """Weigh the records for what a prompt asks. Without `read_closely`, the quick test decides."""
    if is_small_talk(asked[:_PROMPT_START]) and is_small_talk(asked):
        return Weighing("small-talk", {}, [])
    question = Question(db, asked)
    for word in question.weights:
        if word in _PARTS_OF_EVERY_PATH:
            question.weights[word] = 0
        elif _is_everyday(word):
            question.weights[word] *= _EVERYDAY_WEIGHT
    candidates = []
    for hit in rank.ranked(db, question, wanted, _CANDIDATES):
        candidates.append(Candidate(hit, _overlap(question, hit), _allowance(question, hit)))

    weighing = Weighing("words", question.weights, candidates)
    if question.sentence_model and read_closely:
        _settle_doubt(weighing, question, read_closely)
    strongest = max((candidate.strength for candidate in candidates), default=0)
    needed = max(ENOUGH_STRENGTH, min(CLEARLY, SHARE_OF_THE_STRONGEST * strongest))
    for candidate in candidates:
        candidate.is_relevant = candidate.strength >= needed
    return weighing


def _overlap(question: Question, hit: Ranked) -> float:
    """Return the record's overlap with the whole prompt, or with its closing question."""
    weights = question.weights
    shared = [word for word in hit.evidence.words if weights[word]]
    first_line = question.words_of_the_first_line
    leading = sum(weights[word] for word in shared if word in first_line)
    overlap = _product(hit.evidence.passage, shared, leading, weights)

    closing = {word: weights[word] for word in question.words_of_the_closing if word in weights}
    shared_with_closing = [word for word in shared if word in closing]
    if not shared_with_closing:
        return overlap
    weight = sum(weights[word] for word in shared_with_closing)
    passage = hit.evidence.passage * weight / sum(weights[word] for word in shared)
    of_the_closing = _product(passage, shared_with_closing, weight, closing)
    return max(overlap, _SHARE_FOR_A_CLOSING_QUESTION * of_the_closing)


def _product(passage: float, shared: list[str], leading: float, weights: dict[str, float]) -> float:
    """Multiply three signs that are seldom all chance.

    Telling words stand together in the record, they are many, and the prompt leads with them.
    """
    overlap = (passage + _PASSAGE_HEAD_START) * (1 + len(shared)) * (1 + leading)
    whole_weight = _whole_weight(weights)
    overlap /= math.pow(max(1, whole_weight / _WEIGHT_OF_A_SHORT_PROMPT), _LENGTH_EXPONENT)
    if len(shared) > 1 and sum(weights[word] for word in shared) >= _NEARLY_ALL * whole_weight:
        overlap *= _FACTOR_FOR_NEARLY_ALL
    return overlap


def _allowance(question: Question, hit: Ranked) -> float:
    """Return the factor for a small store. A single word earns it only from the title."""
    telling = [word for word in hit.evidence.words if not _is_everyday(word) and not word.isdigit()]
    title = terms.spaced(hit.matched.title)
    if len(telling) < 2 and not any(terms.needle(word).lstrip() in title for word in telling):
        return 1
    chances = (question.record_count + _UNSEEN_RECORDS) / (_SMALL_STORE + _UNSEEN_RECORDS)
    return 1 / min(1, chances)


def _whole_weight(weights: dict[str, float]) -> float:
    """Return how much a prompt says, as the sum of its words' weights."""
    total = 0.0
    for word, weight in weights.items():
        if terms.is_unspaced(word):
            weight *= _SHARE_OF_A_PAIR
        total += weight
    return total


def _quick_strength(hit: Ranked, overlap: float) -> float:
    strength = overlap / _ENOUGH_OVERLAP
    if hit.evidence.meaning is None:
        return strength
    meaning = max(0, hit.evidence.meaning)
    return strength * (meaning + _MEANING_HEAD_START) / (_USUAL_MEANING + _MEANING_HEAD_START)


def _settle_doubt(weighing: Weighing, question: Question, read_closely: "ReadClosely") -> None:
    """Let the sentence model give the strengths, unless the quick test has left no doubt."""
    strongest_first = sorted(weighing.candidates, key=lambda one: one.strength, reverse=True)
    # A record without a meaning is in a script that the model does not know.
    readable = [one for one in strongest_first if one.hit.evidence.meaning is not None]
    doubtful = [one for one in readable if one.strength >= CLEARLY_NOT][:_MOST_READ_CLOSELY]
    is_clear = any(one.strength / one.allowance >= CLEARLY for one in strongest_first)
    if is_clear or not doubtful:
        weighing.step = "clear"
        return
    for candidate in readable:
        candidate.strength = 0
        candidate.is_passed_over = True
    try:
        results = read_closely(question, [candidate.hit for candidate in doubtful])
    except TeamloreError as error:
        weighing.step = "failed"
        weighing.problem = str(error)
        return
    weighing.step = "sentence-model"
    size = min(_LARGE_STORE, max(_SMALL_STORE, question.record_count))
    rarity = (size / _LARGE_STORE) ** _RARITY_EXPONENT
    for candidate, closeness in zip(doubtful, results, strict=True):
        sureness = (closeness / _USUAL_CLOSENESS) ** _CLOSENESS_EXPONENT
        candidate.closeness = closeness
        candidate.is_passed_over = False
        candidate.strength = candidate.overlap * rarity * sureness / _ENOUGH_OVERLAP_READ_CLOSELY


def is_small_talk(text: str) -> bool:
    return all(_is_everyday(word) for word in terms.words(text))


def _is_everyday(word: str) -> bool:
    return word in _EVERYDAY_WORDS or word.removesuffix("s") in _EVERYDAY_WORDS
