"""The history of a topic across shelves."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from teamlore.citations.verify import Verifier
from teamlore.index import graph, query, rank, terms
from teamlore.index.indexed import IndexedRecord
from teamlore.index.query import Filter
from teamlore.index.question import Question
from teamlore.lookup import resolve, views
from teamlore.markdown import prose
from teamlore.system import git
from teamlore.system.project import Project

USUAL_LIMIT = 20
_SHARE_OF_THE_BEST = 0.4


@dataclass(frozen=True)
class Moment:
    """`event` is `recorded`, `committed` (for a record with no date of its own), `observed` or `replaced`."""

    date: str | None
    event: str
    record: str
    title: str
    text: str
    source: str | None


@dataclass(frozen=True)
class Replacement:
    record: str
    by: str
    date: str | None


@dataclass(frozen=True)
class Source:
    source: str
    records: list[str]


@dataclass(frozen=True)
class History:
    topic: str
    timeline: list[Moment]
    replacements: list[Replacement]
    sources: list[Source]
    records: list[views.Record]


def report(project: Project, topic: str, limit: int = USUAL_LIMIT) -> History:
    def history(code: Verifier, db: sqlite3.Connection) -> History:
        resolve.mention_unreadable(project, db)
        rows = _about(db, topic, limit)
        moments = [moment for row in rows.values() for moment in _moments(project, db, row)]
        replacements, sources = [], dict[str, list[str]]()
        for name, row in rows.items():
            for link in graph.links_from(db, row):
                if link.relation == "supersedes" and link.target_id:
                    day = next(moment.date for moment in moments if moment.record == name)
                    replacements.append(Replacement(link.target_id, name, day))
                    moments.append(
                        Moment(
                            day,
                            "replaced",
                            link.target_id,
                            link.target_title,
                            f"by “{row.title}”",
                            None,
                        )
                    )
            fields: dict[str, Any] = query.fields(db, row)
            cited = [str(one) for one in row.cites]
            for source in dict.fromkeys(
                (
                    *fields["sources"],
                    *cited,
                    *(m.source for m in moments if m.record == name and m.source),
                )
            ):
                sources.setdefault(source, []).append(name)
        timeline = sorted(moments, key=lambda moment: moment.date or "9")
        shown = [views.record(code, db, row) for row in rows.values()]
        return History(
            topic, timeline, replacements, [Source(*item) for item in sources.items()], shown
        )

    return views.read(project, history)


def _about(db: sqlite3.Connection, topic: str, limit: int) -> dict[str, IndexedRecord]:
    """The records that have most of its words, and whatever they replaced or were replaced by."""
    hits = rank.ranked(db, Question(db, topic), Filter(retired=True), limit)
    best = max((sum(hit.parts.values()) for hit in hits), default=0)
    needed = min(
        (len(terms.words(topic)) + 1) // 2,
        max((len(hit.evidence.words) for hit in hits), default=0),
    )
    rows = [
        h.row
        for h in hits
        if sum(h.parts.values()) >= best * _SHARE_OF_THE_BEST and len(h.evidence.words) >= needed
    ]
    return {
        one.id: one
        for row in rows
        for one in (*graph.superseded(db, row), row, *graph.superseding(db, row))
    }


def _moments(project: Project, db: sqlite3.Connection, row: IndexedRecord) -> Iterator[Moment]:
    day = row.date
    if not day and row.reach == "project":
        which = [f"-S{row.title[:60]}"] if row.is_entry else ["--follow", "--diff-filter=A"]
        day = (git.line(project, "log", "--format=%as", *which, "--", git.literal(row.path)) or "")[
            -10:
        ] or None
    description = str(query.fields(db, row)["description"])
    yield Moment(
        day,
        "recorded" if row.date or not day else "committed",
        row.id,
        row.title,
        description,
        None,
    )
    for sighting in prose.sightings(query.body(db, row)):
        if sighting.text != "First recorded.":
            yield Moment(
                sighting.day, "observed", row.id, row.title, sighting.text, sighting.source
            )
