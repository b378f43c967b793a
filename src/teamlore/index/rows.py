"""Turns one file into its rows of the index."""

import contextlib
import dataclasses
import json
import os
import sqlite3

from teamlore.index import errors, faults, link_names, listing, redaction, terms
from teamlore.index.listing import Listing
from teamlore.layouts import capabilities, shelves
from teamlore.layouts.contract import Reading, layout_of
from teamlore.markdown import prose
from teamlore.model import globs, names
from teamlore.model.errors import Unreadable
from teamlore.model.finding import Finding
from teamlore.model.messages import Message
from teamlore.model.record import CONSTRAINTS, StoredRecord
from teamlore.model.shelf import RULES, Shelf
from teamlore.system.project import Project
from teamlore.system.text import decode

# These have columns or tables of their own, and are left out of the JSON in `contents.fields`.
_STORED_ELSEWHERE = (
    "body",
    "links",
    "cites",
    "mentions",
    "raw",
    "text_key",
    "exact_key",
    "aliases",
    "is_amended",
)
_MEBIBYTE = 1 << 20
# The code, message and hint for each word that the listing has in place of a stamp.
_NOT_READ = {
    listing.LINK: (
        "symlink",
        Message("Symbolic links are not followed."),
        Message("Put the file or folder itself here."),
    ),
    listing.SPECIAL: (
        "unreadable",
        Message("This is not a regular file."),
        Message("Remove it from the shelf."),
    ),
    listing.CLOSED: (
        "unreadable",
        Message("This folder cannot be listed."),
        Message("Check its permissions."),
    ),
    listing.OTHER_ENDING: (
        "unreadable",
        Message("Only files that end in .md are records."),
        Message("Rename it."),
    ),
    listing.BAD_NAME: (
        "bad-encoding",
        Message("The file's name is not UTF-8."),
        Message("Rename it."),
    ),
}


def load(project: Project, db: sqlite3.Connection, path: str, files: Listing, stamp: str) -> None:
    """Replace a file's rows. If the file would read the same, only its stamp is updated."""
    shelf = files.holder(path)
    if shelf is None:
        _replace_file(db, path, stamp, "", Reading(role="skipped"))
        return
    if files.stamps[path] in (listing.LOG, listing.UNREAD):
        _replace_file(db, path, stamp, "", Reading(role=files.stamps[path]))
        return

    file_hash = ""
    try:
        text = _read_text(project, shelf, path, files)
        other_text = _read_other_half(project, shelf, path, files)
        file_hash = content_hash(shelf, text, other_text)
        restamp = "UPDATE files SET stamp = ? WHERE path = ? AND hash = ?"
        if db.execute(restamp, (stamp, path, file_hash)).rowcount:
            return
        reading = _read(shelf, path, text, other_text)
    except FileNotFoundError:
        reading = Reading()
    except Unreadable as error:
        reading = Reading(findings=[_finding(shelf, path, error)], role="unreadable")
    _replace_file(db, path, stamp, file_hash, reading)
    if shelf.reach == RULES:
        db.execute("UPDATE files SET has_rules = 1 WHERE path = ?", (path,))
    for record in reading.records:
        _insert(db, record, shelf)


def _read(shelf: Shelf, path: str, text: str, other_text: str) -> Reading:
    """Read a file. Records that two branches have both confirmed are read despite the conflict."""
    try:
        if not path.endswith(".json"):
            prose.refuse_conflict_markers(text)
    except Unreadable as error:
        if shelf.reach == RULES:
            raise
        from teamlore.layouts import rival_confirmations  # Few files are in conflict.

        reading = rival_confirmations.read(shelf, path, text, other_text)
        if reading is None:
            raise
        # A finding that names a record does not count as a skipped file.
        conflict = dataclasses.replace(_finding(shelf, path, error), record=reading.records[0].id)
        return dataclasses.replace(reading, findings=[conflict, *reading.findings])
    return layout_of(shelf).read(path, text, other_text)


