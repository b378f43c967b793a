"""Rewrites what the local state holds, to take secrets out. Callers hold the write lock."""

import contextlib
import dataclasses
import json
import os
import sqlite3
from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

from teamlore.markdown.lines import saved_like
from teamlore.model import secrets
from teamlore.model.proposal import Change, FileChange, Proposal
from teamlore.store import backups, entries, inbox, journal, packing
from teamlore.system import atomic, lock
from teamlore.system.project import UNFINISHED, Project
from teamlore.system.settings import LOCAL
from teamlore.system.text import decode_loosely

Clean = Callable[[str], str]
Entry = TypeVar("Entry", Proposal, Change)

# These are never rewritten: other repositories, a person's settings, and a promised write.
_LEFT_ALONE = ("mounts", LOCAL, UNFINISHED)
# A host's settings may hold a credential by right, and `uninstall` needs their exact bytes.
_CHANGES_TO_SETTINGS = ("init", "uninstall")
_SQLITE_HEADER = b"SQLite format 3\0"
_INDEX_LOCK_SECONDS = 120


def stored_texts(project: Project) -> Iterator[str]:
    """Yield each version of a record's file that teamlore keeps."""
    for folder, kind in _entry_folders():
        for name in project.state_files(folder):
            entry = entries.load_or_report(project, kind, folder, name)
            if entry is None or entry.kind in _CHANGES_TO_SETTINGS:
                continue
            for file in entry.changes:
                yield decode_loosely(file.old)
                yield decode_loosely(file.new)
    for location in _copies(project):
        yield decode_loosely(_read(location))


def clean_stored_texts(project: Project, clean: Clean) -> list[str]:
    """Clean each of `stored_texts`, and return the locations that have changed."""
    changed = _clean_journal(project, clean)
    for folder in (inbox.PENDING, inbox.REJECTED):
        for name in project.state_files(folder):
            proposal = entries.load_or_report(project, Proposal, folder, name)
            if proposal and (cleaned := _cleaned_entry(proposal, clean)) != proposal:
                changed.append(os.path.join(project.state, folder, name))
                atomic.write(changed[-1], entries.dump(cleaned))
    for location in _copies(project):
        data = _read(location)
        cleaned_data = _cleaned_bytes(data, clean)
        if cleaned_data and cleaned_data != data:
            atomic.write(location, cleaned_data)
            changed.append(location)
    return changed


def _entry_folders() -> list[tuple[str, type]]:
    return [(journal.FINISHED, Change), (inbox.PENDING, Proposal), (inbox.REJECTED, Proposal)]


def _clean_journal(project: Project, clean: Clean) -> list[str]:
    """An entry is made whole before its base goes, and is packed again after that."""
    folder = os.path.join(project.state, journal.FINISHED)
    tainted = set()
    for base in packing.every_base(folder):
        text = decode_loosely(_read(os.path.join(folder, packing.FOLDER, base)))
        if clean(text) != text:
            tainted.add(base)
    changed = []
    for summary in journal.summarised(project):
        change = entries.load_or_report(project, Change, journal.FINISHED, summary.name)
        if change is None:
            continue
        cleaned = _cleaned_entry(change, clean)
        if change.accepted:
            cleaned = dataclasses.replace(cleaned, accepted=_cleaned_entry(change.accepted, clean))
        if cleaned != change or tainted.intersection(summary.bases):
            journal.replace(project, summary.name, cleaned)
            changed.append(os.path.join(folder, summary.name))
    packing.remove_bases(folder, but=set(packing.every_base(folder)) - tainted)
    return changed


def _cleaned_entry(entry: Entry, clean: Clean) -> Entry:
    changes = tuple(
        FileChange(file.path, _cleaned_bytes(file.old, clean), _cleaned_bytes(file.new, clean))
        for file in entry.changes
    )
    if clean(entry.title) != entry.title:
        entry = dataclasses.replace(entry, title=clean(entry.title))
    return dataclasses.replace(entry, changes=changes)


def _cleaned_bytes(data: bytes | None, clean: Clean) -> bytes | None:
    text = decode_loosely(data)
    if clean(text) == text:
        return data
    return saved_like(data, clean(text))


def _copies(project: Project) -> Iterator[str]:
    """Yield the plain copies of records: those kept after a crash, and each checkout's backups."""
    yield from _files_in(os.path.join(project.state, "kept"))
    for root in project.checkouts():
        folder = os.path.normpath(os.path.join(root, backups.FOLDER))
        if os.path.realpath(folder) == folder:
            yield from _files_in(folder)


def delete_caches(project: Project) -> None:
    """Delete every index and cache whole, since a database keeps old text in its free pages."""
    folder = os.path.join(project.state, "index")
    with contextlib.ExitStack() as locks:
        for name in project.state_files("index", ".lock"):
            locks.enter_context(lock.locked(os.path.join(folder, name), _INDEX_LOCK_SECONDS))
        for location in _files_in(folder):
            if not location.endswith(".lock"):
                atomic.remove(location)


def replace_everywhere(project: Project, values: Collection[str]) -> list[str]:
    """Redact these values in all other files, such as events, and return those that changed."""
    spellings = _spellings(values)
    changed = []
    for location in holding(project, values):
        top = os.path.relpath(location, project.state).split(os.sep)[0]
        if top in _LEFT_ALONE:
            continue
        data = _read(location)
        if os.path.basename(location) == atomic.DRAFT:
            atomic.remove(location)
        elif data.startswith(_SQLITE_HEADER):
            _replace_in_database(location, spellings)
        else:
            text = secrets.without_values(data.decode(errors="surrogateescape"), spellings)
            atomic.write(location, text.encode(errors="surrogateescape"))
        changed.append(location)
    return changed


def holding(project: Project, values: Collection[str]) -> list[str]:
    """Return each file of the local state that has one of these values."""
    wanted = [spelling.encode(errors="surrogateescape") for spelling in _spellings(values)]
    if not wanted:
        return []
    found = []
    for location in _files_in(project.state):
        # Opening and closing a lock's file can release the lock.
        if location.endswith(".lock"):
            continue
        data = _read(location)
        if any(spelling in data for spelling in wanted):
            found.append(location)
    return found


def _spellings(values: Collection[str]) -> set[str]:
    """Return each value as it is, and as JSON writes it."""
    spellings = set(values)
    for value in values:
        spellings.add(json.dumps(value)[1:-1])
        spellings.add(json.dumps(value, ensure_ascii=False)[1:-1])
    return spellings


def _replace_in_database(location: str, spellings: Collection[str]) -> None:
    """Redact every text. A database that cannot be changed is left, and still counts as holding."""
    db = sqlite3.connect(location, isolation_level=None)
    with contextlib.closing(db), contextlib.suppress(sqlite3.DatabaseError):
        db.create_function("cleaned", 1, lambda text: secrets.without_values(text, spellings))
        columns = db.execute(
            "SELECT tables.name, columns.name FROM sqlite_master AS tables,"
            " pragma_table_info(tables.name) AS columns WHERE tables.type = 'table'"
        ).fetchall()
        for table, column in columns:
            db.execute(
                f'UPDATE "{table}" SET "{column}" = cleaned("{column}")'
                f""" WHERE typeof("{column}") = 'text'"""
            )
        db.execute("VACUUM")


def _files_in(folder: str) -> Iterator[str]:
    for parent, _, names in os.walk(folder):
        for name in names:
            location = os.path.join(parent, name)
            if os.path.isfile(location) and not os.path.islink(location):
                yield location


def _read(location: str) -> bytes:
    try:
        with open(location, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return b""  # A hook has removed it a moment ago.
