"""The words by which a comment warns, and how much each kind of warning is worth.

Each kind counts once. The patterns are matched against small letters and single spaces.
"""

import re
import string
from typing import NamedTuple


class Cue(NamedTuple):
    """`is_lesson` says that these words state what to do or to know, and not merely why."""

    name: str
    points: float
    is_lesson: bool
    pattern: re.Pattern[str]


def _cue(name: str, points: float, alternatives: str, is_lesson: bool = True) -> Cue:
    """Each line is an alternative. `~` stands for a few words of the same sentence."""
    lines = [line.strip() for line in alternatives.strip().split("\n")]
    either = "|".join(lines).replace("~", r"(?:[^.!?]|\.\S){0,70}?")
    return Cue(name, points, is_lesson, re.compile(rf"\b(?:{either})(?!\w)"))


_MUST = "(?:must|needs? to|has to|have to|should)"
_DO_NOT = "(?:do not|don't|never|must not|should not|shouldn't)"

AGREEMENT = _cue(
    "agreement",
    3.0,
    rf"""
    (?:keep|kept|{_MUST} (?:be|stay|remain))\b~ (?:in[ -]sync|synced|synchroni[sz]ed with)
    (?:keep|kept)\b~ (?:in step|in lockstep|(?:aligned|consistent|up to date) with)
    {_MUST} (?:exactly |always )?(?:match|mirror|agree with|correspond to) ~(?:in|of|from|used by)
    (?:this|these|order|values?|names?|version|list) must (?:match|mirror|be the same as)
    (?:if|when|whenever|before) (?:you )?(?:chang|add|updat|modify|edit|renam|remov|bump)\w*
    """.rstrip()
    + rf"""\b~ (?:also|too|as well|make sure|remember|be sure|update|{_MUST} be \w+ed)
    if (?:this|these|that|it)\b~ (?:changes?|(?:is|are) (?:changed|updated|modified)),? ~{_MUST}
    (?:remember|forget|sure|please|must) (?:to )?(?:also )?update
    (?:also|must) (?:be )?(?:updated|changed) (?:in|when|whenever|if)
    (?:is|are) (?:duplicated|mirrored|also defined|also hard-?coded) in
    """,
)
HANDS_OFF = _cue(
    "hands off",
    2.2,
    rf"""
    {_DO_NOT} (?:remove|delete|change|reorder|rename|move|touch|simplify|inline|upgrade|bump)
    """.rstrip()
    + rf"""(?: or \w+)?(?: (?:this|these|them|it|the order|without|unless)|[.:!,]|$)
    {_DO_NOT} be (?:removed|changed|reordered|renamed|moved|inlined|used anywhere)
    must (?:stay|remain|be kept)
    (?:looks?|seems?|appears?|may seem) (?:to be |like )?(?:unused|redundant|unnecessary|useless)
    tempt(?:ing|ed)|(?:you|one) (?:might|may|would) (?:think|expect|wonder)|load.bearing
    only works? (?:because|if|when|as long as)|(?:not |un)safe to
    """,
)
CONTRACT = _cue(
    "contract",
    1.9,
    rf"""
    (?:callers?|subclasses|implementations?|implementors|consumers?) (?:\w+ ){{0,3}}?{_MUST}
    caller's responsibility|callers? (?:is|are) (?:responsible|expected)
    {_MUST} (?:only |not |never |always )?be (?:called|held|paired|invoked|locked|acquired)
    must (?:not )?(?:hold|acquire|own)|(?:lock|locking) order(?:ing)?|invariants?
    (?:which|that|they|code|callers?|tests?|others?|users|people) (?:\w+ )?(?:rel(?:y|ies)) (?:up)?on
    (?:rel(?:y|ies)|depends?) on (?:this|these|it being|the fact|the order)|relied (?:up)?on
    (?:do not|don't|never) call
    """,
)
ORDER = _cue(
    "order",
    1.8,
    rf"""
    order(?:ing)?\b~ (?:matters|is (?:\w+ )?(?:important|significant|critical|crucial))
    {_MUST} (?:\w+ ){{0,4}}?(?:before|after|prior to)
    {_MUST} (?:always )?(?:be|come|run|go|happen|be \w+ed) (?:the )?(?:first|last)
    """,
)
WORKAROUND = _cue(
    "workaround",
    1.7,
    r"""
    work(?:s|ing|ed)?[ -]?arounds?|quirks?|(?:a|known|upstream|compiler) bug (?:in|where|that|with)
    buggy|pinned(?::| to| because| until)|(?:we|so|to) pin|pin (?:it|to|this)
    """,
)
PURPOSE = _cue(
    "purpose",
    1.5,
    r"""
    on purpose|deliberate(?:ly)?|intentional(?:ly)?|purpose(?:ful)?ly|by design
    (?:specifically|carefully) (?:chosen|do|don't|avoid)|we explicitly
    (?:can't|cannot|can not|don't|do not) (?:just |simply )?(?:use|call|import|rely on|pass)
    """,
)
EXPERIENCE = _cue(
    "experience",
    1.3,
    r"""
    (?:we|this|it) used to|we (?:have )?tried|in the past,|previously,|originally,|turns out
    (?:original|previous|old|earlier) (?:implementation|approach)|regressions?|was found to
    """,
    is_lesson=False,
)
COMPATIBILITY = _cue(
    "compatibility",
    1.1,
    r"""
    backwards?[ -]?compat\w*|(?:for|preserve|maintain|break|keep) compatibility|breaking change
    (?:older|oldest|old) (?:\w+ ){0,2}(?:versions?|clients?|releases?|browsers?|kernels?)
    public (?:api|interface)|(?:wire|on-disk) format|historical reasons
    """,
)
RULE = _cue(
    "rule",
    0.8,
    r"""
    must(?! (?:have been|be an?))|mustn't|(?:should|we) never|should not be|(?:we|you) (?:need|have) to
    (?:(?<=^)|(?<=[.:;,!] )|(?<=so )|(?<=but ))(?:do not|don't|never|always|avoid)
    (?:is|are|it's) (?:\w+ )?(?:necessary|needed|required|important|critical|crucial|essential)
    """,
)
CHOICE = _cue("choice", 0.5, "instead|rather than")
ALARM = _cue("alarm", 0.7, r"(?:warning|important|caution|danger)(?=[:!])|beware|careful|subtle")
REASON = _cue(
    "reason",
    0.9,
    r"""
    because|since(?! v?\d)|so that|due to|(?<=[,;] )so|the reason|that's why|this is why
    (?:to|this|which) (?:avoids?|prevents?|ensures?|protects?|guards?)|as (?:it|this|that|they)
    """,
    is_lesson=False,
)
# This is what would happen with the code written another way.
ALTERNATIVE = _cue(
    "alternative",
    1.0,
    r"""
    otherwise,? ~(?:would|will|could|may|might|can|won't|breaks?|fails?|gets?)|would otherwise
    (?<=, )otherwise(?!,| (?:we|it's|return|use|just))|or else|without (?:this|it|that)
    (?:if we|if you) (?:don't|didn't|did not|did|were to)|not doing (?:this|so)|doing so
    (?:would|will|could|can|may|might) (?:\w+ )?(?:break|cause|lead to|result in|end up)
    """,
    is_lesson=False,
)
DISASTER = _cue(
    "disaster",
    1.1,
    r"""
    deadlocks?|races?|racy|leak(?:s|ed|ing)?|crash(?:es|ing)?|segfaults?|hangs?|corrupt\w*
    security|insecure|vulnerab\w+|attack\w*|exploit\w*|injection|malicious|cve-[\d-]+|data loss
    infinite(?:ly)? (?:loop|recursion)|undefined behaviou?r|use.after.free|stack overflow|thread.safe
    (?:reference|import) cycles?|circular (?:imports?|dependenc\w+)|quadratic|exponential|disastrous
    """,
    is_lesson=False,
)
HARM = _cue(
    "harm",
    0.6,
    r"""
    breaks?|broken?|breaking|fails?|wrong(?:ly)?|incorrect(?:ly)?|silently|bugs?|panics?|stale
    (?:doesn't|does not|won't|don't|do not) (?:\w+ )?(?:work|support|handle)|clobber\w*|flaky
    slow(?:er|down| downs?)?|(?:much|significantly|\d+x|\d+%) faster|performance|problems?
    """,
    is_lesson=False,
)
PLATFORM = _cue(
    "platform",
    0.6,
    r"""
    (?:on|for|under) windows|windows (?:\d+|does|doesn't|has)|mac ?os|os ?x|darwin|linux|\w*bsd
    solaris|android|ios|wsl|cygwin|mingw|msys2?|musl|glibc|msvc|gcc|clang|pypy|cpython|jruby|jvm
    safari|firefox|chrome|ie ?\d+|32.bit|big.endian|(?:some|certain|other) (?:platforms|systems)
    [a-z]+ (?:[<>]=? ?)?v?\d+\.\d+(?:\.\d+)?
    """,
    is_lesson=False,
)
EVIDENCE = _cue(
    "evidence",
    0.5,
    r"https?://\S+|(?:issues?|bug|bpo|gh|pr)[ #-]+\d+|(?<=[ (]#)\d{2,}|rfc ?\d+",
    is_lesson=False,
)
DOUBT = _cue(
    "doubt",
    -1.3,
    r"""
    todo|fixme|not sure|unsure|no idea|not (?:quite |really |entirely )?clear|unclear|for some reason
    i (?:think|guess|believe|suppose|hope)|maybe|perhaps|hopefully|\w+(?=\?(?: |$))
    """,
    is_lesson=False,
)
# These are the words of a comment that follows the branches of the code, or of one for users.
NARRATION = _cue(
    "narration",
    -0.7,
    r"""
    (?<=^)(?:otherwise|else|if (?:we|the|this|there|it|a|an|not)|at this point|now|then|here|check)
    (?<=^)(?:returns?|case|this (?:checks|tests)|tests?)|nothing to do|no need to|don't need to
    """,
    is_lesson=False,
)
FOR_USERS = _cue(
    "for users",
    -1.5,
    r"you (?:can|may wish|may want)|your (?:own|app\w*|project|code)|uncomment|defaults to",
    is_lesson=False,
)
_ASIDE = _cue(
    "aside",
    0,
    r"""
    maintainers?|implementation note|deadlocks?|lock order(?:ing)?|must (?:hold|be held)
    workaround for|works? around an?|we (?:deliberately|intentionally|purposely|used to|rely)
    (?:do not|don't) (?:remove|reorder|rename) (?:this|these)
    """,
)

