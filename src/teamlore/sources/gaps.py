"""Lists the queue of gaps, and triages it."""

import contextlib
import dataclasses
import sqlite3
from collections.abc import Sequence

from teamlore.index import current, query, rank, terms
from teamlore.index.query import Filter
from teamlore.index.question import Question
from teamlore.layouts import absent, capabilities
from teamlore.layouts.gap_lists import CLOSED
from teamlore.layouts.shelves import holder, shelves
from teamlore.markdown import prose
from teamlore.model import dates, secrets
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.gap import RANKS, Gap, is_a_url, key_for
from teamlore.model.messages import Message
from teamlore.model.record import Draft
from teamlore.proposals import edit, propose
from teamlore.proposals.receipt import Receipt
from teamlore.sources import committed, gap_queue, pairing, read
from teamlore.store import events, inbox
from teamlore.system.project import Project

_SKIPS_TO_MUTE = _MISSES = 3
_MOST_MISSES = 500


def listed(project: Project, closed_too: bool = False, saving: bool = True) -> list[Gap]:
    """Drift first, then by rank. `saving` also writes what has changed to the local queue."""
    absent.mention(project)
    gaps = gap_queue.current(project)
    statuses = current.read(project, lambda db: _overtaken(project, db, gaps)) if gaps else {}
    new = [gap for gap in _unanswered(project) if gap.key not in gaps]
    with (
        gap_queue.opened(project)
        if saving and (new or statuses)
        else contextlib.nullcontext(gaps) as gaps
    ):
        for key in statuses.keys() & gaps.keys():
            gaps[key].status, gaps[key].proposal = statuses[key], None
        gaps |= {gap.key: gap for gap in new if gap.key not in gaps}
    found = [gap for gap in gaps.values() if closed_too or gap.status not in CLOSED]
    return sorted(
        found, key=lambda gap: (gap.status in CLOSED, gap.kind != "drift", gap.rank != RANKS[0])
    )


def _overtaken(project: Project, db: sqlite3.Connection, gaps: dict[str, Gap]) -> dict[str, str]:
    """A new status for each that memory has filled some other way, or whose proposal was rejected."""
    statuses, rejected = {}, {proposal.id for proposal in inbox.every_rejected(project)}
    for gap in gaps.values():
        if gap.status == "ingested" and gap.proposal in rejected:
            statuses[gap.key] = _reopened(gap)
        elif gap.status not in CLOSED and gap.record:
            # A record that is absent may only be on another branch.
            row = query.by_id(db, gap.record)
            statuses |= {gap.key: "ingested"} if row and row.status == "deprecated" else {}
        elif gap.status not in CLOSED and gap.kind != "file" and pairing.is_known(db, gap.text):
            statuses[gap.key] = "ingested"
    return statuses


def _reopened(gap: Gap) -> str:
    return "drift" if gap.kind == "drift" else "pending"


def _unanswered(project: Project) -> list[Gap]:
    """Searches of the last 30 days that share most of their words, and still find nothing."""
    since, groups = dates.since("30d"), list[tuple[set[str], list[str]]]()
    misses = [
        event.message
        for event in events.newest_first(project, "miss")
        if event.kind == "miss" and event.at >= since
    ]
    for text in reversed(misses[:_MOST_MISSES]):
        words = set(map(terms.stem, terms.words(text)))
        if not (
            group := next((g for g in groups if len(g[0] & words) * 2 >= len(g[0] | words)), None)
        ):
            groups.append(group := (words, []))
        group[1].append(text)

    def still_missed(db: sqlite3.Connection) -> list[str]:
        often = [texts[0] for _, texts in groups if len(texts) >= _MISSES]
        return [text for text in often if not rank.ranked(db, Question(db, text), Filter(), 1)]

    note = Message("Agents keep searching for this, and find nothing.")
    missed = current.read(project, still_missed) if groups else []
    return [Gap(key_for(text), "search", text, note=note, sources=["search"]) for text in missed]


def skip(project: Project, names: Sequence[str]) -> list[Gap]:
    with gap_queue.triaged(project, names) as chosen:
        for gap in chosen:
            if gap.status in CLOSED:
                continue
            gap.skips += 1
            if gap.skips >= _SKIPS_TO_MUTE:
                gap.status = "muted"
    return chosen


