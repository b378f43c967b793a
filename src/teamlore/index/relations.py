"""What follows for a record from other files: supersession, keywords, and approval by merge."""

import sqlite3
from collections import defaultdict

from teamlore.index import database, link_targets, query, rows, terms
from teamlore.index.indexed import IndexedRecord
from teamlore.index.listing import Listing
from teamlore.layouts.contract import layout_of
from teamlore.layouts.shelves import has_json_halves, other_half
from teamlore.model.errors import Unreadable
from teamlore.model.record import AMENDED_BY, SUPERSEDES_IN_PART, WOULD_SUPERSEDE
from teamlore.model.shelf import Mount, Shelf
from teamlore.system import git
from teamlore.system.clone import Clone
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely


def settle(project: Project, db: sqlite3.Connection, files: Listing, synced: list[Mount]) -> None:
    """Work out anew what depends on several files. Of the mounts, only `synced` have changed."""
    shelves = {shelf.name: shelf for shelf in [*files.shelves, *files.rule_shelves]}
    _reset_supersession(db)
    link_targets.resolve(db, shelves, query.OF_THE_PROJECT)
    link_targets.resolve(db, shelves, "reach = 'personal'")
    for mount in synced:
        _settle_mount(db, shelves, mount)
    db.execute("DELETE FROM unsettled")
    _add_implied_supersedes(db)
    _update_keywords(db)
    (count,) = db.execute("SELECT count(*) FROM records").fetchone()
    database.set_meta(db, "records", str(count))
    _reset_reviews(project, db, files.merged)
    if files.merged:
        _approve_merged(project, db, files.merged, shelves)
    _spare_the_amended(db)
    _retire_the_replaced(db)


def _reset_supersession(db: sqlite3.Connection) -> None:
    """Put the `supersedes` links back as their files state them."""
    db.execute(
        "UPDATE links SET relation = 'supersedes' WHERE relation IN (?, ?)",
        (WOULD_SUPERSEDE, SUPERSEDES_IN_PART),
    )
    db.execute("DELETE FROM links WHERE relation = 'supersedes' AND line = 0")


def _settle_mount(db: sqlite3.Connection, shelves: dict[str, Shelf], mount: Mount) -> None:
    on_the_mount = link_targets.repository_of(mount)
    link_targets.resolve(db, shelves, on_the_mount)
    if mount.is_merged:
        db.execute(f"UPDATE records SET review = 'approved' WHERE {on_the_mount}")
    else:
        db.execute(f"UPDATE records SET review = stated_review WHERE {on_the_mount}")


def _add_implied_supersedes(db: sqlite3.Connection) -> None:
    """Where only the old record names its successor, give the successor the link, on line 0."""
    db.execute(
        """
        INSERT INTO links
        SELECT DISTINCT later.n, 'supersedes', old.id, 0, 0, old.id, 0, NULL
        FROM links AS stated
        JOIN records AS old USING (n)
        JOIN records AS later ON later.id = stated.resolved
        WHERE stated.relation = 'superseded_by' AND later.n != old.n AND NOT EXISTS (
            SELECT 1 FROM links WHERE n = later.n AND relation = 'supersedes' AND resolved = old.id
        )
        """
    )


def _spare_the_amended(db: sqlite3.Connection) -> None:
    """Believe a record that says it is replaced only in part, whatever that successor says.

    If it names no successor, that holds for each one on its own shelf.
    """
    db.execute(
        """
        UPDATE links SET relation = ? WHERE relation = 'supersedes' AND EXISTS (
            SELECT 1 FROM records AS later, records AS old
            WHERE later.n = links.n AND old.id = links.resolved
            AND old.shelf = later.shelf AND old.stated_status != 'deprecated'
            AND (
                old.is_amended OR EXISTS (
                    SELECT 1 FROM links AS stated
                    WHERE stated.n = old.n AND stated.relation = ? AND stated.resolved = later.id
                )
            )
        )
        """,
        (SUPERSEDES_IN_PART, AMENDED_BY),
    )


