"""Dates such as "last week", which will not stay true."""

import re
from collections.abc import Iterator

from teamlore.index.memo import Words
from teamlore.markdown import prose
from teamlore.model.messages import Message
from teamlore.upkeep import diagnosis
from teamlore.upkeep.diagnosis import Diagnosis, quoted
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

_PERIOD = r"(?:week|month|quarter|year|sprint|(?:mon|tues|wednes|thurs|fri)day)"
_RELATIVE_DATE = re.compile(
    r"(?<![\w/\\.@#$:=<{-])"  # It is not the end of a longer word, a command or a path,
    r"(?<!the )(?<!in )"  # nor general, like "the last week",
    rf"(?:yesterday|tomorrow|earlier today|this (?:morning|afternoon|week)|(?:last|next) {_PERIOD}"
    r"|(?:\d+|an?|two|three|a few|a couple of) (?:day|week|month)s? ago)"
    r"(?![\w'’/\\(=-]|\.\w)",  # nor the start of a longer word, a path or a call.
    re.IGNORECASE,
)
# Quoted words, link targets and wiki links are what somebody or something else says.
_NOT_ITS_OWN_WORDS = re.compile(
    r"""(?x) "[^"\n]{1,80}" | “[^”\n]{1,80}” | ‘[^’\n]{1,80}’ | (?<!\w)'[^'\n]{1,80}'(?!\w)
    | \]\([^)\n]{1,300}\) | \[\[[^\]\n]{1,300}\]\]"""
)
# "The **next week** button" is a name.
_PART_OF_AN_INTERFACE = re.compile(
    r"(?i)[*_]* (?:button|tab|view|filter|option|label|column|menu|preset|command|theme)s?\b"
)
_IN_MID_SENTENCE = re.compile(r"[\w,] [*_]*$")
_LONGEST_LEAD_IN = 5
# Every match has one of these, and looking for them is much quicker.
_CLUES = ("yesterday", "tomorrow", "today", "this ", "last ", "next ", " ago")


def find(scope: Scope) -> Iterator[Diagnosis]:
    for record, found in scope.memo.of_each(_first_phrase, scope.records()):
        if not found:
            continue
        phrase, lines_before = found
        message = Message("{phrase} will not stay true. Write the date itself.", phrase=phrase)
        if record.date:
            message += " " + Message("The record is from {date}.", date=record.date)
        line = record.line + lines_before
        yield diagnosis.of_record(record, "relative-date", message, line=line)


def _first_phrase(words: Words) -> tuple[str, int] | None:
    """Return the first relative date in quotation marks, and how many lines come before it."""
    text = words.whole
    match = _first_relative_date(text)
    if not match:
        return None
    return quoted(text[match.start() : match.end()]), text.count("\n", 0, match.start())


def _first_relative_date(text: str) -> re.Match[str] | None:
    lowered = text.lower()
    if not any(clue in lowered for clue in _CLUES) or not _RELATIVE_DATE.search(text):
        return None
    # An observation line has its own date to count from.
    own_words = prose.OBSERVATION.sub(_blanked, prose.outside_code(text))
    own_words = _NOT_ITS_OWN_WORDS.sub(_blanked, own_words)
    for match in _RELATIVE_DATE.finditer(own_words):
        if not _is_a_name(match):
            return match
    return None


def _is_a_name(match: re.Match[str]) -> bool:
    text = match.string
    if _PART_OF_AN_INTERFACE.match(text, match.end()):
        return True
    # A capital in mid-sentence marks a name, but a word all in capitals is only stressed.
    if not match[0][0].isupper() or match[0].isupper():
        return False
    lead_in = text[max(0, match.start() - _LONGEST_LEAD_IN) : match.start()]
    return bool(_IN_MID_SENTENCE.search(lead_in))


def _blanked(match: re.Match[str]) -> str:
    return " " * len(match[0])


KINDS = [Kind("relative-date", Message("a date like “last week”"))]
