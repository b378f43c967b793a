"""Puts what a reading found into the queue of gaps."""

import dataclasses
from collections.abc import Iterable

from teamlore.layouts.gap_lists import CLOSED
from teamlore.model.gap import Gap, key_for
from teamlore.model.messages import Message
from teamlore.sources import gap_files, gap_queue
from teamlore.sources.drift import QUOTE_CHARACTERS
from teamlore.sources.mentions.artifacts import ARTIFACT_KINDS
from teamlore.sources.repository import Repository

# One reading looks for at most this many names in the repository.
_MOST_LOOK_UPS = 50
# This many of the latest names that were noise are remembered.
_MOST_NOISE = 5000
# A gap lists at most this many sources.
_MOST_SOURCES = 10


def enqueue(
    repository: Repository, gaps: list[Gap], source: str, path: str, note: str
) -> tuple[list[Gap], int]:
    """Queue a source's gaps. Return each as the queue now has it, and how many are new.

    Noise stays out, unless a second source names it. An entry that waited for this very source
    gets `note`, which tells what the source says.
    """
    project = repository.project
    with gap_queue.opened(project) as queue, gap_files.editing_notes(project, "noise") as noise:
        size_before = len(queue)
        merged = [_add(gap, queue, noise) for gap in gaps]
        for key in list(noise)[:-_MOST_NOISE]:
            del noise[key]
        unexplained = [gap for gap in merged if _needs_explaining(gap)]
        _look_up(repository, unexplained[:_MOST_LOOK_UPS], path)
        _mark_as_read(queue.values(), source, note)
        return merged, len(queue) - size_before


def _add(gap: Gap, queue: dict[str, Gap], noise: dict[str, list[str]]) -> Gap:
    """Add the gap to the queue or to the noise, which keeps the first source and its digest."""
    if gap.key in queue:
        return _merge(queue[gap.key], gap)
    if gap.key in noise:
        sighting = noise[gap.key]
        earlier = dataclasses.replace(gap, sources=sighting[:1], digests=sighting[1:])
        gap = _merge(earlier, gap)
    elif gap.rank == "noise":
        noise[gap.key] = gap.sources + gap.digests
    if gap.rank != "noise":
        queue[gap.key] = gap
    return gap


def _merge(known: Gap, new: Gap) -> Gap:
    """Update a known gap with what a new reading found of it, and return it."""
    if _is_another_source(known, new) and len(known.sources) < _MOST_SOURCES:
        known.sources = known.sources + new.sources
        known.digests = known.digests + new.digests
        known.rank = "critical"
        known.why = known.why or new.why or Message("seen in two sources")
    elif new.rank == "critical" and known.rank != "critical":
        known.rank = "critical"
        known.why = new.why
    # A teammate's line in the keeper's file leaves these out.
    known.quote = known.quote or new.quote
    known.record = known.record or new.record
    if new.status == "auto-read" and known.status not in CLOSED:
        known.status = "auto-read"
        known.note = new.note
        known.link = new.link
    return known


def _is_another_source(known: Gap, new: Gap) -> bool:
    """Say whether this is a second source, and not an edited file or a copy of the first."""
    return new.sources[0] not in known.sources and new.digests[0] not in known.digests


def _needs_explaining(gap: Gap) -> bool:
    return gap.rank == "critical" and gap.status == "pending" and gap.kind not in ARTIFACT_KINDS


def _look_up(repository: Repository, gaps: list[Gap], source_path: str) -> None:
    """Give each gap a sentence of the repository that explains it, or else make it a question."""
    explanations = repository.find_explanations([gap.text for gap in gaps], source_path)
    for gap in gaps:
        explanation = explanations.get(gap.text)
        if explanation:
            gap.status = "auto-read"
            gap.link = explanation.place
            gap.save = explanation.sentence
            gap.note = Message(
                "Understood from {link}: “{sentence}” Save it?",
                link=explanation.place,
                sentence=explanation.sentence[:QUOTE_CHARACTERS],
            )
        else:
            gap.status = "needs-user"
            gap.note = Message(
                "{who_or_what} is this? Neither memory nor the repository says.",
                who_or_what="Who" if gap.kind == "person" else "What",
            )


def _mark_as_read(queued: Iterable[Gap], source: str, note: str) -> None:
    """Mark each open gap that is this source, by its name, its link or its key."""
    source_key = key_for(source)
    for gap in queued:
        if gap.kind == "drift" or gap.status in CLOSED:
            continue
        if gap.key in (source, source_key) or key_for(gap.link or "") == source_key:
            gap.status = "auto-read"
            gap.note = note
