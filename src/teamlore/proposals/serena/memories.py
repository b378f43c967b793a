"""Lists and reads memories by the names that Serena's tools use."""

import functools
import sqlite3
from typing import NamedTuple

from teamlore.citations.verify import Verifier
from teamlore.index import current, query
from teamlore.layouts import capabilities, extra_keys, shelves
from teamlore.layouts.writing import Writable, writer_of
from teamlore.lookup import resolve, views
from teamlore.model import names, secrets
from teamlore.model.errors import TeamloreError
from teamlore.model.record import Draft
from teamlore.model.shelf import OWN, Shelf
from teamlore.proposals import drafts
from teamlore.proposals.planning import steps
from teamlore.store import inbox
from teamlore.system.project import Project


class MemoryFile(NamedTuple):
    """A memory's text, and its record unless it is an index."""

    text: str
    record: views.Record | None


def layout(project: Project) -> Writable:
    """Return the layout of this repository's Serena shelf. Raise if there is none."""
    for shelf in shelves.every(project):
        if capabilities.of(shelf).has_pages and not shelf.repository:
            return writer_of(shelf)
    hint = "A person can run: teamlore shelf add serena"
    raise TeamloreError("not-found", "The Serena shelf has been removed here.", hint)


def validate_name(name: str) -> str:
    """Return the name without prefix or extension. Raise if no memory can have it."""
    name = name.strip().replace("\\", "/")
    name = name.removeprefix("mem:").removeprefix("serena:").removesuffix(".md")
    if name.startswith("global/"):
        message = "Global memories belong to no repository, so teamlore does not serve them."
        hint = "Use a name without `global/` for a memory of this project."
        raise TeamloreError("bad-name", message, hint)
    fault = _fault_in(name)
    if fault:
        message = f"`{name}` cannot name a memory: {fault}."
        raise TeamloreError("bad-name", message, "Use a name like topic/some-name.")
    return drafts.validate(Draft(rename=name)).rename or name


def _fault_in(name: str) -> str | None:
    unportable = names.unportable(name)
    if unportable:
        return unportable
    if any(part.startswith(".") for part in name.split("/")):
        return "a part starts with a dot"
    if not name.isprintable():
        return "it has an invisible character"
    return None


def list_names(project: Project) -> list[str]:
    """Return the store's live memories and indexes by name, then other shelves' records by id."""
    shelf = layout(project).shelf
    return current.read(project, functools.partial(_list_names, project, shelf))


def _list_names(project: Project, shelf: Shelf, db: sqlite3.Connection) -> list[str]:
    resolve.mention_unreadable(project, db)
    delivered = query.Filter().as_delivered(project)
    memory_names = []
    other_ids = []
    for record in query.records(db):
        if not delivered.admits(record):
            continue
        if record.shelf == shelf.name:
            memory_names.append(shelf.name_at(record.path))
        elif record.shelf == OWN:
            other_ids.append(f"lore:{record.id}")
        else:
            other_ids.append(record.id)
    for file in query.accounted_for(db):
        if file.role == "index" and shelf.holds(file.path):
            memory_names.append(shelf.name_at(file.path))
    return sorted(memory_names) + sorted(other_ids)


def read(project: Project, name: str) -> MemoryFile:
    """Return the memory with that name, or the record of any shelf with that id."""
    return views.read(project, functools.partial(_read, name=name))


def _read(verifier: Verifier, db: sqlite3.Connection, name: str) -> MemoryFile:
    project = verifier.project
    if ":" in name:
        record = query.by_id(db, name.removeprefix("lore:"))
        if record:
            body = query.body(db, record) or record.title
            return MemoryFile(body, views.record(verifier, db, record))

    path = layout(project).shelf.path_of(validate_name(name))
    text = steps.staged_files(project, db).text(path)
    if text is None:
        raise _not_found(project, name, path)
    record = query.by_path(db, path)
    if record is None:
        return MemoryFile(as_shown(text), None)
    return MemoryFile(as_shown(text), views.record(verifier, db, record))


def as_shown(file_text: str) -> str:
    """Return a memory's text without its secrets, and without teamlore's own keys."""
    return extra_keys.without(secrets.redacted(file_text))


def _not_found(project: Project, name: str, path: str) -> TeamloreError:
    waiting = [proposal.id for proposal in inbox.pending(project) if proposal.path == path]
    hint = "See list_memories."
    if waiting:
        hint = f"It is pending as proposal {waiting[-1]}, until a person accepts it."
    return TeamloreError("not-found", f"There is no memory `{name}`.", hint)
