"""Puts what a reading found into the queue of gaps."""

import dataclasses
from collections.abc import Iterable

from teamlore.layouts.gap_lists import CLOSED
from teamlore.model.gap import Gap, key_for
from teamlore.model.messages import Message
from teamlore.sources import gap_files, gap_queue, recurrence, tickets
from teamlore.sources.drift import QUOTE_CHARACTERS
from teamlore.sources.mentions.artifacts import ARTIFACT_KINDS
from teamlore.sources.repository import Repository

# A person should look at a critical gap today, so one source gives at most this many.
_MOST_CRITICAL = 3
# This many of the latest names that were noise are remembered.
_MOST_NOISE = 5000
# A gap lists at most this many sources.
_MOST_SOURCES = 10


@dataclasses.dataclass(frozen=True)
class Found:
    """These are one source's gaps, and what it says of them."""

    gaps: list[Gap]
    discussion: recurrence.Discussion


def enqueue(
    repository: Repository, found: Found, source: str, path: str, note: str
) -> tuple[list[Gap], int]:
    """Queue a source's gaps. Return each as this source ranks it, and how many are new.

    Noise stays out, unless a second source discusses it. An entry that waited for this very source
    gets `note`, which tells what the source says.
    """
    project = repository.project
    with gap_queue.opened(project) as queue, gap_files.editing_notes(project, "noise") as noise:
        size_before = len(queue)
        queued_tickets = _tickets_in(queue)
        ranked: dict[str, Gap] = {}
        for gap in found.gaps:
            key = _key_in_queue(gap, queue, queued_tickets)
            gap = recurrence.ranked_again(gap, key, found.discussion, queue, noise)
            ranked.setdefault(key, gap)
        keep_few_critical(list(ranked.values()))
        for gap in ranked.values():
            _add(gap, queue, noise)
        for key in list(noise)[:-_MOST_NOISE]:
            del noise[key]
        queued = [queue[key] for key in ranked if key in queue]
        _look_up(repository, [gap for gap in queued if _needs_explaining(gap)], path)
        _mark_as_read(queue.values(), source, _tickets_in(queue).same_as(source), note)
        gaps = [_as_reported(gap, queue) for gap in ranked.values()]
        return gaps, len(queue) - size_before


def keep_few_critical(gaps: list[Gap]) -> None:
    """Make all but the few that matter most routine. Drift is always critical."""
    critical = [gap for gap in gaps if gap.rank == "critical" and gap.kind != "drift"]
    critical = [gap for gap in critical if gap.status not in CLOSED]
    critical.sort(key=lambda gap: gap.why == recurrence.SEEN_TWICE)
    for gap in critical[_MOST_CRITICAL:]:
        gap.rank = "routine"


def _as_reported(gap: Gap, queue: dict[str, Gap]) -> Gap:
    """Return the queue's entry with this source's rank, so that old news is not raised again."""
    if gap.key not in queue:
        return gap
    rank = "routine" if gap.rank == "noise" else gap.rank
    return dataclasses.replace(queue[gap.key], rank=rank, why=gap.why, quote=gap.quote)


def _tickets_in(queue: dict[str, Gap]) -> tickets.Names:
    names = tickets.Names()
    for gap in queue.values():
        if gap.kind in ("link", "ticket"):
            names.add(gap.text)
    return names


def _key_in_queue(gap: Gap, queue: dict[str, Gap], queued_tickets: tickets.Names) -> str:
    """Return the key under which the queue has this ticket by any name, or else the gap's own.

    If it has several, a closed one counts, so that what a person has muted stays muted.
    """
    if gap.kind in ("person", "name"):
        return _key_of_full_name(gap, queue)
    if gap.kind not in ("link", "ticket"):
        return gap.key
    keys = [gap.key, *map(key_for, queued_tickets.same_as(gap.text))]
    queued = [key for key in keys if key in queue]
    closed = [key for key in queued if queue[key].status in CLOSED]
    return (closed or queued or keys)[0]


def _key_of_full_name(gap: Gap, queue: dict[str, Gap]) -> str:
    """Return the key of "Ada Quill" for "Ada", if she is the only Ada in the queue."""
    if gap.key in queue or " " in gap.text:
        return gap.key
    people = [known for known in queue.values() if known.kind == "person"]
    namesakes = [person.key for person in people if person.text.startswith(f"{gap.text} ")]
    if len(namesakes) == 1:
        return namesakes[0]
    return gap.key


def _add(gap: Gap, queue: dict[str, Gap], noise: dict[str, list[str]]) -> None:
    if gap.key in queue:
        _merge(queue[gap.key], gap)
    elif gap.rank == "noise":
        noise.setdefault(gap.key, [*gap.sources, *gap.digests, key_for(gap.quote)])
    elif gap.key in noise:
        queue[gap.key] = recurrence.from_noise(gap, noise[gap.key])
        _merge(queue[gap.key], gap)
    else:
        queue[gap.key] = gap


def _merge(known: Gap, new: Gap) -> None:
    """Update a known gap with what a new reading found of it."""
    if recurrence.is_another_source(known, new) and len(known.sources) < _MOST_SOURCES:
        known.sources = known.sources + new.sources
        known.digests = known.digests + new.digests
    if new.rank == "critical" and (known.rank != "critical" or known.why == recurrence.SEEN_TWICE):
        known.rank = "critical"
        known.why = new.why
    # A teammate's line in the keeper's file leaves these out.
    known.quote = known.quote or new.quote
    known.record = known.record or new.record
    if new.status == "auto-read" and known.status not in CLOSED:
        known.status = "auto-read"
        known.note = new.note
        known.link = new.link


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


def _mark_as_read(queued: Iterable[Gap], source: str, other_names: list[str], note: str) -> None:
    """Mark each open gap that is this source, by its name, its link or its key."""
    source_key = key_for(source)
    for gap in queued:
        if gap.kind == "drift" or gap.status in CLOSED:
            continue
        is_named_so = gap.key in (source, source_key) or gap.text in other_names
        if is_named_so or key_for(gap.link or "") == source_key:
            gap.status = "auto-read"
            gap.note = note
