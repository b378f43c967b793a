"""Turns one file into its rows of the index."""

import dataclasses
import json
import os
import sqlite3

from teamlore.index import errors, listing, terms
from teamlore.layouts.contract import Reading, layout_of
from teamlore.model import limits, names
from teamlore.model.errors import Unreadable
from teamlore.model.finding import Finding
from teamlore.model.record import Record
from teamlore.model.shelf import Shelf
from teamlore.system.project import Project
from teamlore.system.text import decode

_NOT_READ = {
    listing.LINK: ("symlink", "Symbolic links are not followed.", "Put the file or folder itself here."),
    listing.SPECIAL: ("unreadable", "This is not a regular file.", "Remove it from the shelf."),
    listing.CLOSED: ("unreadable", "This folder cannot be listed.", "Check its permissions."),
    listing.OTHER_ENDING: ("unreadable", "Only files that end in .md are records.", "Rename it."),
    listing.BAD_NAME: ("bad-encoding", "The file's name is not UTF-8.", "Rename it."),
}


def load(project: Project, db: sqlite3.Connection, shelf: Shelf, path: str, found: listing.Listing) -> str:
    """Replaces the file's rows unless its text is the same, and returns the text's hash."""
    content = text = ""
    try:
        text = _text(project, path, found)
        content = names.short_hash(text)
        if db.execute("SELECT 1 FROM files WHERE path = ? AND hash = ?", (path, content)).fetchone():
            return content
        reading = layout_of(shelf).read(shelf, path, text)
    except FileNotFoundError:
        reading = Reading()
    except Unreadable as error:
        reading = Reading(findings=[Finding(error.code, "error", None, path, error.line, str(error))])
    forget(db, path)
    db.executemany("INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?, ?)", map(dataclasses.astuple, reading.findings))
    db.executemany("INSERT INTO keywords VALUES (?, ?, ?)", ((path, *row) for row in reading.keywords))
    for record in reading.records:
        _insert(db, record, text)
    return content


def forget(db: sqlite3.Connection, path: str) -> None:
    for (n,) in db.execute("SELECT n FROM records WHERE path = ?", (path,)).fetchall():
        db.execute("DELETE FROM search WHERE rowid = ?", (n,))
        for table in ("contents", "links", "ties", "vectors", "signs", "records"):
            db.execute(f"DELETE FROM {table} WHERE n = ?", (n,))
    for table in ("files", "keywords", "findings"):
        db.execute(f"DELETE FROM {table} WHERE path = ?", (path,))
    db.execute("DELETE FROM meta WHERE key = 'settled'")


def keywords_for(db: sqlite3.Connection, path: str) -> str:
    rows = db.execute("SELECT DISTINCT words FROM keywords WHERE target = ? ORDER BY words", (path,))
    return " ".join(words for (words,) in rows)


def _text(project: Project, path: str, found: listing.Listing) -> str:
    if found.stamps[path] in _NOT_READ:
        code, message, hint = _NOT_READ[found.stamps[path]]
        raise Unreadable(1, message, hint, code)
    if path in found.unfinished:
        return decode(found.unfinished[path])
    try:
        with open(project.at(path), "rb") as file:
            data = file.read(min(os.fstat(file.fileno()).st_size, limits.RECORD_BYTES) + 1)
    except FileNotFoundError:
        raise
    except OSError as error:
        raise Unreadable(1, f"{error.strerror}.", "Check the file's permissions.", "unreadable") from None
    if len(data) > limits.RECORD_BYTES:
        raise Unreadable(1, "The file is over the limit of 1 MiB.", "Split it into several records.", "too-large")
    return decode(data)


def _insert(db: sqlite3.Connection, record: Record, text: str) -> None:
    keywords = keywords_for(db, record.path)
    n = db.execute(
        "INSERT INTO records VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            *(record.id, record.path, record.shelf, record.type, record.title, record.date),
            "\n".join(map(names.folded, record.tags)),
            *(record.status, record.status, record.review, record.review),
            names.text_key(record.title, record.body),
            keywords,
            json.dumps(record.cites),
            *(record.stale_after, record.severity, record.finished),
        ),
    ).lastrowid
    fields = {name: value for name, value in vars(record).items() if name not in ("body", "links", "cites", "mentions")}
    head = text[: text.rfind(record.body)]
    db.execute("INSERT INTO contents VALUES (?, ?, ?, ?)", (n, json.dumps(fields), head, record.body))
    links = [(n, link.relation, link.target, link.by_path, link.line) for link in record.links]
    db.executemany("INSERT INTO links VALUES (?, ?, ?, ?, ?, NULL)", links)
    ties = [*(("mentions", *mention) for mention in record.mentions), *(("covers", glob, 0) for glob in record.paths)]
    ties += [("cites", path, 0) for path in dict.fromkeys(cited.path for cited in record.cites)]
    ties += [("error", pattern, 0) for pattern in map(errors.pattern, record.errors) if pattern]
    db.executemany("INSERT INTO ties VALUES (?, ?, ?, ?)", ((n, *tie) for tie in ties))
    summary = (
        *(record.description, record.applies_when, record.type, *record.tags, *record.errors, *record.paths),
        *map(str, record.cites),
        terms.name_words(record.id, record.title),
    )
    body = "\n".join((record.body, *record.sources))
    db.execute(
        "INSERT INTO search (rowid, title, summary, keywords, body) VALUES (?, ?, ?, ?, ?)",
        (n, *map(terms.for_index, (record.title, "\n".join(summary), keywords, body))),
    )
