"""Reads a source: parses it, compares it with memory, and queues what memory lacks."""

import hashlib
import os
import sqlite3
from dataclasses import dataclass, field

from teamlore.index import current
from teamlore.model import limits, visible
from teamlore.model.errors import TeamloreError
from teamlore.model.gap import Gap, is_a_url
from teamlore.model.messages import Message
from teamlore.sources import (
    attendees,
    drift,
    durable,
    formats,
    named_files,
    new_gaps,
    recurrence,
    repeated,
    unknown_names,
    watchlist,
)
from teamlore.sources.claims import Memory
from teamlore.sources.drift import Pair
from teamlore.sources.durable import DurableStatement
from teamlore.sources.mentions import Mention, mentions_in
from teamlore.sources.mentions.artifacts import ARTIFACT_KINDS
from teamlore.sources.repository import Repository
from teamlore.sources.statements import Statement, clean, statements_in
from teamlore.system import sparse
from teamlore.system.project import Project

# A reading reports at most this many pairs, unless it is given another limit or finds more drift.
USUAL_PAIRS = 12
# One source gives at most this many gaps, besides its drift.
_MOST_GAPS = 100
_MOST_STATEMENTS = 20
_DIGEST_CHARACTERS = 8


@dataclass
class Reading:
    """This is what one source showed.

    `queued` counts the new entries. `omitted` counts what is past its limit.
    """

    source: str
    note: str
    drift: list[Pair]
    compare: list[Pair]
    artifacts: list[Gap] = field(default_factory=list)
    entities: list[Gap] = field(default_factory=list)
    statements: list[DurableStatement] = field(default_factory=list)
    queued: int = 0
    omitted: int = 0


@dataclass(frozen=True)
class _Source:
    """This is a parsed source. `digest` is of its words, and `path` is "" unless it is a file."""

    name: str
    path: str
    digest: str
    statements: list[Statement]
    mentions: list[Mention]


def of_file(
    project: Project, typed: str, name: str | None = None, limit: int = USUAL_PAIRS
) -> Reading:
    """Read the file at a path that the user typed."""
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
    except FileNotFoundError as error:
        sparse.refuse_at(project, location)
        raise _cannot_open("not-found", typed, location, error) from None
    except OSError as error:
        raise _cannot_open("unreadable", typed, location, error) from None
    path = project.relative(location) or os.path.basename(location)
    return read(project, name or path, data, limit, path)


def _cannot_open(code: str, typed: str, location: str, error: OSError) -> TeamloreError:
    if os.path.isdir(location):
        hint = Message("For a folder: teamlore gaps watch FOLDER")
    else:
        hint = Message("Name a file, or - for standard input.")
    return TeamloreError(code, f"{typed}: {error.strerror}.", hint)


def read(
    project: Project, name: str | None, data: bytes, limit: int = USUAL_PAIRS, path: str = ""
) -> Reading:
    """Read a source's bytes. `path` is that of the file which they came from, if any."""
    source = _parse(project, name, data, path)
    repository = Repository(project)
    reading, gaps = current.read(project, lambda db: _compare(repository, db, source, limit))
    gaps += [drift.gap_for(pair) for pair in reading.drift]
    for gap in gaps:
        gap.sources = gap.sources or [source.name]
        gap.digests = [source.digest]

    found = new_gaps.Found(gaps, recurrence.discussion_in(source.statements, source.mentions))
    try:
        gaps, reading.queued = new_gaps.enqueue(repository, found, source.name, path, reading.note)
        repeated.remember(project, reading.compare)
        attendees.remember(project, source.statements, source.digest)
        watchlist.mark_as_read(project, source.name, source.digest)
    except TeamloreError as error:
        if error.code != "read-only":
            raise
        new_gaps.keep_few_critical(gaps)
        project.notify(Message("Nothing was queued. {reason}", reason=error.message))

    muted_keys = {gap.key for gap in gaps if gap.status == "muted"}
    reading.drift = [pair for pair in reading.drift if pair.key not in muted_keys]
    for gap in gaps:
        if gap.kind in ARTIFACT_KINDS:
            reading.artifacts.append(gap)
        elif gap.kind != "drift":
            reading.entities.append(gap)
    return reading


def _parse(project: Project, name: str | None, data: bytes, path: str) -> _Source:
    document = formats.parsed(path or name or Message("The input"), data, is_piped=not path)
    statements = statements_in(document)
    if name and not path and not statements:
        raise TeamloreError(
            "empty",
            Message("No text came for {name}, so it is not marked as read.", name=name),
            Message("Check what fetched it."),
        )
    text = "\n".join(statement.text for statement in statements)
    digest = hashlib.sha256(text.encode()).hexdigest()[:_DIGEST_CHARACTERS]
    return _Source(
        name=visible.one_line(clean(name or f"input-{digest}")),
        path=path,
        digest=digest,
        statements=statements,
        mentions=attendees.left_out(project, mentions_in(document, statements), statements, digest),
    )


def _compare(
    repository: Repository, db: sqlite3.Connection, source: _Source, limit: int
) -> tuple[Reading, list[Gap]]:
    """Return a reading that has its pairs, and the gaps for what the source names."""
    project = repository.project
    memory = Memory(db, source.statements)
    conflicts, to_compare = drift.compare(
        project, memory, source.statements, source.name, source.path, with_pairs=True
    )
    gaps = unknown_names.gaps_for(
        project, memory, source.statements, source.mentions, own_names=[source.name, source.path]
    )
    to_compare = repeated.without_templates(project, to_compare)
    lacking = durable.lacking_in(memory, source.statements, conflicts)
    room = max(0, limit - len(conflicts))
    reading = Reading(
        source=source.name,
        note=drift.describe_news(memory, source.statements, conflicts),
        drift=conflicts,
        compare=to_compare[:room],
        statements=lacking[:_MOST_STATEMENTS],
        omitted=len(to_compare[room:]) + len(gaps[_MOST_GAPS:]) + len(lacking[_MOST_STATEMENTS:]),
    )

    followed = named_files.follow(repository, memory, gaps[:_MOST_GAPS], source.path)
    for pair in followed.drift:
        if not any(pair.key == reported.key for reported in reading.drift):
            reading.drift.append(pair)
    return reading, followed.gaps
