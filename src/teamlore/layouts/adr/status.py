"""Works out from an ADR's statements whether it is in force."""

import re
from typing import NamedTuple

from teamlore.layouts.adr import words
from teamlore.layouts.adr.header import Header

# Of several statuses, the one that comes latest in a record's life counts.
_LATEST_FIRST = ("deprecated", "stable", "draft")
_SENTENCE_END = re.compile(r"(?<=[^\d\s])[.;] +|(?<=\d)[.;] +(?=[A-Za-z])| *(?:→|->) *")
# What parts the two statuses in `Accepted (2026-03-25), superseded by ADR-2`.
_DATE_OR_SIGNS = re.compile(
    r"(?i)(?:[\W\d]|\b(?:on|in"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*(?=,? \d))\b)*"
)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
# A status word that goes on like this is no adjective, as it is in `Rejected options are below`.
_AFTER_A_STATUS = re.compile(
    r"(?i)[\W\d]*$|[ :,(–—-]*\d{4}| *[(–—]| - |[ ,-]+(?:by|because|due to|see|in favou?r)\b"
    r"| (?:on|in|as of|since) (?:\w+,? ){0,2}(?:19|20)\d\d\b| in (?:PR |ADR-?)?#?\d+\W*$"
)
_NOBODY = re.compile(r"(?i)\W*(?:$|n/?a\b|no(?:ne|thing|t)?\b|nil\b|null\b|tbd\b|ADR-?[XN]+\b)")
_IN_PART = re.compile(
    r"(?i)\b(?:part(?:ly|ially)|in[ -]parts?)\b(?! because| due)|\bexcept\b"
    r"|\bpartial\b(?! (?!replac|supers|overrid|by\b)[a-z])"
    r"|\bonly *(?:$|[).,;]|for\b|in\b|by\b)"
    r"|\b(?:with (?:respect|regard) to|as regards|insofar)\b|\b(?:sections?|aspects?|clauses?)\)"
    r"|\b(?:rest|remainder|otherwise|everything else)\b.{0,40}?"
    r"\b(?:remains?|stands?|holds?|appl(?:y|ies)|in force|valid|unchanged)\b"
)
# The `only` in `kept for history only` limits nothing.
_KEPT_AS_HISTORY = re.compile(
    r"(?i)(?:only )?for (?:the )?(?:histor\w+|reference|record|posterity)(?: \w+){0,2}"
)
# On a record that is also called accepted, these say what the successor is limited to.
_LIMITED = re.compile(
    r"(?i)\b(?:for(?! details| more)|regarding|concerning|respect|insofar|sections?|aspects?)\b|§"
)
_CHOICE_SEPARATOR = re.compile(r"[|/,]| or ")
_FEWEST_CHOICES = 3


class Clause(NamedTuple):
    """A sentence of a statement.

    `is_partial` says that it may speak of less than a record, and `says_in_part` that it surely
    speaks of a part.
    """

    text: str
    line: int
    is_partial: bool
    says_in_part: bool


def of(header: Header) -> str:
    """Return `stable`, `draft` or `deprecated`. A record that states nothing is in force."""
    declared = set()
    retired_on = ""
    for position, clause in enumerate(clauses(header)):
        is_first = position == 0 and bool(header.status)
        given = declared_by(clause, is_first)
        declared.add(given)
        day = _day_in(clause)
        if given == "deprecated":
            retired_on = day
        if given == "stable" and retired_on and day > retired_on:
            declared.discard("deprecated")
        if words.without_lead_in(clause.text).lower().startswith("reinstated"):
            declared.discard("deprecated")
    for status in _LATEST_FIRST:
        if status in declared:
            return status
    return "draft" if is_undecided(header) else "stable"


def _day_in(clause: Clause) -> str:
    day = _DAY.search(words.REFERENCE.sub("", clause.text))
    return day[0] if day else ""


def is_undecided(header: Header) -> bool:
    """Say whether the status is still a template's choice or blank."""
    if not header.status:
        return False
    first = header.status[0].text
    return not _chosen(first) or words.plain(first).lower() == "status"


