"""What would leave recall if one record took over another. A merge is proposed only where nothing would."""

import sqlite3
from typing import Any

from teamlore.index import query
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts.contract import layout_of
from teamlore.layouts.shelves import shelf_named
from teamlore.layouts.writing import can_write, writer_of
from teamlore.markdown import exact
from teamlore.markdown.fields import as_list, as_text
from teamlore.model.record import RecordText
from teamlore.system.project import Project


def lost_statements(
    project: Project, db: sqlite3.Connection, other: IndexedRecord, owner: IndexedRecord
) -> list[str]:
    """Return what `other` says that `owner` does not say word for word."""
    mine: dict[str, Any] = query.fields(db, other)
    theirs: dict[str, Any] = query.fields(db, owner)
    text, owner_text = _text(project, db, other), _text(project, db, owner)
    lost = exact.lacking(text, owner_text)
    held = {
        exact.plain_title(one)
        for one in (owner.title, theirs["description"], *exact.statements(owner_text))
    }
    for words in (mine["description"], other.title):
        # A title or a description that is taken from the body has been compared already.
        if exact.plain_title(words) not in held and not exact.is_drawn_from(words, text):
            lost.insert(0, words)
    for key in ("applies_when", "outcome"):
        if mine[key] and theirs[key] and mine[key] != theirs[key]:
            lost.append(f"{key}: {mine[key]}")
    owner_keys = _custom_keys(project, db, owner)
    lost += [line for line in _custom_keys(project, db, other) if line not in owner_keys]
    return list(dict.fromkeys(lost))


def loses_nothing(
    project: Project, db: sqlite3.Connection, other: IndexedRecord, owner: IndexedRecord
) -> bool:
    """Whether `owner` says all that `other` does, under the same conditions, and stands at least as firmly."""
    if owner.status == "draft" and other.status != "draft":
        return False
    if other.type not in ("fact", owner.type):
        return False
    if (other.stale_after, other.finished) != (owner.stale_after, owner.finished):
        return False
    if query.fields(db, other)["applies_when"] != query.fields(db, owner)["applies_when"]:
        return False
    return not lost_statements(project, db, other, owner)


def _custom_keys(project: Project, db: sqlite3.Connection, row: IndexedRecord) -> list[str]:
    """Return as lines what a merge does not carry over: a team's own keys, and what a source says of itself."""
    shelf = shelf_named(project, row.shelf)
    if row.is_entry or not can_write(shelf):
        return []
    layout = writer_of(shelf)
    raw = RecordText(row.path, shelf.name_at(row.path), query.whole_text(db, row))
    lines = [f"{key}: {as_text(value)}" for key, value in layout.custom_keys(raw).items()]
    for source in as_list(layout.parts(raw).values.get("sources", "")):
        if isinstance(source, dict) and source.keys() - {"resource"}:
            lines.append(as_text(source))
    return lines


def _text(project: Project, db: sqlite3.Connection, row: IndexedRecord) -> str:
    layout = layout_of(shelf_named(project, row.shelf))
    return exact.own_text(
        row.title, layout.own_words(query.whole_text(db, row), query.body(db, row))
    )