def mute(project: Project, names: Sequence[str], undo: bool) -> list[Gap]:
    with gap_queue.triaged(project, names) as chosen:
        for gap in chosen:
            if not undo:
                gap.status = "muted"
            elif gap.status in CLOSED:
                gap.status, gap.skips = _reopened(gap), 0
    return chosen


def link(project: Project, name: str, target: str) -> tuple[Gap, read.Reading | None]:
    """A file is read at once. A URL waits for an agent."""
    secrets.refuse(target, Message("The link"))
    key = gap_queue.named(project, gap_queue.current(project), name).key
    reading = None if is_a_url(target) else read.of_file(project, target)
    with gap_queue.triaged(project, [key]) as (gap,):
        gap.link, gap.save = reading.source if reading else target, None
        if gap.kind != "drift":
            gap.status, gap.note = (
                ("auto-read", reading.note)
                if reading
                else ("needs-link", Message("Linked, but not read."))
            )
    return gap, reading


def ingest(project: Project, name: str, draft: Draft) -> Receipt:
    """Without a title it quotes the source; for drift, as an observation. With one, drift replaces its record."""
    gap = gap_queue.named(project, gap_queue.current(project), name)
    if any(proposal.id == gap.proposal for proposal in inbox.pending(project)):
        raise TeamloreError(
            "pending",
            Message("It is already proposed as {proposal}.", proposal=gap.proposal),
            Message("Edit that in: teamlore review"),
        )
    places = _places(gap)
    place = ", ".join(places)
    is_private = not committed.has_all(project, gap, [gap.text, _said(gap), *places])
    draft = dataclasses.replace(
        draft,
        sources=[*draft.sources, place.replace("]", ")")],
        reason=draft.reason
        or Message(
            "From the gap {key}. Its words come from {place}, so check them.",
            key=gap.key,
            place=place,
        ),
    )
    if gap.record and not draft.title:
        draft = dataclasses.replace(
            draft, observe=Message("A source disagrees: “{text}”", text=gap.text)
        )
        receipt = edit.edit(project, gap.record, draft, is_private=is_private)
    else:
        draft = _new_record(project, gap, place, draft)
        receipt = propose.propose(project, draft, is_private=is_private)
    with gap_queue.triaged(project, [gap.key]) as (gap,):
        gap.status = "ingested"
        gap.proposal = None if receipt.state == "rejected-before" else receipt.proposal
    return receipt


def _places(gap: Gap) -> list[str]:
    """Return the sources that a record made of this gap names."""
    if gap.status == "auto-read" and gap.link:
        return [gap.link]
    return [str(source) for source in gap.sources[:3]]


def _said(gap: Gap) -> str:
    """Return the words that a record made of this gap quotes."""
    news = ""
    if gap.status == "auto-read":
        news = gap.note.partition("“")[2].removesuffix("”")
    return gap.save or news or gap.quote or gap.text


def _new_record(project: Project, gap: Gap, place: str, draft: Draft) -> Draft:
    if gap.kind == "search" and not (draft.title or draft.body):
        hint = Message("Give the answer: teamlore gaps ingest {key} TITLE", key=gap.key)
        raise UsageError(Message("A search holds nothing to save."), hint)
    old = current.read(project, lambda db: query.by_id(db, gap.record or ""))
    home = holder(shelves(project), old.path if old else gap.route or "")
    if not draft.shelf and home and (capabilities.of(home).files_by_topic or home.repository):
        draft = dataclasses.replace(draft, shelf=home.name)
    if not draft.title and not draft.body:
        draft = dataclasses.replace(draft, body=gap.save or f"{place} says: “{_said(gap)}”")
    kind = "person" if gap.kind == "person" else None
    return dataclasses.replace(
        draft,
        title=draft.title or prose.headline(gap.text),
        type=draft.type or (old.type if old else kind),
        tags=draft.tags or _tags(gap),
        supersedes=draft.supersedes or ([gap.record] if gap.record else []),
    )


def _tags(gap: Gap) -> list[str]:
    """A keeper shelf files a record by its tag."""
    return (
        [gap.route.rpartition("/")[2].removesuffix(".md")]
        if gap.route and "/topics/" in gap.route
        else []
    )
