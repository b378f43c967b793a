"""A document's sentences, and which part of each is asserted. The cues are English."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.model import secrets, visible
from teamlore.sources import furniture
from teamlore.sources.document import Document, normalize

# Speech without punctuation is cut into pieces of at most this length.
_LONGEST_SENTENCE = 600
_SENTENCE_PIECE = re.compile(rf".{{1,{_LONGEST_SENTENCE}}}(?: |$)|.{{{_LONGEST_SENTENCE}}}")
# A heading shorter than this is a label for what follows, such as "Open questions".
LABEL_CHARACTERS = 25
# An "if" that comes later than this in its clause is the condition of a rule, and no maybe.
_LEADING_IF_CHARACTERS = 15
# A cue of the past that comes later than this in its clause may be only an aside.
_LEADING_PAST_CHARACTERS = 25

# The full stop of an initial or an abbreviation ends no sentence.
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z]\.)(?<!\b(?:Dr|Mr|Ms|vs|St)\.)(?<!e\.g\.)(?<!i\.e\.)(?<=[.!?])\s+"
    r"|(?<=[。！？])"
)
_CLAUSE_END = re.compile(
    r"(?i); |: | [-–—]+ |,? but |, (?=so |though |although |and |which |whereas )"
)
_QUESTION = re.compile(r"[?？]['\")]*$")
_URL = re.compile(r"https?://\S+")
# So long a run without a space is data, such as an encoded image.
_BLOB = re.compile(r"[!-~]{500,}")
_MAYBE = re.compile(
    r"(?i)\b(?:might|maybe|perhaps|possibly|probably|whether|what if|could(?!n)|would(?!n)"
    r"|wonder\w*|consider\w*|suggest\w*|propos(?:e[sd]?|ing|al)|(?:thinking|talk) (?:about|of)"
    r"|tempt\w+|float\w+|hop(?:e[sd]?|ing)|wish\w*|ask(?:s|ed|ing)? (?:us )?(?:if|for|about)"
    r"|wants?|prefer|explor\w+|evaluat\w+|ideas?|in case|suppose|imagine|hypothetical\w*"
    r"|rumou?r\w*|some ?day|one day|should we|not sure|(?-i:may)(?! \d)|if)\b"
    r"|\b(?:I|we|s?he|they)['’]d\b"
)
# These make an opinion or a plan of a clause, unless its sentence tells of a decision.
_OPINION = re.compile(
    r"(?i)\b(?:should|ought to|thinks?|believes?|feels?|argue[sd]?|recommends?|let's"
    r"|(?:PR|request|motion|option) (?:is )?to)\b"
)
_DECISION = re.compile(
    r"(?i)(?<!not )(?<!n't )(?<!nothing )(?<!no )(?<!be )\b(?:decided|going with"
    r"|agreed (?:to|that|on|upon)|(?:we|all|team|was|been|as|have|has) agreed"
    r"|signed off|approved|we chose|settled on|killed|voted to|resolved (?:to|that)"
    r"|we(?:'ll| will)? go with|(?:vote|motion) (?:has )?(?:passed|carried)"
    r"|(?:decision|consensus|agreement) (?:is|was) (?:made |reached )?(?:to|that))\b"
    r"|^(?:decision|consensus|agreed|resolved) ?[:–—-]"
)
_DECISION_LABEL = re.compile(r"(?i)(?:\w+ )?(?:decisions?|decided|agreed|resolved|resolutions?)\W*")
# Four or more words in quotation marks are somebody else's. Fewer are a name or a value.
_QUOTATION = re.compile(r"""(?<!\w)["“](?:[^\s"“”]+ ){3,}[^\s"“”]+(?:["”]|$)""")
_UNDECIDED = re.compile(
    r"(?i)\b(?:no(?:thing| decision)(?: is| was| has been)? (?:decided|agreed|made|yet)"
    r"|not (?:yet )?(?:decided|agreed)|undecided|just (?:an idea|a thought)|tbd|tbc"
    r"|to be (?:confirmed|decided)|decided against|rejected|turned down)\b"
)
_PAST = re.compile(
    r"(?i)\b(?:used to|back (?:when|then|in)|(?:years?|months?) ago|last (?:year|season)"
    r"|originally|previously|formerly|historically|in the (?:past|early days|old days|first \w+)"
    r"|at the time|remember(?:s|ed)?|before (?:we|the)"
    r"|(?:when|while) (?:we|it|they|I) (?:were|was|had|still|first|\w+ed)"
    r"|the (?:old|original|former|previous)|in (?:19|20[01])\d\d)\b"
)
_PAST_TENSE = re.compile(r"\b(?:was|were|had)\b")
_PRESENT = re.compile(r"(?i)\b(?:now|nowadays|today|these days|from now|no longer|any ?more)\b")
# Nothing under such a label is asserted.
_TENTATIVE_LABEL = re.compile(
    r"(?i)\b(?:questions?|parking lot|ideas?|brainstorm\w*|proposals?|options?|maybe|history)\b"
)


class Statement(NamedTuple):
    """This is a sentence of a source.

    `asserted` has those of its clauses that are no question, maybe, opinion, quotation or past.
    """

    text: str
    asserted: tuple[str, ...]
    speaker: str
    heading: str
    passage_number: int
    role: furniture.Role


def statements_in(document: Document) -> list[Statement]:
    statements = []
    heading = ""
    for number, passage in enumerate(document.passages):
        text = clean(passage.text)
        new_heading = furniture.heading_after(heading, text[:_LONGEST_SENTENCE], passage)
        if new_heading is not None:
            heading = new_heading
            continue
        speaker = clean(passage.speaker)
        is_tentative = _has_tentative_label(speaker, heading)
        for sentence in split_sentences(text):
            if not re.search(r"\w", sentence):
                continue
            is_decided = _is_decided(sentence, speaker, heading)
            role = furniture.role_of(sentence, speaker, heading)
            if role == "title" and is_decided:
                role = "content"
            asserted: tuple[str, ...] = ()
            if role == "content" and not is_tentative:
                asserted = _asserted_clauses(sentence, is_decided)
            statements.append(Statement(sentence, asserted, speaker, heading, number, role))
    return statements


def tells_of_a_decision(statement: Statement) -> bool:
    """Say whether it asserts that something was decided, or stands under such a label."""
    if not statement.asserted:
        return False
    return _is_decided(" ".join(statement.asserted), statement.speaker, statement.heading)


def _is_decided(text: str, speaker: str, heading: str) -> bool:
    if _DECISION_LABEL.fullmatch(speaker) or _DECISION_LABEL.fullmatch(heading):
        return True
    return bool(_DECISION.search(text))


def clean(text: str) -> str:
    """Return the text without secrets, hidden characters or blobs.

    Call this before a text is split, so that no part of a secret stays.
    """
    text = text.encode(errors="replace").decode()  # Half of a character cannot be stored.
    text = visible.without_hidden(normalize(text))
    text = secrets.scrubbed(text).replace("’", "'")
    return _BLOB.sub("…", text)


def split_sentences(text: str) -> Iterator[str]:
    for sentence in _SENTENCE_END.split(" ".join(text.split())):
        for piece in _SENTENCE_PIECE.findall(sentence):
            yield piece.strip()


def split_clauses(sentence: str) -> list[str]:
    return [clause for clause in _CLAUSE_END.split(sentence) if clause]


def _has_tentative_label(speaker: str, heading: str) -> bool:
    if _TENTATIVE_LABEL.search(speaker):
        return True
    return len(heading) < LABEL_CHARACTERS and bool(_TENTATIVE_LABEL.search(heading))


def _asserted_clauses(sentence: str, is_decided: bool) -> tuple[str, ...]:
    sentence = _URL.sub("", sentence)
    if not is_decided:
        sentence = _QUOTATION.sub("", sentence)
    if _QUESTION.search(sentence) or _UNDECIDED.search(sentence):
        return ()
    asserted = []
    # What follows a maybe or the past belongs to it, until the sentence comes back to the present.
    is_in_the_present = True
    for clause in split_clauses(sentence):
        part = _asserted_part(clause)
        if part is None or (_OPINION.search(part) and not is_decided):
            is_in_the_present = False
        elif is_in_the_present or _PRESENT.search(clause):
            is_in_the_present = True
            asserted.append(part)
    return tuple(asserted)


def _asserted_part(clause: str) -> str | None:
    """Return the clause without a late condition or aside, or None for a maybe or the past."""
    part = clause
    maybe = _MAYBE.search(clause)
    if maybe:
        is_a_condition = maybe[0].lower() == "if" and maybe.start() > _LEADING_IF_CHARACTERS
        if not is_a_condition:
            return None
        part = part[: maybe.start()]
    past = _PAST.search(clause)
    if past and not _PRESENT.search(clause):
        part = part[: past.start()]
        if past.start() <= _LEADING_PAST_CHARACTERS or _PAST_TENSE.search(part):
            return None
    return part