def declared_by(clause: Clause, is_first: bool = False) -> str | None:
    """Return the status that a clause gives the record. The first one needs only start with it."""
    text = words.without_lead_in(clause.text)
    word = words.STATUS.match(text)
    if not word:
        return None
    if not is_first and not _AFTER_A_STATUS.match(text, word.end()):
        return None
    # A field that was left empty, such as `Superseded by: N/A`.
    field = re.match(r"(?i)[ -](?:by|on)\b|:", text[word.end() :])
    if field and not is_first and _NOBODY.fullmatch(_first_word(text[word.end() + field.end() :])):
        return None
    # It names who is asked to approve, whether or not they have.
    if word.lastgroup == "stable" and text[word.end() :].lower().startswith(" by:"):
        return None
    if word.lastgroup == "deprecated" and clause.is_partial:
        return "stable" if is_first else None
    return word.lastgroup


def _first_word(text: str) -> str:
    return text.strip(": ").partition(" ")[0].rstrip(".,)]")


def clauses(header: Header) -> list[Clause]:
    """Return the sentences of the status and then of the remarks, without what was not chosen."""
    found: list[Clause] = []
    is_called_accepted = False
    for statement in [*header.status, *header.remarks]:
        sentences = _sentences(words.plain(_chosen(statement.text)))
        has_other_subject = False
        for position, sentence in enumerate(sentences):
            own_words = _KEPT_AS_HISTORY.sub("", words.REFERENCE.sub(" ", sentence))
            says_in_part = bool(_IN_PART.search(own_words))
            if is_called_accepted and _LIMITED.search(own_words):
                says_in_part = True
            following = sentences[position + 1 : position + 2]
            if following and re.match(r"(?i)the (?:rest|remainder)|everything else", following[0]):
                says_in_part = says_in_part or bool(_IN_PART.search(following[0]))
            is_partial = says_in_part
            # In `The fax queue is gone. Retired by ADR-2`, it is the queue that is retired.
            if has_other_subject and not re.match(r"(?i)this\b|super[sc]edes", sentence):
                is_partial = True
            if not words.STATUS.match(words.without_lead_in(sentence)):
                has_other_subject = has_other_subject or not _is_a_field(sentence)
            found.append(Clause(sentence, statement.line, is_partial, says_in_part))
            if len(found) == 1:
                is_called_accepted = declared_by(found[0], is_first=True) == "stable"
    return found


def _is_a_field(sentence: str) -> bool:
    """Say whether a sentence only gives a date or names another record."""
    text = words.without_lead_in(sentence)
    return not text or bool(words.RELATION.match(text) or re.match(r"(?i)amend\w* by|see ", text))


def _sentences(text: str) -> list[str]:
    """Split a statement after each sentence, and between two statuses. Links stay whole."""
    masked = words.REFERENCE.sub(lambda reference: "0" * len(reference[0]), text)
    sentences = []
    start = 0
    for end in _SENTENCE_END.finditer(masked):
        sentences += _split_after_a_status(text[start : end.start()])
        start = end.end()
    sentences += _split_after_a_status(text[start:])
    return [sentence for sentence in sentences if sentence]


def _split_after_a_status(sentence: str) -> list[str]:
    word = words.STATUS.match(sentence)
    if not word or word.lastgroup == "deprecated":
        return [sentence]
    rest = words.without_lead_in(_DATE_OR_SIGNS.sub("", sentence[word.end() :], count=1))
    second = words.STATUS.match(rest)
    if second and second.lastgroup == "deprecated":
        return [word[0], rest]
    return [sentence]


def _chosen(text: str) -> str:
    """Return what is ticked in a checklist, or bold among choices. Other text is returned whole."""
    boxes = list(words.CHECKBOX.finditer(text))
    # A tick with no empty box beside it may be an ornament, as in `Accepted ✅`.
    if any(box[0] != "✅" for box in boxes):
        ends = [box.start() for box in boxes[1:]] + [len(text)]
        ticked = [
            text[box.end() : end].strip()
            for box, end in zip(boxes, ends, strict=True)
            if box.lastgroup is None
        ]
        return "; ".join(ticked)

    choices = []
    for part in _CHOICE_SEPARATOR.split(text):
        if words.STATUS.fullmatch(words.plain(part).strip("[]{}()<>\"' ")):
            choices.append(part)
    if len(choices) < _FEWEST_CHOICES:
        return text
    return "; ".join(choice for choice in choices if "**" in choice)
