"""Gives a sentence the context that it needs, as a quote and as a title."""

import re
from typing import NamedTuple

from teamlore.durable import grammar, verbs
from teamlore.leads.remarks import likeness
from teamlore.leads.remarks.passages import Passage

LONGEST_QUOTE = 600

_REASON = re.compile(
    r"(?i)\b(?:because|otherwise|since|so that|or else|that way|due to|to avoid|to prevent"
    r"|as (?:it|they|we|this|that)|so (?:it|they|the|we|no|do|don't|never|always|use|please)"
    r"|(?:it|they|this|that|which)(?: will| would| can| may| might|'ll)? (?:breaks?|fails?|leaks?"
    r"|causes?|means|hides?|blocks?|crash(?:es)?|hangs?|deadlocks?|gets? overwritten))\b"
    r"|(?: [—–] | -- |—)(?:\S+ ){3}"
)
_REFERS_BACK = re.compile(r"(?i)(?:it|they|that|this|those|these|otherwise|because|we|every)\b")
_POINTER = re.compile(r"(?i)\b(?:it|them|(?:that|those|this|these)(?= *(?:[.,;!]|$)))(?!\w)")
# These make a remark part of a conversation, and say nothing in a title.
_OPENING = re.compile(
    r"(?i)(?:(?:no+|nope|wrong(?: \w+)?|wait|stop|ugh|ok|okay|actually|again|also|and|but|oh"
    r"|hmm|sorry|btw|fyi|nit|minor|remember|reminder|note|correction|that's wrong|not like that"
    r"|once more|as i said|like i said|i told you(?: before| already)?|i already told you)"
    r"(?: *[,.:;!—–]+| +-+) *"
    r"|(?:please|pls|actually|also|but|and|ok|remember that|(?:could|can|would) you) +"
    r"|no +(?=(?:use|don'?t|do|we|never|always|not|stop|you)\b)|@[\w-]+[,:]? +)+"
)
# A sentence with fewer telling words leans on the one before, if it has a pronoun.
_FEWEST_TERMS_ALONE = 4


class Wording(NamedTuple):
    """`statement` is the point itself, and `quote` is the statement with its reason."""

    statement: str
    quote: str
    has_a_reason: bool


def of(passage: Passage, at: int) -> Wording | None:
    """Return the wording of one sentence, or None if it cannot be quoted or names nothing."""
    sentence = passage[at]
    statement = without_opening(sentence)
    first = at
    if at and _leans_on(statement, passage[at - 1]):
        first = at - 1
        statement = f"{without_opening(passage[first])} {sentence}".strip()
    last = at
    if at + 1 < len(passage) and _explains(passage[at + 1]):
        last = at + 1

    quote = " ".join(passage[first : last + 1])
    if len(quote) > LONGEST_QUOTE:
        quote = " ".join(passage[first : at + 1])
    if len(quote) > LONGEST_QUOTE or not _names_its_subject(statement):
        return None
    return Wording(statement, quote, has_a_reason=bool(_REASON.search(quote)))


def without_opening(sentence: str) -> str:
    opening = _OPENING.match(sentence)
    if not opening:
        return sentence
    return sentence[opening.end() :]


def title(statement: str) -> str:
    """Return the statement with a capital, unless it starts with what may be a name in code."""
    statement = statement.rstrip(".!? ")
    first = re.split(r"[ ,']", statement)[0]
    if first in grammar.SMALL_WORDS or first in verbs.KNOWN or first in ("don", "dont", "let"):
        return statement[0].upper() + statement[1:]
    return statement


def _names_its_subject(statement: str) -> bool:
    terms = likeness.point_of(statement).terms
    # In `never edit it`, the one telling word is not the subject.
    if _POINTER.search(statement):
        return len(terms) > 1
    return bool(terms)


def _leans_on(statement: str, before: str) -> bool:
    if before.endswith("?") or not _POINTER.search(statement):
        return False
    return len(likeness.point_of(statement).terms) < _FEWEST_TERMS_ALONE


def _explains(sentence: str) -> bool:
    if sentence.endswith("?"):
        return False
    return bool(_REFERS_BACK.match(sentence) or _REASON.search(sentence))