def forget(db: sqlite3.Connection, path: str) -> None:
    """Delete all that the index has from one file."""
    for (number,) in db.execute("SELECT n FROM records WHERE path = ?", (path,)).fetchall():
        db.execute("DELETE FROM search WHERE rowid = ?", (number,))
        _unsettle(db, number)
        for table in ("contents", "links", "names", "refs", "vectors", "signs", "records"):
            db.execute(f"DELETE FROM {table} WHERE n = ?", (number,))
    for table in ("files", "keywords", "findings"):
        db.execute(f"DELETE FROM {table} WHERE path = ?", (path,))
    db.execute("DELETE FROM meta WHERE key = 'settled'")


def _unsettle(db: sqlite3.Connection, number: int) -> None:
    """Note that the links from and to this record have to be resolved again."""
    db.execute("INSERT OR IGNORE INTO unsettled SELECT name FROM names WHERE n = ?", (number,))


def content_hash(shelf: Shelf, text: str, other_text: str) -> str:
    """Hash all that decides how a file is read. `other_text` is that of its other half, if any."""
    return names.short_hash(shelf.name, shelf.layout, shelf.folder, text, other_text)


def keywords_for(db: sqlite3.Connection, path: str) -> str:
    """Return the keywords under which index files list this file."""
    sql = "SELECT DISTINCT words FROM keywords WHERE target = ? ORDER BY words"
    return " ".join(words for (words,) in db.execute(sql, (path,)))


