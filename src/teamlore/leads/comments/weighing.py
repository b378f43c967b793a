"""Finds the passage of each comment that warns most, and says how much it is worth."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.leads.comments import cues, passages, reading
from teamlore.leads.comments.cues import grounds, lessons
from teamlore.leads.comments.reading import Audience, Comment
from teamlore.model import names

# A passage with this many points is kept by every second reader.
_EVEN_ODDS_POINTS = 1.5
_POINTS_PER_LOG_ODDS = 1.5
_BEST_CHANCE = 0.92
# With fewer points, a passage has no more than an everyday reason.
_LEAST_POINTS = 0.7
# Cues pile up in a long text, so each further one counts this much of the one before.
_FURTHER_CUE_SHARE = 0.85

_FEWEST_WORDS = 6
_BRIEF_WORDS = 14
_LOOKING_BACK_POINTS = -0.8
_INTRODUCTION_POINTS = -1.3
_BRIEF_POINTS = -0.4
_UNEXPLAINED_POINTS = -0.6
_ONLY_A_REASON_POINTS = -0.4
_NAME_POINTS = 0.4
_PRIVATE_POINTS = -1.1
# Somebody took this many characters to explain a few lines of code.
_ESSAY_CHARACTERS = 450
_ESSAY_POINTS = 0.4
_FOR_USERS_POINTS = -1.0
# Nobody reads the build's files until something fails, and their values do not explain themselves.
_SETTINGS = ("yaml", "toml", "make", "docker", "cmake", "plain", "xml", "groovy", "terraform")
_SETTINGS_POINTS = 0.3

_EXPLAINING = (
    grounds.REASON,
    grounds.PREVENTION,
    grounds.ALTERNATIVE,
    grounds.DISASTER,
    grounds.HARM,
    grounds.LIMIT,
    lessons.AGREEMENT,
)
_WORD = re.compile(r"[^\W_]+")
# Licences, credits and lists of changes.
_FRONT_MATTER = re.compile(
    r"(?i)copyright (?:\(c\)|©|\d|notice)|licen[sc]ed under|warrant(?:y|ies)|redistribut"
    r"|<[\w.+-]+@[\w.-]+>"
)


class Caveat(NamedTuple):
    """A passage that may be a lead. It starts on `line`, and its place is `first` to `last`."""

    identity: str
    points: float
    quote: str
    line: int
    first: int
    last: int


def caveats(text: str, language: str) -> Iterator[Caveat]:
    """Yield at most one for each comment."""
    for comment in reading.comments(text, language):
        best = max(_weighed(comment, language), key=lambda caveat: caveat.points, default=None)
        if best and best.points >= _LEAST_POINTS and not _FRONT_MATTER.search(best.quote):
            yield best


def chance(points: float) -> float:
    """Estimate the chance that a new maintainer would keep a passage with these points."""
    log_odds = (points - _EVEN_ODDS_POINTS) / _POINTS_PER_LOG_ODDS
    return _BEST_CHANCE / (1 + math.exp(-log_odds))


def _weighed(comment: Comment, language: str) -> Iterator[Caveat]:
    is_for_users = comment.audience is Audience.USERS
    if is_for_users and not cues.is_for_maintainers(comment.text):
        return
    for passage in passages.passages(comment.text, joins_paragraphs=not is_for_users):
        if is_for_users and not cues.is_for_maintainers(passage.text):
            continue
        words = _WORD.findall(passage.text.lower())
        if len(passage.text.split()) < _FEWEST_WORDS or not cues.has_cue_word(passage.text):
            continue
        points = _points(passage, comment)
        if language in _SETTINGS:
            points += _SETTINGS_POINTS
        # Only the words count, so it survives a move, rewrapping and other comment marks.
        identity = "comment:" + names.short_hash("comment", " ".join(words))
        line = comment.first + passage.offset
        yield Caveat(identity, points, passage.text, line, comment.first, comment.last)


def _points(passage: passages.Passage, comment: Comment) -> float:
    found = cues.cues_in(passage.text)
    points = sum(cue.points for cue in found if cue.points < 0)
    merits = sorted((cue.points for cue in found if cue.points > 0), reverse=True)
    for rank, merit in enumerate(merits):
        points += merit * _FURTHER_CUE_SHARE**rank

    if not any(cue in _EXPLAINING for cue in found):
        points += _UNEXPLAINED_POINTS
    if len(passage.text.split()) < _BRIEF_WORDS:
        points += _BRIEF_POINTS
    if passage.leans:
        points += _LOOKING_BACK_POINTS
    if _only_introduces(passage, comment):
        points += _INTRODUCTION_POINTS
    if found == [grounds.REASON]:
        points += _ONLY_A_REASON_POINTS
    if cues.has_a_name(passage.text):
        points += _NAME_POINTS
    if comment.audience is Audience.REMARK and len(comment.text) > _ESSAY_CHARACTERS:
        points += _ESSAY_POINTS
    if comment.audience is Audience.PRIVATE:
        points += _PRIVATE_POINTS
    if comment.audience is Audience.USERS:
        points += _FOR_USERS_POINTS
    return points


def _only_introduces(passage: passages.Passage, comment: Comment) -> bool:
    """Say whether a passage leads up to an example, which the quote lacks."""
    return passage.text.endswith(":") and not comment.text.rstrip().endswith(":")
