"""A file or folder of the project, without its secrets, and the records that are about it."""

import os
import posixpath
import sqlite3
from dataclasses import dataclass
from typing import Literal, NamedTuple

from teamlore.briefs import files as briefs_files
from teamlore.briefs.freshness import FreshnessChecker
from teamlore.citations.verify import Verifier
from teamlore.index import query
from teamlore.lookup import views
from teamlore.lookup.viewable import Viewable
from teamlore.model import limits, secrets
from teamlore.model.errors import Unreadable
from teamlore.system import files, text
from teamlore.system.project import Project

MOST_BYTES = limits.RECORD_BYTES
MOST_LINES = 50_000
_MOST_RECORDS = 30
# As git does, this looks for a zero only near the start.
_BINARY_SAMPLE = 8000

Kind = Literal["text", "folder", "binary", "huge", "withheld"]


class Entry(NamedTuple):
    """A file or folder directly in a folder. It has a `title` if it is a record."""

    name: str
    path: str
    is_folder: bool
    is_viewable: bool
    title: str


class About(NamedTuple):
    """A record that cites, mentions or covers `target`, which is the path or a file inside it."""

    record: views.Record
    relation: str
    target: str


@dataclass(frozen=True)
class FileView:
    """`withheld` stands alike for what does not exist and for what may not be shown.

    `held` has the title of each record in the file, by id. `about` is the first of `about_count`.
    """

    path: str
    kind: Kind
    is_index: bool
    text: str
    entries: list[Entry]
    held: dict[str, str]
    about: list[About]
    about_count: int


def view(project: Project, typed_path: str) -> FileView:
    """Return what may be shown of this path from the root."""
    asked = posixpath.normpath(typed_path.replace("\0", "")).strip("/")

    def read_view(verifier: Verifier, db: sqlite3.Connection) -> FileView:
        viewable = Viewable(project, db)
        real = viewable.real_path(asked)
        path = asked if real is None else real
        inside = viewable.inside(path)
        kind: Kind = "withheld"
        content = ""
        entries = []
        held = {}
        if real is not None and os.path.isdir(project.at(real)):
            kind = "folder"
            entries = _entries(project, db, viewable, real)
        elif real is not None:
            kind, content = _content(project, real)
            held = {record.id: record.title for record in query.in_file(db, real)}

        checker = FreshnessChecker(project, verifier)
        matches = briefs_files.concerning(checker, db, dict.fromkeys([path, *inside]))
        about = []
        for match in matches[:_MOST_RECORDS]:
            record = views.record(verifier, db, match.record)
            about.append(About(record, match.relation, match.target))
        indexes = [file.path for file in query.accounted_for(db) if file.role == "index"]
        return FileView(path, kind, path in indexes, content, entries, held, about, len(matches))

    return views.read(project, read_view)


def _content(project: Project, path: str) -> tuple[Kind, str]:
    if os.path.getsize(project.at(path)) > MOST_BYTES:
        return "huge", ""
    data = files.read(project, path) or b""
    try:
        content = text.decode(data)
    except Unreadable:
        if b"\0" in data[:_BINARY_SAMPLE]:
            return "binary", ""
        content = text.decode_loosely(data)  # It is in a legacy code page.
    if content.count("\n") > MOST_LINES:
        return "huge", ""
    return "text", secrets.redacted(content)


def _entries(
    project: Project, db: sqlite3.Connection, viewable: Viewable, folder: str
) -> list[Entry]:
    """Return what is directly in the folder, the folders first."""
    prefix = posixpath.join(folder, "")
    names = {path.removeprefix(prefix).partition("/")[0] for path in viewable.inside(folder)}
    entries = []
    for name in names:
        path = prefix + name
        record = query.by_path(db, path)
        entry = Entry(
            name=name,
            path=path,
            is_folder=path not in viewable.files or os.path.isdir(project.at(path)),
            is_viewable=viewable.real_path(path) is not None,
            title=record.title if record else "",
        )
        entries.append(entry)
    return sorted(entries, key=lambda entry: (not entry.is_folder, entry.name.casefold()))
