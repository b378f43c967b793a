"""Cuts a commit message into the passages that could be quoted alone, and weighs each."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.history import cues
from teamlore.history.paragraphs import Paragraph, paragraphs, sentences, without_bullet

LONGEST_QUOTE = 600
# A shorter item of a list is mostly the subject of a squashed commit.
_FEWEST_WORDS_IN_AN_ITEM = 13
# A message opens with the trouble. Later come details, asides and other changes.
_LATER_IN_THE_MESSAGE = 0.85
_HARD_TO_READ_ALONE = 0.75
_UNSURE = 0.8
_CUT_SHORT = 0.9

_SQUASHED_SUBJECT = re.compile(r"\* (?:[a-z]+(?:\(.*\))?!?: |Merge |Update \S+$)")
_POINTS_BACK = re.compile(
    r"\(|[2-9][.)] |(?:this|that|these|those|it|they|so|but|however|instead|also|thus|therefore"
    r"|hence|and|otherwise|then|which|such|in particular|specifically|namely|moreover|anyway)\b",
    re.IGNORECASE,
)
_POINTS_AHEAD = re.compile(
    r"(?::|\b(?:e\.g\.|i\.e\.|at|from|like|see|example|following|the (?:error|output)),?)$"
)
_MUSING = re.compile(
    r"\bI(?: (?:wonder|guess|hope|suspect|don't|do not|was|am)|'m|'ve)\b"
    r"|\b(?:[Mm]aybe|not sure|[Hh]opefully|[Ii]deally|[Nn]o idea)\b|\?(?:\s|$)"
)
# These sentences are about the commit's paperwork, and not about the code.
_PAPERWORK = re.compile(
    r"""
    (?:(?:also|this|we|i|commit|pr|patch|change),?\ ){0,4}
    (?: (?:add|updat|includ|adjust|fix)\w*\ (?:[\w-]+\ ){0,3}(?:tests?|change\ ?log|docs)\b
      | (?:fix(?:es)?|closes|resolves|see)\ (?:issue\ )?\S*\#\d+\W*$
      | thanks\b | tested\b | a\ (?:new\ |regression\ )?test\b )
    """,
    re.IGNORECASE | re.VERBOSE,
)


class Passage(NamedTuple):
    """`clarity` is 1 if it reads well alone, and else less. `strength` has that in it already."""

    text: str
    strength: float
    clarity: float = 1.0


class _Sentence(NamedTuple):
    text: str
    kinds: set[str]
    starts_paragraph: bool


def passages(body: str, is_fix: bool) -> Iterator[Passage]:
    """Yield the longest passage that starts at each sentence, in the order of the message."""
    is_the_opening = True
    for run in _runs(body):
        for start, first in enumerate(run):
            taken = _fitting(run, start)
            text = _joined(taken)
            kinds = {kind for sentence in taken for kind in sentence.kinds}
            clarity = 1.0
            if not is_the_opening:
                clarity *= _LATER_IN_THE_MESSAGE
                if not first.starts_paragraph or _POINTS_BACK.match(first.text):
                    clarity *= _HARD_TO_READ_ALONE
            if _POINTS_AHEAD.search(text):
                clarity *= _HARD_TO_READ_ALONE
            rest = run[start + len(taken) :]
            if rest and not rest[0].starts_paragraph:
                clarity *= _CUT_SHORT
            if _MUSING.search(text):
                clarity *= _UNSURE
            is_the_opening = False
            if text:
                yield Passage(text, cues.strength_of(kinds, is_fix) * clarity, clarity)


def _runs(body: str) -> Iterator[list[_Sentence]]:
    """Yield each unbroken run of sentences that are about the code."""
    run: list[_Sentence] = []
    for paragraph in paragraphs(body):
        is_a_subject = _is_a_subject(paragraph)
        if is_a_subject or not paragraph.is_joined:
            yield run
            run = []
        if is_a_subject:
            continue
        for number, text in enumerate(sentences(paragraph.text)):
            if _PAPERWORK.match(without_bullet(text)):
                yield run
                run = []
            else:
                run.append(_Sentence(text, cues.kinds_in(text), starts_paragraph=number == 0))
    yield run


def _is_a_subject(paragraph: Paragraph) -> bool:
    if not paragraph.is_item:
        return False
    is_short = len(paragraph.text.split()) < _FEWEST_WORDS_IN_AN_ITEM
    return is_short or bool(_SQUASHED_SUBJECT.match(paragraph.text))


def _fitting(run: list[_Sentence], start: int) -> list[_Sentence]:
    """Return as many sentences as fit in a quote, without an end that leads nowhere."""
    taken = []
    length = 0
    for sentence in run[start:]:
        length += len(sentence.text) + 1
        if length > LONGEST_QUOTE:
            break
        taken.append(sentence)
    while len(taken) > 1 and _POINTS_AHEAD.search(taken[-1].text):
        taken.pop()
    return taken


def _joined(taken: list[_Sentence]) -> str:
    text = ""
    for sentence in taken:
        text += "\n" if sentence.starts_paragraph else " "
        text += sentence.text
    text = text.strip()
    if "\n" in text:
        return text
    return without_bullet(text)
