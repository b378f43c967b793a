"""Reads the links between records, and follows the chains of `supersedes`."""

import sqlite3

from teamlore.index import query
from teamlore.index.indexed import RECORD_COLUMNS, IndexedLink, IndexedRecord
from teamlore.system.project import Project

_SELECT_LINKS = """
    SELECT n, relation, target, by_path, resolved, links.line AS link_line,
        (SELECT title FROM records AS other WHERE other.id = resolved) AS target_title
    FROM links JOIN records USING (n)
    WHERE (resolved NOT NULL OR NOT is_doubtful)
"""
# One step along a chain of `supersedes`, in each direction.
_TO_LATER = "SELECT records.id FROM chain JOIN links ON resolved = chain.id JOIN records USING (n)"
_TO_EARLIER = (
    "SELECT resolved FROM chain JOIN records ON records.id = chain.id JOIN links USING (n)"
)


def _links(db: sqlite3.Connection, condition: str, *values: object) -> list[IndexedLink]:
    # A record's own columns are read once, since it may have a hundred thousand links.
    has_such_a_link = f"n IN (SELECT n FROM links JOIN records USING (n) WHERE {condition})"
    sources = {record.number: record for record in query.where(db, has_such_a_link, *values)}
    sql = f"{_SELECT_LINKS} AND {condition} ORDER BY id, link_line, links.rowid"
    return [IndexedLink(sources[row["n"]], row) for row in db.execute(sql, values)]


def links_from(db: sqlite3.Connection, record: IndexedRecord) -> list[IndexedLink]:
    return _links(db, "links.n = ?", record.number)


def links_to(db: sqlite3.Connection, record: IndexedRecord) -> list[IndexedLink]:
    return _links(db, "resolved = ?", record.id)


def links_in_the_project(db: sqlite3.Connection) -> list[IndexedLink]:
    """Return the links that the records inside this repository have."""
    return _links(db, "reach = 'project'")


def links_between_records(db: sqlite3.Connection) -> list[IndexedLink]:
    """Return the links that lead to a record."""
    return _links(db, "resolved NOT NULL")


def links_with_relation(db: sqlite3.Connection, relation: str) -> list[IndexedLink]:
    """Return the links of one relation that lead to a record."""
    return _links(db, "relation = ? AND resolved NOT NULL", relation)


def superseded_and_gone(db: sqlite3.Connection) -> list[str]:
    """Return the target of each `supersedes` that names no record."""
    sql = "SELECT target FROM links WHERE resolved IS NULL AND relation = 'supersedes'"
    return [target for (target,) in db.execute(sql)]


def every_superseded(db: sqlite3.Connection) -> list[IndexedRecord]:
    """Return the records that another one supersedes, by type and newest first."""
    condition = "id IN (SELECT resolved FROM links WHERE relation = 'supersedes')"
    return query.where(db, condition, order="type, date DESC, id")


def successors(db: sqlite3.Connection, record: IndexedRecord) -> list[IndexedRecord]:
    """Return the live records at the end of each chain that supersedes this one."""
    return [later for later in superseding(db, record) if not later.is_retired]


def is_disputed(db: sqlite3.Connection, record: IndexedRecord) -> bool:
    """Say whether another live record replaces something that this one does."""
    if record.is_retired:
        return False
    return any(len(successors(db, old)) > 1 for old in superseded(db, record))


def superseding(db: sqlite3.Connection, record: IndexedRecord) -> list[IndexedRecord]:
    """Return the records that supersede this one, directly or through others."""
    if not record.is_retired:
        return []
    return _chain(db, record, _TO_LATER)


def superseded(db: sqlite3.Connection, record: IndexedRecord) -> list[IndexedRecord]:
    """Return the records that this one supersedes, directly or through others."""
    # Most supersede nothing, and this is far quicker to ask than a chain.
    sql = "SELECT 1 FROM links WHERE relation = 'supersedes' AND n = ?"
    if not db.execute(sql, (record.number,)).fetchone():
        return []
    return _chain(db, record, _TO_EARLIER)


def replaced(
    project: Project, db: sqlite3.Connection, record: IndexedRecord
) -> list[IndexedRecord]:
    """Return the records that this one supersedes, as far as an agent may be told."""
    earlier = superseded(db, record)
    if project.settings.only_approved:
        return [old for old in earlier if old.is_approved]
    return earlier


def _chain(db: sqlite3.Connection, record: IndexedRecord, step: str) -> list[IndexedRecord]:
    """Return the records that repeating a step leads to, newest first."""
    sql = f"""
        WITH RECURSIVE chain (id) AS (SELECT ?1 UNION {step} WHERE relation = 'supersedes')
        SELECT {RECORD_COLUMNS} FROM chain CROSS JOIN records USING (id)
        WHERE id != ?1 ORDER BY date DESC, id
    """
    return [IndexedRecord(row) for row in db.execute(sql, (record.id,))]
