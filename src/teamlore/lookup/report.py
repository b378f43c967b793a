"""The history of a topic across shelves."""

import sqlite3
from dataclasses import dataclass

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
# A record is about the topic only if it scores this share of the best one.
_SHARE_OF_THE_BEST = 0.4
# To find the commit that added an entry to a file, git looks for this much of its title.
_TITLE_START = 60
_AFTER_EVERY_DATE = "9"


@dataclass(frozen=True)
class Moment:
    """Something that happened to a record.

    `event` is `recorded`, `observed`, `replaced`, or `committed` for a record with no date.
    """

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
    """Return what the records about a topic say happened, in order, and what they rest on."""

    def read_history(verifier: Verifier, db: sqlite3.Connection) -> History:
        resolve.mention_unreadable(project, db)
        records = _with_their_chains(db, _about(db, topic, limit))
        moments = []
        replacing_moments = []
        replacements = []
        ids_by_source: dict[str, list[str]] = {}
        for record in records:
            first_moment = _first_moment(project, db, record)
            observations = _observations(db, record)
            moments += [first_moment, *observations]
            for moment in _replacing_moments(db, record, first_moment.date):
                replacing_moments.append(moment)
                replacements.append(Replacement(moment.record, by=record.id, date=moment.date))
            for source in _sources(db, record, observations):
                ids_by_source.setdefault(source, []).append(record.id)
        # Within one day, the replacements come last.
        moments += replacing_moments
        return History(
            topic=topic,
            timeline=sorted(moments, key=lambda moment: moment.date or _AFTER_EVERY_DATE),
            replacements=replacements,
            sources=[Source(source, ids) for source, ids in ids_by_source.items()],
            records=[views.record(verifier, db, record) for record in records],
        )

    return views.read(project, read_history)


def _about(db: sqlite3.Connection, topic: str, limit: int) -> list[IndexedRecord]:
    """Return the records that score near the best, and have half of the topic's words if any do."""
    hits = rank.ranked(db, Question(db, topic), Filter(retired=True), limit)
    if not hits:
        return []
    least_score = max(hit.text_score for hit in hits) * _SHARE_OF_THE_BEST
    half_the_words = (len(terms.words(topic)) + 1) // 2
    most_words_held = max(len(hit.evidence.words) for hit in hits)
    fewest_words = min(half_the_words, most_words_held)
    records = []
    for hit in hits:
        if hit.text_score >= least_score and len(hit.evidence.words) >= fewest_words:
            records.append(hit.record)
    return records


def _with_their_chains(db: sqlite3.Connection, records: list[IndexedRecord]) -> list[IndexedRecord]:
    """Add whatever the records replaced or were replaced by."""
    by_id = {}
    for record in records:
        for member in [*graph.superseded(db, record), record, *graph.superseding(db, record)]:
            by_id[member.id] = member
    return list(by_id.values())


def _first_moment(project: Project, db: sqlite3.Connection, record: IndexedRecord) -> Moment:
    """Return when a record was made: its own date, or else the day of the commit that added it."""
    day = record.date
    event = "recorded"
    if not day and record.is_in_this_repository:
        day = _day_committed(project, record)
        if day:
            event = "committed"
    return Moment(
        date=day,
        event=event,
        record=record.id,
        title=record.title,
        text=query.fields_of(db, record).description,
        source=None,
    )


def _day_committed(project: Project, record: IndexedRecord) -> str | None:
    if record.is_entry:
        selection = ["--no-textconv", f"-S{record.title[:_TITLE_START]}"]
    else:
        selection = ["--follow", "--diff-filter=A"]
    log = git.line(project, "log", "--format=%as", *selection, "--", git.literal(record.path))
    if not log:
        return None
    # The oldest commit comes last.
    return log[-len("YYYY-MM-DD") :]


def _observations(db: sqlite3.Connection, record: IndexedRecord) -> list[Moment]:
    moments = []
    for sighting in prose.sightings(query.body(db, record)):
        if sighting.text == "First recorded.":
            continue
        moment = Moment(
            date=sighting.day,
            event="observed",
            record=record.id,
            title=record.title,
            text=sighting.text,
            source=sighting.source,
        )
        moments.append(moment)
    return moments


def _replacing_moments(
    db: sqlite3.Connection, successor: IndexedRecord, day: str | None
) -> list[Moment]:
    """Return a moment on this day for each record that the successor supersedes."""
    moments = []
    for link in graph.links_from(db, successor):
        if link.relation != "supersedes" or not link.target_id:
            continue
        moment = Moment(
            date=day,
            event="replaced",
            record=link.target_id,
            title=link.target_title,
            text=f"by “{successor.title}”",
            source=None,
        )
        moments.append(moment)
    return moments


def _sources(
    db: sqlite3.Connection, record: IndexedRecord, observations: list[Moment]
) -> list[str]:
    """Return a record's own sources, its citations and its observations' sources, once each."""
    sources = query.fields_of(db, record).sources
    sources += [str(citation) for citation in record.cites]
    sources += [moment.source for moment in observations if moment.source]
    return list(dict.fromkeys(sources))
