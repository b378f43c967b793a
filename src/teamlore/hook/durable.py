"""Whether a turn plainly holds a fact worth keeping. Asking costs a model turn, so it errs towards no.

The phrases are English. They are plain substrings, since compiling patterns would slow every prompt.
"""

HEARD = "\0heard a durable fact"
PROPOSED = "\0proposed in this turn"

_DECISIONS = (
    *(
        "we decided",
        "we've decided",
        "we have decided",
        "we agreed",
        "we've agreed",
        "we're going with",
        "we chose",
    ),
    *(
        "we are going with",
        "we'll go with",
        "we settled on",
        "the decision is",
        "decision:",
        "the team decided",
    ),
    *(
        "we're switching to",
        "we are switching to",
        "we switched to",
        "we're dropping",
        "i've decided",
        "i decided",
    ),
)
# `We always use` states a rule, where `we always get` reports a bug.
_PRACTICES = (
    "use",
    "run",
    "write",
    "deploy",
    "commit",
    "merge",
    "squash",
    "push",
    "pin",
    "store",
    "log",
    "name",
    "put",
)
_FROM_A_PERSON = (
    *_DECISIONS,
    *("capture that", "capture this", "log this decision", "log that decision", "we cancelled the"),
    # Rules and corrections.
    *("from now on", "going forward", "we no longer", "we don't use", "we do not use"),
    *(
        "our convention",
        "our policy",
        "our rule",
        "the rule is",
        "as a rule",
        "remember that",
        "remember this",
    ),
    *(
        "for future reference",
        "correction:",
        "that's wrong, we",
        "no, we use",
        "no, use",
        "actually, we use",
        "actually we use",
    ),
    *(
        "never use",
        "always use",
        "always run",
        "never commit",
        "never push",
        "never deploy",
        "must always",
        "must never",
    ),
    *(f"we {when} {verb} " for when in ("always", "never") for verb in _PRACTICES),
    # Roles.
    *(
        "now owns",
        "now leads",
        "is the new owner",
        "is the new lead",
        "is our new",
        "took over",
        "takes over",
        "is taking over",
        "is now the owner",
        "is now the lead",
    ),
    *("joined the team", "left the team", "is now responsible", "has left the"),
    *("joined as", "joins as", "was promoted to", "now reports to"),
    # Evidence.
    *("the pilot showed", "the experiment showed", "the survey showed", "the a/b test showed"),
    # The world outside.
    *(
        "is deprecating",
        "is sunsetting",
        "is discontinuing",
        "announced that",
        "raised its price",
        "raised their price",
    ),
)
# One also kills processes, moves to folders and launches servers.
_WITH_A_NOUN = (
    (" we killed ", ("project", "feature", "plan", "idea", "initiative", "product")),
    (" moved to ", ("team", "squad", "department")),
    (" launched ", ("tier", "product", "competitor", "pricing")),
)
_MEASURES = (
    "deadline",
    "budget",
    "sla",
    "rate limit",
    "quota",
    "target",
    "launch date",
    "conversion rate",
    "churn",
)
_FROM_AN_AGENT = (
    *_DECISIONS[:-2],
    "the root cause was",
    "the root cause is",
    "root cause:",
    "from now on",
)
_HEDGES = (
    "maybe",
    "might",
    "perhaps",
    "not sure",
    "what if",
    "if we",
    "should we",
    "whether",
    "thinking",
    "for now",
    "haven't",
)


def from_a_person(text: str) -> bool:
    return any(
        _says(sentence, _FROM_A_PERSON) or _gives_a_figure(sentence) or _has_its_noun(sentence)
        for sentence in _statements(text)
    )


def from_an_agent(text: str) -> bool:
    return any(_says(sentence, _FROM_AN_AGENT) for sentence in _statements(text))


def _statements(text: str) -> list[str]:
    """Each sentence between spaces, without code, quotations, questions and maybes."""
    prose = " ".join(text.lower().replace("’", "'").replace("**", "").split("```")[::2])
    lines = "\n".join(
        line for line in prose.split("\n") if not line.startswith((">", "    ", "\t"))
    )
    sentences = lines.replace("? ", "?\n").replace(". ", "\n").replace("! ", "\n").split("\n")
    return [
        f" {s.strip()} "
        for s in sentences
        if len(s.split()) >= 4 and "?" not in s and not _says(f" {s}", _HEDGES)
    ]


def _says(sentence: str, phrases: tuple[str, ...]) -> bool:
    return any(f" {phrase}" in sentence for phrase in phrases)


def _has_its_noun(sentence: str) -> bool:
    return any(
        word.strip(".,") in nouns
        for verb, nouns in _WITH_A_NOUN
        for word in sentence.partition(verb)[2].split()[:4]
    )


def _gives_a_figure(sentence: str) -> bool:
    rests = (sentence.partition(f" {measure} is ")[2] for measure in _MEASURES)
    return any(character.isdigit() for rest in rests for character in rest[:25])
