"""Every line of every record that holds a text, ignoring case."""

import sqlite3
from dataclasses import dataclass

from teamlore.citations.verify import Verifier
from teamlore.index import query
from teamlore.index.indexed import IndexedRecord
from teamlore.index.query import Filter
from teamlore.lookup import resolve, views
from teamlore.model import limits, names, secrets
from teamlore.system.project import Project


@dataclass(frozen=True)
class Line:
    line: int
    text: str


@dataclass(frozen=True)
class LineHit(views.Hit):
    lines: list[Line]


@dataclass(frozen=True)
class Matches:
    """The totals count everything, also where `hits` was cut to a limit."""

    hits: list[LineHit]
    matches: int
    files: int


def grep(project: Project, text: str, wanted: Filter, limit: int | None = None) -> Matches:
    """Return the matching lines by file, without the records that a strict team withholds."""
    needle = names.folded(text[: limits.QUERY_CHARACTERS])
    allowed = wanted.as_delivered(project)

    def read_matches(verifier: Verifier, db: sqlite3.Connection) -> Matches:
        resolve.mention_unreadable(project, db)
        lines_by_record = _matching_records(db, needle, allowed)
        hits = []
        for record, lines in list(lines_by_record.items())[:limit]:
            hit = views.hit(verifier, db, record, text, score=1.0)
            hits.append(LineHit(**vars(hit), lines=lines))
        line_count = sum(len(lines) for lines in lines_by_record.values())
        paths = {record.path for record in lines_by_record}
        return Matches(hits=hits, matches=line_count, files=len(paths))

    return views.read(project, read_matches)


def _matching_records(
    db: sqlite3.Connection, needle: str, wanted: Filter
) -> dict[IndexedRecord, list[Line]]:
    if not needle.strip():
        return {}
    records = [record for record in query.records(db) if wanted.admits(record)]
    records.sort(key=lambda record: (record.path, record.line))
    lines_by_record = {}
    for record in records:
        text = query.whole_text(db, record)
        if needle not in names.folded(text):
            continue  # Most records are ruled out without going through their lines.
        lines = _matching_lines(secrets.redacted(text), record.line, needle)
        if lines:
            lines_by_record[record] = lines
    return lines_by_record


def _matching_lines(text: str, first_number: int, needle: str) -> list[Line]:
    numbered_lines = enumerate(text.split("\n"), first_number)
    return [Line(number, line) for number, line in numbered_lines if needle in names.folded(line)]
