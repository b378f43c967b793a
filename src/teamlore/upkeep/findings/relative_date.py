"""Dates such as "last week", which will not stay true."""

import re
from collections.abc import Iterator

from teamlore.index import query
from teamlore.markdown import prose
from teamlore.model.messages import Message
from teamlore.upkeep import diagnosis
from teamlore.upkeep.diagnosis import Diagnosis, line_at, quoted
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

_PERIOD = r"(?:week|month|quarter|year|sprint|(?:mon|tues|wednes|thurs|fri)day)"
_RELATIVE_DATE = re.compile(
    r"(?<![\w'\"“‘-])"  # It is neither quoted nor the end of a longer word,
    r"(?<!the )(?<!in )"  # nor general, like "the last week".
    rf"(?:yesterday|tomorrow|earlier today|this (?:morning|afternoon|week)|(?:last|next) {_PERIOD}"
    r"|(?:\d+|an?|two|three|a few|a couple of) (?:day|week|month)s? ago)"
    r"(?![\w'’-])"
)
# Every match has one of these, and looking for them is much quicker.
_CLUES = ("yesterday", "tomorrow", "today", "this ", "last ", "next ", " ago")


def find(scope: Scope) -> Iterator[Diagnosis]:
    for record in scope.records():
        text = query.whole_text(scope.db, record)
        match = _first_relative_date(text)
        if not match:
            continue
        phrase = text[match.start() : match.end()]
        message = Message(
            "{phrase} will not stay true. Write the date itself.", phrase=quoted(phrase)
        )
        if record.date:
            message += " " + Message("The record is from {date}.", date=record.date)
        line = line_at(record, text, match.start())
        yield diagnosis.of_record(record, "relative-date", message, line=line)


def _first_relative_date(text: str) -> re.Match[str] | None:
    lowered = text.lower()
    if len(lowered) != len(text):
        return None  # The offsets of a match would not fit the text.
    if not any(clue in lowered for clue in _CLUES) or not _RELATIVE_DATE.search(lowered):
        return None
    # An observation line has its own date to count from.
    without_observations = prose.OBSERVATION.sub(_blanked, prose.outside_code(lowered))
    return _RELATIVE_DATE.search(without_observations)


def _blanked(match: re.Match[str]) -> str:
    return " " * len(match[0])


KINDS = [Kind("relative-date", Message("a date like “last week”"))]
