"""What a vendor, customer, competitor or regulator does: `Stripe is sunsetting v1 in March`."""

from teamlore.hook.durable import grammar, topics, verbs
from teamlore.hook.durable.clause import ONGOING, PAST, PRESENT, Clause
from teamlore.hook.durable.grammar import words

_LIMITS = words("only per max maximum minimum at_most up_to within longer_than more_than no")
_TERMS_OF_SERVICE = words("require support accept allow reject provide cap limit")
_OF_OTHERS = words("their theirs they")
_ENTERPRISE = words("launch cap limit offer bill enforce renew guarantee throttle churn")


def is_stated(clause: Clause) -> bool:
    if not clause.verb or clause.has(topics.OUTAGES | topics.MEETINGS):
        return False
    if clause.is_passing and not clause.does(verbs.TRADING):
        return False
    if _is_by_an_outsider(clause):
        return _is_more_than_a_mishap(clause)
    if clause.has(words("limit_us charge_us bill_us cap_us give_us")) and clause.has_a_figure:
        return True
    if clause.is_by_a_name or clause.subject == ["they"]:
        return _acts_as_a_company(clause)
    if clause.has(topics.FAULTS) or clause.is_about(grammar.POINTERS | {"i"}):
        return False
    if clause.is_about(topics.COMMERCE):
        return clause.has_a_figure or clause.has(grammar.DATES | topics.OUTSIDERS)
    if clause.tense == PRESENT and clause.has(_LIMITS | {"any"}) and clause.has_a_figure:
        return clause.does(_TERMS_OF_SERVICE) and not clause.is_local
    return clause.has(topics.END_OF_LIFE) and clause.has(grammar.DATES)


def _is_by_an_outsider(clause: Clause) -> bool:
    if clause.subject[:1] == ["their"]:
        return True
    # The vendor folder is no vendor.
    return clause.is_about(topics.OUTSIDERS) and clause.subject[-1] not in _OURS


_OURS = (topics.CODE | words("folder dashboard directory action workflow credentials key")) - {"app"}


def _is_more_than_a_mishap(clause: Clause) -> bool:
    if clause.does(verbs.TRADING):
        return True
    if clause.has(topics.COMMERCE | grammar.DATES) and not clause.has(grammar.PARTICULARS):
        return clause.verb != "be" or len(clause.rest) > 1
    if clause.has(grammar.PARTICULARS - {"<quoted>", "still", "keeps"}) or "can_not_be" in clause.terms:
        return False
    if clause.has(topics.FAULTS) or clause.is_amid_trouble:
        return clause.has(_LIMITS) and clause.tense == PRESENT and clause.does(verbs.OFFERING)
    if clause.tense in (PAST, ONGOING):
        return clause.does(verbs.OFFERING) and not clause.does(words("send run use say take go"))
    return clause.verb != "be" or len(clause.rest) > 2


def _acts_as_a_company(clause: Clause) -> bool:
    """Say whether a name that is not known does what companies do."""
    if clause.does(verbs.TRADING):
        return True
    if clause.has(topics.FAULTS):
        return False
    if clause.goes_on_with(topics.COMMERCE | topics.END_OF_LIFE):
        return True
    if clause.is_local or not grammar.MODALS.isdisjoint(set(clause.helpers) - {"will"}):
        return False
    if clause.is_about(topics.COMMERCE):
        return clause.has_a_figure or clause.has(grammar.DATES)
    if clause.is_passive:
        return False
    if clause.verb == "have" and "now" in clause.helpers:
        return True
    if clause.does(_ENTERPRISE):
        return True
    if clause.does(verbs.OFFERING) and clause.has(grammar.DATES):
        return True
    if clause.tense == PRESENT and clause.verb != "be":
        is_terms_of_service = clause.does(_TERMS_OF_SERVICE)
        if is_terms_of_service or clause.is_flagged or (clause.has(_LIMITS) and clause.has_a_figure):
            return clause.is_by_a_name or clause.has(_LIMITS)
    if not clause.is_by_a_name:
        return clause.does(verbs.OFFERING) and clause.is_near(topics.OUTSIDERS)
    is_of_business = clause.is_near(topics.OUTSIDERS | topics.COMMERCE | _OF_OTHERS)
    return is_of_business and (clause.does(verbs.OFFERING) or clause.tense == PRESENT)
