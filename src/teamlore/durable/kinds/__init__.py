"""The six kinds of lasting fact. Each module judges one clause at a time."""

from teamlore.durable import grammar, verbs
from teamlore.durable.clause import CONDITION, PRESENT, REQUEST, STATEMENT, Clause
from teamlore.durable.grammar import words

_CONCLUSIONS = words("root_cause decision")
_LEFT_OPEN = words("yours you unclear unknown")


def is_durable(clause: Clause) -> bool:
    """Say whether a clause that a person wrote states a fact of any kind."""
    if clause.mood not in (STATEMENT, REQUEST, CONDITION):
        return False
    if clause.has(grammar.REQUESTS_TO_KEEP) and "i" not in clause.subject:
        return True
    # Most prompts only ask for something, and so need few of the modules.
    from teamlore.durable.kinds import instructions

    if instructions.is_stated(clause):
        return True
    if clause.mood != STATEMENT and "let" not in clause.helpers:
        return False
    from teamlore.durable.kinds import decisions, findings, general, outside, roles, rules

    if clause.mood != STATEMENT:
        return decisions.is_proposed(clause)
    kinds = (decisions, roles, rules, outside, findings, general)
    return any(kind.is_stated(clause) for kind in kinds)


def is_durable_from_an_agent(clause: Clause) -> bool:
    """Say whether a clause that an agent wrote names a cause, or what the team has settled."""
    if clause.mood != STATEMENT or clause.is_passing or clause.has(_LEFT_OPEN):
        return False
    if "from_now_on" in clause.sentence and clause.subject in (["i"], ["we"]):
        return True
    if clause.is_negated:
        return False
    if clause.is_label:
        return "_".join(clause.words) in _CONCLUSIONS
    if "_".join(clause.noun_phrase).removeprefix("the_") in _CONCLUSIONS:
        return clause.verb == "be"
    # `As we agreed` only looks back.
    if not clause.is_by_the_team or not clause.rest or clause.has_a_modal:
        return False
    return clause.does(verbs.DECIDING) and clause.tense != PRESENT
