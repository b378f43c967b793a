"""One record whole, with its links in both directions and its history."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from teamlore.citations import verify
from teamlore.citations.code_diff import code_diff
from teamlore.citations.verify import Verifier
from teamlore.constraints import catches
from teamlore.index import current, faults, graph, query
from teamlore.index.episodes import IndexedEpisode
from teamlore.index.indexed import IndexedLink, IndexedRecord
from teamlore.lookup import episodes, git_answers, resolve, views
from teamlore.lookup.following import Follower, PlacedLink
from teamlore.model.errors import TeamloreError
from teamlore.model.record import CONSTRAINTS
from teamlore.store import event_totals
from teamlore.system import git
from teamlore.system.project import Project

_MOST_COMMITS = 20
_MOST_CATCHES = 8
# The hash, day, author and subject, with a unit separator between them.
_LOG_FORMAT = "--format=%h%x1f%as%x1f%an%x1f%s"


@dataclass(frozen=True)
class Link:
    """`record` and `title` are None where `target`, the link as written, names no record."""

    relation: str
    record: str | None
    title: str | None
    target: str


@dataclass(frozen=True)
class Commit:
    commit: str
    date: str
    author: str
    subject: str


@dataclass(frozen=True)
class FullCitation(views.Citation):
    """`diff` leads from the cited code to today's, if that differs and git has the old version."""

    diff: str | None


@dataclass(frozen=True)
class FullRecord(views.Record):
    body: str
    stale_after: str | None
    applies_when: str
    outcome: str
    paths: list[str]
    errors: list[str]
    forbid: list[str]
    require: list[str]
    forbid_command: list[str]
    changes_with: list[str]
    sources: list[str]
    frequency: int
    last_seen: str | None
    links: list[Link]
    backlinks: list[Link]
    history: list[Commit]
    last_delivered: str | None
    catches: int
    last_caught: str | None

    @property
    def constraints(self) -> list[tuple[str, str]]:
        """Return the key and the text of each constraint."""
        return [(kind, text) for kind in CONSTRAINTS for text in getattr(self, kind)]


@dataclass(frozen=True)
class Delivery:
    """The records that an agent asked for, and an error for each one that it does not get."""

    records: list[FullRecord]
    failures: list[TeamloreError]


class Deliveries(NamedTuple):
    """`latest` has the last few of all the `times`, newest first."""

    times: int
    latest: list[event_totals.Occasion]


def show(project: Project, name: str) -> FullRecord:
    """Return the record with this id, path or unique ending of an id, or else such an episode."""

    def read_record(verifier: Verifier, db: sqlite3.Connection) -> FullRecord:
        return _full_record(verifier, db, resolve.one(project, db, name))

    try:
        return views.read(project, read_record, verify.WHILE_LISTING)
    except TeamloreError as error:
        if error.code != "not-found":
            raise
        episode = episodes.find(project, name)
        if episode is None:
            raise
    return _full_episode(episode)


def for_agent(project: Project, names: Sequence[str]) -> Delivery:
    """Return those of the named records that an agent may read. It is an error if all fail."""
    records = []
    failures = []
    for name in names:
        try:
            record = show(project, name)
            views.refuse_undelivered(project, record)
            records.append(record)
        except TeamloreError as error:
            failures.append(error)
    if failures and not records:
        raise failures[0]
    return Delivery(records, failures)


def deliveries(project: Project, record: str) -> Deliveries:
    """Return how often a hook in this clone gave the record to an agent, and the last times."""
    with event_totals.read(project, holding=[record]) as counted:
        times = counted.of_record("delivery", record).times
        return Deliveries(times, counted.latest("delivery", record))


def recent_catches(project: Project, record: FullRecord) -> list[event_totals.Occasion]:
    """Return the last times that the record stopped an agent in this clone, newest first."""
    if not record.catches:
        return []
    latest = current.read(project, lambda db: catches.latest(project, db, record.id))
    return latest[:_MOST_CATCHES]


