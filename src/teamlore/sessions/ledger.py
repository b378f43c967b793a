"""Every response's token counts, kept so that totals outlive the transcripts.

It is local state, not a cache. `intake.py` reads the transcripts into it.
"""

import itertools
import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from teamlore.sessions.contract import RunningTotal, Spend
from teamlore.sessions.transcript import Transcript
from teamlore.system.project import Project

# Prices change with the size of a request, at these numbers of input tokens. A request's band is
# how many of them it exceeds.
BANDS = (32_000, 128_000, 200_000, 256_000, 272_000, 512_000, 1_000_000)

# Of two reports of one response, the main conversation's wins, then the larger, and then the
# original. A response moves to another session only from a fork that had copied it.
_PUT_RESPONSE = """
    INSERT INTO usage VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT (key) DO UPDATE SET
        input = excluded.input,
        output = excluded.output,
        cache_read = excluded.cache_read,
        cache_write = excluded.cache_write,
        cache_write_1h = excluded.cache_write_1h,
        reasoning = excluded.reasoning,
        cost = excluded.cost,
        side = excluded.side,
        session = CASE WHEN copied > excluded.copied THEN excluded.session ELSE session END,
        copied = min(copied, excluded.copied)
    WHERE (
        NOT excluded.side,
        excluded.input + excluded.output + excluded.cache_read + excluded.cache_write
            + excluded.cache_write_1h + excluded.reasoning,
        NOT excluded.copied
    ) > (
        NOT side, input + output + cache_read + cache_write + cache_write_1h + reasoning, NOT copied
    )
"""
_BAND = " + ".join(f"(input + cache_read + cache_write > {size})" for size in BANDS)
# A side chain's replay of a message of the main conversation is left out.
_COUNTED = f"""
    SELECT
        session, at, coalesce(date(at), ''), model, {_BAND},
        input, output, cache_read, cache_write, cache_write_1h, reasoning, cost, side
    FROM usage
    WHERE NOT side OR message NOT IN (SELECT message FROM usage WHERE NOT side)
    ORDER BY session, at
"""
# Two sessions whose totals have one start are a parent and its fork. If the fork holds the last
# response before a checkpoint that only the parent has, it holds copies.
_COPIES_HELD_BY_FORKS = """
    SELECT DISTINCT parent.session, fork.session, parent.answered_at
    FROM checkpoints AS parent JOIN checkpoints AS fork USING (since)
    WHERE fork.session != parent.session AND parent.at < fork.at
        AND parent.forked_at = '' AND fork.forked_at = ''
        AND NOT EXISTS (
            SELECT 1 FROM checkpoints
            WHERE since = fork.since AND session = fork.session AND at <= parent.at
        )
        AND (fork.session, parent.answered_at) IN (SELECT session, at FROM usage)
    ORDER BY parent.answered_at
"""
# A settled checkpoint matters only if a later one may have counted on from it.
_CHECKPOINTS = """
    SELECT
        since, duration, at, spends, is_priced,
        answered_at, forked_at, session, coalesce(date(at), ''), is_settled
    FROM (
        SELECT *, rowid AS n, 0 AS is_settled FROM checkpoints
        UNION ALL
        SELECT *, rowid, 1 FROM settled_checkpoints WHERE since IN (SELECT since FROM checkpoints)
    )
    ORDER BY at, duration, n
"""
_SUMS = """
    SELECT
        host, id, task, day, model, band, last,
        input, output, cache_read, cache_write, cache_write_1h, reasoning, cost
    FROM (SELECT * FROM settled_sums UNION ALL SELECT * FROM sums) JOIN sessions ON n = session
"""


class Response(NamedTuple):
    """A row of the table `usage`. `session` is a number that `session_number` gave."""

    key: str
    at: str
    model: str
    input: int
    output: int
    cache_read: int
    cache_write: int
    cache_write_1h: int
    reasoning: int
    cost: float | None
    message: str
    is_side_chain: bool
    session: int
    is_copied: bool


class Counted(NamedTuple):
    """A response as it goes into the sums."""

    at: str
    day: str
    model: str
    band: int
    input: int
    output: int
    cache_read: int
    cache_write: int
    cache_write_1h: int
    reasoning: int
    cost: float | None
    is_side_chain: bool

    @property
    def tokens(self) -> int:
        return self.input + self.output + self.cache_read + self.cache_write + self.reasoning


class Checkpoint(NamedTuple):
    """A host's running total, and its place in a session.

    `answered_at` is the time of the last response before it. `forked_at` is that of the last
    response that the session copied from its parent. The ledger fills in `day`, and `is_settled`
    if what the total adds is in the sums for good.
    """

    total: RunningTotal
    answered_at: str
    forked_at: str
    session: int
    day: str = ""
    is_settled: bool = False


class Sum(NamedTuple):
    """One session's responses with one model, on one day, in one band.

    `reported_cost` is None unless the host gave their cost itself.
    """

    host: str
    session: str
    task: str | None
    day: str
    model: str
    band: int
    last_at: str
    input: int
    output: int
    cache_read: int
    cache_write: int
    cache_write_1h: int
    reasoning: int
    reported_cost: float | None


class Bookmark(NamedTuple):
    """Where the reading of a transcript stopped, and what its reader knew there."""

    position: int
    checksum: int
    state: dict[str, str]
    skipped: int


class LoggedTask(NamedTuple):
    """A task that has no transcript, as `budget log` notes it."""

    at: str
    task: str
    tier: str
    estimate: int
    status: str
    model: str | None


