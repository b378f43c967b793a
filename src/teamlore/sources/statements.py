"""A document's sentences, and which part of each is asserted. The cues are English."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.model import secrets, visible
from teamlore.sources.document import Document, normal

_LONGEST = 600
_END = re.compile(
    r"(?<!\b[A-Z]\.)(?<!\b(?:Dr|Mr|Ms|vs|St)\.)(?<!e\.g\.)(?<!i\.e\.)(?<=[.!?])\s+|(?<=[。！？])"
)
_CLAUSE = re.compile(r"(?i); |: | [-–—]+ |,? but |, (?=so |though |although |and |which |whereas )")
_MAYBE = re.compile(
    r"(?i)\b(?:might|maybe|perhaps|possibly|probably|whether|what if|could(?!n)|would(?!n)|wonder\w*|consider\w*"
    r"|suggest\w*|propos(?:e[sd]?|ing|al)|(?:thinking|talk) (?:about|of)|tempt\w+|float\w+|hop(?:e[sd]?|ing)|wish\w*"
    r"|ask(?:s|ed|ing)? (?:us )?(?:if|for|about)|wants?|prefer|explor\w+|evaluat\w+|ideas?|in case|suppose|imagine"
    r"|hypothetical\w*|rumou?r\w*|some ?day|one day|should we|not sure|(?-i:may)(?! \d)|if)\b"
    r"|\b(?:I|we|s?he|they)['’]d\b"
)
_UNDECIDED = re.compile(
    r"(?i)\b(?:no(?:thing| decision)(?: is| was| has been)? (?:decided|agreed|made|yet)|not (?:yet )?(?:decided|agreed)"
    r"|undecided|just (?:an idea|a thought)|tbd|tbc|to be (?:confirmed|decided)|decided against|rejected|turned down)\b"
)
_PAST = re.compile(
    r"(?i)\b(?:used to|back (?:when|then|in)|(?:years?|months?) ago|last (?:year|season)|originally|previously|formerly"
    r"|historically|in the (?:past|early days|old days|first \w+)|at the time|remember(?:s|ed)?|before (?:we|the)"
    r"|(?:when|while) (?:we|it|they|I) (?:were|was|had|still|first|\w+ed)|the (?:old|original|former|previous)"
    r"|in (?:19|20[01])\d\d)\b"
)
_PRESENT = re.compile(r"(?i)\b(?:now|nowadays|today|these days|from now|no longer|any ?more)\b")
_OPEN = re.compile(
    r"(?i)\b(?:questions?|parking lot|ideas?|brainstorm\w*|proposals?|options?|maybe|history)\b"
)


class Statement(NamedTuple):
    """`asserted` has its clauses that are neither a question, a maybe nor the past. `passage` numbers its paragraph."""

    text: str
    asserted: tuple[str, ...]
    speaker: str
    heading: str
    passage: int


def sentences(text: str) -> Iterator[str]:
    for sentence in _END.split(" ".join(text.split())):
        # Speech without punctuation is cut into pieces.
        yield from (
            piece.strip()
            for piece in re.findall(rf".{{1,{_LONGEST}}}(?: |$)|.{{{_LONGEST}}}", sentence)
        )


def cleaned(text: str) -> str:
    """Before it is split, so that no part of a secret stays."""
    text = secrets.scrubbed(visible.without_hidden(normal(text.encode(errors="replace").decode())))
    return re.sub(r"[!-~]{500,}", "…", text.replace("’", "'"))


def of(document: Document) -> list[Statement]:
    found, heading = list[Statement](), ""
    for number, passage in enumerate(document.passages):
        text, speaker = cleaned(passage.text), cleaned(passage.speaker)
        if passage.is_heading:
            heading = text[:_LONGEST]
            continue
        is_open = _OPEN.search(speaker) or (len(heading) < 25 and _OPEN.search(heading))
        worded = (one for one in sentences(text) if re.search(r"\w", one))
        found += (
            Statement(one, () if is_open else _asserted(one), speaker, heading, number)
            for one in worded
        )
    return found


def clauses(sentence: str) -> list[str]:
    return [clause for clause in _CLAUSE.split(sentence) if clause]


def _asserted(sentence: str) -> tuple[str, ...]:
    sentence = re.sub(r"https?://\S+", "", sentence)
    if re.search(r"[?？]['\")]*$", sentence) or _UNDECIDED.search(sentence):
        return ()
    kept, is_open = [], False
    for clause in clauses(sentence):
        # What follows a maybe or the past belongs to it, until the sentence comes back to the present.
        is_open = is_open and not _PRESENT.search(clause)
        maybe, past = (
            _MAYBE.search(clause),
            None if _PRESENT.search(clause) else _PAST.search(clause),
        )
        if maybe and maybe[0].lower() == "if" and maybe.start() > 15:
            clause, maybe = clause[: maybe.start()], None  # A rule with a condition.
        if (
            past
            and past.start() > 25
            and not re.search(r"\b(?:was|were|had)\b", clause[: past.start()])
        ):
            clause, past = clause[: past.start()], None
        is_open = is_open or bool(maybe or past)
        kept += [clause] * (not is_open)
    return tuple(kept)
