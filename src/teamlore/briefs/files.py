"""The records that cite, mention or cover some files, most important first."""

import sqlite3
from collections.abc import Collection, Iterator

from teamlore.briefs.freshness import FreshnessChecker
from teamlore.index import query, rank, references
from teamlore.index.indexed import IndexedRecord
from teamlore.model import globs

_WEIGHTS = {"cites": 0.3, "mentions": 0.2, "covers": 0.1}
_URGENT = 0.6


class Tie:
    def __init__(self, row: IndexedRecord, relation: str, target: str, trust: float) -> None:
        self.row = row
        self.relation = relation
        self.target = target
        self.score = round(
            _URGENT * (row.severity != "standard") + _WEIGHTS[relation] + 0.1 * trust, 3
        )


def concerning(code: FreshnessChecker, db: sqlite3.Connection, files: Collection[str]) -> list[Tie]:
    ties: dict[str, Tie] = {}
    for row, relation, target in _ties(code, db, files):
        if row.id not in ties:
            ties[row.id] = Tie(row, relation, target, rank.trust(code.freshness(row)))
    by_id = [ties[record] for record in sorted(ties)]
    return sorted(
        by_id, key=lambda t: (t.row.reach != "mounted", t.score, t.row.date or ""), reverse=True
    )


def _ties(
    code: FreshnessChecker, db: sqlite3.Connection, files: Collection[str]
) -> Iterator[tuple[IndexedRecord, str, str]]:
    for file in files:
        yield from ((found.record, "cites", file) for found in references.to(db, "cites", file))
    for row in _perhaps_moved(code, db, files):
        yield from (
            (row, "cites", verdict.path) for verdict in code.verdicts(row) if verdict.path in files
        )
    for file in files:
        parts = file.split("/")
        for ending in ("/".join(parts[start:]) for start in range(len(parts))):
            rows = [found.record for found in references.to(db, "mentions", ending)]
            if rows and (ending == file or _can_only_mean(code, ending, file)):
                yield from ((row, "mentions", file) for row in rows)
    for found in references.of_kind(db, "covers"):
        if covered := next((file for file in files if globs.covers(found.target, file)), None):
            yield found.record, "covers", covered


def _perhaps_moved(
    code: FreshnessChecker, db: sqlite3.Connection, files: Collection[str]
) -> list[IndexedRecord]:
    """A hook cannot check every citation, so it follows the moves that an earlier command found."""
    if code.is_thorough:
        return query.cited(db)
    if not references.has_citations(db):
        return []
    return [
        found.record
        for file in files
        for old in code.verifier.known_to_have_left(file)
        for found in references.to(db, "cites", old)
    ]


def _can_only_mean(code: FreshnessChecker, ending: str, file: str) -> bool:
    """A hook cannot list the repository, so it takes `a/b.py` on trust and leaves out a bare `b.py`."""
    return code.verifier.tree.file_meant(ending) == file if code.is_thorough else "/" in ending
