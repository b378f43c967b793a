"""From a request to a brief. Both are plain data, because a hook may hand the work to a child process."""

import sqlite3
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence

from teamlore.briefs import relevance, wording
from teamlore.briefs.freshness import FreshnessChecker
from teamlore.index import graph, query, rank, references
from teamlore.index.indexed import IndexedRecord
from teamlore.system.project import Project

MOST_FOR_A_PROMPT = 3
# Under every host's cap, which is about 10,000 characters or 2,500 tokens, with room for a second brief.
_MOST_TOKENS_AT_THE_START = 1600
MOST_TOKENS_LATER = 700
_DETAIL = {"start": 140, "prompt": 220, "files": 220, "error": 500, "gate": 700}


class Request:
    """`kind` is `start`, `prompt`, `files`, `error` or `gate`. `seen` holds the `mark` of each record to leave out."""

    def __init__(
        self,
        kind: str,
        budget: int,
        text: str = "",
        paths: Sequence[str] = (),
        seen: Collection[str] = (),
    ):
        self.kind = kind
        self.budget = budget
        self.text = text
        self.paths = list(paths)
        self.seen = list(seen)


class Brief:
    """`lines` maps each chosen record's id to its line, in order. `total` counts the live records."""

    def __init__(self, lines: dict[str, str], omitted: int, total: int) -> None:
        self.lines = lines
        self.omitted = omitted
        self.total = total

    def text(self, kind: str) -> str:
        return wording.framed(kind, list(self.lines.values()), self.omitted, self.total)


def budget_for(project: Project, kind: str) -> int:
    if kind == "start":
        return min(project.settings.start_budget, _MOST_TOKENS_AT_THE_START)
    return min(project.settings.brief_budget, MOST_TOKENS_LATER)


def mark(name: str) -> str:
    """A short stand-in for any name, safe as a file's."""
    data = name.encode(errors="replace")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def compose(code: FreshnessChecker, db: sqlite3.Connection, request: Request) -> Brief:
    """Whole lines while they fit the budget, most important first."""
    seen = set(request.seen)
    allowed = query.Filter().as_delivered(code.project)
    found = _once_each(filter(allowed.admits, _candidates(code, db, request, allowed)))
    wanted = {row.id: row for row in found if mark(row.id) not in seen}
    lines: dict[str, str] = {}
    longest = _DETAIL[request.kind]
    if (
        request.kind == "gate"
    ):  # There is one refusal, so it shares its room among all of the file's records.
        longest = max(0, min(longest, (request.budget * 7 // 2 - 280) // max(1, len(wanted)) - 200))
    for row in wanted.values():
        detail = _detail(db, row, request.kind)
        # Before giving up on the first record, try it with less detail, so that a small budget still says something.
        for length in (longest, *(() if lines else (120, 0))):
            line = wording.line(code, db, row, detail if length else "", length)
            if (
                wording.tokens(
                    wording.framed(request.kind, [*lines.values(), line], len(wanted), 0)
                )
                <= request.budget
            ):
                lines[row.id] = line
                break
        else:
            if lines:
                break
    total = query.count_live(db) * (request.kind == "start")
    return Brief(lines, len(wanted) - len(lines), total)


def _once_each(rows: Iterable[IndexedRecord]) -> Iterator[IndexedRecord]:
    """Many repositories may hold the same text."""
    texts = set()
    for row in rows:
        if row.reach != "mounted" or row.exact_key not in texts:
            yield row
        texts.add(row.exact_key)


def _detail(db: sqlite3.Connection, row: IndexedRecord, kind: str) -> str:
    """At an error or a refusal the remedy matters, and that is in the body."""
    description = str(query.fields(db, row)["description"])
    body = query.body(db, row).removeprefix(f"# {row.title}").strip()
    if kind == "start" or (kind in ("prompt", "files") and len(body) > _DETAIL[kind]):
        return description
    return body if description[:20] in body.replace("**", "") else f"{description} {body}"


def _candidates(
    code: FreshnessChecker, db: sqlite3.Connection, request: Request, allowed: query.Filter
) -> Iterator[IndexedRecord]:
    if request.kind == "prompt":
        hits = [
            one.hit for one in relevance.considered(db, request.text, allowed) if one.is_relevant
        ]
        hits.sort(key=lambda hit: -hit.score * rank.trust(code.freshness(hit.row)))
        yield from [*_once_each(hit.row for hit in hits)][:MOST_FOR_A_PROMPT]
    elif request.kind == "error":
        yield from _explaining(db, request.text)
    else:
        from teamlore.briefs import files  # Not needed for a prompt.

        ties = files.concerning(code, db, request.paths)
        if request.kind == "gate" and code.project.settings.gate == "critical":
            ties = [
                tie for tie in ties if tie.relation == "cites" and tie.row.severity != "standard"
            ]
        rows = [tie.row for tie in ties]
        if request.kind == "start":
            rows[:0] = query.urgent(db)
            rows += query.conventions(db)
            rows += query.open_todos(db)
        yield from sorted(rows, key=_is_mounted)


def _is_mounted(row: IndexedRecord) -> bool:
    return bool(row.reach == "mounted")


def _explaining(db: sqlite3.Connection, output: str) -> Iterator[IndexedRecord]:
    """The most specific match first. An error that a replaced record names leads to its successor."""
    known = references.to_errors(db)
    if not known:
        return
    from teamlore.index import errors

    form = errors.form(output)
    matches = [reference for reference in known if reference.target in form]
    matches.sort(key=lambda match: (match.record.is_mounted, -len(match.target)))
    for match in matches:
        if match.record.is_retired:
            yield from graph.successors(db, match.record)
        else:
            yield match.record
