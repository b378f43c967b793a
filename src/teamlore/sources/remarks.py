"""The statements of a source that may say something, each with what was said around it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from teamlore.sources.nearness import words_of
from teamlore.sources.statements import Statement

# A heading of at most this many words may be the name of the person who speaks under it.
_NAME_WORDS = 2
# A remark that starts so is about what was said just before it, by anyone.
_POINTS_BACK = re.compile(r"(?i)^(?:\S+ ){0,2}(?:it|they|them|that|this|those)\b")
_URL = re.compile(r"\(?https?://\S+")


class Remark(NamedTuple):
    """This is a statement, with its `text` without addresses and the keywords of that.

    `setting` has the keywords of its agenda item, and of the sentence that leads to it.
    """

    statement: Statement
    text: str
    words: frozenset[str]
    lead_in: str
    setting: frozenset[str]

    @property
    def speaker(self) -> str:
        if self.statement.speaker:
            return self.statement.speaker
        if len(self.statement.heading.split()) <= _NAME_WORDS:
            return self.statement.heading
        return ""


def remarks_in(statements: Sequence[Statement]) -> Iterator[Remark]:
    """Yield a remark for each statement that is no question, title, attendance or boilerplate."""
    previous = None
    item: frozenset[str] = frozenset()
    said_before: frozenset[str] = frozenset()
    for statement in statements:
        if previous is None or statement.heading != previous.heading:
            item = words_of(statement.heading)
            said_before = frozenset()
        text = _URL.sub("", statement.text)
        if statement.role == "title":
            item = words_of(text)
            said_before = frozenset()
        elif statement.role == "content" and not statement.text.endswith("?"):
            words = words_of(text)
            lead_in = _lead_in(statement, previous)
            setting = item | words_of(lead_in)
            if _POINTS_BACK.search(text):
                setting |= said_before
            yield Remark(statement, text, words, lead_in, setting)
            said_before = words
        previous = statement


def _lead_in(statement: Statement, previous: Statement | None) -> str:
    """Return the sentence before, if this statement continues or answers it. Otherwise ""."""
    if previous is None:
        return ""
    if previous.passage_number == statement.passage_number or previous.text.endswith("?"):
        return previous.text
    return ""
