"""Every line of every record that holds a text, ignoring case."""

import sqlite3
from dataclasses import dataclass

from teamlore.citations.verify import Verifier
from teamlore.index import query
from teamlore.index.query import Filter
from teamlore.lookup import resolve, views
from teamlore.model import limits, names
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
    needle = names.folded(text[: limits.QUERY_CHARACTERS])

    def matches(code: Verifier, db: sqlite3.Connection) -> Matches:
        resolve.mention_unreadable(project, db)
        found = []
        for row in sorted(
            filter(wanted.admits, query.records(db)), key=lambda row: (row.path, row.line)
        ):
            whole = query.whole_text(db, row)
            if needle.strip() and needle in names.folded(whole):
                numbered = enumerate(whole.split("\n"), row.line)
                if lines := [
                    Line(number, line) for number, line in numbered if needle in names.folded(line)
                ]:
                    found.append((row, lines))
        hits = [
            LineHit(**vars(views.hit(code, db, row, text, 1.0)), lines=lines)
            for row, lines in found[:limit]
        ]
        return Matches(
            hits, sum(len(lines) for _, lines in found), len({row.path for row, _ in found})
        )

    return views.read(project, matches)
