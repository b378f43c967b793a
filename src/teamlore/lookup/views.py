"""Records as callers see them. Each attribute is a JSON field, and the fields are public."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from teamlore.briefs.freshness import FreshnessChecker
from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.doubt import judge
from teamlore.index import current, graph, query, snippet
from teamlore.index.indexed import IndexedRecord
from teamlore.model import citation
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.system.project import Project

Result = TypeVar("Result")


@dataclass(frozen=True)
class Citation:
    """`now` is where the code is today, written as for `--cite`.

    `reason` explains any state but `holds`. `renamed_to` is the new citation of a symbol that is
    `missing` because it got another name.
    """

    path: str
    symbol: str | None
    lines: str | None
    state: str
    now: str | None
    reason: str
    renamed_to: str | None


@dataclass(frozen=True)
class Doubt:
    """One piece of evidence against a record. `commit` is None if the change is not committed."""

    reason: str
    path: str
    commit: str | None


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
    doubt: str
    doubts: list[Doubt]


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
    """Call `use` with one snapshot of the code and one of the records, and return its result.

    `seconds` is how long the verifier may spend on citations.
    """

    def use_with_verifier(db: sqlite3.Connection) -> Result:
        with Verifier(project, seconds) as verifier:
            return use(verifier, db)

    return current.read(project, use_with_verifier)


def record(verifier: Verifier, db: sqlite3.Connection, indexed: IndexedRecord) -> Record:
    """Return the public view of a record, with its citations checked against the code."""
    fields = query.fields_of(db, indexed)
    checker = FreshnessChecker(verifier.project, verifier)
    doubts = checker.doubts(db, indexed)
    return Record(
        id=indexed.id,
        shelf=indexed.shelf,
        path=indexed.path,
        type=indexed.type,
        title=indexed.title,
        description=fields.description,
        date=indexed.date,
        tags=fields.tags,
        severity=indexed.severity,
        status=indexed.status,
        review=indexed.review,
        freshness=checker.freshness(indexed),
        citations=[_citation(verifier, cited, indexed.path) for cited in indexed.cites],
        superseded_by=[later.id for later in graph.successors(db, indexed)],
        disputed=graph.is_disputed(db, indexed),
        doubt=judge.level(doubts),
        doubts=[Doubt(doubt.reason, doubt.path, doubt.commit) for doubt in doubts],
    )


def _citation(verifier: Verifier, cited: citation.Citation, record_path: str) -> Citation:
    verdict = verifier.verdict(cited, record_path)
    return Citation(
        path=cited.path,
        symbol=cited.symbol or None,
        lines=cited.lines or None,
        state=verdict.state,
        now=verdict.now,
        reason=verdict.reason,
        renamed_to=verdict.renamed_to,
    )


def hit(
    verifier: Verifier, db: sqlite3.Connection, indexed: IndexedRecord, text: str, score: float
) -> Hit:
    """Return the public view of a record that the query `text` found.

    The snippet is always the hit's own text, never that of a record it replaced.
    """
    view = record(verifier, db, indexed)
    best_part = snippet.snippet(query.body(db, indexed), view.title, text)
    replaced = graph.replaced(verifier.project, db, indexed)
    return Hit(
        **vars(view),
        score=round(score, 3),
        snippet=best_part or view.description or view.title,
        replaces=[Replaced(old.id, old.title) for old in replaced],
    )


def is_delivered(project: Project, view: Record) -> bool:
    """Say whether the team's settings let an agent be given this record."""
    return view.review == "approved" or not project.settings.only_approved


def refuse_undelivered(project: Project, view: Record) -> None:
    """Raise an error unless an agent may be given this record."""
    if is_delivered(project, view):
        return
    message = Message(
        "{record} is {review}, and this team gives its agents only approved records.",
        record=view.id,
        review=view.review,
    )
    hint = Message("Propose its approval with: teamlore confirm {record}", record=view.id)
    raise TeamloreError("unapproved", message, hint)
