"""Compares a source with memory, and queues what memory lacks."""

import hashlib
import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from teamlore.index import current
from teamlore.model import limits, visible
from teamlore.model.errors import TeamloreError
from teamlore.model.gap import RANKS, Gap, is_a_url, key_for
from teamlore.model.messages import Message
from teamlore.sources import formats, mentions, pairing, statements, watchlist
from teamlore.sources.mentions import ARTIFACTS, Mention
from teamlore.sources.new_gaps import enqueue
from teamlore.sources.pairing import Memory
from teamlore.sources.ranking import Ranker
from teamlore.sources.repository import Repository
from teamlore.sources.statements import Statement
from teamlore.sources.wording import telling
from teamlore.system import files, sparse
from teamlore.system.project import Project

USUAL_PAIRS = 5
_MOST_GAPS, _MOST_FILES = 100, 10


@dataclass(frozen=True)
class Pair:
    """`claim` is the record's sentence. Only drift has a `kind`, and a `key` in the queue."""

    record: str
    title: str
    claim: str
    quote: str
    source: str
    kind: str | None
    key: str | None


@dataclass
class Reading:
    """`queued` counts the new entries. `omitted` counts the pairs and gaps that were past their limits."""

    source: str
    note: str
    drift: list[Pair]
    compare: list[Pair]
    artifacts: list[Gap] = field(default_factory=list)
    entities: list[Gap] = field(default_factory=list)
    queued: int = 0
    omitted: int = 0


def of_file(
    project: Project, typed: str, name: str | None = None, limit: int = USUAL_PAIRS
) -> Reading:
    if is_a_url(typed):
        raise TeamloreError(
            "needs-link",
            Message("teamlore never fetches a URL."),
            Message("Pipe its text to: teamlore read - --name URL"),
        )
    location = project.resolved(typed)
    try:
        with open(location, "rb") as file:
            data = file.read(limits.SOURCE_BYTES + 1)
    except OSError as error:
        if isinstance(error, FileNotFoundError):
            sparse.refuse_at(project, location)
        hint = (
            Message("For a folder: teamlore gaps watch FOLDER")
            if os.path.isdir(location)
            else Message("Name a file, or - for standard input.")
        )
        code = "not-found" if isinstance(error, FileNotFoundError) else "unreadable"
        raise TeamloreError(code, f"{typed}: {error.strerror}.", hint) from None
    path = project.relative(location) or os.path.basename(location)
    return read(project, name or path, data, limit, path)


def read(
    project: Project, name: str | None, data: bytes, limit: int = USUAL_PAIRS, path: str = ""
) -> Reading:
    document = formats.parsed(path or name or Message("The input"), data)
    found = statements.of(document)
    if name and not path and not found:
        raise TeamloreError(
            "empty",
            Message("No text came for {name}, so it is not marked as read.", name=name),
            Message("Check what fetched it."),
        )
    digest = hashlib.sha256("\n".join(statement.text for statement in found).encode()).hexdigest()[
        :8
    ]
    source = visible.one_line(statements.cleaned(name or f"input-{digest}"))
    named, repository = mentions.found_in(document, found), Repository(project)

    def compared(db: sqlite3.Connection) -> tuple[Reading, list[Gap]]:
        memory = Memory(db, found)
        drift, others = _pairs(project, memory, found, source, path)
        reading = Reading(
            source, _news(memory, found, drift), drift, others[: max(0, limit - len(drift))]
        )
        gaps = sorted(
            _gaps(Ranker(project, memory, found), named, (source, path)),
            key=lambda gap: RANKS.index(gap.rank),
        )
        reading.omitted = len(others) - len(reading.compare) + len(gaps[_MOST_GAPS:])
        return reading, _with_files_read(repository, memory, gaps[:_MOST_GAPS], reading, path)

    reading, gaps = current.read(project, compared)
    gaps += (_drift(pair) for pair in reading.drift)
    for gap in gaps:
        gap.sources, gap.digests = gap.sources or [source], [digest]
    try:
        gaps, reading.queued = enqueue(repository, gaps, source, path, reading.note)
        watchlist.mark_as_read(project, source, digest)
    except TeamloreError as error:
        if error.code != "read-only":
            raise
        project.notify(Message("Nothing was queued. {message}", message=error.message))
    muted = {gap.key for gap in gaps if gap.status == "muted"}
    reading.drift = [pair for pair in reading.drift if pair.key not in muted]
    reading.artifacts = [gap for gap in gaps if gap.kind in ARTIFACTS]
    reading.entities = [gap for gap in gaps if gap.kind not in (*ARTIFACTS, "drift")]
    return reading


