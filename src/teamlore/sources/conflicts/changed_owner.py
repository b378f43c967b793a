"""Finds a statement by which the claim's owner is no longer in charge."""

import re

from teamlore.sources.conflicts.sentence import OWNS, SAME, Sentence
from teamlore.sources.keywords import keywords

# This follows a first name: " Kato has left", or " is moving to the data team".
_HAS_LEFT = (
    r"(?: \w+)?(?:,? (?:has|is|who|now))* "
    r"(?:left(?! a| the [a-z]+ (?!team))|leaving|resigned|stepped down|no longer"
    r"|(?:moved|moving|transferred) to the \w+ team)\b"
)
# For example: "handed billing over", or "it is hers now".
_HANDED_ON = re.compile(
    r"\b(?:hand(?:ed|ing|s)|gave|given|giving)\b.{0,40}?\b(?:over|up|off)\b"
    r"|\b(?:hers|his|theirs) now\b"
)
_FOR_A_WHILE = re.compile(r"(?i)\b(?:while|cover\w*|this week|until|ticket|bug)\b")
# A statement names the owned thing if it has half of that thing's keywords, or this many.
_ENOUGH_KEYWORDS = 2


def compare_owners(claim: Sentence, statement: Sentence, context: frozenset[str]) -> str | None:
    """Return "owner" for a change, `SAME` for the same owner, or None if unsure."""
    if not claim.owners:
        return None
    first_name = claim.owners[0].split()[0]
    if re.search(rf"\b{re.escape(first_name)}{_HAS_LEFT}", statement.text):
        return "owner"
    owner = keywords(claim.owners[0])
    owned = keywords(re.sub(OWNS, "", claim.text)) - owner
    if not _names(owned, statement, context):
        return None
    if any(keywords(name) & owner for name in statement.owners):
        return SAME
    if _FOR_A_WHILE.search(statement.text):
        return None
    if statement.owners or _hands_on(owner, statement):
        return "owner"
    return None


def _names(owned: frozenset[str], statement: Sentence, context: frozenset[str]) -> bool:
    """Say whether the statement, with the sentence before it, is about the owned thing."""
    if not owned & statement.keywords:
        return False
    mentioned = owned & (statement.keywords | context)
    return len(mentioned) >= min(len(owned) / 2, _ENOUGH_KEYWORDS)


def _hands_on(owner: frozenset[str], statement: Sentence) -> bool:
    """Say whether the owner gives something up, to a person whom the statement does not name."""
    is_by_or_about_owner = owner & (statement.keywords | keywords(statement.speaker))
    return bool(is_by_or_about_owner and _HANDED_ON.search(statement.text))
