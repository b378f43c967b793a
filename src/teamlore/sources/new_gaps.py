"""Puts what a reading found into the queue of gaps."""

from teamlore.layouts.gap_lists import CLOSED
from teamlore.model.gap import Gap, key_for
from teamlore.model.messages import Message
from teamlore.sources import gap_files, gap_queue
from teamlore.sources.mentions import ARTIFACTS
from teamlore.sources.repository import Repository

_MOST_LOOKS, _MOST_NOISE = 50, 5000


def enqueue(
    repository: Repository, gaps: list[Gap], source: str, path: str, note: str
) -> tuple[list[Gap], int]:
    """Each as the queue now has it, and how many are new. Noise stays out, unless a second source names it."""
    project = repository.project
    with gap_queue.opened(project) as entries, gap_files.notes(project, "noise") as noise:
        merged, new = [], 0
        for gap in gaps:
            if gap.key not in entries and gap.key in noise:
                first = Gap(
                    **vars(gap) | {"sources": noise[gap.key][:1], "digests": noise[gap.key][1:]}
                )
                gap = _seen_again(first, gap)
            elif gap.key in entries:
                gap = _seen_again(entries[gap.key], gap)
            elif gap.rank == "noise":
                noise[gap.key] = [*gap.sources, *gap.digests]
            merged.append(gap)
            if gap.key not in entries and gap.rank != "noise":
                entries[gap.key], new = gap, new + 1
        for key in list(noise)[:-_MOST_NOISE]:
            del noise[key]
        unknown = [
            g
            for g in merged
            if g.rank == "critical" and g.status == "pending" and g.kind not in ARTIFACTS
        ]
        _look_up(repository, unknown[:_MOST_LOOKS], path)
        for gap in entries.values():
            is_it = key_for(source) in (gap.key, key_for(gap.link or "")) or source == gap.key
            if is_it and gap.kind != "drift" and gap.status not in CLOSED:
                gap.status, gap.note = "auto-read", note
    return merged, new


def _seen_again(known: Gap, gap: Gap) -> Gap:
    """A file that was edited, or the same text under another name, is not a second source."""
    if (
        gap.sources[0] not in known.sources
        and gap.digests[0] not in known.digests
        and len(known.sources) < 10
    ):
        known.sources, known.digests = known.sources + gap.sources, known.digests + gap.digests
        known.rank, known.why = "critical", known.why or gap.why or Message("seen in two sources")
    elif gap.rank == "critical" and known.rank != "critical":
        known.rank, known.why = gap.rank, gap.why
    # A teammate's line in the keeper's file leaves these out.
    known.quote = known.quote or gap.quote
    known.record = known.record or gap.record
    if gap.status == "auto-read" and known.status not in CLOSED:
        known.status, known.note, known.link = gap.status, gap.note, gap.link
    return known


def _look_up(repository: Repository, gaps: list[Gap], path: str) -> None:
    found = repository.definitions([gap.text for gap in gaps], but=path)
    for gap in gaps:
        if gap.text in found:
            gap.link, gap.save = found[gap.text]
            gap.status, gap.note = (
                "auto-read",
                Message(
                    "Understood from {link}: “{save}” Save it?", link=gap.link, save=gap.save[:200]
                ),
            )
        else:
            asked = "Who" if gap.kind == "person" else "What"
            gap.status, gap.note = (
                "needs-user",
                Message("{asked} is this? Neither memory nor the repository says.", asked=asked),
            )
