"""The words by which a comment says what to do or to know, and the points for each kind."""

from teamlore.leads.comments.cues.patterns import cue

# Two places must say the same.
AGREEMENT = cue(
    3.5,
    r"""
    (?<!longer )(?<!not )(?:keep|kept|stays?|MUST (?:be|remain))\b~ in[ -](?:synch?|step|lockstep)
    (?:keep|kept|MUST (?:be|stay))\b~ (?:aligned|consistent|up to date|synced|synchroni[sz]ed) with
    (?:must|needs to|has to) (?:exactly |always )?(?:match|mirror|agree with)\b~ (?:in|used|from)
    (?:must|needs? to|has to) (?:exactly |always )?(?:match|mirror) \S*\w[_./]\w+
    (?:must|needs? to|has to) be (?:the same as|identical to)
    (?:if|when|whenever|before) (?:you )?CHANGE\b~ (?:make sure|remember|be sure|please|you MUST)
    (?:if|when|whenever) you CHANGE\b~ (?:also|too|as well|update)
    when (?:changing|updating|modifying|editing|bumping)\b~ (?:also|too|as well|update)
    if (?:this|these|that)\b~ (?:changes?|(?:is|are) (?:changed|updated|modified)), ~MUST
    (?:remember|forget|be sure|please) (?:to )?(?:also )?update|CLAUSEalso update
    MUST (?:also )?be (?:updated|changed|bumped) (?:in|when|whenever|if|too|as well|together)
    (?:is|are) (?:duplicated|mirrored|also defined|also hard-?coded) in
    """,
)
# It looks as if it could be changed, and cannot.
HANDS_OFF = cue(
    2.2,
    r"""
    DONT TAMPER(?: or \w+)?(?: (?:this|these|the order|without|unless)|[.:!,]|$)
    DONT be (?:removed|changed|reordered|renamed|moved|inlined|placed|used anywhere)
    must (?:stay|remain|be kept)|load.bearing|(?:not |un)safe to
    (?:looks?|seems?|appears?) (?:to be |like )?(?:unused|redundant|unnecessary|useless|pointless)
    tempt(?:ing|ed)|(?:you|one) (?:might|may|would) (?:think|expect|wonder)
    only works? (?:because|as long as)|(?:careful|care) (?:when|if) (?:you )?CHANGE
    """,
)
# Other code must do something, or counts on this.
CONTRACT = cue(
    1.8,
    r"""
    (?:callers?|subclasses|implementations|implementors|consumers) (?:\w+ ){0,2}?must
    callers? should never|caller's responsibility|callers? (?:is|are) (?:responsible|expected)
    (?:must|needs to|should only|should not) (?:only |not |never )?be (?:called|paired|\w*locked)
    must (?:not )?(?:hold|acquire|own)|(?:lock|mutex|mu) must be held|(?:lock|locking) order(?:ing)?
    invariants?(?=:)|(?:the|this|an|our|following) invariant
    (?:which|that|they|code|callers?|tests?|others?|users|people) (?:\w+ )?rel(?:y|ies) (?:up)?on
    (?:rel(?:y|ies)|depends?) on (?:this|these|it being|the fact|the order)|relied (?:up)?on
    (?:do not|don't|never) call|(?:this|we|code) rel(?:y|ies) on|(?:code|function) assumes
    """,
)
ORDER = cue(
    1.7,
    r"""
    order(?:ing)?\b~ (?:matters|is (?:\w+ )?(?:important|significant|critical|crucial))
    (?:must|needs? to|has to|have to|important to) (?:\w+ ){0,4}?(?:before|after|prior to)
    MUST (?:always )?(?:be|come|run|go|happen|be \w+ed) (?:the )?(?:first|last)
    should (?:come|go|run|happen) (?:before|after)
    """,
)
# The order is given a reason, though no rule.
TIMING = cue(
    1.0,
    r"""
    (?:before|after|early|first|last|until)\b~ (?:so that|because|otherwise|to avoid|in case)
    """,
)
WORKAROUND = cue(
    1.8,
    r"""
    work(?:s|ing)?[ -]?arounds?|has a quirk|(?:known|upstream|compiler) (?:bug|issue)|mitigat\w+
    (?<!be )(?<!probably )a bug (?:in|where)|buggy|until then
    pinned(?::| to| because| until)|(?:we|so|to) pin|pin (?:it|to|this)
    """,
)
PURPOSE = cue(
    1.4,
    r"""
    on purpose|deliberate(?:ly)?|intentional(?:ly)?|purpose(?:ful)?ly|by design
    (?:specifically|carefully) (?:chosen|don't|avoid)|we explicitly
    CANT (?:just |simply )?(?:use|call|import|rely on|pass)
    CLAUSE(?:don't|do not|never) (?:use|pass|rely)
    we (?:don't|do not) (?:just|simply)|roll our own
    """,
)
COMPATIBILITY = cue(
    1.1,
    r"""
    backwards?[ -]?compat\w*|(?:for|preserve|maintain|break|keep) compat(?:ibility)?|breaking change
    (?:older|oldest|old) (?:\w+ ){0,2}(?:versions?|clients?|releases?|browsers?|kernels?)
    public (?:api|interface)|(?:wire|on-disk) format|historical reasons
    """,
)
PROHIBITION = cue(
    1.0,
    r"""
    must(?! (?:have been|be an?|therefore))|mustn't|(?:should|we) never(?! happen)
    should(?: not|n't)(?! (?:happen|be possible))
    CLAUSE(?:do not|don't|never|avoid)(?! bother| need)
    """,
)
NEED = cue(
    0.5,
    r"""
    (?:we|you|one) (?:needs?|have|has) to|we need this|CLAUSE(?:always|make sure|keep)
    (?:is|are|it's) (?!not )(?:\w+ )?(?:necessary|needed|required|important|critical|crucial)
    """,
)
DECISION = cue(
    0.5,
    r"""
    we (?:do|don't|do not|use|only|avoid|keep|require)\b~ (?:because|since|to ensure|so that)
    the reason (?:why|we|for|is)|we (?:chose|choose|decided|prefer|go to|track this)
    """,
)
CHOICE = cue(
    0.6,
    r"""
    instead|rather than|even though|unlike
    """,
)

ALL = (
    AGREEMENT,
    HANDS_OFF,
    CONTRACT,
    ORDER,
    TIMING,
    WORKAROUND,
    PURPOSE,
    COMPATIBILITY,
    PROHIBITION,
    NEED,
    DECISION,
    CHOICE,
)

# With these words, documentation turns from its users to its maintainers.
ASIDE = cue(
    0,
    r"""
    maintainers?|implementation note|lock order(?:ing)?|must (?:hold|be held)|in[ -]sync with
    workaround for|works? around an?|we (?:deliberately|intentionally|purposely|used to|rely)
    (?:do not|don't) (?:remove|reorder|rename) (?:this|these)|(?:if|when) you CHANGE this
    """,
)
