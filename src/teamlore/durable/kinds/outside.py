"""What a vendor, customer, competitor or regulator does: `Stripe is sunsetting v1 in March`."""

from teamlore.durable import grammar, topics, verbs
from teamlore.durable.clause import ONGOING, PAST, PRESENT, Clause
from teamlore.durable.grammar import words

_LIMITS = words("only per max maximum minimum at_most up_to within longer_than more_than no")
_TERMS_OF_SERVICE = words("require support accept allow reject provide cap limit")
_ENTERPRISE = words("launch cap limit offer bill enforce renew guarantee throttle churn")
_DONE_TO_US = grammar.pairs(words("limits charges bills caps gives"), words("us"))
# The vendor folder is no vendor.
_OUR_OWN = (topics.CODE - {"app"}) | words("folder dashboard directory workflow credentials key")


def is_stated(clause: Clause) -> bool:
    if not clause.verb or not clause.subject or clause.has(topics.OUTAGES | topics.MEETINGS):
        return False
    if clause.is_passing and not clause.does(verbs.TRADING):
        return False
    if clause.has(_DONE_TO_US) and clause.has_a_figure:
        return True
    if _is_by_an_outsider(clause):
        return _is_more_than_a_mishap(clause)
    if clause.is_by_a_name or clause.subject == ["they"]:
        return _acts_as_a_company(clause)
    return _gives_terms(clause)


def _is_by_an_outsider(clause: Clause) -> bool:
    if clause.subject[0] == "their":
        return True
    return clause.is_about(topics.OUTSIDERS) and clause.subject[-1] not in _OUR_OWN


def _is_more_than_a_mishap(clause: Clause) -> bool:
    if clause.does(verbs.TRADING):
        return True
    if clause.has(words("this these my again suddenly can_not_be")):
        return False
    # `Stripe is slow` says too little.
    if clause.verb == "be" and len(clause.rest) < 2:
        return False
    if clause.has(topics.COMMERCE | grammar.DATES):
        return True
    if clause.is_amid_trouble:
        return clause.has(_LIMITS) and clause.tense == PRESENT and clause.does(verbs.OFFERING)
    if clause.tense in (PAST, ONGOING):
        return clause.does(verbs.OFFERING - words("send run use say take go"))
    return True


def _acts_as_a_company(clause: Clause) -> bool:
    """Say whether a subject that is not known does what companies do."""
    if clause.does(verbs.TRADING):
        return clause.verb != "merge" or "and" in clause.subject or clause.next_word == "with"
    if clause.has(topics.FAULTS | topics.SCREEN):
        return False
    if clause.goes_on_with(topics.COMMERCE | topics.END_OF_LIFE):
        return True
    if (
        clause.is_local
        or clause.is_passive
        or (clause.has_a_modal and "will" not in clause.helpers)
    ):
        return False
    if clause.is_about(topics.COMMERCE):
        return _gives_terms(clause)
    if clause.does(_ENTERPRISE) or (clause.verb == "have" and "now" in clause.helpers):
        return True
    if clause.does(verbs.OFFERING) and clause.has(grammar.DATES):
        return True
    if not clause.is_by_a_name:
        return clause.does(verbs.OFFERING) and clause.is_near(topics.OUTSIDERS | _LIMITS)
    if clause.tense == PRESENT and clause.verb != "be":
        if clause.does(_TERMS_OF_SERVICE) or clause.is_flagged:
            return True
        if clause.has(_LIMITS) and clause.has_a_figure:
            return True
    is_of_business = clause.is_near(topics.OUTSIDERS | topics.COMMERCE | words("their they"))
    return is_of_business and (clause.does(verbs.OFFERING) or clause.tense == PRESENT)


def _gives_terms(clause: Clause) -> bool:
    """Say whether the clause gives a price, a limit or an end date, whoever set it."""
    if clause.has(topics.FAULTS) or clause.is_about(grammar.POINTERS | {"i"}):
        return False
    if clause.is_about(topics.COMMERCE):
        return clause.has_a_figure or clause.has(grammar.DATES | topics.OUTSIDERS)
    if clause.tense == PRESENT and clause.has(_LIMITS | {"any"}) and clause.has_a_figure:
        return clause.does(_TERMS_OF_SERVICE | words("hold take")) and not clause.is_local
    return clause.has(topics.END_OF_LIFE) and clause.has(grammar.DATES)
