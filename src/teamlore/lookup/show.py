"""One record whole, with its links in both directions and its history."""

import os
import posixpath
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from teamlore.citations import verify
from teamlore.citations.code_diff import code_diff
from teamlore.citations.verify import Verifier
from teamlore.index import faults, graph, query
from teamlore.index.indexed import IndexedLink, IndexedRecord
from teamlore.lookup import episodes, resolve, views
from teamlore.model.errors import TeamloreError
from teamlore.store import events
from teamlore.system import git
from teamlore.system.project import Project

_HISTORY = 20
_COPIED = (
    "stale_after",
    "applies_when",
    "outcome",
    "paths",
    "errors",
    "sources",
    "frequency",
    "last_seen",
)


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
    """`diff` leads from the code as it was cited to today's, where that differs and git has the old version."""

    diff: str | None


@dataclass(frozen=True)
class FullRecord(views.Record):
    body: str
    stale_after: str | None
    applies_when: str
    outcome: str
    paths: list[str]
    errors: list[str]
    sources: list[str]
    frequency: int
    last_seen: str | None
    links: list[Link]
    backlinks: list[Link]
    history: list[Commit]
    last_delivered: str | None


def show(project: Project, name: str) -> FullRecord:
    try:
        return views.read(
            project,
            lambda code, db: whole(code, db, resolve.one(project, db, name)),
            verify.WHILE_LISTING,
        )
    except TeamloreError as error:
        if error.code != "not-found" or not (episode := episodes.named(project, name)):
            raise
    empty: dict[str, Any] = {
        key: [] for key in ("paths", "errors", "sources", "links", "backlinks", "history")
    }
    empty |= dict.fromkeys(("stale_after", "last_delivered", "last_seen")) | dict.fromkeys(
        ("applies_when", "outcome"), ""
    )
    return FullRecord(**episode[0], **empty, body=episode[1], frequency=1)


def deliveries(project: Project, record: str) -> list[events.Event]:
    """Newest first, in this clone."""
    return [event for event in events.newest_first(project, record) if record in event.records]


def whole(code: Verifier, db: sqlite3.Connection, row: IndexedRecord) -> FullRecord:
    project = code.project
    for doubt in faults.every(db):
        if doubt.record == row.id:
            project.notify(f"{doubt.path}:{doubt.line}: {doubt.message}")
    fields: dict[str, Any] = query.fields(db, row)
    record = views.record(code, db, row)
    diffs = [code_diff(code, cited, row.path) for cited in row.cites]
    cites = [
        FullCitation(**vars(cited), diff=diff)
        for cited, diff in zip(record.citations, diffs, strict=True)
    ]
    shown: dict[str, Any] = vars(record) | {"citations": cites}
    return FullRecord(
        **shown,
        **{name: fields[name] for name in _COPIED},
        body=query.body(db, row),
        links=_outgoing(project, db, row),
        backlinks=_incoming(db, row),
        history=_history(project, row.path) if row.reach == "project" else [],
        last_delivered=next((event.at for event in deliveries(project, row.id)), None),
    )


def _is_meant_for_a_record(project: Project, row: IndexedRecord, link: IndexedLink) -> bool:
    """Not so a working link to some other Markdown file, such as the project's docs."""
    if link.target_id or not link.by_path:
        return True
    return not os.path.exists(project.at(posixpath.join(posixpath.dirname(row.path), link.target)))


def _outgoing(project: Project, db: sqlite3.Connection, row: IndexedRecord) -> list[Link]:
    links = []
    for link in graph.links_from(db, row):
        if _is_meant_for_a_record(project, row, link):
            links.append(
                Link(link.relation, link.target_id, link.target_title or None, link.target)
            )
    return _distinct(links)


def _incoming(db: sqlite3.Connection, row: IndexedRecord) -> list[Link]:
    links = graph.links_to(db, row)
    return _distinct(
        Link(link.relation, link.source.id, link.source.title, link.target) for link in links
    )


def _distinct(links: Iterable[Link]) -> list[Link]:
    found = {(link.relation, link.record or link.target): link for link in links}
    # A relation that is written as a Markdown link is one link, not two.
    typed = {name for relation, name in found if relation != "links_to"}
    return [
        link
        for (relation, name), link in found.items()
        if relation != "links_to" or name not in typed
    ]


def _history(project: Project, path: str) -> list[Commit]:
    layout = "--format=%h%x1f%as%x1f%an%x1f%s"
    log = git.run(
        project, "log", "-z", "--follow", f"-n{_HISTORY}", layout, "--", git.literal(path)
    )
    return [Commit(*entry.split("\x1f", 3)) for entry in git.fields(log)]
