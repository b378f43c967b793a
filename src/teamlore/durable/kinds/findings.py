"""A finding or a number that a project rests on: `the pilot showed a 12% lift`."""

from teamlore.durable import grammar, topics, verbs
from teamlore.durable.clause import PAST, Clause
from teamlore.durable.grammar import words

_COMPARISONS = words("faster slower cheaper better worse beat outperformed no_difference top main")
_PER_PERIOD = grammar.pairs(words("a per"), words("day week month quarter year"))
_PROGRESS = words("tests coverage progress cpu width my done")


def is_stated(clause: Clause) -> bool:
    if (clause.is_passing and "so_far" not in clause.terms) or "should" in clause.helpers:
        return False
    if clause.is_about(topics.CAUSES) and clause.verb == "be":
        return True
    if _reports_a_study(clause):
        return True
    if not clause.has_a_figure:
        return False
    if _is_a_share(clause) and _is_a_telling_share(clause):
        return True
    return _is_a_measurement(clause)


def _reports_a_study(clause: Clause) -> bool:
    if clause.does(verbs.MEASURING) and clause.tense == PAST:
        return not clause.is_negated and not clause.is_passive
    if clause.is_about(topics.STUDIES) and clause.does(verbs.FINDING):
        return not clause.has(topics.FAULTS) or clause.has_a_figure
    if clause.has(topics.FAULTS | grammar.PARTICULARS) or not clause.verb:
        return False
    is_sourced = clause.is_near(topics.STUDIES | words("turns_out we_learned"))
    return is_sourced and clause.has(topics.POPULATIONS | topics.METRICS | _COMPARISONS)


def _is_a_share(clause: Clause) -> bool:
    """Say whether the figure is a part of a whole, as in `40%`, `a third` or `9 of 15`."""
    if clause.has(topics.SHARES | {"one_in"}):
        return True
    for word, following in zip(clause.words, [*clause.words[1:], ""], strict=True):
        is_a_count = word.replace(",", "").isdigit() or word in topics.NUMBERS
        if word.endswith("%") or (is_a_count and following in ("of", "out")):
            return True
    return False


def _is_a_telling_share(clause: Clause) -> bool:
    if clause.has(topics.METRICS):
        return True
    if clause.has(_PROGRESS):
        return False
    if clause.has(topics.POPULATIONS | words("of_our by")) or clause.is_near(topics.STUDIES):
        return True
    if clause.has(grammar.PARTICULARS | topics.SCREEN | {"of_the"}):
        return False
    if clause.is_amid_trouble:
        return clause.is_near(grammar.DATES | words("quarter year month"))
    return clause.tense == PAST or clause.has(words("of our"))


def _is_a_measurement(clause: Clause) -> bool:
    if clause.has(topics.FAULTS):
        return False
    if clause.is_near(topics.STUDIES):
        return True
    if clause.has(topics.METRICS):
        return not clause.is_amid_trouble
    if clause.has(topics.POPULATIONS | {"paying"}) and clause.has(words("we_have only our")):
        return not clause.is_amid_trouble
    if clause.is_local or clause.subject in ([], ["i"], ["it"]):
        return False
    if clause.has(_COMPARISONS) and clause.has(words("by than")):
        return True
    is_a_change = clause.tense == PAST and clause.next_word == "from" and "to" in clause.rest
    return is_a_change or clause.has(_PER_PERIOD)
