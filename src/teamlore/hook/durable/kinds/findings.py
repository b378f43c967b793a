"""A finding or a number that a project rests on: `the pilot showed a 12% lift`."""

from teamlore.hook.durable import grammar, topics, verbs
from teamlore.hook.durable.clause import PAST, Clause
from teamlore.hook.durable.grammar import words

_COMPARISONS = words("faster slower cheaper better worse beat outperformed no_difference top main")


def is_stated(clause: Clause) -> bool:
    if (clause.is_passing and "so_far" not in clause.terms) or "should" in clause.helpers:
        return False
    if clause.is_about(topics.CAUSES) and clause.verb == "be":
        return True
    if _reports_a_study(clause):
        return True
    if not clause.has_a_figure:
        return False
    if clause.is_near(topics.STUDIES) and not clause.has(topics.FAULTS | words("steps")):
        return True
    if clause.has(_COMPARISONS) and clause.has(words("by than")) and not clause.is_local:
        return True
    if clause.subject == ["we"] and clause.verb in ("have", "serve") and clause.has(topics.POPULATIONS | {"paying"}):
        return not clause.is_local
    is_a_share = _is_a_share(clause)
    if clause.has(topics.METRICS):
        return is_a_share or not clause.is_amid_trouble
    if not is_a_share or clause.has(words("test tests coverage progress cpu width my done")):
        return False
    if clause.has(topics.POPULATIONS | words("of_our by")) or clause.is_near(topics.STUDIES):
        return True
    return not clause.is_local and (clause.tense == PAST or clause.has(words("of our"))) and "of_the" not in clause.terms


def _reports_a_study(clause: Clause) -> bool:
    if clause.does(verbs.MEASURING) and clause.tense == PAST:
        return not clause.is_negated and not clause.is_passive
    if clause.is_about(topics.STUDIES) and clause.does(verbs.FINDING):
        return not clause.has(topics.FAULTS) or clause.has_a_figure
    if clause.has(topics.FAULTS | grammar.PARTICULARS) or not clause.verb:
        return False
    is_sourced = clause.is_near(topics.STUDIES) or clause.is_near(words("turns_out we_learned"))
    return is_sourced and clause.has(topics.POPULATIONS | topics.METRICS | _COMPARISONS)


def _is_a_share(clause: Clause) -> bool:
    """Say whether the figure is a part of a whole, as in `40%`, `a third` or `9 of 15`."""
    if clause.has(topics.SHARES):
        return True
    for word, following in zip(clause.words, [*clause.words[1:], ""], strict=True):
        is_a_count = word.isdigit() or word in topics.NUMBERS
        if word.endswith("%") or (is_a_count and following in ("of", "out") or f"{word}_{following}" == "one_in"):
            return True
    return False
