"""What would leave recall if one record were merged into another, which is kept.

`tidy` proposes a merge only where nothing would.
"""

import sqlite3

from teamlore.index import query
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts.contract import layout_of
from teamlore.layouts.shelves import shelf_named
from teamlore.layouts.writing import can_write, writer_of
from teamlore.markdown import exact
from teamlore.markdown.fields import as_list, as_text
from teamlore.model.record import RecordText
from teamlore.proposals.repeats import reach
from teamlore.system.project import Project


def lost_statements(
    project: Project, db: sqlite3.Connection, merged: IndexedRecord, kept: IndexedRecord
) -> list[str]:
    """Return what the merged record says that the kept one does not say word for word."""
    merged_fields = query.fields_of(db, merged)
    kept_fields = query.fields_of(db, kept)
    merged_text = exact.own_text(merged.title, own_body(project, db, merged))
    kept_text = exact.own_text(kept.title, own_body(project, db, kept))
    kept_statements = [kept.title, kept_fields.description, *exact.statements(kept_text)]
    kept_plain = {exact.plain_title(statement) for statement in kept_statements}

    lost = []
    for summary in (merged.title, merged_fields.description):
        # A title or a description that is taken from the body is compared with the body.
        is_from_body = exact.is_drawn_from(summary, merged_text)
        if not is_from_body and exact.plain_title(summary) not in kept_plain:
            lost.append(summary)
    lost += exact.lacking(merged_text, kept_text)
    for key in ("applies_when", "outcome"):
        merged_value = getattr(merged_fields, key)
        kept_value = getattr(kept_fields, key)
        if merged_value and kept_value and merged_value != kept_value:
            lost.append(f"{key}: {merged_value}")
    kept_keys = _custom_key_lines(project, db, kept)
    lost += [line for line in _custom_key_lines(project, db, merged) if line not in kept_keys]
    return list(dict.fromkeys(lost))


def loses_nothing(
    project: Project, db: sqlite3.Connection, merged: IndexedRecord, kept: IndexedRecord
) -> bool:
    """Say whether the kept record says it all, under the same conditions and at least as firmly."""
    if kept.is_draft and not merged.is_draft:
        return False
    if merged.type not in ("fact", kept.type):
        return False
    if merged.stale_after != kept.stale_after or merged.finished != kept.finished:
        return False
    if query.fields_of(db, merged).applies_when != query.fields_of(db, kept).applies_when:
        return False
    if reach.why_not_merge(db, merged, kept):
        return False
    return not lost_statements(project, db, merged, kept)


def own_body(project: Project, db: sqlite3.Connection, record: IndexedRecord) -> str:
    """Return the record's body without what its layout puts there."""
    layout = layout_of(shelf_named(project, record.shelf))
    return layout.own_words(query.whole_text(db, record), query.exact_body(db, record))


def _custom_key_lines(project: Project, db: sqlite3.Connection, record: IndexedRecord) -> list[str]:
    """Return what a merge does not carry over: a team's own keys, and notes on a source."""
    shelf = shelf_named(project, record.shelf)
    if record.is_entry or not can_write(shelf):
        return []
    layout = writer_of(shelf)
    raw = RecordText(record.path, shelf.name_at(record.path), query.whole_text(db, record))
    lines = [f"{key}: {as_text(value)}" for key, value in layout.custom_keys(raw).items()]
    for source in as_list(layout.parts(raw).values.get("sources", "")):
        if isinstance(source, dict) and source.keys() - {"resource"}:
            lines.append(as_text(source))
    return lines