def _read_text(project: Project, shelf: Shelf, path: str, files: Listing) -> str:
    """Return a file's text, or raise `Unreadable` with the reason why there is none."""
    if files.stamps[path] in _NOT_READ:
        code, message, hint = _NOT_READ[files.stamps[path]]
        raise Unreadable(1, message, hint, code)
    if path in files.unfinished:
        return decode(files.unfinished[path])

    limit = capabilities.of(shelf).most_bytes
    try:
        with open(project.at(path), "rb") as file:
            size = os.fstat(file.fileno()).st_size
            data = file.read(min(size, limit) + 1)
    except FileNotFoundError:
        raise
    except OSError as error:
        hint = Message("Check the file's permissions.")
        raise Unreadable(1, f"{error.strerror}.", hint, "unreadable") from None
    if len(data) > limit:
        message = Message("The file is over the limit of {limit} MiB.", limit=limit // _MEBIBYTE)
        raise Unreadable(1, message, Message("Split it into several records."), "too-large")
    return decode(data)


def _read_other_half(project: Project, shelf: Shelf, path: str, files: Listing) -> str:
    """Return the text of a Markdown file's JSON half or the reverse, or "" if there is none."""
    if shelves.has_json_halves(shelf) and shelves.other_half(path) in files.stamps:
        with contextlib.suppress(Unreadable, FileNotFoundError):
            return _read_text(project, shelf, shelves.other_half(path), files)
    return ""


def _finding(shelf: Shelf, path: str, error: Unreadable) -> Finding:
    # A folder that is only read may hold anything, and should not fail a check for that.
    level = "warning"
    if capabilities.of(shelf).is_writable and not shelf.repository:
        level = "error"
    return Finding(
        code=error.code, level=level, record=None, path=path, line=error.line, message=str(error)
    )


def _replace_file(
    db: sqlite3.Connection, path: str, stamp: str, file_hash: str, reading: Reading
) -> None:
    """Forget a file, and store what was read from it apart from its records."""
    forget(db, path)
    role = None if reading.records else reading.role
    db.execute("INSERT INTO files VALUES (?, ?, ?, ?, 0)", (path, stamp, file_hash, role))
    faults.add(db, reading.findings)
    keyword_rows = [(path, target, words) for target, words in reading.keywords]
    db.executemany("INSERT INTO keywords VALUES (?, ?, ?)", keyword_rows)


def _insert(db: sqlite3.Connection, record: StoredRecord, shelf: Shelf) -> None:
    keywords = keywords_for(db, record.path)
    shown = redaction.shown(record)
    number = _insert_record(db, shown, shelf, keywords)
    _insert_contents(db, number, record, shown)
    _insert_links(db, number, record)
    _insert_names(db, number, record)
    _insert_references(db, number, record, shelf)
    _insert_search_text(db, number, shown, keywords)


def _insert_record(
    db: sqlite3.Connection, record: StoredRecord, shelf: Shelf, keywords: str
) -> int:
    """Add the row in `records`, and return the record's number."""
    values = {
        "id": record.id,
        "path": record.path,
        "shelf": record.shelf,
        "type": record.type,
        "title": record.title,
        "date": record.date,
        "tags": "\n".join(names.folded(tag) for tag in record.tags),
        "stated_status": record.status,
        "status": record.status,
        "stated_review": record.review,
        "review": record.review,
        "text_key": record.text_key,
        "exact_key": record.exact_key,
        "keywords": keywords,
        "cites": json.dumps(record.cites),
        "stale_after": record.stale_after,
        "severity": record.severity,
        "finished": record.finished,
        "line": record.raw.line,
        "is_entry": record.raw.is_entry,
        "frequency": record.frequency,
        "occasions": record.occasions,
        "last_seen": record.last_seen,
        "approved_on": record.approved_on,
        "reach": shelf.reach,
        "is_amended": record.is_amended,
    }
    columns = ", ".join(values)
    placeholders = ", ".join("?" for _ in values)
    sql = f"INSERT INTO records ({columns}) VALUES ({placeholders})"
    number = db.execute(sql, list(values.values())).lastrowid
    assert number is not None
    return number


def _insert_contents(
    db: sqlite3.Connection, number: int, record: StoredRecord, shown: StoredRecord
) -> None:
    fields = {name: value for name, value in vars(shown).items() if name not in _STORED_ELSEWHERE}
    text = record.raw.text or record.raw.json_half
    # Keep the text around the body, so that the body is stored only once.
    head = text
    tail = None
    body_start = text.rfind(record.body)
    if body_start >= 0:
        head = text[:body_start]
        tail = text[body_start + len(record.body) :]
    redacted_body = None if shown.body == record.body else shown.body
    values = (number, json.dumps(fields), head, record.body, tail, redacted_body)
    db.execute("INSERT INTO contents VALUES (?, ?, ?, ?, ?, ?)", values)


def _insert_links(db: sqlite3.Connection, number: int, record: StoredRecord) -> None:
    links = []
    for link in record.links:
        stated = (link.relation, link.target, link.by_path, link.line, link.is_doubtful)
        links.append((number, *stated, link_names.of_link(link)))
    db.executemany("INSERT INTO links VALUES (?, ?, ?, ?, ?, NULL, ?, ?)", links)


def _insert_names(db: sqlite3.Connection, number: int, record: StoredRecord) -> None:
    rough_names = [(number, name) for name in link_names.of_record(record)]
    db.executemany("INSERT INTO names VALUES (?, ?)", rough_names)
    _unsettle(db, number)


def _insert_references(
    db: sqlite3.Connection, number: int, record: StoredRecord, shelf: Shelf
) -> None:
    references = [(number, "covers", glob, 0) for glob in globs.without_exceptions(record.paths)]
    references += [(number, "alias", alias, 0) for alias in record.aliases]
    for kind in CONSTRAINTS:
        references += [(number, kind, text, 0) for text in getattr(record, kind)]
    # A path in a personal or mounted record does not mean a file of this project.
    if not shelf.repository:
        for path, line in record.mentions:
            references.append((number, "mentions", path, line))
        for path in dict.fromkeys(citation.path for citation in record.cites):
            references.append((number, "cites", path, 0))
    for error in record.errors:
        pattern = errors.pattern(error)
        if pattern:
            references.append((number, "error", pattern, 0))
    db.executemany("INSERT INTO refs VALUES (?, ?, ?, ?)", references)


def _insert_search_text(
    db: sqlite3.Connection, number: int, record: StoredRecord, keywords: str
) -> None:
    summary = [record.description, record.applies_when, record.type]
    summary += record.tags
    summary += record.errors
    summary += globs.without_exceptions(record.paths)
    summary += [*record.forbid, *record.require, *record.forbid_command]
    summary += [str(citation) for citation in record.cites]
    summary.append(record.raw.section)
    summary.append(terms.name_words(record.id, record.title))
    values = (
        number,
        terms.for_index(record.title),
        terms.for_index("\n".join(summary)),
        terms.for_index(keywords),
        terms.for_index("\n".join([record.body, *record.sources])),
    )
    sql = "INSERT INTO search (rowid, title, summary, keywords, body) VALUES (?, ?, ?, ?, ?)"
    db.execute(sql, values)
