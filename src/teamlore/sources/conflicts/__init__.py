"""Says whether a source's statement conflicts with a claim, which is one sentence of a record.

Each kind of conflict has a module here. They err towards no: the agent judges the rest.
"""

from teamlore.sources.conflicts import subject
from teamlore.sources.conflicts.changed_owner import compare_owners
from teamlore.sources.conflicts.changed_value import compare_values
from teamlore.sources.conflicts.negation import compare_negations
from teamlore.sources.conflicts.reversal import compare_choices
from teamlore.sources.conflicts.sentence import NEGATION, SAME, Sentence
from teamlore.sources.keywords import keywords_in_order

# A claim of this many words is restated by any statement that holds it word for word.
_QUOTED_WORDS = 4


def between(claim: Sentence, statement: Sentence, context: frozenset[str]) -> str | None:
    """Return the kind of conflict, `SAME` for a restatement, or None if the rules cannot tell.

    `context` has the keywords of the sentence before the statement.
    """
    if _repeats(claim, statement):
        return SAME
    if _is_about_a_sibling(claim, statement) or not subject.is_shared(claim, statement):
        return None
    by_value = compare_values(claim, statement, context)
    if by_value == SAME and _only_one_denies(claim, statement):
        return None  # As in "we no longer need two reviews".
    return (
        by_value
        or compare_owners(claim, statement, context)
        or compare_choices(claim, statement)
        or compare_negations(claim, statement)
    )


def _only_one_denies(claim: Sentence, statement: Sentence) -> bool:
    return bool(NEGATION.search(claim.text)) != bool(NEGATION.search(statement.text))


def _repeats(claim: Sentence, statement: Sentence) -> bool:
    if claim.bare_text == statement.bare_text:
        return True
    is_long_enough = len(claim.bare_text.split()) >= _QUOTED_WORDS
    return is_long_enough and claim.bare_text in statement.bare_text


def _is_about_a_sibling(claim: Sentence, statement: Sentence) -> bool:
    """Say whether they start like "The billing service" and "The analytics service"."""
    if not claim.text.startswith("The ") or not statement.text.startswith("The "):
        return False
    claim_words = keywords_in_order(claim.text)
    statement_words = keywords_in_order(statement.text)
    if len(claim_words) < 2 or len(statement_words) < 2:
        return False
    return claim_words[1] == statement_words[1] and claim_words[0] not in statement.keywords