def _full_record(verifier: Verifier, db: sqlite3.Connection, record: IndexedRecord) -> FullRecord:
    project = verifier.project
    for finding in faults.every(db):
        if finding.record == record.id:
            project.notify(f"{finding.path}:{finding.line}: " + finding.message)
    view = _with_diffs(verifier, record, views.record(verifier, db, record))
    fields = query.fields_of(db, record)
    caught = catches.by_record(project, db).get(record.id, event_totals.RecordSum())
    return FullRecord(
        **vars(view),
        body=query.body(db, record),
        stale_after=record.stale_after,
        applies_when=fields.applies_when,
        outcome=fields.outcome,
        paths=fields.paths,
        errors=fields.errors,
        forbid=fields.forbid,
        require=fields.require,
        forbid_command=fields.forbid_command,
        changes_with=fields.changes_with,
        sources=fields.sources,
        frequency=record.frequency,
        last_seen=record.last_seen,
        links=_outgoing(verifier, db, record),
        backlinks=_incoming(db, record),
        history=_history(project, record),
        last_delivered=_last_delivered(project, record),
        catches=caught.times,
        last_caught=caught.last_at or None,
    )


def _full_episode(episode: IndexedEpisode) -> FullRecord:
    return FullRecord(
        **vars(episodes.as_record(episode)),
        body=episodes.timeline(episode),
        stale_after=None,
        applies_when="",
        outcome="",
        paths=[],
        errors=[],
        forbid=[],
        require=[],
        forbid_command=[],
        changes_with=[],
        sources=[],
        frequency=1,
        last_seen=None,
        links=[],
        backlinks=[],
        history=[],
        last_delivered=None,
        catches=0,
        last_caught=None,
    )


def _with_diffs(verifier: Verifier, record: IndexedRecord, view: views.Record) -> views.Record:
    """Return the view with a `FullCitation` in place of each citation."""
    citations: list[views.Citation] = []
    for stored, checked in zip(record.cites, view.citations, strict=True):
        diff = code_diff(verifier, stored, record.path)
        citations.append(FullCitation(**vars(checked), diff=diff))
    return replace(view, citations=citations)


def _outgoing(verifier: Verifier, db: sqlite3.Connection, record: IndexedRecord) -> list[Link]:
    """Return the links to records and the broken ones, but none to a file such as an index."""
    links = []
    follower = Follower(db, verifier.tree)
    for link in graph.links_from(db, record):
        if link.target_id or not _leads_to_another_file(follower, link):
            title = link.target_title or None
            links.append(Link(link.relation, link.target_id, title, link.target))
    return _distinct(links)


def _leads_to_another_file(follower: Follower, link: IndexedLink) -> bool:
    shelf = follower.shelf_of(link.source.path)
    return follower.follow(PlacedLink.of(link, shelf)).path is not None


def _incoming(db: sqlite3.Connection, record: IndexedRecord) -> list[Link]:
    links = []
    for link in graph.links_to(db, record):
        links.append(Link(link.relation, link.source.id, link.source.title, link.target))
    return _distinct(links)


def _distinct(links: list[Link]) -> list[Link]:
    """Drop repeats. A relation that is written as a Markdown link is one link, not two."""
    related = {link.record or link.target for link in links if link.relation != "links_to"}
    distinct = {}
    for link in links:
        other_end = link.record or link.target
        if link.relation != "links_to" or other_end not in related:
            distinct[link.relation, other_end] = link
    return list(distinct.values())


def _history(project: Project, record: IndexedRecord) -> list[Commit]:
    """Return the latest commits that changed the record's file."""
    if not record.is_in_this_repository and not record.is_a_rule:
        return []
    # Only the ids are kept: a subject may hold a secret, and short ids grow with the clone.
    ids = git_answers.recall(
        project,
        inputs=lambda: ["show", record.path],
        ask_git=lambda: _commits_that_changed(project, record.path),
    )
    if not ids:
        return []
    log = git.run(project, "log", "-z", "--no-walk=unsorted", _LOG_FORMAT, *ids, "--")
    commits = []
    for entry in git.fields(log):
        commit, date, author, subject = entry.split("\x1f", 3)
        commits.append(Commit(commit, date, author, subject))
    return commits


def _commits_that_changed(project: Project, path: str) -> list[str]:
    options = ("-z", "--follow", f"-n{_MOST_COMMITS}", "--format=%H")
    return git.fields(git.run(project, "log", *options, "--", git.literal(path)))


def _last_delivered(project: Project, record: IndexedRecord) -> str | None:
    newest_first = deliveries(project, record.id).latest
    if not newest_first:
        return None
    return newest_first[0].at