def _retire_the_replaced(db: sqlite3.Connection) -> None:
    """Retire each record that another supersedes.

    A draft retires nothing, and only an approved record retires an approved one.
    """
    db.execute(
        """
        UPDATE links SET relation = ? WHERE relation = 'supersedes' AND EXISTS (
            SELECT 1 FROM records AS later, records AS old
            WHERE later.n = links.n AND old.id = links.resolved
            AND old.stated_status != 'deprecated'
            AND (
                later.stated_status = 'draft'
                OR (old.review IN ('approved', 'edited') AND later.review != 'approved')
            )
        )
        """,
        (WOULD_SUPERSEDE,),
    )
    db.execute("UPDATE records SET status = stated_status WHERE status != stated_status")
    db.execute(
        "UPDATE records SET status = 'deprecated'"
        " WHERE id IN (SELECT resolved FROM links WHERE relation = 'supersedes')"
    )


def _update_keywords(db: sqlite3.Connection) -> None:
    """Make each record searchable by the keywords that index files now list it under."""
    sql = """
        SELECT n, path, keywords FROM records
        WHERE keywords != '' OR path IN (SELECT target FROM keywords)
    """
    for number, path, old_keywords in db.execute(sql).fetchall():
        keywords = rows.keywords_for(db, path)
        if keywords == old_keywords:
            continue
        searchable = terms.for_index(keywords)
        db.execute("UPDATE records SET keywords = ? WHERE n = ?", (keywords, number))
        db.execute("UPDATE search SET keywords = ? WHERE rowid = ?", (searchable, number))
        # Keywords are part of what the vectors are made from.
        db.execute("DELETE FROM vectors WHERE n = ?", (number,))
        db.execute("DELETE FROM signs WHERE n = ?", (number,))


def _reset_reviews(project: Project, db: sqlite3.Connection, merged: str) -> None:
    """Take back the approvals by merge that may not hold at this merged commit."""
    before = database.meta(db, "merged") or ""
    if before == merged:
        return
    database.set_meta(db, "merged", merged)
    reset = (
        "UPDATE records SET review = stated_review"
        f" WHERE ({query.OF_THE_PROJECT} OR reach = 'rules') AND review != stated_review"
    )
    changed = _changed_between(project, before, merged)
    if changed is None:
        db.execute(reset)
        return
    for path in changed:
        db.execute(f"{reset} AND path IN (?, ?)", (path, other_half(path)))


def _changed_between(project: Project, old: str, new: str) -> list[str] | None:
    """Return the paths that differ between two commits, or None if git cannot tell."""
    if not old or not new or not git.commit_of(project, old):
        return None
    output = git.run(project, "diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new)
    if output is None:
        return None
    return git.fields(output)


def _approve_merged(
    project: Project, db: sqlite3.Connection, commit: str, shelves: dict[str, Shelf]
) -> None:
    """Count a record as approved if the merged commit has it just as it is now."""
    by_file: defaultdict[str, list[IndexedRecord]] = defaultdict(list)
    unapproved = "reach IN ('project', 'rules') AND review != 'approved'"
    for record in query.where(db, unapproved, order="path"):
        by_file[record.path].append(record)
    paths = list(by_file)
    for path, records in by_file.items():
        if has_json_halves(shelves[records[0].shelf]):
            paths.append(other_half(path))
    merged_files = Clone(project).contents(commit, paths)
    for records in by_file.values():
        shelf = shelves[records[0].shelf]
        for record in _unchanged_since_merge(db, shelf, records, merged_files):
            db.execute("UPDATE records SET review = 'approved' WHERE n = ?", (record.number,))


def _unchanged_since_merge(
    db: sqlite3.Connection,
    shelf: Shelf,
    records: list[IndexedRecord],
    merged_files: dict[str, bytes],
) -> list[IndexedRecord]:
    """Return those of one file's records that the merged version of the file has too."""
    path = records[0].path
    text = decode_loosely(merged_files.get(path))
    other_text = decode_loosely(merged_files.get(other_half(path)))
    (indexed_hash,) = db.execute("SELECT hash FROM files WHERE path = ?", (path,)).fetchone()
    if path in merged_files and rows.content_hash(shelf, text, other_text) == indexed_hash:
        return records
    if not records[0].is_entry:
        return []

    # A new entry in a file takes nothing from those that were merged.
    try:
        merged_entries = layout_of(shelf).read(path, text, other_text).records
    except Unreadable:
        return []
    merged_texts = {(entry.raw.text or entry.raw.json_half, entry.body) for entry in merged_entries}
    unchanged = []
    for record in records:
        if (query.whole_text(db, record), query.exact_body(db, record)) in merged_texts:
            unchanged.append(record)
    return unchanged
