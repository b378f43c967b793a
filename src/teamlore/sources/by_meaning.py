"""With a sentence model installed, it too says which claims a remark is about."""

import heapq
import math
from collections.abc import Sequence

from teamlore.index.close_reading import Reader
from teamlore.index.question import Question
from teamlore.meaning import lexicon
from teamlore.model import messages
from teamlore.model.errors import TeamloreError
from teamlore.sources.claims import Claim, Memory
from teamlore.sources.nearness import Near

# The model takes some milliseconds for a sentence, so it reads only the likeliest remarks.
_MOST_REMARKS = 150
# It reads all of a memory of up to this many claims, and else each remark's nearest few.
_MOST_CLAIMS = 1000
_CLAIMS_OF_A_REMARK = 6
_CLAIM_CHARACTERS = 400
# So many claims are added to a remark for their meaning alone.
_ADDED_CLAIMS = 10
# Words and meaning together come to about what words alone would.
_WORDS_FACTOR = 0.6
_MEANING_FACTOR = 1.3
# Two sentences of one team's affairs are this much closer than unrelated texts are.
_SHARED_FIELD = 0.12


def refined(
    reader: Reader, memory: Memory, texts: Sequence[str], by_words: list[list[Near]]
) -> list[list[Near]]:
    """Return the claims near each text, by words and meaning. Without a model, words decide."""
    numbers = heapq.nlargest(
        _MOST_REMARKS, range(len(texts)), key=lambda number: _best(by_words[number])
    )
    remarks = [texts[number] for number in numbers]
    question = Question(memory.db, "\n".join(remarks))
    if not question.sentence_model or not memory.claims:
        return by_words

    claims = _claims_to_read(memory, [by_words[number] for number in numbers])
    try:
        vectors = reader.vectors(question.sentence_model, remarks, list(map(_text_of, claims)))
    except TeamloreError as error:
        reader.project.notify(messages.joined([error.message, error.hint]))
        return by_words

    points = [_point(vectors[_text_of(claim)]) for claim in claims]
    floor = question.unrelated_cosine + _SHARED_FIELD
    result = list(by_words)
    for number in numbers:
        point = _point(vectors[texts[number]])
        closeness = [max(0, _cosine(point, other) - floor) / (1 - floor) for other in points]
        result[number] = _blended(by_words[number], claims, closeness)
    return result


def _best(near: list[Near]) -> float:
    return max((found.nearness for found in near), default=0)


def _claims_to_read(memory: Memory, by_words: list[list[Near]]) -> list[Claim]:
    if len(memory.claims) <= _MOST_CLAIMS:
        return memory.claims
    claims = {}
    for near in by_words:
        for found in heapq.nlargest(_CLAIMS_OF_A_REMARK, near, key=lambda one: one.nearness):
            claims[_key(found.claim)] = found.claim
    return list(claims.values())


def _blended(by_words: list[Near], claims: list[Claim], closeness: list[float]) -> list[Near]:
    """Return the claims that are near by words, and the closest others, with one score for both."""
    nearness = {_key(found.claim): found.nearness for found in by_words}
    least_added = min(heapq.nlargest(_ADDED_CLAIMS, closeness), default=0)
    blended = []
    for claim, meaning in zip(claims, closeness, strict=True):
        words = nearness.get(_key(claim), 0)
        if words or (meaning > 0 and meaning >= least_added):
            blended.append(Near(claim, _WORDS_FACTOR * words + _MEANING_FACTOR * meaning))
    return blended


def _key(claim: Claim) -> tuple[str, str]:
    return claim.record.id, claim.sentence.text


def _text_of(claim: Claim) -> str:
    return f"{claim.heading or claim.record.title}: {claim.sentence.text}"[:_CLAIM_CHARACTERS]


def _point(vector: bytes) -> tuple[float, ...]:
    """Return a stored vector in the form that `math.dist` takes fastest."""
    return tuple(map(float, vector))


def _cosine(one: tuple[float, ...], other: tuple[float, ...]) -> float:
    distance = math.dist(one, other) / lexicon.SCALE
    return 1 - distance**2 / 2