# A comment with one of these binds code other than its own.
BINDING = (AGREEMENT, HANDS_OFF, CONTRACT, ORDER)
_ALL = (
    *BINDING,
    *(WORKAROUND, PURPOSE, EXPERIENCE, COMPATIBILITY, RULE, CHOICE, ALARM),
    *(REASON, ALTERNATIVE, DISASTER, HARM, PLATFORM, EVIDENCE),
    *(DOUBT, NARRATION, FOR_USERS),
)

# A comment without any of these words is not worth matching the patterns against.
_CUE_WORDS = frozenset(
    b"""
    must mustn never don cannot sync synced synchronized lockstep kept keep also remember forget
    because since otherwise so avoid avoids prevent prevents instead rather due without need needs
    workaround workarounds around quirk quirks bug buggy pin pinned purpose purposely purposefully
    deliberate deliberately intentional intentionally tempting tempted rely relies relied invariant
    caller callers order ordering matters important warning careful beware compatibility compat
    should unsafe deadlock race break breaks broken duplicated mirrored update previously do
    """.split()
)
_SIGNS = (string.punctuation + string.digits).encode()
_ONLY_WORDS = bytes.maketrans(_SIGNS, b" " * len(_SIGNS))


def has_cue_word(text: str) -> bool:
    words = text.encode(errors="replace").lower().translate(_ONLY_WORDS).split()
    return not _CUE_WORDS.isdisjoint(words)


def cues_in(text: str) -> list[Cue]:
    plain = _plain(text)
    return [cue for cue in _ALL if cue.pattern.search(plain)]


def is_for_maintainers(documentation: str) -> bool:
    """Say whether documentation also speaks to those who change the code."""
    plain = _plain(documentation)
    return any(cue.pattern.search(plain) for cue in (AGREEMENT, _ASIDE))


def _plain(text: str) -> str:
    return " ".join(text.lower().replace("’", "'").replace("*", "").split())
