"""Drops the single responses of conversations that are long over from the ledger.

Their sums stay. So does a short hash of each response, because a fork or a rewritten transcript may
bring it again, and it must not count twice.
"""

import hashlib
import sqlite3

from teamlore.model import dates
from teamlore.sessions import ledger, ledger_file
from teamlore.system.project import Project

KEPT_DAYS = 14
# Claude Code writes its total when it exits, and that is compared with the single responses.
# A conversation that has none yet may be open in some terminal.
DAYS_TO_AWAIT_A_TOTAL = 180

_SESSIONS_THAT_ARE_OVER = """
    WITH
        answers AS (
            SELECT session, max(at) AS at FROM usage WHERE NOT side GROUP BY session
        ),
        totals AS (SELECT session, max(at) AS at FROM checkpoints GROUP BY session),
        ends AS (SELECT session, max(last) AS at FROM sums GROUP BY session)
    SELECT n FROM sessions
    JOIN ends ON ends.session = n
    LEFT JOIN answers ON answers.session = n
    LEFT JOIN totals ON totals.session = n
    WHERE ends.at != '' AND max(ends.at, coalesce(totals.at, '')) < :idle_since AND (
        host != 'claude'
        OR coalesce(answers.at, '') <= coalesce(totals.at, '')
        OR ends.at < :given_up_since
    )
"""
_SETTLE = (
    "INSERT OR IGNORE INTO settled_hashes SELECT hashed('key', key) FROM usage WHERE {over}",
    """INSERT OR IGNORE INTO settled_hashes
        SELECT hashed('message', message) FROM usage WHERE NOT side AND {over}""",
    # A band only serves to find a price, so those that have their cost are joined.
    """INSERT INTO settled_sums
        SELECT
            session, day, model, min(band), has_cost, max(last),
            sum(input), sum(output), sum(cache_read), sum(cache_write), sum(cache_write_1h),
            sum(reasoning), sum(cost)
        FROM sums WHERE {over}
        GROUP BY session, day, model, has_cost, CASE WHEN NOT has_cost THEN band END""",
    "INSERT INTO settled_checkpoints SELECT * FROM checkpoints WHERE {over} ORDER BY rowid",
    "DELETE FROM usage WHERE {over}",
    "DELETE FROM sums WHERE {over}",
    "DELETE FROM checkpoints WHERE {over}",
)
_DROP_REPEATS = (
    # A side chain may replay a message of the main conversation under a key of its own.
    """DELETE FROM usage WHERE hashed('key', key) IN settled_hashes
        OR (side AND hashed('message', message) IN settled_hashes)""",
    """DELETE FROM checkpoints WHERE EXISTS (
        SELECT 1 FROM settled_checkpoints AS old
        WHERE (old.since, old.duration, old.spends)
            = (checkpoints.since, checkpoints.duration, checkpoints.spends)
    )""",
)


def prune(project: Project) -> None:
    """Settle the project's ledger, and that of each folder that `budget` was asked to read."""
    for name in project.state_files("usage", ".sqlite"):
        with ledger_file.opened(project, name.removesuffix(".sqlite")) as db:
            _settle(db)
            _give_back_space(db)


def _settle(db: sqlite3.Connection) -> None:
    db.create_function("hashed", 2, _hashed)
    days = {
        "idle_since": dates.since(f"{KEPT_DAYS}d"),
        "given_up_since": dates.since(f"{DAYS_TO_AWAIT_A_TOTAL}d"),
    }
    with db:
        db.execute("BEGIN IMMEDIATE")
        if ledger.has_stale_sums(db):
            return  # A reading was cut short. The next one finishes it.
        db.execute(f"CREATE TEMP TABLE ended AS {_SESSIONS_THAT_ARE_OVER}", days)
        for statement in _SETTLE:
            db.execute(statement.format(over="session IN ended"))


def _give_back_space(db: sqlite3.Connection) -> None:
    """Shrink a file that is mostly empty. A little free room is soon used again."""
    (free_pages,) = db.execute("PRAGMA freelist_count").fetchone()
    (pages,) = db.execute("PRAGMA page_count").fetchone()
    if free_pages > pages / 2:
        db.execute("VACUUM")


def drop_repeats(db: sqlite3.Connection) -> None:
    """Delete what has been read again since it was settled."""
    if not db.execute("SELECT 1 FROM settled_sums").fetchone():
        return
    db.create_function("hashed", 2, _hashed)
    for statement in _DROP_REPEATS:
        db.execute(statement)


def _hashed(column: str, value: str) -> int:
    digest = hashlib.blake2b(f"{column} {value}".encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)
