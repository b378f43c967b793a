"""Finds a statement that undoes the claim's choice of a tool, a product or a way of working."""

import re

from teamlore.sources.conflicts.sentence import NAME, NEGATION, REJECTION, SAME, Sentence
from teamlore.sources.keywords import keywords, keywords_in_order
from teamlore.sources.statements import split_clauses

_ADOPTS = re.compile(
    r"(?i)\b(?:now|switch\w+|mov(?:ed|ing)|migrat\w+|adopt\w+|launch\w+|ship\w+|add(?:ed|ing)"
    r"|introduc\w+|roll\w+ out|go(?:ing)? with"
    r"|we(?:'re| are|'ll| will)? (?:us(?:e|ing)|offer\w*|support\w*|accept\w*|allow\w*|sell\w*)"
    r"|live|in production|decided|agreed|back (?:to|on))\b"
)
# For example: "we replaced CHOICE", or "CHOICE is gone".
_CHOICE_IS_DROPPED = (
    r"(?i)\b(?:replac\w+|dropp\w+|ditch\w+|retir\w+|abandon\w+|remov\w+|killed"
    r"|(?:mov|migrat|switch)\w+ (?:\w+ ){0,3}?(?:off|away from|from)"
    r"|instead of|rather than|no longer (?:\w+ ){0,2}?|stopped using"
    r"|(?:shut|turned|switched) (?:down|off)) ?(?:of |the )?CHOICE\b"
    r"|\bCHOICE (?:\w+ )?(?:is|was|has been|are) "
    r"(?:gone|retired|replaced|dropped|out|dead|cancell?ed|(?:shut|turned|switched) (?:down|off))"
)
_NOT = re.compile(r"(?i)\b(?:not|never)\b|n't")
_AWAY = re.compile(r"(?i)\b(?:from|off|than)\b")
_CHANGE = re.compile(r"(?i)\b(?:now|switch\w+|mov(?:ed|ing)|migrat\w+|decided)\b")
# Two choices are for the same purpose if there are this many signs of it, and more for a long
# claim. A shared keyword is a sign, and so is a word of change.
_LEAST_SIGNS = 2
_KEYWORDS_FOR_EACH_SIGN = 2


def compare_choices(claim: Sentence, statement: Sentence) -> str | None:
    """Return "reversal", `SAME` if both reject the same option, or None if unsure."""
    if _drops_the_choice(claim, statement):
        return "reversal"
    clause = _clause_about_a_rejected_option(claim, statement)
    if clause is not None:
        if NEGATION.search(clause) or REJECTION.search(clause) or _AWAY.search(clause):
            return SAME
        if _ADOPTS.search(statement.text):
            return "reversal"
        return None
    if _chooses_another(claim, statement):
        return "reversal"
    return None


def _drops_the_choice(claim: Sentence, statement: Sentence) -> bool:
    if _NOT.search(statement.text):
        return False
    for choice in claim.choices:
        if re.search(_CHOICE_IS_DROPPED.replace("CHOICE", re.escape(choice)), statement.text):
            return True
    return False


def _clause_about_a_rejected_option(claim: Sentence, statement: Sentence) -> str | None:
    """Return the statement's first clause that names an option which the claim turns down."""
    accepted = keywords(REJECTION.sub("", claim.text))
    for rejection in REJECTION.finditer(claim.text):
        rejected = _option_keywords(rejection["option"]) - accepted
        if not rejected or not rejected <= statement.keywords:
            continue
        for clause in split_clauses(statement.text):
            if rejected <= keywords(clause):
                return clause
    return None


def _option_keywords(option: str) -> frozenset[str]:
    """Return the keywords of the option's first name, or else its first two."""
    name = re.search(NAME, option)
    if name:
        return keywords(name[0])
    return frozenset(keywords_in_order(option)[:2])


def _chooses_another(claim: Sentence, statement: Sentence) -> bool:
    """Say whether the statement picks something else for the same purpose."""
    chosen = keywords(" ".join(claim.choices))
    if not chosen or chosen & statement.keywords:
        return False
    if statement.owners or NEGATION.search(statement.text):
        return False
    other_choices = [name for name in statement.choices if not keywords(name) & claim.keywords]
    purpose = claim.keywords - chosen
    shared = purpose & statement.keywords
    if not other_choices or not shared:
        return False
    sign_count = len(shared)
    if _CHANGE.search(statement.text):
        sign_count += 1
    return sign_count >= max(_LEAST_SIGNS, len(purpose) / _KEYWORDS_FOR_EACH_SIGN)
