"""Records as callers see them. Each attribute is a JSON field, and the fields are public."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from teamlore.briefs.freshness import FreshnessChecker
from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.index import current, graph, query, snippet
from teamlore.index.indexed import IndexedRecord
from teamlore.model import citation
from teamlore.model.errors import TeamloreError
from teamlore.system.project import Project

Result = TypeVar("Result")


@dataclass(frozen=True)
class Citation:
    """`now` is where the code is today, written as for `--cite`. `reason` explains any state but `holds`."""

    path: str
    symbol: str | None
    lines: str | None
    state: str
    now: str | None
    reason: str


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
    citations: list[Citation]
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


def read(
    project: Project,
    use: Callable[[Verifier, sqlite3.Connection], Result],
    seconds: float = verify.WHILE_SEARCHING,
) -> Result:
    """Runs `use` on one snapshot of the records and one of the code."""

    def with_code(db: sqlite3.Connection) -> Result:
        with Verifier(project, seconds) as code:
            return use(code, db)

    return current.read(project, with_code)


def record(code: Verifier, db: sqlite3.Connection, row: IndexedRecord) -> Record:
    fields: dict[str, Any] = query.fields(db, row)
    return Record(
        **{name: fields[name] for name in Record.__dataclass_fields__ if name in fields},
        freshness=FreshnessChecker(code.project, code).freshness(row),
        citations=[_citation(cited, code.verdict(cited, row.path)) for cited in row.cites],
        superseded_by=[later.id for later in graph.successors(db, row)],
        disputed=graph.is_disputed(db, row),
    )


def _citation(cited: citation.Citation, verdict: citation.Verdict) -> Citation:
    return Citation(
        cited.path,
        cited.symbol or None,
        cited.lines or None,
        verdict.state,
        verdict.now,
        verdict.reason,
    )


def hit(code: Verifier, db: sqlite3.Connection, row: IndexedRecord, text: str, score: float) -> Hit:
    """The snippet is always the hit's own text, never that of a record it replaced."""
    shown = record(code, db, row)
    return Hit(
        **vars(shown),
        score=round(score, 3),
        snippet=snippet.snippet(query.body(db, row), shown.title, text)
        or shown.description
        or shown.title,
        replaces=[Replaced(old.id, old.title) for old in graph.replaced(code.project, db, row)],
    )


def is_delivered(project: Project, shown: Record) -> bool:
    return shown.review == "approved" or not project.settings.only_approved


def refuse_undelivered(project: Project, shown: Record) -> None:
    if not is_delivered(project, shown):
        message = (
            f"{shown.id} is {shown.review}, and this team gives its agents only approved records."
        )
        raise TeamloreError(
            "unapproved", message, f"Propose its approval with: teamlore confirm {shown.id}"
        )
