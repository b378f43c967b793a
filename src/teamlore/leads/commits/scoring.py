"""Estimates the chance that a new maintainer would keep a commit's lead, and find it true.

Each factor is a rough guess at how much less often a lead with that trait is worth keeping.
"""

import re

from teamlore.leads.commits import lessons, names, paths, quoting
from teamlore.leads.commits.reading import Story
from teamlore.leads.commits.standing import Standing

_SECONDS_IN_A_YEAR = 365 * 24 * 60 * 60
_LEAST_SHARE_STANDING = 0.4
# The doubts overlap, so their product alone is too low for the weaker leads.
_LUCK = 0.09
_SMALL_CHANGE_LINES = 25
_FEWEST_NEW_WORDS = 3
_YEARS_THAT_A_VERSION_LASTS = 3

_FEATURE = re.compile(
    rf"feat|{names.SCOPE}?(?:add|implement|introduc|support|allow|expos|provid|enabl|new\b)"
    r"|.*\b(?:public|improve\w*|better)\b",
    re.IGNORECASE,
)
_ANNOUNCEMENT = re.compile(r"this (?:ensures|allows|makes|adds|enables|lets)\b", re.IGNORECASE)
_REMOVAL = re.compile(rf"{names.SCOPE}?(?:remov|drop|delet)", re.IGNORECASE)
_CHECKERS = r"\w*lint(?:er|ing|s)?|clippy|mypy|pyright|flake8|shellcheck|type check\w*|type ?vars?"
_ONLY_TIDIER = re.compile(
    rf"\b(?:{_CHECKERS}|readab\w+|cleaner|no need|no longer need\w*)\b", re.IGNORECASE
)
# A squashed commit also has the messages of the commits that only mended its tests.
_ABOUT_TESTS = re.compile(r"(?:\S+ ){0,3}tests?\b", re.IGNORECASE)
_TIDYING = re.compile(
    rf"\b(?:{_CHECKERS}|refactor\w*|clean(?:s|ed)? ?up|simplif\w+|renam\w+|tidy|unused|dead code"
    r"|redundant|warnings?|typing|type hint\w*|annotations?|docs?|docstrings?|document\w*|man"
    r"|examples?|logging|messages?|comments?|wording|tests?|deprecat\w+|style)\b",
    re.IGNORECASE,
)
_FOR_A_WHILE = re.compile(
    r"\b(?:for now|temporar\w+|for the time being|next release|in the future)\b", re.IGNORECASE
)
_VERSION = re.compile(
    r"\b(?:python|py|pypy|go|golang|rustc?|node(?:\.?js)?|ruby|java|jdk|php|perl|gcc|clang|msvc"
    r"|\.net)\W{0,4}v?\d|\b(?:ie ?\d*|internet explorer|msrv)\b|\b[23]\.x\b",
    re.IGNORECASE,
)


def score(story: Story, standing: Standing, newest: int, is_repeated: bool) -> float:
    """Return the chance. `newest` is the time of the latest commit, from which ages are counted."""
    years = (newest - story.commit.time) / _SECONDS_IN_A_YEAR
    chance = _told(story, is_repeated) * _at_stake(story, standing)
    chance *= _still_stands(standing) * _still_true(story, standing, years)
    if not chance:
        return 0.0
    return round(_LUCK + (1 - _LUCK) * chance, 3)


def _told(story: Story, is_repeated: bool) -> float:
    """Return what the message is worth. A well-told bug is worth little without a lesson."""
    lesson = lessons.chance(story.commit.subject, story.quote)
    worth = 0.15 + 0.2 * story.strength + 0.95 * lesson
    if story.undone_subject and story.quote != story.commit.subject:
        worth += 0.25
    elif is_repeated:
        worth += 0.1
    if quoting.is_a_fragment(story.quote) or _ANNOUNCEMENT.match(story.quote):
        worth *= 0.8
    if len(names.words_in(story.quote) - names.words_in(story.commit.subject)) < _FEWEST_NEW_WORDS:
        worth *= 0.85
    return min(worth, 0.95)


def _at_stake(story: Story, standing: Standing) -> float:
    """Return how much a newcomer could break without the message."""
    stake = paths.weight(standing.places[0].path)
    subject = story.commit.subject
    is_tidying = _TIDYING.search(subject) or _ONLY_TIDIER.search(story.quote)
    if is_tidying or _ABOUT_TESTS.match(story.quote):
        stake *= 0.4
    elif _FEATURE.match(subject) or _REMOVAL.match(subject):
        stake *= 0.7
    elif not story.is_fix:
        stake *= 0.88
    size = sum(max(len(hunk.added), len(hunk.removed)) for hunk in story.hunks)
    if size > _SMALL_CHANGE_LINES:
        stake *= (_SMALL_CHANGE_LINES / size) ** 0.15
    said = names.words_in(story.quote)
    changed = " ".join(line for hunk in story.hunks for line in hunk.added + hunk.removed)
    if not said & names.words_in(changed):
        stake *= 0.8
    if len(said & names.words_in(standing.comments)) > len(said) / 2:
        stake *= 0.8
    return stake


def _still_stands(standing: Standing) -> float:
    if standing.share_back > 0.5:
        return 0.0
    if standing.share is None:
        return 0.8 * standing.share_around
    if standing.share < _LEAST_SHARE_STANDING:
        return 0.0
    return (0.55 + 0.45 * standing.share) * (0.85 + 0.15 * standing.share_around)


def _still_true(story: Story, standing: Standing, years: float) -> float:
    """Return the chance that later changes have not overtaken the words."""
    words = f"{story.commit.subject}\n{story.quote}"
    if years > _YEARS_THAT_A_VERSION_LASTS and _VERSION.search(words):
        return 0.0
    chance = max(0.8, 1 - 0.012 * years)
    if _FOR_A_WHILE.search(story.quote):
        chance *= 0.8
    kept = "\n".join(line for hunk in story.hunks for line in hunk.added + hunk.around)
    removed = "\n".join(line for hunk in story.hunks for line in hunk.removed)
    for name in names.names_in(words):
        if name in standing.text:
            continue
        if name in kept:
            return 0.0
        if name not in removed and years > 1:
            # It was never in these lines, so it may be another file's or another project's.
            chance *= 0.93
    return chance
