"""What a source names: artifacts that could be read, and entities such as people and projects."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from teamlore.sources import well_known
from teamlore.sources.document import Document
from teamlore.sources.mentions.artifacts import ARTIFACT_KINDS, take_artifacts
from teamlore.sources.mentions.entities import entities_in
from teamlore.sources.statements import Statement, clean

# A word in lower case that is no part of a path, an address or a file's name.
_LOWER_CASE_WORD = re.compile(r"(?<![\w/.@-])[a-z]{3,}\b(?![/@-]|\.\w)")


class Mention(NamedTuple):
    kind: str
    text: str
    statement_number: int


def mentions_in(document: Document, statements: Sequence[Statement]) -> list[Mention]:
    """Return a mention for each time that something is named."""
    mentions = list(_in_sentences(statements))
    mentions += _speakers(document, statements)
    if statements:
        last_number = len(statements) - 1
        for file_name in document.attachments:
            mentions.append(Mention("file", clean(file_name), last_number))
    return _with_full_names(mentions)


def _in_sentences(statements: Sequence[Statement]) -> Iterator[Mention]:
    lower_case_words: set[str] = set()
    for statement in statements:
        lower_case_words.update(_LOWER_CASE_WORD.findall(statement.text))
    for number, statement in enumerate(statements):
        artifacts, rest = take_artifacts(statement.text)
        for kind, text in artifacts + entities_in(rest, lower_case_words):
            yield Mention(kind, text, number)


def _speakers(document: Document, statements: Sequence[Statement]) -> Iterator[Mention]:
    """Yield each person who speaks, at their first statement."""
    first_statement_of = {}
    for number in reversed(range(len(statements))):
        first_statement_of[statements[number].speaker] = number
    people = [clean(name) for name in document.people]
    for name in people + list(first_statement_of):
        if name not in first_statement_of:
            continue
        if name in document.people or _is_a_full_name(name):
            yield Mention("person", name, first_statement_of[name])


def _is_a_full_name(label: str) -> bool:
    """Say whether a speaker's label is like "Ana Ruiz", rather than like "Next Steps"."""
    if " " not in label or not label.istitle():
        return False
    return not any(well_known.is_ordinary(word) for word in label.split())


def _with_full_names(mentions: list[Mention]) -> list[Mention]:
    """Replace "Ada" with "Ada Quill", if the same source names her so."""
    full_name_for: dict[str, Mention] = {}
    for mention in mentions:
        if mention.kind in ARTIFACT_KINDS or mention.kind == "milestone":
            continue
        if " " in mention.text:
            full_name_for |= dict.fromkeys(mention.text.split(), mention)
    completed = []
    for mention in mentions:
        full_name = full_name_for.get(mention.text)
        if full_name and mention.kind in ("person", "name"):
            mention = Mention(full_name.kind, full_name.text, mention.statement_number)
        completed.append(mention)
    return completed
