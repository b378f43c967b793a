"""From a request to a brief. Both are plain data, since a hook may hand the work to a child."""

import sqlite3
import zlib
from collections.abc import Collection, Sequence

from teamlore.briefs import relevance, wording
from teamlore.briefs.freshness import FreshnessChecker
from teamlore.index import graph, query, rank, references
from teamlore.index.indexed import IndexedRecord
from teamlore.system.project import Project

_MOST_RECORDS_FOR_A_PROMPT = 3
# These stay under every host's cap, which is about 10,000 characters or 2,500 tokens,
# with room for a second brief.
_MOST_TOKENS_AT_THE_START = 1600
MOST_TOKENS_LATER = 700

# How many characters of a record's text follow its title, for each kind of request.
_DETAIL_LENGTHS = {"start": 140, "prompt": 220, "files": 220, "error": 500, "gate": 700}
# The lengths to fall back to if not even the first record fits.
_SHORTER_DETAIL_LENGTHS = (120, 0)
# The characters that a refusal sets aside for its heading, and for each line without its detail.
_GATE_HEADING_LENGTH = 280
_GATE_LINE_LENGTH = 200


class Request:
    """What a brief is wanted for.

    `kind` is `start`, `prompt`, `files`, `error` or `gate`, and `budget` is in tokens.
    `text` is the prompt or the error's output. `seen` holds the `mark` of each record to leave out.
    """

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
    """`lines` maps each chosen record's id to its line, in order.

    `omitted` counts the records that did not fit. At the start, `total` counts all live records.
    """

    def __init__(self, lines: dict[str, str], omitted: int, total: int) -> None:
        self.lines = lines
        self.omitted = omitted
        self.total = total

    def text(self, kind: str) -> str:
        """Return the brief as the agent reads it, or "" if there is nothing to say."""
        return wording.framed(kind, list(self.lines.values()), self.omitted, self.total)


def budget_for(project: Project, kind: str) -> int:
    """Return how many tokens a brief of this kind may take."""
    if kind == "start":
        return min(project.settings.start_budget, _MOST_TOKENS_AT_THE_START)
    return min(project.settings.brief_budget, MOST_TOKENS_LATER)


def mark(name: str) -> str:
    """Return a short stand-in for any name, which is safe to use as a file's name."""
    data = name.encode(errors="replace")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def compose(checker: FreshnessChecker, db: sqlite3.Connection, request: Request) -> Brief:
    """Choose the records for a request, and word as many of them as fit its budget."""
    records = _records_to_deliver(checker, db, request)
    lines = _lines_that_fit(checker, db, request, records)
    total = 0
    if request.kind == "start":
        total = query.count_live(db)
    return Brief(lines, omitted=len(records) - len(lines), total=total)


def _records_to_deliver(
    checker: FreshnessChecker, db: sqlite3.Connection, request: Request
) -> list[IndexedRecord]:
    """Return the records that apply and that the agent has not seen, most important first."""
    allowed = query.Filter().as_delivered(checker.project)
    if request.kind == "prompt":
        candidates = _for_a_prompt(checker, db, request.text, allowed)
    elif request.kind == "error":
        candidates = _for_an_error(db, request.text)
    else:
        candidates = _for_files(checker, db, request)
    admitted = [record for record in candidates if allowed.admits(record)]
    seen = set(request.seen)
    by_id = {}
    for record in _without_mounted_copies(admitted):
        if mark(record.id) not in seen:
            by_id[record.id] = record
    return list(by_id.values())


def _for_a_prompt(
    checker: FreshnessChecker, db: sqlite3.Connection, prompt: str, allowed: query.Filter
) -> list[IndexedRecord]:
    candidates = relevance.considered(db, prompt, allowed)
    hits = [candidate.hit for candidate in candidates if candidate.is_relevant]
    # Freshness takes time to check, so it counts only now, among the few relevant records.
    hits.sort(key=lambda hit: -hit.score * rank.trust(checker.freshness(hit.record)))
    records = _without_mounted_copies([hit.record for hit in hits])
    return records[:_MOST_RECORDS_FOR_A_PROMPT]