def _pairs(
    project: Project, memory: Memory, found: list[Statement], source: str, path: str
) -> tuple[list[Pair], list[Pair]]:
    found_pairs = [
        (row, said, quote, kind, gist)
        for (row, said), quote, kind, _, gist in pairing.pairs(memory, found)
        if row.review == "approved" or not project.settings.only_approved
    ]
    made = [
        Pair(
            row.id,
            row.title,
            said.text,
            quote,
            source,
            kind,
            key_for(f"{said.text} {gist}", row.id) if kind else None,
        )
        for row, said, quote, kind, gist in found_pairs
        if row.path != path
    ]
    return [pair for pair in made if pair.kind], [pair for pair in made if not pair.kind]


def _news(memory: Memory, found: list[Statement], drift: list[Pair]) -> str:
    if drift:
        return Message(
            "It conflicts with {record}: “{quote}”",
            record=drift[0].record,
            quote=drift[0].quote[:200],
        )
    for statement in found:
        words = telling(statement.text)
        if (
            statement.asserted
            and len(words) > 2
            and all(share < 0.6 for _, share in memory.touched(words))
        ):
            return Message("New to memory: “{text}”", text=statement.text[:200])
    return Message("It says nothing new.")


def _drift(pair: Pair) -> Gap:
    note = f"{pair.record} says: “{pair.claim[:200]}”"
    why = (
        f"a changed {pair.kind}" if pair.kind not in ("negation", "reversal") else f"a {pair.kind}"
    )
    return Gap(
        pair.key or "",
        "drift",
        pair.quote,
        "drift",
        "critical",
        why,
        note,
        sources=[pair.source],
        record=pair.record,
    )


def _gaps(ranker: Ranker, named: list[Mention], own_names: tuple[str, str]) -> Iterator[Gap]:
    groups = defaultdict(list)
    for mention in named:
        groups[key_for(mention.text)].append(mention)
    for key, group in groups.items():
        first = group[0]
        if key in map(key_for, own_names) or (
            first.kind != "file" and pairing.is_known(ranker.memory.db, first.text)
        ):
            continue
        why, best = next(
            ((why, one) for one in group[:20] if (why := ranker.why_critical(one))), (None, first)
        )
        route = ranker.route(best)
        rank = (
            "critical"
            if why
            else "noise"
            if ranker.is_noise(first, route, len(group))
            else "routine"
        )
        status, note = (
            ("needs-link", Message("Named, but not read."))
            if first.kind in ARTIFACTS
            else ("pending", Message("Not in memory."))
        )
        link = first.text if first.kind == "link" else None
        yield Gap(
            key,
            first.kind,
            first.text,
            status,
            rank,
            why,
            note,
            ranker.found[best.at].text,
            route=route,
            link=link,
        )


def _with_files_read(
    repository: Repository, memory: Memory, gaps: list[Gap], reading: Reading, own: str
) -> list[Gap]:
    """What those files name in turn is not followed."""
    kept, left = [], _MOST_FILES
    for gap in gaps:
        path = repository.file(gap.kind, gap.text) if gap.kind in ("file", "document") else None
        if path and (path == own or repository.is_memory(path)):
            continue
        kept.append(gap)
        if not path:
            continue
        gap.link, gap.status, gap.note = path, "pending", Message("It is in the repository.")
        if (
            gap.rank == "noise"
            or (left := left - 1) < 0
            or (data := files.read_code(repository.project, path)) is None
        ):
            continue
        try:
            found = statements.of(
                formats.parsed(path if not path.endswith(".json") else f"{path}.txt", data)
            )
        except TeamloreError as error:
            gap.note = error.message
            continue
        drift = (
            _pairs(repository.project, memory, found, path, path)[0]
            if path.endswith(formats.ENDINGS)
            else []
        )
        reading.drift += [
            pair for pair in drift if all(pair.key != other.key for other in reading.drift)
        ]
        gap.status, gap.note = "auto-read", _news(memory, found, drift)
    return kept
