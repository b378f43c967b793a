"""Whether two texts say the same, nearly the same, or the opposite, going by their words alone.

`of` prepares a text, and `compared` judges two prepared texts.
"""

import functools
import re
import sqlite3
from typing import NamedTuple

from teamlore.index import content_words, query
from teamlore.index.indexed import IndexedRecord
from teamlore.markdown import prose

SAME = "same"
CLOSE = "close"
OPPOSED = "opposed"

# A text of at most this many distinct words is short, and each of its words matters.
_SHORT_WORDS = 40
# Only this much of a body is compared.
_MOST_CHARACTERS = 30_000
# A body that holds this many of its description's first characters repeats the description.
_DESCRIPTION_START = 30

# The thresholds below are shares of words in common, or counts of words or of runs.
_ALIKE_TITLES = 0.75
# Texts on different subjects are close only if they share this much.
_CLOSE_ACROSS_SUBJECTS = 0.75
# Descriptions are the same if they have this many words and share more than this.
_GIST_WORDS = 6
_SAME_GIST = 0.8
# Short texts are the same if one holds the other and they share this much,
_SAME_IF_CONTAINED = 0.7
# or if they share this much of at least so many words, under titles that are related.
_SAME_IF_REWORDED = 0.8
_REWORDED_WORDS = 10
_RELATED_TITLES = 0.3
# Texts that share this much are the same if something else agrees too, and otherwise close.
_MOST_WORDS_SHARED = 0.6
_SAME_RUNS = 0.4
_CLOSE_WORDS = 6
_CLOSE_WITH_SAME_GIST = 0.25
# One text quotes another if it has this share of the other's runs, which are at least so many.
_QUOTED_SHARE = 0.6
_QUOTED_RUNS = 15
# Long texts that share this much do not contradict each other, whatever their titles say.
_AGREEING_BODIES = 0.5
# Short texts that share this much are one statement, which a number or a `not` can reverse.
_ONE_STATEMENT = 0.7
_STATEMENT_WORDS = 3
# How many words a title needs before a negation, or another number, reverses it.
_NEGATED_TITLE_WORDS = 2
_NUMBERED_TITLE_WORDS = 3

_NEGATION = re.compile(
    r"(?i)\b(?:not|never|no|cannot|avoid|stop|without|не|нельзя|никогда)\b"
    r"|n['’]t\b|不要|不能|禁止|不得"
)
_OPPOSITES = """
enable/disable allow/forbid allow/deny allow/block include/exclude add/remove keep/drop
increase/decrease
"""
# Lists of links, labels and dated lines are what unrelated records of one store have in common.
_BOILERPLATE = re.compile(
    r"(?m)^(?:"
    r"[-*] +\[[^\]\n]*\]\([^)\n]*\)[^\n]{0,80}"  # - [Title](file.md) and a few words
    r"|#+ +(?:\w++ ?){1,2}"  # A heading of one or two words.
    r"|<!--.*-->"
    r")$"
)
_PIVOT = re.compile(r"(?i)\b(over|instead of|rather than|before|after|not)\b")
# Any number, or a letter that stands alone, as in `Plan A`.
_LABEL = re.compile(r"\d+|(?<![\w'’])[^\W_](?!\w)")


class Preference(NamedTuple):
    """The words that a title puts first and second, as in `A over B` or `B after A`."""

    first: frozenset[int]
    second: frozenset[int]


class Text(NamedTuple):
    """A text that is ready to compare. Words are numbers, the same in every process.

    `gist` has the words of the description, and `runs` each three words in a row.
    `numbers`, `labels` and `negations` are kept only for a short text.
    """

    title: frozenset[int]
    gist: frozenset[int]
    body: frozenset[int]
    words: frozenset[int]
    runs: frozenset[int]
    title_numbers: frozenset[str]
    preference: Preference
    is_title_negated: bool
    numbers: frozenset[str] = frozenset()
    labels: frozenset[str] = frozenset()
    negations: int = 0


class Likeness(NamedTuple):
    """`kind` is `SAME`, `CLOSE` or `OPPOSED`. `share` is the share of words in common."""

    kind: str
    share: float


def of(title: str, description: str, body: str) -> Text:
    """Prepare a record's text for `compared`."""
    body = body[:_MOST_CHARACTERS].removeprefix(f"# {title}")
    body = prose.OBSERVATION.sub("", body)
    body = _BOILERPLATE.sub("", body)
    if description[:_DESCRIPTION_START] in body.replace("**", ""):
        whole = f"{title}\n{body}"
    else:
        whole = f"{title}\n{description}\n{body}"

    sequence = content_words.in_order(whole)
    words = frozenset(sequence)
    runs = zip(sequence, sequence[1:], sequence[2:], strict=False)
    text = Text(
        title=content_words.distinct(title),
        gist=content_words.distinct(description),
        body=words,
        words=words,
        runs=frozenset(map(hash, runs)),
        title_numbers=content_words.numbers(title),
        preference=_preference(title),
        is_title_negated=bool(_NEGATION.search(title)),
    )
    if len(words) > _SHORT_WORDS:
        return text
    return text._replace(
        body=content_words.distinct(body),
        numbers=content_words.numbers(whole),
        labels=frozenset(_LABEL.findall(whole.lower())),
        negations=len(_NEGATION.findall(whole)),
    )


def of_row(db: sqlite3.Connection, record: IndexedRecord) -> Text:
    """Prepare an indexed record for `compared`."""
    return of(record.title, query.fields_of(db, record).description, query.body(db, record))