def remember_checkouts(project: Project, db: sqlite3.Connection) -> list[str]:
    """Note the project's checkouts, and return them with those that have since been removed."""
    roots = [root for (root,) in db.execute("SELECT root FROM roots")]
    new_roots = [root for root in project.checkouts() if root not in roots and root.isprintable()]
    for root in new_roots:
        db.execute("INSERT OR IGNORE INTO roots VALUES (?)", (root,))
    return roots + new_roots


def stamp_of(db: sqlite3.Connection, transcript: Transcript) -> str | None:
    """Return the stamp that the transcript had when it was last read, or None if it never was."""
    row = db.execute("SELECT stamp FROM files WHERE name = ?", (_name(transcript),)).fetchone()
    return str(row[0]) if row else None


def bookmark_of(db: sqlite3.Connection, transcript: Transcript) -> Bookmark | None:
    sql = "SELECT position, head, state, skipped FROM files WHERE name = ?"
    row = db.execute(sql, (_name(transcript),)).fetchone()
    if row is None:
        return None
    position, checksum, state, skipped = row
    return Bookmark(position, checksum, json.loads(state), skipped)


def put_bookmark(db: sqlite3.Connection, transcript: Transcript, bookmark: Bookmark) -> None:
    values = (
        _name(transcript),
        transcript.stamp,
        bookmark.position,
        bookmark.checksum,
        json.dumps(bookmark.state),
        bookmark.skipped,
    )
    db.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?)", values)


def _name(transcript: Transcript) -> str:
    return f"{transcript.location!a} {transcript.database_session!a}"


def skipped_lines(db: sqlite3.Connection) -> int:
    """Return how many lines of all transcripts were broken or too long."""
    (count,) = db.execute("SELECT total(skipped) FROM files").fetchone()
    return int(count)


def session_number(db: sqlite3.Connection, host: str, session: str) -> int:
    """Return the ledger's number for a session, which is added if it is new."""
    key = (host, session)
    db.execute("INSERT OR IGNORE INTO sessions (host, id) VALUES (?, ?)", key)
    (number,) = db.execute("SELECT n FROM sessions WHERE host = ? AND id = ?", key).fetchone()
    return int(number)


def name_task(db: sqlite3.Connection, session: int, task: str) -> None:
    db.execute("UPDATE sessions SET task = ? WHERE n = ?", (task, session))


def put_responses(db: sqlite3.Connection, responses: list[Response]) -> None:
    """Store the responses, and note that the sums are out of date."""
    db.execute("INSERT OR IGNORE INTO meta VALUES ('unsummed', '')")
    db.executemany(_PUT_RESPONSE, responses)


def put_checkpoint(db: sqlite3.Connection, checkpoint: Checkpoint) -> None:
    total = checkpoint.total
    values = (
        total.since,
        total.duration,
        total.at,
        json.dumps(total.spends),
        total.is_priced,
        checkpoint.answered_at,
        checkpoint.forked_at,
        checkpoint.session,
    )
    db.execute("INSERT OR IGNORE INTO checkpoints VALUES (?, ?, ?, ?, ?, ?, ?, ?)", values)


def checkpoints(db: sqlite3.Connection) -> list[Checkpoint]:
    """Return all checkpoints, in order of time."""
    found = []
    for since, duration, at, written, is_priced, *place in db.execute(_CHECKPOINTS):
        spends = {model: Spend(*counts) for model, counts in json.loads(written).items()}
        found.append(Checkpoint(RunningTotal(since, duration, at, spends, is_priced), *place))
    return found


def give_back_copies(db: sqlite3.Connection) -> None:
    """Move responses to their parent from a fork that left no sign and was read first."""
    for move in db.execute(_COPIES_HELD_BY_FORKS).fetchall():
        db.execute("UPDATE usage SET session = ? WHERE session = ? AND at <= ?", move)


def responses_by_session(db: sqlite3.Connection) -> Iterator[tuple[int, list[Counted]]]:
    """Yield each session's number with its responses, in order of time."""
    for session, rows in itertools.groupby(db.execute(_COUNTED), key=lambda row: row[0]):
        yield session, [Counted._make(row[1:]) for row in rows]


def has_stale_sums(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM meta WHERE key = 'unsummed'").fetchone() is not None


def clear_stale_sums(db: sqlite3.Connection) -> bool:
    """Delete the sums if they are out of date, and say whether they were."""
    were_stale = db.execute("DELETE FROM meta WHERE key = 'unsummed'").rowcount > 0
    if were_stale:
        db.execute("DELETE FROM sums")
    return were_stale


def put_sums(db: sqlite3.Connection, session: int, responses: Iterable[Counted]) -> None:
    groups = defaultdict(list)
    for response in responses:
        has_cost = response.cost is not None
        groups[response.day, response.model, response.band, has_cost].append(response)
    for (day, model, band, has_cost), group in groups.items():
        cost = sum(response.cost or 0 for response in group) if has_cost else None
        values = (
            *(session, day, model, band, has_cost),
            max(response.at for response in group),
            sum(response.input for response in group),
            sum(response.output for response in group),
            sum(response.cache_read for response in group),
            sum(response.cache_write for response in group),
            sum(response.cache_write_1h for response in group),
            sum(response.reasoning for response in group),
            cost,
        )
        db.execute("INSERT INTO sums VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values)


def sums(db: sqlite3.Connection) -> list[Sum]:
    return [Sum._make(row) for row in db.execute(_SUMS)]


def log(db: sqlite3.Connection, task: LoggedTask) -> None:
    db.execute("INSERT INTO logged VALUES (?, ?, ?, ?, ?, ?)", task)


def logged_tasks(db: sqlite3.Connection) -> list[LoggedTask]:
    rows = db.execute("SELECT at, task, tier, estimate, status, model FROM logged")
    return [LoggedTask._make(row) for row in rows]
