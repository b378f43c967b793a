"""Puts what a reading found into the queue of gaps."""

import dataclasses
from collections.abc import Collection, Iterable

from teamlore.layouts.gap_lists import CLOSED
from teamlore.model.gap import Gap, key_for
from teamlore.model.messages import Message
from teamlore.sources import gap_files, gap_queue, tickets
from teamlore.sources.drift import QUOTE_CHARACTERS
from teamlore.sources.mentions.artifacts import ARTIFACT_KINDS
from teamlore.sources.repository import Repository

# A person should look at a critical gap today, so one source gives at most this many.
_MOST_CRITICAL = 3
_SEEN_TWICE = Message("seen in two sources")
# This many of the latest names that were noise are remembered.
_MOST_NOISE = 5000
# A gap lists at most this many sources.
_MOST_SOURCES = 10


@dataclasses.dataclass(frozen=True)
class Found:
    """These are one source's gaps. `discussed` has the keys of those that it does not only list."""

    gaps: list[Gap]
    discussed: set[str]


def enqueue(
    repository: Repository, found: Found, source: str, path: str, note: str
) -> tuple[list[Gap], int]:
    """Queue a source's gaps. Return each as the queue now has it, and how many are new.

    Noise stays out, unless a second source discusses it. An entry that waited for this very source
    gets `note`, which tells what the source says.
    """
    project = repository.project
    with gap_queue.opened(project) as queue, gap_files.editing_notes(project, "noise") as noise:
        size_before = len(queue)
        already_critical = {key for key, gap in queue.items() if gap.rank == "critical"}
        queued_tickets = _tickets_in(queue)
        merged = {}
        for gap in found.gaps:
            is_discussed = gap.key in found.discussed
            gap = dataclasses.replace(gap, key=_key_in_queue(gap, queue, queued_tickets))
            merged[gap.key] = _add(gap, is_discussed, queue, noise)
        gaps = list(merged.values())
        keep_few_critical(gaps, already_critical)
        for key in list(noise)[:-_MOST_NOISE]:
            del noise[key]
        unexplained = [gap for gap in gaps if _needs_explaining(gap)]
        _look_up(repository, unexplained, path)
        _mark_as_read(queue.values(), source, _tickets_in(queue).same_as(source), note)
        return gaps, len(queue) - size_before


def keep_few_critical(gaps: list[Gap], already_critical: Collection[str] = ()) -> None:
    """Make all but the few that matter most routine. Drift is always critical.

    A gap that an earlier source tied to a decision, a VIP or a priority keeps its rank.
    """
    critical = [gap for gap in gaps if gap.rank == "critical" and gap.kind != "drift"]
    critical = [gap for gap in critical if gap.status not in CLOSED]
    critical.sort(key=lambda gap: (gap.why == _SEEN_TWICE, gap.key not in already_critical))
    for gap in critical[_MOST_CRITICAL:]:
        if gap.why == _SEEN_TWICE or gap.key not in already_critical:
            gap.rank = "routine"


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
    if gap.kind not in ("link", "ticket"):
        return gap.key
    keys = [gap.key, *map(key_for, queued_tickets.same_as(gap.text))]
    queued = [key for key in keys if key in queue]
    closed = [key for key in queued if queue[key].status in CLOSED]
    return (closed or queued or keys)[0]


def _add(gap: Gap, is_discussed: bool, queue: dict[str, Gap], noise: dict[str, list[str]]) -> Gap:
    """Add the gap to the queue, or to the noise, which keeps its source and two digests."""
    if gap.key in queue:
        known = queue[gap.key]
        # A sentence that comes again word for word is part of a template.
        return _merge(known, gap, is_news=is_discussed and gap.quote != known.quote)
    quote_digest = key_for(gap.quote)
    if gap.key in noise:
        sighting = noise[gap.key]
        earlier = dataclasses.replace(gap, sources=sighting[:1], digests=sighting[1:2])
        gap = _merge(earlier, gap, is_news=is_discussed and quote_digest not in sighting)
    elif gap.rank == "noise":
        noise[gap.key] = [*gap.sources, *gap.digests, quote_digest]
    if gap.rank != "noise":
        queue[gap.key] = gap
    return gap


def _merge(known: Gap, new: Gap, is_news: bool) -> Gap:
    """Update a known gap with what a new reading found of it, and return it."""
    is_second_source = False
    if _is_another_source(known, new) and len(known.sources) < _MOST_SOURCES:
        is_second_source = len(known.sources) == 1
        known.sources = known.sources + new.sources
        known.digests = known.digests + new.digests
    if new.rank == "critical" and (known.rank != "critical" or known.why == _SEEN_TWICE):
        known.rank = "critical"
        known.why = new.why
    elif is_second_source and is_news and known.rank != "critical":
        known.rank = "critical"
        known.why = _SEEN_TWICE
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
