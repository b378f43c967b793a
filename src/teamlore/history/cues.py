"""The English words with which a commit message gives a reason, and what each kind is worth."""

import re

# Each kind has the chance that a sentence with it tells something that the diff cannot.
_KINDS = {
    "otherwise": (
        0.55,
        r"otherwise|or else|without (?:this|it|that|these|them|which)\b"
        r"|if (?:we|you) (?:don't|do not|didn't|did not)|failing to|doing so (?:would|will|can)",
    ),
    "tried": (
        0.45,
        r"(?:i|we) (?:\w+ )?tried|turn(?:s|ed) out|tempting|naive(?:ly)?|on purpose"
        r"|deliberate(?:ly)?|intentional(?:ly)?|by design|work(?:s|ed|ing)?[- ]?arounds?"
        r"|subtle|trade-?offs?|be careful|beware",
    ),
    "cause": (
        0.4,
        r"because|since(?! v?\d| version| then| commit| latest| the last)|due to|the reason"
        r"|(?:^|(?<=[.,] ))as (?:\w+ ){1,3}(?:is|are|does|has)|as(?= (?:\w+ ){1,2}(?:can|may)\b)"
        r"|(?:that's|that is|which is|this is) why|as (?:it|they|this|that|we|there|otherwise)"
        r"|the (?:problem|issue|cause|bug) (?:here )?(?:is|was)|root cause|given that",
    ),
    "purpose": (
        0.3,
        r"so that|, so|so (?:we|it|the|they)|therefore|hence|thus|this way|that way|as a result"
        r"|(?:to|this|which|that|and) (?:avoid|prevent|ensure|guarantee)s?|in order (?:to|for)"
        r"|to (?:preserve|keep|make sure)|(?:this|which|that) mean[st]|avoiding|preventing",
    ),
    "rule": (
        0.3,
        r"must|(?:has|have|needs?) to|should(?: not|n't| never| always| only)|can(?:not|'t| not)"
        r"|never|(?:is|are) (?:required|needed|necessary|important)|requires?|important"
        r"|rel(?:y|ies|ied|ying) on|assum(?:es?|ed|ing|ption)|expects?|(?:not|n't) safe",
    ),
    "effect": (
        0.3,
        r"caus(?:e[sd]?|ing)|result(?:s|ed|ing)? in|le(?:ads?|d|ading) to|end(?:s|ed)? up"
        r"|would(?:n't)?|silently|accidentally|unexpected(?:ly)?|side[- ]effects?",
    ),
    "harm": (
        0.35,
        r"dead-?lock\w*|races?|racy|crash\w*|panic\w*|segfault\w*|hangs?|hanging|leak\w*"
        r"|corrupt\w*|overflow\w*|infinite\w*|forever|data loss|vulnerab\w+|security|injection"
        r"|attack\w*|exploit\w*|denial of service|cve-\d+|xss|regress\w+|quadratic|exponential",
    ),
    "failure": (
        0.22,
        r"break(?:s|ing|age)?|broken?|fail(?:s|ed|ing|ures?)?|incorrect(?:ly)?|wrong(?:ly)?|lost"
        r"|(?:does|do|did|will|wo)(?: not|n't) (?:\w+ly )?(?:work|support|handle|allow|accept|have)"
        r"|incompatib\w+|compatibility|slow(?:er|s|down)?|expensive|invalid|twice|stale"
        r"|\w+error|raise[sd]|throws|problem(?:s|atic)?|bug",
    ),
    "before": (
        0.22,
        r"previously|used to|prior to this|before this|until now|currently|unfortunately"
        r"|(?:was|were)(?: not|n't| being| never)",
    ),
    "outside": (
        0.2,
        r"on (?:windows|mac ?os|os ?x|linux|\w*bsd|some \w+)|posix|rfc ?\d+|according to|upstream"
        r"|spec(?:ification)?|some (?:servers|browsers|clients|systems|platforms|shells|terminals)",
    ),
    "restraint": (0.18, r"don't|do not|only (?:if|when|after|once)|instead|rather than|avoid"),
    "condition": (0.15, r"when|whenever|if|unless|before|after|but|however"),
}
# These are everywhere. They point to a reason only in a message that mends something.
_ONLY_IN_A_FIX = frozenset(("before", "outside", "restraint", "condition"))
# A long passage has many cues by chance, so only its best count.
_KINDS_THAT_COUNT = 3
_CUE = re.compile(
    r"(?:\b|(?=,))(?:"
    + "|".join(f"(?P<{kind}>{words})" for kind, (_, words) in _KINDS.items())
    + r")\b"
)


def kinds_in(text: str) -> set[str]:
    """Return the kinds of cue that the text has."""
    plain = text.lower().replace("’", "'")
    return {cue.lastgroup or "" for cue in _CUE.finditer(plain)}


def strength_of(kinds: set[str], is_fix: bool) -> float:
    """Return the chance that at least one of these cues is right."""
    if not is_fix:
        kinds = kinds - _ONLY_IN_A_FIX
    all_wrong = 1.0
    for chance in sorted(_KINDS[kind][0] for kind in kinds)[-_KINDS_THAT_COUNT:]:
        all_wrong *= 1 - chance
    return 1 - all_wrong
