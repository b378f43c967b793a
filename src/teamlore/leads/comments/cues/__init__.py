"""The words by which a comment warns. Each kind of them counts once."""

import re
import string

from teamlore.leads.comments.cues import grounds, lessons, patterns
from teamlore.leads.comments.cues.patterns import Cue

_ALL = (*lessons.ALL, *grounds.ALL)

# A comment is matched against the patterns only if it has one strong word or two weak ones.
_STRONG_WORDS = frozenset(
    b"""
    must mustn't never sync synch synced synchronized lockstep remember forget because otherwise
    workaround workarounds around quirk bug buggy pin pinned purpose purposely purposefully beware
    deliberate deliberately intentional intentionally tempting tempted rely relies relied invariant
    caller caller's callers matters important warning careful compatibility compat unsafe deadlock
    race duplicated mirrored previously would security mitigation hack unfortunately assumes
    don't can't cannot avoid avoids prevent prevents bearing
    """.split()
)
_WEAK_WORDS = frozenset(
    b"""
    not do doesn't won't shouldn't should kept keep since so that instead rather due
    without need needs have order ordering before after break breaks broken update also change
    changing match note https windows crash leak only first last until may early
    """.split()
)
_SIGNS = (string.punctuation.replace("'", "") + string.digits).encode()
_ONLY_WORDS = bytes.maketrans(_SIGNS, b" " * len(_SIGNS))
_NAME = re.compile(r"`|[a-z]_[a-z]|[a-z][A-Z][a-z]|[\w$]\(\)|[A-Z]_[A-Z]|\w\w\.[a-z]{2}|--\w")


def has_cue_word(text: str) -> bool:
    letters = text.replace("’", "'").encode(errors="replace").lower()
    words = letters.translate(_ONLY_WORDS).split()
    return not _STRONG_WORDS.isdisjoint(words) or len(_WEAK_WORDS.intersection(words)) > 1


def has_a_name(text: str) -> bool:
    """Say whether a text names a symbol, a file or an option."""
    return bool(_NAME.search(text))


def cues_in(text: str) -> list[Cue]:
    plain = patterns.plain(text)
    return [cue for cue in _ALL if cue.pattern.search(plain)]


def is_for_maintainers(documentation: str) -> bool:
    """Say whether documentation also speaks to those who change the code."""
    return bool(lessons.ASIDE.pattern.search(patterns.plain(documentation)))