def compared(left: Text, right: Text) -> Likeness | None:
    """Return how two texts are alike, or None if they are not."""
    pair = _Pair(left, right)
    if pair.is_opposed():
        return Likeness(OPPOSED, pair.word_share)
    if _differ(left.labels, right.labels):
        return None  # `Plan A` and `Plan B`, or two tickets.
    if pair.has_two_subjects():
        if pair.word_share >= _CLOSE_ACROSS_SUBJECTS:
            return Likeness(CLOSE, pair.word_share)
        return None
    if pair.is_same():
        return Likeness(SAME, pair.word_share)
    if pair.is_close():
        return Likeness(CLOSE, pair.word_share)
    return None


class _Pair:
    """Two texts, and the measures that several of the rules use."""

    def __init__(self, left: Text, right: Text) -> None:
        self.left = left
        self.right = right
        self.word_share = _share(left.words, right.words)
        self.title_share = _share(left.title, right.title)
        self.fewest_words = min(len(left.words), len(right.words))
        self.is_short = max(len(left.words), len(right.words)) <= _SHORT_WORDS

    def is_opposed(self) -> bool:
        left = self.left
        right = self.right
        if self.title_share >= _ALIKE_TITLES and _is_reversed(left.preference, right.preference):
            return True
        if left.title ^ right.title in _opposites():
            return True
        is_one_negated = left.is_title_negated != right.is_title_negated
        if self.fewest_words < _STATEMENT_WORDS and not is_one_negated:
            return False
        if self.is_short or self.word_share < _AGREEING_BODIES:
            if self._has_negated_title() or self._has_renumbered_title():
                return True
        if self.is_short and self.word_share >= _ONE_STATEMENT:
            is_negated = (left.negations + right.negations) % 2 == 1
            return is_negated or _differ(left.numbers, right.numbers)
        return False

    def _has_negated_title(self) -> bool:
        return (
            self.title_share >= _ALIKE_TITLES
            and len(self.left.title) >= _NEGATED_TITLE_WORDS
            and self.left.is_title_negated != self.right.is_title_negated
        )

    def _has_renumbered_title(self) -> bool:
        return (
            self.title_share == 1
            and len(self.left.title) >= _NUMBERED_TITLE_WORDS
            and _differ(self.left.title_numbers, self.right.title_numbers)
        )

    def has_two_subjects(self) -> bool:
        """Say whether each title names what the other text lacks, like staging and production."""
        left = self.left
        right = self.right
        left_subject = left.title - right.words
        right_subject = right.title - left.words
        if not left_subject or not right_subject:
            return False
        if len(left.title - right.title) == 1 and len(right.title - left.title) == 1:
            return True
        return self.is_short and left_subject <= left.body and right_subject <= right.body

    def is_same(self) -> bool:
        if self.is_short:
            return self._is_same_short_text()
        if self.word_share < _MOST_WORDS_SHARED:
            return False
        return self.title_share == 1 or _share(self.left.runs, self.right.runs) >= _SAME_RUNS

    def _is_same_short_text(self) -> bool:
        left = self.left
        right = self.right
        if self.word_share >= _SAME_IF_CONTAINED and not _differ(left.words, right.words):
            return True
        if self.word_share >= _SAME_IF_REWORDED and len(left.words) >= _REWORDED_WORDS:
            # In a few words, one that is swapped is the whole point: `use pip` is not `use uv`.
            if self.title_share >= _RELATED_TITLES and not _differ(left.title, right.title):
                return True
        return self.word_share >= _MOST_WORDS_SHARED and self._has_same_gist()

    def is_close(self) -> bool:
        fewest_runs = min(len(self.left.runs), len(self.right.runs))
        if fewest_runs >= _QUOTED_RUNS:
            if len(self.left.runs & self.right.runs) / fewest_runs >= _QUOTED_SHARE:
                return True
        if self.word_share >= _CLOSE_WITH_SAME_GIST and self._has_same_gist():
            return True
        return self.word_share >= _MOST_WORDS_SHARED and self.fewest_words >= _CLOSE_WORDS

    def _has_same_gist(self) -> bool:
        if min(len(self.left.gist), len(self.right.gist)) < _GIST_WORDS:
            return False
        return _share(self.left.gist, self.right.gist) > _SAME_GIST


def _share(left: frozenset[int], right: frozenset[int]) -> float:
    """Return the share of all their members that two sets have in common."""
    shared = len(left & right)
    if not shared:
        return 0.0
    return shared / (len(left) + len(right) - shared)


def _differ(left: frozenset[object], right: frozenset[object]) -> bool:
    """Say whether each set has something that the other lacks."""
    return not (left <= right or right <= left)


def _is_reversed(left: Preference, right: Preference) -> bool:
    """Say whether each puts first something that the other puts only second."""
    demoted = left.first & (right.second - right.first)
    promoted = left.second & (right.first - right.second)
    return bool(demoted and promoted)


@functools.cache
def _opposites() -> set[frozenset[int]]:
    return {content_words.distinct(pair) for pair in _OPPOSITES.split()}


def _preference(title: str) -> Preference:
    pivot = _PIVOT.search(title)
    if not pivot:
        return Preference(frozenset(), frozenset())
    before = content_words.distinct(title[: pivot.start()])
    after = content_words.distinct(title[pivot.end() :])
    if pivot[0].lower() == "after":
        return Preference(first=after, second=before)
    return Preference(first=before, second=after)
