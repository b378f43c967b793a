"""The words by which a comment backs its lesson up, or shows that it has none."""

from teamlore.leads.comments.cues.patterns import cue

EXPERIENCE = cue(
    1.3,
    r"""
    (?:we|this|it) used to|we (?:have )?tried|in the past,|previously,|originally,|turns out
    (?:original|previous|old|earlier) (?:implementation|approach)|was found to|known to|historically
    (?:caused|led to) (?:\w+ ){0,2}(?:regressions?|bugs?|problems|issues)|measured|benchmarks show
    """,
)
ALARM = cue(
    0.6,
    r"""
    (?:warning|important|caution|danger|note|nb)(?=[:!])|n\.b|note that|beware|careful|subtle|tricky
    hack\w*|kludge|unfortunate(?:ly)?|surprising(?:ly)?|gotcha|weird|nasty|sadly
    """,
)
REASON = cue(
    0.8,
    r"""
    because|since(?! v?\d)|so that|due to|CLAUSEso
    so (?:it|we|the)|the reason|that's why|this is why
    (?:to|this|which) ensures?|as (?:it|this|that|they)
    CLAUSE(?:therefore|thus|hence)|this allows
    """,
)
# The code is there to keep something from happening, so nothing shows that it is needed.
PREVENTION = cue(
    1.1,
    r"""
    (?:to|this|which) (?:avoids?|prevents?|protects?|guards?)|so (?:that )?(?:\w+ ){1,3}DOESNT
    """,
)
# What would happen with the code written another way.
ALTERNATIVE = cue(
    1.1,
    r"""
    otherwise,? ~(?:will|could|may|might|won't|breaks?|fails?)|or else|without (?:this|it|that)
    (?<=, )otherwise(?= (?:the|it's|they|this))|would(?! (?:be (?:nice|good|better)|like|expect))
    (?:if we|if you) (?:don't|didn't|did not|did|were to)(?! (?:have|find|know))
    not doing (?:this|so)
    (?:will|could|can|may|might) (?:\w+ )?(?:break|cause|lead to|result in|end up)|doing so
    """,
)
DISASTER = cue(
    1.1,
    r"""
    deadlocks?|races?|racy|leak(?:s|ed)?|crash(?:es|ing)?|segfaults?|hangs?|corrupt\w*|freezes?
    security|insecure|vulnerab\w+|attack\w*|exploit\w*|injection|malicious|cve-[\d-]+|data loss
    infinite(?:ly)? (?:loop|recursion)|undefined behaviou?r
    use.after.free|stack overflow|thread.safe
    (?:reference|import) cycles?
    circular (?:imports?|dependenc\w+|references?)|quadratic|exponential
    """,
)
HARM = cue(
    0.6,
    r"""
    breaks|break (?:the|it|if|when)|broken?|breaking
    fails? to|(?:would|will|can|may) fail|wrong(?:ly)?
    incorrect(?:ly)?|silently|bugs?|panics?|stale|clobber\w*|flaky|flicker\w*|problems?|disast\w+
    slow(?:er|down| downs?)?|(?:much|significantly|\d+x|\d+%) faster|performance|mangle\w*
    """,
)
# Something else cannot do what one would expect of it.
LIMIT = cue(
    1.0,
    r"""
    DOESNT (?:\w+ ){0,2}(?:work|support|handle|provide|allow|expose|respect|propagate|guarantee)
    DOESNT implement|only (?:knows|supports|accepts|understands)|(?:may|might) be called
    CANT be|(?:is|are)(?: not|n't) (?:supported|available|allowed|guaranteed)|no way to|may not
    """,
)
PLATFORM = cue(
    0.6,
    r"""
    (?:on|for|under) windows|windows (?:\d+|does|doesn't|has|text)
    mac ?os|os ?x|darwin|linux|\w{0,9}bsd
    solaris|android|ios|wsl|cygwin|mingw|msys2?|musl|glibc|msvc|gcc|clang|pypy|cpython|jruby|jvm|v8
    safari|firefox|chrome|ie ?\d+|32.bit|big.endian|(?:some|certain|other) (?:platforms|systems)
    [a-z]++ (?:[<>]=? ?)?v?\d+\.\d+(?:\.\d+)?
    """,
)
EVIDENCE = cue(
    0.5,
    r"""
    <?https?://\S+|(?:issues?|bug|bpo|gh|pr)[ #-]+\d+|#\d{2,}|rfc ?\d+
    """,
)
DOUBT = cue(
    -1.4,
    r"""
    todo|not sure|unsure|no idea|in theory
    not (?:quite |really |entirely )?clear|unclear|for some reason
    i (?:think|guess|believe|suppose|hope)|maybe|perhaps|hopefully|\w++(?=\?(?: |$))
    """,
)
# The comment follows the branches of the code, or proves one line right.
NARRATION = cue(
    -0.8,
    r"""
    START(?:otherwise|else|if (?:we|the|this|there|it|a|an|not)|at this point|now|then|here|check)
    START(?:returns?|case|this (?:checks|tests)|tests?|ok|safety|\.\.\.|we just|whether)
    nothing to do|no need to|don't need to|(?:ok|okay|fine) because|(?:get|end up|wind up) here
    should(?: never| not|n't) (?:happen|be possible)|(?:is|are) (?:now )?deprecated
    it is an error to
    """,
)
# The comment excuses the code to a checker.
TOOLING = cue(
    -1.8,
    r"""
    type: ?ignore|noqa|lint(?:ers?)?|pylint|eslint
    clippy|pyright|ignoring error|type.check(?:ers?|ing)|typing|type ?var\w*
    (?:unused|compiler) warnings?
    (?:silence|suppress|appease)\w* ~(?:warnings?|mypy)|mypy (?:does|can)\w*
    """,
)
FOR_USERS = cue(
    -1.5,
    r"""
    you (?:can|may wish|may want)|your (?:own|app\w*|project|code)|uncomment|defaults to
    """,
)

ALL = (
    EXPERIENCE,
    ALARM,
    REASON,
    PREVENTION,
    ALTERNATIVE,
    DISASTER,
    HARM,
    LIMIT,
    PLATFORM,
    EVIDENCE,
    DOUBT,
    NARRATION,
    TOOLING,
    FOR_USERS,
)