def _for_an_error(db: sqlite3.Connection, output: str) -> list[IndexedRecord]:
    """Return the records that name an error in the output, the most specific first.

    An error that a replaced record names leads to its successor.
    """
    known_errors = references.to_errors(db)
    if not known_errors:
        return []
    from teamlore.index import errors  # Not needed for a prompt.

    form = errors.form(output)
    matches = [reference for reference in known_errors if reference.target in form]
    matches.sort(key=lambda match: (match.record.is_mounted, -len(match.target)))
    records = []
    for match in matches:
        if match.record.is_retired:
            records += graph.successors(db, match.record)
        else:
            records.append(match.record)
    return records


def _for_files(
    checker: FreshnessChecker, db: sqlite3.Connection, request: Request
) -> list[IndexedRecord]:
    """Return the records about the request's files, and at the start those that always apply."""
    from teamlore.briefs import files  # Not needed for a prompt.

    matches = files.concerning(checker, db, request.paths)
    if request.kind == "gate" and checker.project.settings.gate == "critical":
        matches = [match for match in matches if match.is_urgent_citation]
    records = [match.record for match in matches]
    if request.kind == "start":
        records = query.urgent(db) + records + query.conventions(db) + query.open_todos(db)
    return sorted(records, key=lambda record: record.is_mounted)


def _without_mounted_copies(records: list[IndexedRecord]) -> list[IndexedRecord]:
    """Drop each mounted record that repeats an earlier one. Many repositories may hold one text."""
    kept = []
    texts = set()
    for record in records:
        if not record.is_mounted or record.exact_key not in texts:
            kept.append(record)
        texts.add(record.exact_key)
    return kept


def _lines_that_fit(
    checker: FreshnessChecker,
    db: sqlite3.Connection,
    request: Request,
    records: list[IndexedRecord],
) -> dict[str, str]:
    """Word the records in order, and stop at the first whole line that is over the budget."""
    lines: dict[str, str] = {}

    def fitting_line(record: IndexedRecord, lengths: list[int]) -> str | None:
        detail = _detail(db, record, request.kind)
        for length in lengths:
            line = wording.line(checker, db, record, detail, length)
            text = wording.framed(
                request.kind, [*lines.values(), line], omitted=len(records), total=0
            )
            if wording.tokens(text) <= request.budget:
                return line
        return None

    longest = _detail_length(request, len(records))
    for record in records:
        lengths = [longest]
        if not lines:
            # Try the first record with less detail too, so that a small budget says something.
            lengths += _SHORTER_DETAIL_LENGTHS
        line = fitting_line(record, lengths)
        if line is not None:
            lines[record.id] = line
        elif lines:
            break
    return lines


def _detail_length(request: Request, record_count: int) -> int:
    longest = _DETAIL_LENGTHS[request.kind]
    if request.kind != "gate":
        return longest
    # There is only one refusal, so it shares its room among all of the file's records.
    room = wording.characters(request.budget) - _GATE_HEADING_LENGTH
    share = room // max(1, record_count) - _GATE_LINE_LENGTH
    return max(0, min(longest, share))


def _detail(db: sqlite3.Connection, record: IndexedRecord, kind: str) -> str:
    """Return the text to put after a record's title.

    At an error or a refusal the remedy matters, and that is in the body.
    """
    description = query.fields_of(db, record).description
    body = query.body(db, record).removeprefix(f"# {record.title}").strip()
    if kind == "start":
        return description
    if kind in ("prompt", "files") and len(body) > _DETAIL_LENGTHS[kind]:
        return description
    if wording.repeats_description(body.replace("**", ""), description):
        return body
    return f"{description} {body}"
