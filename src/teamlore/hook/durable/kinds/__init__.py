"""The six kinds of lasting fact. Each module judges one clause at a time."""

from teamlore.hook.durable import grammar, verbs
from teamlore.hook.durable.clause import CONDITION, PRESENT, REQUEST, STATEMENT, Clause
from teamlore.hook.durable.grammar import words
from teamlore.hook.durable.kinds import decisions, findings, general, instructions, outside, roles, rules

_CONCLUSIONS = words("root_cause decision")
_LEFT_OPEN = words("yours you unclear unknown")


def is_durable(clause: Clause) -> bool:
    """Say whether a clause that a person wrote states a fact of any kind."""
    if clause.mood not in (STATEMENT, REQUEST, CONDITION):
        return False
    if clause.has(grammar.REQUESTS_TO_KEEP) and "i" not in clause.subject:
        return True
    if instructions.is_stated(clause):
        return True
    if clause.mood == REQUEST:
        return decisions.is_proposed(clause)
    if clause.mood != STATEMENT:
        return False
    return any(kind.is_stated(clause) for kind in (decisions, roles, rules, outside, findings, general))


def is_durable_from_an_agent(clause: Clause) -> bool:
    """Say whether a clause that an agent wrote names a cause, or what the team has settled."""
    if clause.mood != STATEMENT or clause.is_passing:
        return False
    if "from_now_on" in clause.terms:
        return True
    if clause.is_negated or clause.has(_LEFT_OPEN):
        return False
    if clause.is_about(_CONCLUSIONS):
        return clause.verb == "be" or (clause.is_label and "_".join(clause.words) in _CONCLUSIONS)
    return clause.is_by_the_team and clause.does(verbs.DECIDING) and clause.tense != PRESENT
