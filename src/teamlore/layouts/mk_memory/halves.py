"""Reads and changes a lesson's two halves together, so that they keep saying the same."""

import dataclasses
import json
import posixpath

from teamlore.layouts.mk_memory import json_entry, json_file, markdown_file, topics
from teamlore.layouts.mk_memory.json_entry import Entry
from teamlore.layouts.mk_memory.pairing import words
from teamlore.layouts.writing import Parts
from teamlore.markdown import labels, prose
from teamlore.markdown.changes import Changes
from teamlore.markdown.fields import as_text
from teamlore.markdown.frontmatter import Value
from teamlore.model.errors import Unreadable
from teamlore.model.record import RecordText, StoredRecord


def entry_of(raw: RecordText) -> Entry:
    """Return the JSON half, which is empty if the lesson has none."""
    entry: Entry = json.loads(raw.json_half or "{}")
    return entry


def with_entry(raw: RecordText, entry: Entry) -> RecordText:
    """Return the lesson with this JSON half. One that is the same as before keeps its text."""
    if raw.json_half and entry_of(raw) == entry:
        return raw
    return raw._replace(json_half=json.dumps(entry, indent=2))


def with_id(raw: RecordText, slug: str) -> RecordText:
    """Return the lesson with this id in its JSON half."""
    return with_entry(raw, entry_of(raw) | {"id": slug})


def with_typed_entry(raw: RecordText, text: str) -> RecordText:
    """Return the lesson with the JSON half that somebody typed. It keeps its id."""
    try:
        json_file.parse(text)
    except Unreadable as error:
        raise error.inside("The entry") from None
    return with_entry(raw, json.loads(text) | {"id": entry_of(raw).get("id")})


def parts(raw: RecordText) -> Parts:
    """Return the keys and body of both halves. The Markdown wins, and some values may be empty.

    The key `also` has the text that only the JSON has, so that it is searched and shown too.
    """
    kind = topics.TYPES_BY_TOPIC.get(topics.in_name(raw.name), "pattern")
    values: dict[str, Value] = {"type": kind}
    from_json = Parts({}, "")
    if raw.json_half:
        from_json = json_entry.parts(entry_of(raw))
    values |= from_json.values
    if not raw.text:
        return Parts(values, from_json.body)

    from_markdown = markdown_file.parts(raw.text)
    values |= from_markdown.values
    if raw.json_half:
        if values.get("description") == values["title"]:
            del values["description"]
        values["also"] = _only_in_json(from_json, raw.text)
    return Parts(values, from_markdown.body)


def _only_in_json(from_json: Parts, markdown: str) -> str:
    known = words(markdown.replace("\\", ""))
    description = as_text(from_json.values.get("description", ""))
    missing = [text for text in (description, from_json.body) if words(text) not in known]
    return labels.joined(*missing)


def with_what_the_json_adds(record: StoredRecord, also: str) -> StoredRecord:
    """Return the record with the JSON's own text, and with its counts where those are higher."""
    entry = entry_of(record.raw)
    uncounted = max(0, json_entry.frequency(entry) - record.frequency)
    last_seen = max(record.last_seen or "", json_entry.last_seen(entry))
    return dataclasses.replace(
        record,
        body=labels.joined(record.body, also, json_entry.evidence(entry)),
        frequency=record.frequency + uncounted,
        occasions=record.occasions + uncounted,
        last_seen=last_seen or None,
    )


def changed(raw: RecordText, values: Changes, body: str | None) -> RecordText:
    """Return the lesson with these keys and this body in each half that it has."""
    before = parts(raw)
    if raw.text:
        raw = raw._replace(text=markdown_file.changed(raw.text, values, body))
    if not raw.json_half:
        return raw

    entry = entry_of(raw)
    if _has_its_own_context(entry, before):
        values = {key: value for key, value in values.items() if key != "description"}
    entry = json_entry.changed(entry, values)
    title = values.get("title")
    if raw.text and title:
        old_title = as_text(before.values["title"])
        entry = json_entry.with_title_replaced(entry, old_title, as_text(title))
    if body is None:
        return with_entry(raw, entry)

    lesson = _without_observations(body)
    if lesson != _without_observations(before.body):
        entry = json_entry.with_lesson(entry, lesson or json_entry.text_of(entry, "context"))
    if not raw.text:  # Otherwise the observations are in the Markdown.
        entry = json_entry.with_observations(entry, body)
    return with_entry(raw, entry)


def _has_its_own_context(entry: Entry, lesson: Parts) -> bool:
    """Return whether the JSON's context says something else than the description or title."""
    context = words(json_entry.text_of(entry, "context"))
    description = words(as_text(lesson.values.get("description", "")))
    title = words(as_text(lesson.values.get("title", "")))
    return context not in ("", description, title)


def following_markdown(entry: Entry, old_markdown: str, new_markdown: str) -> Entry:
    """Return the JSON half with what was changed by hand in the description, severity or body."""
    old = markdown_file.parts(old_markdown)
    new = markdown_file.parts(new_markdown)
    values = {}
    for key in ("description", "severity"):
        if new.values.get(key) != old.values.get(key):
            values[key] = new.values.get(key)
    entry = json_entry.changed(entry, values)
    lesson = _without_observations(new.body)
    if lesson != _without_observations(old.body):
        entry = json_entry.with_lesson(entry, lesson)
    return entry


def new_entry(record: StoredRecord, written: Parts, today: str) -> Entry:
    """Return a JSON half for a lesson that has only Markdown, with these keys and this body."""
    entry = json_entry.skeleton(record.last_seen or today)
    entry = json_entry.changed(entry, {"description": record.title, **written.values})
    description = as_text(written.values.get("description", ""))
    lesson = _without_observations(written.body) or description or record.title
    entry = json_entry.with_lesson(entry, lesson)
    return entry | {"id": posixpath.basename(record.raw.name), "frequency": record.frequency}


def _without_observations(body: str) -> str:
    return prose.OBSERVATION.sub("", body).strip("\n")
