"""Finds the passage of a commit message that gives a reason or a warning."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.history import cues
from teamlore.history.commits import Commit
from teamlore.history.paragraphs import paragraphs, sentences, without_bullet

_LONGEST_QUOTE = 600
_FEWEST_WORDS = 6
_LEAST_STRENGTH = 0.3
# A passage is this much weaker when it starts in the middle of a thought.
_WITHOUT_ITS_START = 0.8
# A subject has no room to explain, and a short item is mostly a squashed commit's subject.
_SUBJECT_ALONE = 0.8
_FEWEST_WORDS_IN_AN_ITEM = 13

_BOT = re.compile(r"\[bot\]|\bbot$|^(?:dependabot|renovate|greenkeeper|github-actions)", re.I)
_ROUTINE = re.compile(
    r"""
    ^(?:[\w()/ -]{1,24}:\s*|\[[^\]]*\]\s*)?
    (?:bump\w*\b | (?:prepare\ (?:for\ )?)?(?:release|version)\ v?\d | v?\d+\.\d+\S*$
      | (?:update|upgrade)\w*\ (?:\S+\ (?:from|to)\ v?\d|(?:the\ )?(?:change\ ?log|dependencies|deps))
      | (?:re)?format(?:ting)?(?:\ code|\ with\b|$) | merge\ (?:remote-tracking\ )?(?:branch|tag)\b)
    | \b(?:typos?|spelling|grammar|release\ notes|gofmt|rustfmt|autoupdate)\b
    | ^(?:style|release|(?:chore|build)\((?:deps|release)[\w-]*\)):
    """,
    re.IGNORECASE | re.VERBOSE,
)
_PULL_REQUEST = re.compile(r"Merge pull request #\d+|Merge branch '.*' into '")
_FIX = re.compile(
    r"\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bug|revert\w*|regression|work ?around|avoid\w*"
    r"|prevent\w*|don'?t|do not|never|correct(?:ly)?|properly|ensure|guard|restore)\b",
    re.IGNORECASE,
)
_FEATURE = re.compile(r"(?:[\w/ -]{1,24}:\s*|\[[^\]]*\]\s*)?(?:feat|add|implement|introduc)", re.I)
_CLOSES_A_BUG = re.compile(r"\bfix(?:e[sd])?\b", re.IGNORECASE)
_POINTS_BACK = re.compile(
    r"(?:this|that|these|those|it|they|so|but|however|instead|also|thus|therefore|hence|and"
    r"|otherwise|then|which|such)\b",
    re.IGNORECASE,
)


class Reason(NamedTuple):
    """A message's own words, with wrapped lines joined and a newline between paragraphs.

    `strength` is from 0 to 1. One plain "because" is 0.4, and a cause with its harm is over 0.6.
    """

    quote: str
    strength: float
    is_fix: bool


class _Sentence(NamedTuple):
    text: str
    kinds: set[str]
    starts_paragraph: bool


def reason_in(commit: Commit) -> Reason | None:
    """Return why the commit was made, or None if its message only says what was done."""
    subject, body = subject_and_body(commit)
    if _BOT.search(commit.author) or _ROUTINE.search(subject):
        return None
    subject_kinds = cues.kinds_in(subject)
    passages = [passage for run in _runs(body) for passage in _passages(run)]
    if len(subject) <= _LONGEST_QUOTE:
        passages.append((cues.strength_of(subject_kinds) * _SUBJECT_ALONE, subject))
    passages = [passage for passage in passages if len(passage[1].split()) >= _FEWEST_WORDS]
    strength, quote = max(passages, key=lambda passage: passage[0], default=(0.0, ""))
    if round(strength, 2) < _LEAST_STRENGTH:
        return None
    return Reason(quote, round(strength, 2), is_fix(commit))


def subject_and_body(commit: Commit) -> tuple[str, str]:
    """Return the message's two parts. A pull request's merge has both in its body."""
    if _PULL_REQUEST.match(commit.subject) and commit.body.strip():
        title, _, description = commit.body.strip().partition("\n")
        return title.strip(), description
    return commit.subject, commit.body


def opening(body: str) -> str:
    """Return the first prose of a body, as much as fits in a quote, whatever it says."""
    return _joined(_fitting(next(_runs(body), [])))


def is_fix(commit: Commit) -> bool:
    """Say whether the message speaks of mending something."""
    subject, body = subject_and_body(commit)
    if _BOT.search(commit.author) or _ROUTINE.search(subject):
        return False
    if _FIX.search(subject):
        return True
    if _FEATURE.match(subject):
        return False
    return bool(_CLOSES_A_BUG.search(body)) or "harm" in cues.kinds_in(f"{subject} {body[:1000]}")


def _runs(body: str) -> Iterator[list[_Sentence]]:
    """Yield each unbroken run of prose in the body."""
    run: list[_Sentence] = []
    for paragraph in paragraphs(body):
        is_short_item = paragraph.is_item and len(paragraph.text.split()) < _FEWEST_WORDS_IN_AN_ITEM
        if run and (is_short_item or not paragraph.is_joined):
            yield run
            run = []
        if is_short_item:
            continue
        for number, text in enumerate(sentences(paragraph.text)):
            run.append(_Sentence(text, cues.kinds_in(text), starts_paragraph=number == 0))
    if run:
        yield run


def _passages(run: list[_Sentence]) -> Iterator[tuple[float, str]]:
    """Yield the strength and text of the longest useful passage from each sentence on."""
    for start, first in enumerate(run):
        taken = _fitting(run[start:])
        if not taken:
            continue
        strength = cues.strength_of(set().union(*(sentence.kinds for sentence in taken)))
        if start and not first.starts_paragraph:
            strength *= _WITHOUT_ITS_START
        if start and _POINTS_BACK.match(first.text):
            strength *= _WITHOUT_ITS_START
        yield strength, _joined(taken)


def _fitting(run: list[_Sentence]) -> list[_Sentence]:
    """Return as many sentences as fit in a quote, without an end that leads nowhere."""
    taken = []
    length = 0
    for sentence in run:
        length += len(sentence.text) + 1
        if length > _LONGEST_QUOTE:
            break
        taken.append(sentence)
    # A sentence that ends in a colon announces something that the quote does not have.
    while taken and taken[-1].text.endswith(":") and not taken[-1].kinds:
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
