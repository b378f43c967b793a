"""Records as callers see them. Each attribute is a JSON field, and the fields are public."""

import sqlite3
from dataclasses import dataclass
from typing import Any

from teamlore.index import query, snippet
from teamlore.index.query import Row
from teamlore.index.rank import Ranked
from teamlore.model import dates
from teamlore.system.project import Project


@dataclass(frozen=True)
class Record:
    id: str
    shelf: str
    path: str
    type: str
    title: str
    description: str
    date: str | None
    tags: list[str]
    severity: str
    status: str
    review: str
    freshness: str
    citations: list[object]
    superseded_by: list[str]
    disputed: bool


@dataclass(frozen=True)
class Replaced:
    record: str
    title: str


@dataclass(frozen=True)
class Hit(Record):
    """`score` runs from 0 to 1 and compares hits of one query only."""

    score: float
    snippet: str
    replaces: list[Replaced]


def record(project: Project, db: sqlite3.Connection, row: Row) -> Record:
    fields: dict[str, Any] = query.fields(db, row)
    expired = fields["stale_after"] and fields["stale_after"] <= dates.now()
    live = row["status"] != "deprecated"
    return Record(
        **{name: fields[name] for name in Record.__dataclass_fields__ if name in fields},
        freshness="expired" if expired else "uncited",
        citations=[],
        superseded_by=[later["id"] for later in query.successors(db, row)],
        disputed=live and any(len(query.successors(db, old)) > 1 for old in query.superseded(db, row)),
    )


def hit(project: Project, db: sqlite3.Connection, ranked: Ranked, text: str, score: float) -> Hit:
    """The snippet is always the hit's own text, never that of a record it replaced."""
    shown = record(project, db, ranked.row)
    return Hit(
        **vars(shown),
        score=round(score, 3),
        snippet=snippet.snippet(query.body(db, ranked.row), shown.title, text) or shown.description or shown.title,
        replaces=[Replaced(old["id"], old["title"]) for old in query.superseded(db, ranked.row)],
    )
