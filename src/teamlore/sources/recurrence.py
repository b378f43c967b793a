"""Raises the rank of a gap when a second source has news of it."""

import dataclasses
import re
from collections.abc import Sequence
from typing import NamedTuple

from teamlore.layouts.gap_lists import CLOSED
from teamlore.model.gap import Gap, key_for
from teamlore.model.messages import Message
from teamlore.sources import attendees, tickets
from teamlore.sources.mentions import Mention
from teamlore.sources.statements import Statement

SEEN_TWICE = Message("seen in two sources")
# For example: "The Kestrel rollout is late", or "OPS-12 blocks the release".
_BEFORE_A_SUBJECT = re.compile(r"(?i)(?:(?:the|our) )?(?:project )?")
_AFTER_A_SUBJECT = re.compile(
    r"(?: [a-z]+)? (?:is|are|was|were|has|have|will|must|needs?|blocks?|slip\w+)(?:n't)?\b"
)


class Discussion(NamedTuple):
    """These are the keys of what a source names in a sentence that it asserts.

    `subjects` has those that such a sentence is about.
    """

    named: set[str]
    subjects: set[str]


def discussion_in(statements: Sequence[Statement], mentions: Sequence[Mention]) -> Discussion:
    participants = attendees.participants_in(statements)
    discussion = Discussion(set(), set())
    for mention in mentions:
        statement = statements[mention.statement_number]
        if not statement.asserted or attendees.is_among(mention, participants):
            continue
        discussion.named.add(key_for(mention.text))
        before, _, after = statement.text.partition(mention.text)
        if _BEFORE_A_SUBJECT.fullmatch(before) and _AFTER_A_SUBJECT.match(after):
            discussion.subjects.add(key_for(mention.text))
    return discussion


def ranked_again(
    gap: Gap, key: str, discussion: Discussion, queue: dict[str, Gap], noise: dict[str, list[str]]
) -> Gap:
    """Return the gap under this key, and with a higher rank if this is its second source."""
    new = dataclasses.replace(gap, key=key)
    if key in queue:
        known = queue[key]
        earlier_quote = key_for(known.quote)
        if known.status in CLOSED:
            new.status = known.status
    elif key in noise:
        known = from_noise(new, noise[key])
        earlier_quote = noise[key][-1]
    else:
        return new
    # A sentence that comes again word for word is part of a template.
    is_news = gap.key in discussion.named and key_for(gap.quote) != earlier_quote
    if new.rank == "critical" or not is_news or not _is_second_source(known, new):
        return new
    # One series of meetings names the same things from week to week, mostly in passing.
    is_one_series = _series_of(known.sources[0]) == _series_of(new.sources[0])
    if is_one_series and gap.key not in discussion.subjects:
        new.rank = "routine"
    else:
        new.rank = "critical"
        new.why = SEEN_TWICE
    return new


def from_noise(gap: Gap, sighting: list[str]) -> Gap:
    """Return the gap as it was first seen. The noise keeps its source and two digests."""
    return dataclasses.replace(gap, sources=sighting[:1], digests=sighting[1:2])


def _series_of(source: str) -> str:
    """Return the source's name without its date or number. A link belongs to no series."""
    if "://" in source or tickets.named_by(source):
        return source
    return re.sub(r"[\W\d_]+", "", source)


def _is_second_source(known: Gap, new: Gap) -> bool:
    if len(known.sources) == 1:
        return is_another_source(known, new)
    return known.sources[1:2] == new.sources


def is_another_source(known: Gap, new: Gap) -> bool:
    """Say whether this is a second source, and not an edited file or a copy of the first."""
    return new.sources[0] not in known.sources and new.digests[0] not in known.digests
