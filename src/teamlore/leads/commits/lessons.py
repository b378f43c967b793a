"""Tells a lesson that outlasts its commit from the story of a bug that is gone.

A lesson is a rule, an order, a danger, or a cause outside the code. Most count only in a sentence
that says how things are, and not how they were or what the commit did.
"""

import math
import re
from typing import NamedTuple

from teamlore.history import paragraphs


class Kind(NamedTuple):
    """One kind of lesson, and the chance that its words do tell one."""

    chance: float
    pattern: re.Pattern[str]
    counts_in_a_story: bool


def _kind(chance: float, words: str, counts_in_a_story: bool = False) -> Kind:
    return Kind(chance, re.compile(rf"\b(?:{words})\b"), counts_in_a_story)


RULE = _kind(
    0.35,
    r"must|never|always|cannot|can't|(?<!n't )(?<!not )(?<!no )(?:has|have|needs?) to|invariant"
    r"|should (?:not|only)|(?:is|are) (?:required|necessary|important)|critical",
)
# Something does what one would not expect of it, or has a demand.
HABIT = _kind(
    0.35,
    r"expects|requires|assumes|relies on|treats|ignores|lacks|due to how|(?:is|are) different"
    r"|(?:does|do)(?: not|n't) (?:\w+ )?(?:support|have(?! to)|handle|allow|accept|work|provide)"
    r"|(?:can|may|might) (?:\w+ly )?(?:be|have|cause|fail|raise|return|not|result|contain|break)"
    r"|has no|causes|turns out",
)
_OUTSIDE = _kind(
    0.3,
    r"windows|mac ?os|os ?x|linux|\w*bsd|solaris|android|posix|gnu|[gm]libc|musl|cpython|pypy|jvm"
    r"|32.bit|rfc ?\d+|spec(?:ification)?|upstream|third.party|browsers?|file ?systems?|kernel"
    r"|external|(?:some|certain|other|older) (?:\w+ )?(?:server|client|system|platform|version)s",
    counts_in_a_story=True,
)
_DANGER = _kind(
    0.3,
    r"dead-?locks?|races?|racy|leak\w*|corrupt\w*|overflows?|hangs?|(?:reference|import) cycles?"
    r"|data loss|vulnerab\w+|security|inject\w*|attack\w*|cve-\d+|xss|quadratic|exponential"
    r"|contention|without bound",
    counts_in_a_story=True,
)
_TRAP = _kind(
    0.3,
    r"work(?:s|ed|ing)?[- ]?arounds?|kludge|tempting|on purpose|deliberately|intentionally|careful"
    r"|not (?:always|true|necessarily)|(?:i|we) tried",
    counts_in_a_story=True,
)
_ORDER = _kind(
    0.25,
    r"before (?!this|that)(?:\w+ing|(?:\S+ ){1,4}(?:is|are|runs))|(?:happen|run|come)s? "
    r"(?:first|last|earlier|later|before|after)"
    r"|ordering|order matters|(?:reverse|same|wrong).order",
    counts_in_a_story=True,
)
_ALTERNATIVE = _kind(0.25, r"otherwise|or else|without (?:this|it|that)|if we (?:don't|do not)")
_CAUSE = _kind(0.2, r"because|since(?! v?\d)|hence|therefore|so (?!that|far)\w+|the reason")
_KINDS = (RULE, HABIT, _OUTSIDE, _DANGER, _TRAP, _ORDER, _ALTERNATIVE, _CAUSE)
# A long passage has many cues by chance, so only its best count.
_KINDS_THAT_COUNT = 3

_STORY = re.compile(
    r"""
    \b(?:was|were|wasn't|weren't|had|did|didn't|previous(?:ly)?|used\ to|current(?:ly)?
        |no\ longer|turned\ out|caused|(?:we|it|this)\ (?!need)\w+ed|(?:has|have)\ been|to\ have
        |now|this\ (?:commit|patch|change|pr)|i|i'm|i've|ideally|in\ the\ future)\b
    | ^(?:this\ )?(?:also\ )?(?:fix|add|change|update|ensure|allow|make)(?:e?[sd])?\b
    """,
    re.VERBOSE,
)


def is_lasting(sentence: str) -> bool:
    """Say whether a sentence tells how things are, and not what happened or who thinks so."""
    return not _STORY.search(_plain(sentence))


def kinds_in(sentence: str) -> set[Kind]:
    plain = _plain(sentence)
    kinds = {kind for kind in _KINDS if kind.pattern.search(plain)}
    if kinds and not is_lasting(sentence):
        return {kind for kind in kinds if kind.counts_in_a_story}
    return kinds


def chance(subject: str, quote: str) -> float:
    """Return the chance that a quote under this subject has a lesson."""
    kinds = {kind for kind in kinds_in(subject) if kind.counts_in_a_story}
    for sentence in sentences(quote):
        kinds |= kinds_in(sentence)
    best = sorted(kind.chance for kind in kinds)[-_KINDS_THAT_COUNT:]
    return 1 - math.prod(1 - one for one in best)


def sentences(quote: str) -> list[str]:
    return [
        paragraphs.without_bullet(sentence)
        for paragraph in quote.split("\n")
        for sentence in paragraphs.sentences(paragraph)
    ]


def _plain(sentence: str) -> str:
    return sentence.lower().replace("’", "'")
