"""What records say about each other: links, supersession, index keywords, and approval by merge."""

import posixpath
import re
import sqlite3
from collections import defaultdict

from teamlore.index import database, rows, terms
from teamlore.layouts.shelves import shelves
from teamlore.model import names
from teamlore.model.shelf import Shelf
from teamlore.system import git
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely


def settle(project: Project, db: sqlite3.Connection, merged: str) -> None:
    _resolve_links(db, {shelf.name: shelf for shelf in shelves(project)})
    db.execute("UPDATE records SET status = stated_status WHERE status != stated_status")
    db.execute(
        "UPDATE records SET status = 'deprecated'"
        " WHERE id IN (SELECT resolved FROM links WHERE relation = 'supersedes')"
    )
    _update_keywords(db)
    database.set_meta(db, "records", str(db.execute("SELECT count(*) FROM records").fetchone()[0]))
    db.execute("UPDATE records SET review = stated_review WHERE review != stated_review")
    if merged:
        _approve_merged(project, db, merged)


def _resolve_links(db: sqlite3.Connection, on_shelves: dict[str, Shelf]) -> None:
    by_path = dict(db.execute("SELECT path, id FROM records"))
    by_name: defaultdict[str, list[str]] = defaultdict(list)
    for record in by_path.values():
        stem = names.folded(re.split("[/:]", record)[-1])
        for name in {stem, re.sub(r"^\d{4}-\d\d-\d\d-", "", stem)}:
            by_name[name].append(record)
    ids = set(by_path.values())
    links = db.execute("SELECT links.rowid AS link, * FROM links JOIN records USING (n)")
    changes = []
    for link in links:
        shelf, target = on_shelves[link["shelf"]], link["target"]
        if link["by_path"]:
            bases = (posixpath.dirname(link["path"]), shelf.folder, ".")[target.startswith("/") :]
            found = [by_path.get(posixpath.normpath(f"{base}/{target}")) for base in bases]
        else:
            name = target.removesuffix(".md")
            namesakes = by_name.get(names.folded(name), [])
            found = [shelf.id_of(name), name, by_path.get(f"{name}.md"), *namesakes[: len(namesakes) == 1]]
        resolved = next((record for record in found if record in ids), None)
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
            db.execute("UPDATE search SET keywords = ? WHERE rowid = ?", (terms.for_index(keywords), n))
            for table in ("vectors", "signs"):
                db.execute(f"DELETE FROM {table} WHERE n = ?", (n,))


def _approve_merged(project: Project, db: sqlite3.Connection, commit: str) -> None:
    waiting = db.execute("SELECT n, path, hash FROM records JOIN files USING (path) WHERE review != 'approved'")
    records = waiting.fetchall()
    for (n, _, content), data in zip(records, git.blobs(project, [f"{commit}:{r[1]}" for r in records]), strict=True):
        if data is not None and names.short_hash(decode_loosely(data)) == content:
            db.execute("UPDATE records SET review = 'approved' WHERE n = ?", (n,))
