"""Retires a lesson by moving it to `lessons-archive.md`, and brings it back.

Both halves leave the files that mk:memory loads. The archive is only Markdown, so the JSON half
travels in an extra key, and another names the topic that the lesson came from.
"""

import json
import posixpath

from teamlore.layouts.entries import Entered
from teamlore.layouts.mk_memory import halves, markdown_file, topics
from teamlore.markdown.changes import Changes
from teamlore.markdown.fields import as_text
from teamlore.model.record import RecordText, StoredRecord

_TOPIC_KEY = "from"
_JSON_HALF_KEY = "twin"


def archived(layout: Entered, record: StoredRecord, today: str) -> StoredRecord:
    """Return the lesson as the archive holds it, under the name that it had."""
    if layout.shelf.name_at(record.path) == topics.ARCHIVE:
        return record
    raw = _as_archived_markdown(layout, record, today)
    extra = layout.read_extra_keys(raw) or {}
    extra[_TOPIC_KEY] = topics.in_name(record.raw.name)
    if record.raw.json_half:
        entry = halves.entry_of(layout.without_extra_keys(record.raw))
        extra[_JSON_HALF_KEY] = json.dumps(entry)
    raw = layout.with_extra_keys(layout.without_extra_keys(raw), extra)
    return layout.parsed(layout.with_name_pinned(raw))


def _as_archived_markdown(layout: Entered, record: StoredRecord, today: str) -> RecordText:
    """Return the lesson with no JSON half, and with all of its keys in the Markdown."""
    values, body = layout.parts(record.raw)
    text = record.raw.text
    if not text:
        skeleton = markdown_file.skeleton(record.date or today)
        text = markdown_file.changed(skeleton, {"title": record.title}, None)
    raw = record.raw._replace(path=layout.shelf.path_of(topics.ARCHIVE), text=text, json_half="")

    present = layout.parts(raw).values
    missing: Changes = {key: value for key, value in values.items() if value != present.get(key)}
    missing.pop("also", None)
    if record.raw.text:
        return layout.changed(raw, missing)
    return layout.changed(raw, missing, body)


def restored(layout: Entered, record: StoredRecord) -> StoredRecord:
    """Return an archived lesson as it was: in its old topic, or else in that of its type."""
    extra = layout.read_extra_keys(record.raw) or {}
    topic = as_text(extra.pop(_TOPIC_KEY, ""))
    json_half = as_text(extra.pop(_JSON_HALF_KEY, ""))
    if topic not in topics.TYPES_BY_TOPIC:
        topic = topics.for_type(record.type)
    name = f"{topic}/{posixpath.basename(record.raw.name)}"
    raw = layout.without_extra_keys(record.raw)
    raw = raw._replace(path=layout.shelf.path_of(topic), name=name)
    raw = layout.with_extra_keys(_with_saved_entry(raw, json_half), extra)
    return layout.parsed(layout.with_name_pinned(raw))


def _with_saved_entry(raw: RecordText, json_half: str) -> RecordText:
    """Return the lesson with this JSON half, unless that is missing or damaged."""
    try:
        entry = json.loads(json_half)
        if isinstance(entry, dict):
            return halves.with_entry(raw, entry)
    except (ValueError, RecursionError):
        pass
    return raw
