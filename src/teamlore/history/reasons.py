"""Finds the passage of a commit message that gives a reason or a warning."""

import re
from typing import NamedTuple

from teamlore.history import cues
from teamlore.history.commits import Commit
from teamlore.history.passages import LONGEST_QUOTE, Passage, passages

_FEWEST_WORDS = 6
_LEAST_STRENGTH = 0.3
# A subject has little room to explain.
_SUBJECT_ALONE = 0.8
# A message mends something if its first characters have one of these kinds of cue.
_OPENING = 300
_TROUBLE = frozenset(("harm", "failure"))

_BOT = re.compile(r"\[bot\]|\bbot$|^(?:dependabot|renovate|greenkeeper|github-actions)", re.I)
_ROUTINE = re.compile(
    r"""
    ^(?:[\w()/ -]{1,24}:\s*|\[[^\]]*\]\s*)?
    (?:bump\w*\b | (?:prepare\ (?:for\ )?)?(?:release|version)\ v?\d | v?\d+\.\d+\S*$
      | (?:update|upgrade)\w*\ \S+\ (?:from|to)\ v?\d
      | (?:update|upgrade)\w*\ (?:the\ )?(?:change\ ?log|dependencies|deps)
      | (?:re)?format(?:ting)?(?:\ code|\ with\b|$) | merge\ (?:remote-tracking\ )?(?:branch|tag)\b)
    | \b(?:typos?|spelling|grammar|release\ notes|gofmt|rustfmt|autoupdate)\b
    | ^(?:style|release|(?:chore|build)\((?:deps|release)[\w-]*\)):
    """,
    re.IGNORECASE | re.VERBOSE,
)
_PULL_REQUEST = re.compile(r"Merge pull request #\d+|Merge branch '.*' into '")
_FIX = re.compile(
    r"\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bug|revert\w*|regression|work ?around|avoid\w*"
    r"|prevent\w*|don'?t|do not|never|correct(?:ly)?|properly|ensure|guard"
    r"|restore|tolerate|handle|stop)\b",
    re.IGNORECASE,
)
_FEATURE = re.compile(r"(?:[\w/ -]{1,24}:\s*|\[[^\]]*\]\s*)?(?:feat|add|implement|introduc)", re.I)
_POINTER = re.compile(r"(?:\w+ )?\(?(?:\S*#\d+|https?://\S+|\b[0-9a-f]{7,64}\b|v?\d+\.\d+\.\d+)\S*")
_CLOSES_A_BUG = re.compile(r"\bfix(?:e[sd])?\b", re.IGNORECASE)


class Reason(NamedTuple):
    """A message's own words, with wrapped lines joined and a newline between paragraphs.

    `strength` is from 0 to 1. One plain "because" is 0.4, and a cause with its harm is over 0.6.
    """

    quote: str
    strength: float
    is_fix: bool


def reason_in(commit: Commit) -> Reason | None:
    """Return why the commit was made, or None if its message only says what was done."""
    subject, body = subject_and_body(commit)
    if _is_routine(commit.author, subject):
        return None
    mends = is_fix(commit)
    found = list(passages(body, mends))
    if len(subject) <= LONGEST_QUOTE:
        strength = cues.strength_of(cues.kinds_in(subject), mends)
        found.append(Passage(subject, strength * _SUBJECT_ALONE))
    found = [passage for passage in found if _says_enough(passage.text)]
    best = max(found, key=lambda passage: passage.strength, default=None)
    if best is None or round(best.strength, 2) < _LEAST_STRENGTH:
        return None
    return Reason(best.text, round(best.strength, 2), mends)


def subject_and_body(commit: Commit) -> tuple[str, str]:
    """Return the message's two parts. A pull request's merge has both in its body."""
    if _PULL_REQUEST.match(commit.subject) and commit.body.strip():
        title, _, description = commit.body.strip().partition("\n")
        return title.strip(), description
    return commit.subject, commit.body


def opening(body: str) -> str:
    """Return the first prose of a body, as much as fits in a quote, whatever it says."""
    return next((passage.text for passage in passages(body, is_fix=False)), "")


def is_fix(commit: Commit) -> bool:
    """Say whether the message speaks of mending something."""
    subject, body = subject_and_body(commit)
    if _is_routine(commit.author, subject):
        return False
    if _FIX.search(subject):
        return True
    if _FEATURE.match(subject):
        return False
    return bool(_CLOSES_A_BUG.search(body)) or bool(
        _TROUBLE & cues.kinds_in(f"{subject} {body[:_OPENING]}")
    )


def _is_routine(author: str, subject: str) -> bool:
    return bool(_BOT.search(author) or _ROUTINE.search(subject))


def _says_enough(text: str) -> bool:
    """Say whether there are words beside the pointers to issues, commits and pages."""
    return len(_POINTER.sub("", text).split()) >= _FEWEST_WORDS
