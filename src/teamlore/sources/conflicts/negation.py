"""Finds a statement that denies what the claim affirms, or affirms what it denies."""

import re

from teamlore.sources.conflicts.sentence import NEGATION, Sentence
from teamlore.sources.keywords import keywords
from teamlore.sources.statements import split_clauses

# A clause is about the same thing if it has this many of the claim's keywords, and this share.
_LEAST_SHARED_KEYWORDS = 2
_LEAST_SHARE = 0.6
# At least this share of the clause's own keywords must be in the claim.
_LEAST_OWN_SHARE = 0.4
# The "not" in "members who do not vote" picks out some members, and denies nothing.
_RELATIVE_CLAUSE = re.compile(r"(?i)(?<=\w) (?:who|which|whose|where|because|when)\b.*")
# "Nobody deploys until it is reviewed" says "deploys are reviewed".
_QUALIFIER = re.compile(r"(?i)\b(?:unless|until|except|only)\b")
_WITHOUT = re.compile(r"(?i)\bwithout\b")


def compare_negations(claim: Sentence, statement: Sentence) -> str | None:
    """Return "negation" if the statement says the opposite of the claim's main clause."""
    claim_clauses = _clauses(claim)
    if not claim_clauses:
        return None
    main_clause = claim_clauses[0]
    clause = _clause_like(main_clause, statement)
    if clause is None or _is_negative(main_clause) == _is_negative(clause):
        return None
    if _QUALIFIER.search(f"{main_clause} {clause}") and "no longer" not in clause:
        return None
    return "negation"


def _clauses(sentence: Sentence) -> list[str]:
    """Return the clauses before any ", not Bazel", which negates only an alternative."""
    return split_clauses(sentence.text.partition(", not ")[0])


def _clause_like(main_clause: str, statement: Sentence) -> str | None:
    wanted = keywords(main_clause)
    needed = max(_LEAST_SHARED_KEYWORDS, _LEAST_SHARE * len(wanted))
    for clause in _clauses(statement):
        own = keywords(clause)
        if len(wanted & own) >= max(needed, _LEAST_OWN_SHARE * len(own)):
            return clause
    return None


def _is_negative(clause: str) -> bool:
    """Say whether the clause denies. In "never without a review", two negatives cancel."""
    clause = _RELATIVE_CLAUSE.sub("", clause)
    return bool(NEGATION.search(clause)) != bool(_WITHOUT.search(clause))
