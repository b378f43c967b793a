"""What records say about each other: links, supersession, index keywords, and approval by merge."""

import contextlib
import posixpath
import re
import sqlite3
from collections import defaultdict

from teamlore.index import database, listing, query, rows, terms
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts import shelves
from teamlore.layouts.contract import layout_of
from teamlore.model import names
from teamlore.model.errors import Unreadable
from teamlore.model.record import WOULD_SUPERSEDE
from teamlore.model.shelf import Mount, Shelf
from teamlore.system.clone import Clone
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely


def settle(
    project: Project, db: sqlite3.Connection, found: listing.Listing, synced: list[Mount]
) -> None:
    """Of the mounts, only those in `synced` can have changed."""
    on_shelves = {shelf.name: shelf for shelf in found.shelves}
    db.execute("UPDATE links SET relation = 'supersedes' WHERE relation = ?", (WOULD_SUPERSEDE,))
    # Where only the old record names its successor, the successor gets the link that it lacks, on line 0.
    db.execute("DELETE FROM links WHERE relation = 'supersedes' AND line = 0")
    _resolve_links(db, on_shelves, query.OF_THE_PROJECT)
    _resolve_links(db, on_shelves, "reach = 'personal'")
    for mount in synced:
        # `;` is the character after `:`.
        its_own = f"id > '{mount.name}:' AND id < '{mount.name};'"
        _resolve_links(db, on_shelves, its_own)
        db.execute(
            f"UPDATE records SET review = coalesce(?, stated_review) WHERE {its_own}",
            ("approved" if mount.is_merged else None,),
        )
    db.execute(
        "INSERT INTO links SELECT DISTINCT later.n, 'supersedes', old.id, 0, 0, old.id FROM links AS said"
        " JOIN records AS old USING (n) JOIN records AS later ON later.id = said.resolved"
        " WHERE said.relation = 'superseded_by' AND later.n != old.n AND NOT EXISTS"
        " (SELECT 1 FROM links WHERE n = later.n AND relation = 'supersedes' AND resolved = old.id)"
    )
    _update_keywords(db)
    database.set_meta(db, "records", str(db.execute("SELECT count(*) FROM records").fetchone()[0]))
    db.execute(
        f"UPDATE records SET review = stated_review WHERE {query.OF_THE_PROJECT} AND review != stated_review"
    )
    if found.merged:
        _approve_merged(project, db, found.merged, on_shelves)
    _retire_the_replaced(db)


def _retire_the_replaced(db: sqlite3.Connection) -> None:
    """A draft retires nothing, and only an approved record retires an approved one."""
    db.execute(
        """
        UPDATE links SET relation = ? WHERE relation = 'supersedes' AND EXISTS (
            SELECT 1 FROM records AS later, records AS old
            WHERE later.n = links.n AND old.id = links.resolved AND old.stated_status != 'deprecated'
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


def _resolve_links(db: sqlite3.Connection, on_shelves: dict[str, Shelf], repository: str) -> None:
    """Among the records that meet the condition `realm`. The project's may also name a mounted one by its id."""
    by_path = dict(db.execute(f"SELECT path, id FROM records WHERE {repository} AND NOT is_entry"))
    ids = {record for (record,) in db.execute(f"SELECT id FROM records WHERE {repository}")}
    by_name: defaultdict[str, list[str]] = defaultdict(list)
    for record in ids:
        stem = names.folded(re.split("[/:]", record)[-1])
        for name in {stem, re.sub(r"^\d{4}-\d\d-\d\d-", "", stem)}:
            by_name[name].append(record)
        if number := re.match(r"(?:adr-?)?0*(\d{1,6})-(?!\d\d-)", stem):
            by_name[f"{record.partition(':')[0]}:adr-{number[1]}"].append(record)
    links = db.execute(
        f"SELECT links.rowid AS link, * FROM records CROSS JOIN links USING (n) WHERE {repository}"
    )
    changes = []
    for link in links:
        shelf, target = on_shelves[link["shelf"]], link["target"]
        if link["by_path"]:
            root = shelf.clone if isinstance(shelf, Mount) else "."
            bases = (posixpath.dirname(link["path"]), shelf.folder, root)[target.startswith("/") :]
            found = [by_path.get(posixpath.normpath(f"{base or '.'}/{target}")) for base in bases]
        else:
            name = target.removesuffix(".md")
            namesakes = by_name.get(names.folded(name)) or by_name.get(
                names.folded(shelf.id_of(name)), []
            )
            # A copy on another shelf has the same name, and is not the one that is meant.
            namesakes = [
                other for other in namesakes if other.startswith(f"{shelf.name}:")
            ] or namesakes
            found = [
                shelf.id_of(name),
                name,
                by_path.get(f"{name}.md"),
                *namesakes[: len(namesakes) == 1],
            ]
            if shelf.repository:
                found.append(
                    shelf.id_of(name.partition(":")[2])
                )  # At home the shelf has another name.
        resolved = next((record for record in found if record in ids), None)
        if (
            not resolved
            and not shelf.repository
            and (row := query.by_id(db, target))
            and row.is_mounted
        ):
            resolved = target
        if resolved == link["id"] and link["relation"] == "supersedes":
            resolved = None
        if resolved != link["resolved"]:
            changes.append((resolved, link["link"]))
    db.executemany("UPDATE links SET resolved = ? WHERE rowid = ?", changes)


def _update_keywords(db: sqlite3.Connection) -> None:
    listed = "SELECT n, path, keywords FROM records WHERE keywords != '' OR path IN (SELECT target FROM keywords)"
    for n, path, indexed in db.execute(listed).fetchall():
        if (keywords := rows.keywords_for(db, path)) != indexed:
            db.execute("UPDATE records SET keywords = ? WHERE n = ?", (keywords, n))
            db.execute(
                "UPDATE search SET keywords = ? WHERE rowid = ?", (terms.for_index(keywords), n)
            )
            for table in ("vectors", "signs"):
                db.execute(f"DELETE FROM {table} WHERE n = ?", (n,))


def _approve_merged(
    project: Project, db: sqlite3.Connection, commit: str, on_shelves: dict[str, Shelf]
) -> None:
    by_file: defaultdict[str, list[IndexedRecord]] = defaultdict(list)
    for record in query.where(db, "reach = 'project' AND review != 'approved'", order="path"):
        by_file[record.path].append(record)
    paths = list(by_file)
    for path, group in by_file.items():
        if shelves.has_json_halves(on_shelves[group[0].shelf]):
            paths.append(shelves.other_half(path))
    blobs = Clone(project).contents(commit, paths)
    for path, group in by_file.items():
        shelf = on_shelves[group[0].shelf]
        text, twin = (
            decode_loosely(blobs.get(path)),
            decode_loosely(blobs.get(shelves.other_half(path))),
        )
        (indexed_hash,) = db.execute("SELECT hash FROM files WHERE path = ?", (path,)).fetchone()
        same = (
            group if path in blobs and rows.content_hash(shelf, text, twin) == indexed_hash else []
        )
        if not same and group[0].is_entry:
            # A new entry in a file takes nothing from those that were merged.
            with contextlib.suppress(Unreadable):
                then = {
                    (r.raw.text or r.raw.json_half, r.body)
                    for r in layout_of(shelf).read(path, text, twin).records
                }
                same = [
                    row for row in group if (query.whole_text(db, row), query.body(db, row)) in then
                ]
        db.executemany(
            "UPDATE records SET review = 'approved' WHERE n = ?", ((row.number,) for row in same)
        )
