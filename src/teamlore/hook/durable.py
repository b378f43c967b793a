"""Says whether a turn plainly holds a fact worth keeping.

Asking costs a model turn, so it errs towards no. The phrases are English. They are plain
substrings, since compiling patterns would slow every prompt.
"""

_TEAM_DECISIONS = (
    "we decided",
    "we've decided",
    "we have decided",
    "we agreed",
    "we've agreed",
    "we're going with",
    "we chose",
    "we are going with",
    "we'll go with",
    "we settled on",
    "the decision is",
    "decision:",
    "the team decided",
    "we're switching to",
    "we are switching to",
    "we switched to",
    "we're dropping",
)
# These count only from a person.
_OWN_DECISIONS = ("i've decided", "i decided", "we cancelled the")
_REQUESTS = ("capture that", "capture this", "log this decision", "log that decision")
_RULES_AND_CORRECTIONS = (
    "from now on",
    "going forward",
    "we no longer",
    "we don't use",
    "we do not use",
    "our convention",
    "our policy",
    "our rule",
    "the rule is",
    "as a rule",
    "remember that",
    "remember this",
    "for future reference",
    "correction:",
    "that's wrong, we",
    "no, we use",
    "no, use",
    "actually, we use",
    "actually we use",
    "never use",
    "always use",
    "always run",
    "never commit",
    "never push",
    "never deploy",
    "must always",
    "must never",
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
_CHANGES_OF_ROLE = (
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
    "joined the team",
    "left the team",
    "is now responsible",
    "has left the",
    "joined as",
    "joins as",
    "was promoted to",
    "now reports to",
)
_EVIDENCE = (
    "the pilot showed",
    "the experiment showed",
    "the survey showed",
    "the a/b test showed",
)
_OUTSIDE_FACTS = (
    "is deprecating",
    "is sunsetting",
    "is discontinuing",
    "announced that",
    "raised its price",
    "raised their price",
)
_FROM_A_PERSON = (
    *_TEAM_DECISIONS,
    *_OWN_DECISIONS,
    *_REQUESTS,
    *_RULES_AND_CORRECTIONS,
    *(f"we always {verb} " for verb in _PRACTICES),
    *(f"we never {verb} " for verb in _PRACTICES),
    *_CHANGES_OF_ROLE,
    *_EVIDENCE,
    *_OUTSIDE_FACTS,
)
_FROM_AN_AGENT = (
    *_TEAM_DECISIONS,
    "the root cause was",
    "the root cause is",
    "root cause:",
    "from now on",
)
# These verbs count only with one of their nouns, since one also kills processes, moves to folders
# and launches servers.
_NOUNS_BY_VERB = {
    " we killed ": ("project", "feature", "plan", "idea", "initiative", "product"),
    " moved to ": ("team", "squad", "department"),
    " launched ": ("tier", "product", "competitor", "pricing"),
}
# These count with a figure, as in `the deadline is 3 May`.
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

# A shorter sentence is not taken for a statement.
_FEWEST_WORDS = 4
# How far after its verb a noun may come, and how far after its measure a figure.
_NOUN_WITHIN_WORDS = 4
_FIGURE_WITHIN_CHARACTERS = 25


def from_a_person(text: str) -> bool:
    """Say whether a person's prompt states a durable fact."""
    for sentence in _statements(text):
        if _says(sentence, _FROM_A_PERSON):
            return True
        if _gives_a_figure(sentence) or _has_a_verb_with_its_noun(sentence):
            return True
    return False


def from_an_agent(text: str) -> bool:
    """Say whether an agent's message states a durable fact."""
    return any(_says(sentence, _FROM_AN_AGENT) for sentence in _statements(text))


def _statements(text: str) -> list[str]:
    """Return each sentence that is no question or guess, in small letters and between spaces."""
    prose = _without_code_and_quotations(text.lower().replace("’", "'").replace("**", ""))
    sentences = prose.replace("? ", "?\n").replace(". ", "\n").replace("! ", "\n").split("\n")
    statements = []
    for sentence in sentences:
        if len(sentence.split()) < _FEWEST_WORDS or "?" in sentence:
            continue
        if not _says(f" {sentence}", _HEDGES):
            statements.append(f" {sentence.strip()} ")
    return statements


def _without_code_and_quotations(text: str) -> str:
    # Every second piece lies between two fences.
    outside_fences = " ".join(text.split("```")[::2])
    lines = outside_fences.split("\n")
    return "\n".join(line for line in lines if not line.startswith((">", "    ", "\t")))


def _says(sentence: str, phrases: tuple[str, ...]) -> bool:
    return any(f" {phrase}" in sentence for phrase in phrases)


def _has_a_verb_with_its_noun(sentence: str) -> bool:
    for verb, nouns in _NOUNS_BY_VERB.items():
        words_after = sentence.partition(verb)[2].split()
        for word in words_after[:_NOUN_WITHIN_WORDS]:
            if word.strip(".,") in nouns:
                return True
    return False


def _gives_a_figure(sentence: str) -> bool:
    for measure in _MEASURES:
        rest = sentence.partition(f" {measure} is ")[2]
        if any(character.isdigit() for character in rest[:_FIGURE_WITHIN_CHARACTERS]):
            return True
    return False
