"""Chooses the passage of a message that has its lesson, and lets it stand alone."""

import re

from teamlore.history import passages
from teamlore.history.reasons import Reason
from teamlore.leads.commits import lessons

# A passage without a lesson still tells what the commit was for.
_WORTH_WITHOUT_A_LESSON = 0.2
_GOES_ON = re.compile(
    r"\.\.\.|(?:it|they|these|those|by \w+ing|because|since|so|otherwise|namely|specifically"
    r"|needed|in particular|(?:this|that) (?:is|was))\b",
    re.IGNORECASE,
)
# Such a last sentence promises the lesson, which then follows outside the quote.
_ONLY_A_PROMISE = re.compile(
    r"(?:but|however|this|that|there)\b.{0,40}\b(?:problem\w*|catch|wrinkle)\b[\w ]{0,20}\.$",
    re.IGNORECASE,
)
_WORTH_OF_A_PROMISE = 0.5


def quote(subject: str, body: str, reason: Reason) -> str:
    """Return the reason's own passage, unless another teaches more."""
    found = [passage for passage in passages.passages(body, reason.is_fix) if passage.strength]
    if not found or reason.quote == subject:
        return reason.quote

    def worth(passage: passages.Passage) -> tuple[float, float]:
        lesson = _WORTH_WITHOUT_A_LESSON + lessons.chance("", passage.text)
        if _ONLY_A_PROMISE.match(lessons.sentences(passage.text)[-1]):
            lesson *= _WORTH_OF_A_PROMISE
        # A lesson that cannot be followed is lost, so clarity counts twice.
        return lesson * passage.clarity**2, passage.strength

    return _with_its_subject(subject, body, max(found, key=worth).text)


def is_a_fragment(text: str) -> bool:
    """Say whether a text goes on from words that it lacks."""
    return bool(_GOES_ON.match(text))


def _with_its_subject(subject: str, body: str, text: str) -> str:
    """Begin at the subject if the text goes on from there, as in "It cannot be shared"."""
    opens_the_body = " ".join(body.split()).startswith(" ".join(text.split()))
    fits = len(subject) + len(text) < passages.LONGEST_QUOTE
    if opens_the_body and fits and is_a_fragment(text):
        return f"{subject}\n{text}"
    return text
