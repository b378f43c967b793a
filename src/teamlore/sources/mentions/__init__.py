"""What a source names: artifacts that could be read, and entities such as people and projects."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from teamlore.sources import tickets, well_known
from teamlore.sources.document import Document
from teamlore.sources.mentions.artifacts import ARTIFACT_KINDS, take_artifacts
from teamlore.sources.mentions.entities import entities_in
from teamlore.sources.statements import Statement, clean

# A word in lower case that is no part of a path, an address or a file's name.
_LOWER_CASE_WORD = re.compile(r"(?<![\w/.@-])[a-z]{3,}\b(?![/@-]|\.\w)")


# The links and images of signatures, invitations and newsletters.
_BOILERPLATE = re.compile(
    r"(?i)unsubscribe|zoom\.us/|meet\.google\.|teams\.microsoft\.|calendar\.google\.|/privacy"
    r"|giphy\.|linkedin\.com|\.gif\b|\bimage\d+\.|utm_"
)


class Mention(NamedTuple):
    """This is one time that a source names something."""

    kind: str
    text: str
    statement_number: int


def mentions_in(document: Document, statements: Sequence[Statement]) -> list[Mention]:
    """Return a mention for each time that the content names something."""
    mentions = list(_in_sentences(statements))
    mentions += _speakers(document, statements)
    if statements:
        last_number = len(statements) - 1
        for file_name in document.attachments:
            mentions.append(Mention("file", clean(file_name), last_number))
    mentions = [mention for mention in mentions if not _is_boilerplate(mention)]
    mentions = _with_one_name_for_a_ticket(_with_full_names(mentions))
    return [
        mention for mention in mentions if statements[mention.statement_number].role != "attendance"
    ]


def _is_boilerplate(mention: Mention) -> bool:
    return mention.kind in ("link", "file") and bool(_BOILERPLATE.search(mention.text))


def _with_one_name_for_a_ticket(mentions: list[Mention]) -> list[Mention]:
    """Replace "#431" with the link to it, if the same source has one."""
    links = tickets.Names()
    links_by_statement: dict[int, tickets.Names] = defaultdict(tickets.Names)
    for mention in mentions:
        if mention.kind == "link":
            links.add(mention.text)
            links_by_statement[mention.statement_number].add(mention.text)
    renamed = []
    for mention in mentions:
        # Two projects may use one number. The link in the same sentence tells which is meant.
        beside = links_by_statement[mention.statement_number]
        same = links.same_as(mention.text) or beside.same_as(mention.text)
        if same:
            mention = Mention("link", same[0], mention.statement_number)
        renamed.append(mention)
    return renamed


def _in_sentences(statements: Sequence[Statement]) -> Iterator[Mention]:
    lower_case_words: set[str] = set()
    for statement in statements:
        lower_case_words.update(_LOWER_CASE_WORD.findall(statement.text))
    for number, statement in enumerate(statements):
        artifacts, rest = take_artifacts(statement.text)
        names = artifacts
        if statement.role == "boilerplate":
            names = [name for name in artifacts if tickets.named_by(name.text)]
        elif statement.role != "title":
            # A title's capitals tell little, and what it names is in the thing that it leads to.
            names = artifacts + entities_in(rest, lower_case_words)
        for kind, text in names:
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
        if statements[first_statement_of[name]].role != "content" and name not in document.people:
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
