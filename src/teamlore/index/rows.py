"""Turns one file into its rows of the index."""

import contextlib
import json
import os
import sqlite3

from teamlore.index import errors, faults, listing, terms
from teamlore.layouts import capabilities, shelves
from teamlore.layouts.contract import Reading, layout_of
from teamlore.markdown import prose
from teamlore.model import names
from teamlore.model.errors import Unreadable
from teamlore.model.finding import Finding
from teamlore.model.record import StoredRecord
from teamlore.model.shelf import Shelf
from teamlore.system.project import Project
from teamlore.system.text import decode

_KEPT_APART = ("body", "links", "cites", "mentions", "raw", "text_key", "exact_key")
_NOT_READ = {
    listing.LINK: (
        "symlink",
        "Symbolic links are not followed.",
        "Put the file or folder itself here.",
    ),
    listing.SPECIAL: ("unreadable", "This is not a regular file.", "Remove it from the shelf."),
    listing.CLOSED: ("unreadable", "This folder cannot be listed.", "Check its permissions."),
    listing.OTHER_ENDING: ("unreadable", "Only files that end in .md are records.", "Rename it."),
    listing.BAD_NAME: ("bad-encoding", "The file's name is not UTF-8.", "Rename it."),
}


def load(
    project: Project, db: sqlite3.Connection, path: str, found: listing.Listing, stamp: str
) -> None:
    """Replaces the file's rows, unless it would read the same."""
    shelf, content = shelves.holder(found.shelves, path), ""
    try:
        if shelf is None or found.stamps[path] == listing.LOG:
            reading = Reading(role="log" if shelf else "skipped")
        else:
            text, twin = _text(project, shelf, path, found), _twin(project, shelf, path, found)
            content = content_hash(shelf, text, twin)
            if db.execute(
                "UPDATE files SET stamp = ? WHERE path = ? AND hash = ?", (stamp, path, content)
            ).rowcount:
                return
            prose.refuse_conflict_markers("" if path.endswith(".json") else text)
            reading = layout_of(shelf).read(path, text, twin)
    except FileNotFoundError:
        reading = Reading()
    except Unreadable as error:
        # A folder that is only read may hold anything, and should not fail a check for that.
        level = (
            "error"
            if shelf and capabilities.of(shelf).is_writable and not shelf.repository
            else "warning"
        )
        reading = Reading(
            findings=[Finding(error.code, level, None, path, error.line, str(error))],
            role="unreadable",
        )
    forget(db, path)
    db.execute(
        "INSERT INTO files VALUES (?, ?, ?, ?)",
        (path, stamp, content, None if reading.records else reading.role),
    )
    faults.add(db, reading.findings)
    db.executemany(
        "INSERT INTO keywords VALUES (?, ?, ?)", ((path, *row) for row in reading.keywords)
    )
    for record in reading.records:
        assert shelf
        _insert(db, record, shelf)


def content_hash(shelf: Shelf, text: str, twin: str = "") -> str:
    return names.short_hash(shelf.name, shelf.layout, shelf.folder, text, twin)


def _twin(project: Project, shelf: Shelf, path: str, found: listing.Listing) -> str:
    if shelves.has_json_halves(shelf) and shelves.other_half(path) in found.stamps:
        with contextlib.suppress(Unreadable, FileNotFoundError):
            return _text(project, shelf, shelves.other_half(path), found)
    return ""


def forget(db: sqlite3.Connection, path: str) -> None:
    for (n,) in db.execute("SELECT n FROM records WHERE path = ?", (path,)).fetchall():
        db.execute("DELETE FROM search WHERE rowid = ?", (n,))
        for table in ("contents", "links", "refs", "vectors", "signs", "records"):
            db.execute(f"DELETE FROM {table} WHERE n = ?", (n,))
    for table in ("files", "keywords", "findings"):
        db.execute(f"DELETE FROM {table} WHERE path = ?", (path,))
    db.execute("DELETE FROM meta WHERE key = 'settled'")


def keywords_for(db: sqlite3.Connection, path: str) -> str:
    rows = db.execute(
        "SELECT DISTINCT words FROM keywords WHERE target = ? ORDER BY words", (path,)
    )
    return " ".join(words for (words,) in rows)


def _text(project: Project, shelf: Shelf, path: str, found: listing.Listing) -> str:
    limit = capabilities.of(shelf).most_bytes
    if found.stamps[path] in _NOT_READ:
        code, message, hint = _NOT_READ[found.stamps[path]]
        raise Unreadable(1, message, hint, code)
    if path in found.unfinished:
        return decode(found.unfinished[path])
    try:
        with open(project.at(path), "rb") as file:
            data = file.read(min(os.fstat(file.fileno()).st_size, limit) + 1)
    except FileNotFoundError:
        raise
    except OSError as error:
        raise Unreadable(
            1, f"{error.strerror}.", "Check the file's permissions.", "unreadable"
        ) from None
    if len(data) > limit:
        raise Unreadable(
            1,
            f"The file is over the limit of {limit >> 20} MiB.",
            "Split it into several records.",
            "too-large",
        )
    return decode(data)


def _insert(db: sqlite3.Connection, record: StoredRecord, shelf: Shelf) -> None:
    keywords, raw = keywords_for(db, record.path), record.raw
    n = db.execute(
        f"INSERT INTO records VALUES (NULL{', ?' * 25})",
        (
            *(record.id, record.path, record.shelf, record.type, record.title, record.date),
            "\n".join(map(names.folded, record.tags)),
            *(record.status, record.status, record.review, record.review),
            record.text_key,
            record.exact_key,
            keywords,
            json.dumps(record.cites),
            *(record.stale_after, record.severity, record.finished),
            *(raw.line, raw.is_entry, record.frequency, record.occasions, record.last_seen),
            *(record.approved_on, shelf.reach),
        ),
    ).lastrowid
    fields = {name: value for name, value in vars(record).items() if name not in _KEPT_APART}
    text = raw.text or raw.json_half
    at = text.rfind(record.body)
    head, tail = (text[:at], text[at + len(record.body) :]) if at >= 0 else (text, None)
    db.execute(
        "INSERT INTO contents VALUES (?, ?, ?, ?, ?)",
        (n, json.dumps(fields), head, record.body, tail),
    )
    links = [(n, link.relation, link.target, link.by_path, link.line) for link in record.links]
    db.executemany("INSERT INTO links VALUES (?, ?, ?, ?, ?, NULL)", links)
    refs = [("covers", glob, 0) for glob in record.paths]
    if not shelf.repository:
        refs += [("mentions", *mention) for mention in record.mentions]
        refs += [("cites", path, 0) for path in dict.fromkeys(cited.path for cited in record.cites)]
    refs += [("error", pattern, 0) for pattern in map(errors.pattern, record.errors) if pattern]
    db.executemany("INSERT INTO refs VALUES (?, ?, ?, ?)", ((n, *tie) for tie in refs))
    summary = (
        *(
            record.description,
            record.applies_when,
            record.type,
            *record.tags,
            *record.errors,
            *record.paths,
        ),
        *map(str, record.cites),
        raw.section,
        terms.name_words(record.id, record.title),
    )
    body = "\n".join((record.body, *record.sources))
    db.execute(
        "INSERT INTO search (rowid, title, summary, keywords, body) VALUES (?, ?, ?, ?, ?)",
        (n, *map(terms.for_index, (record.title, "\n".join(summary), keywords, body))),
    )
