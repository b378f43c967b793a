"""Remembers who attends the team's meetings. They are no gaps, even on a day when they are away."""

import re
from collections.abc import Sequence

from teamlore.model.gap import key_for
from teamlore.sources import gap_files, well_known
from teamlore.sources.mentions import Mention
from teamlore.sources.mentions.names import CAPITALISED_WORDS
from teamlore.sources.statements import Statement
from teamlore.store import apply
from teamlore.system.project import Project

_NOTES = "attendees"
_MOST_REMEMBERED = 5000
_PERSON_KINDS = ("person", "name")
# For example: "(Acme, guest)" or "- Acme". This is where somebody is from, and not who they are.
_AFFILIATION = re.compile(r"\([^()]*\)| [-–—] [^,;]*")
_GUEST = re.compile(rf"({CAPITALISED_WORDS})(?: @[\w-]+)? (?:\(|[-–—] )[^(),]*\b(?i:guest)\b")


def names_in(statements: Sequence[Statement]) -> set[str]:
    """Return each full name and first name in the source's lists of attendance."""
    names = []
    for line in _attendance(statements):
        names += re.findall(CAPITALISED_WORDS, _AFFILIATION.sub(",", line))
    return _with_first_names(names)


def participants_in(statements: Sequence[Statement]) -> set[str]:
    """Return the names of those who attend or speak."""
    speakers = [statement.speaker for statement in statements if statement.speaker.strip()]
    return names_in(statements) | _with_first_names(speakers)


def is_among(mention: Mention, names: set[str]) -> bool:
    """Say whether this is one of these people. A ticket before a colon is only a label."""
    return mention.kind in _PERSON_KINDS and mention.text in names


def left_out(
    project: Project, mentions: Sequence[Mention], statements: Sequence[Statement], digest: str
) -> list[Mention]:
    """Return the mentions without those of people who attend this meeting or another one.

    A guest who comes for the first time stays, since the team may want to note who that is.
    """
    guests = [name for line in _attendance(statements) for name in _GUEST.findall(line)]
    keys = set(map(key_for, names_in(statements) - _with_first_names(guests)))
    for key, first_source in gap_files.read_notes(project, _NOTES).items():
        if first_source != digest:
            keys.add(key)
    return [
        mention
        for mention in mentions
        if mention.kind not in _PERSON_KINDS or key_for(mention.text) not in keys
    ]


def remember(project: Project, statements: Sequence[Statement], digest: str) -> None:
    """Note each attendee with the source that first listed them. Only digests are kept."""
    names = names_in(statements)
    if not names:
        return
    with apply.writing(project), gap_files.editing_notes(project, _NOTES) as notes:
        for name in sorted(names):
            notes.setdefault(key_for(name), digest)
        for key in list(notes)[:-_MOST_REMEMBERED]:
            del notes[key]


def _attendance(statements: Sequence[Statement]) -> list[str]:
    return [statement.text for statement in statements if statement.role == "attendance"]


def _with_first_names(names: list[str]) -> set[str]:
    first_names = [name.split()[0] for name in names]
    return {*names, *(name for name in first_names if not well_known.is_ordinary(name))}
