"""Reads and writes mk:memory's lessons and quick notes."""

import dataclasses
import posixpath
from collections.abc import Iterable

from teamlore.layouts import extra_keys, facts, shelves
from teamlore.layouts.contract import Reading
from teamlore.layouts.entries import Entered, EntrySpan
from teamlore.layouts.foreign import without_empty
from teamlore.layouts.mk_memory import (
    archive,
    halves,
    json_entry,
    json_file,
    markdown_file,
    pairing,
    quick_notes,
    topics,
)
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import Parts
from teamlore.markdown import labels, prose
from teamlore.markdown.changes import Changes
from teamlore.markdown.frontmatter import Value
from teamlore.model.errors import TeamloreError, Unreadable
from teamlore.model.messages import Message
from teamlore.model.record import Draft, RecordText, StoredRecord

# A lesson that is only JSON has its extra keys under this key, and not in a comment.
_EXTRA_KEYS = "teamlore"


class Layout(Entered):
    def read(self, path: str, text: str, other_half: str = "") -> Reading:
        """Read a lesson that has both halves from its Markdown file, and not from both."""
        if self.shelf.name_at(path) == topics.SECURITY_LOG:
            return Reading(role="log")
        if topics.is_a_view(self.shelf.name_at(path), text):
            return Reading(role="view")
        if path.endswith(".json"):
            return self._read_json_file(path, text, markdown=other_half)
        prose.refuse_conflict_markers(text)
        try:
            records = self._record_texts(path, text, json_text=other_half)
            return self.read_entries(raw for raw in records if raw.text)
        except Unreadable:
            # The JSON file's own reading reports that.
            return self.read_entries(self._record_texts(path, text, json_text=""))

    def _read_json_file(self, path: str, text: str, markdown: str) -> Reading:
        is_known = self.shelf.name_at(path) in topics.JSON_FILES
        if not is_known and not markdown and '"patterns"' not in text:
            is_a_cost_log = self.shelf.name_at(path).startswith(topics.COST_LOG)
            return Reading(role="skipped" if is_a_cost_log else "unread")
        records = self._record_texts(shelves.other_half(path), markdown, json_text=text)
        role = "twin" if any(raw.json_half for raw in records) else "stub"
        reading = self.read_entries([raw for raw in records if not raw.text], role)
        findings = [*reading.findings, *json_file.findings(path, text)]
        return dataclasses.replace(reading, findings=findings)

    def _record_texts(self, markdown_path: str, markdown: str, json_text: str) -> list[RecordText]:
        topic = self.shelf.name_at(markdown_path)
        lessons = [entry.raw for entry in self.entries(markdown_path, markdown)]
        return pairing.record_texts(topic, markdown_path, lessons, json_text)

    def entry_spans(self, path: str, text: str) -> Iterable[EntrySpan]:
        if self.shelf.name_at(path) == topics.NOTES:
            return quick_notes.entry_spans(text)
        return markdown_file.entry_spans(text)

    def _is_a_note(self, raw: RecordText) -> bool:
        return bool(raw.text) and self.shelf.name_at(raw.path) == topics.NOTES

    def _is_archived(self, raw: RecordText) -> bool:
        return self.shelf.name_at(raw.path) == topics.ARCHIVE

    def native_parts(self, raw: RecordText) -> Parts:
        if self._is_a_note(raw):
            return quick_notes.parts(raw.text)
        values, body = halves.parts(raw)
        if self._is_archived(raw):
            values["status"] = "deprecated"
        return Parts(without_empty(values), body)

    def read_record(self, raw: RecordText) -> Reading:
        reading = super().read_record(raw)
        if not raw.json_half:
            return reading
        (record,) = reading.records
        also = str(self.parts(raw).values.get("also", ""))
        return Reading([halves.with_what_the_json_adds(record, also)], reading.findings)

    def surrounding_text(self, raw: RecordText) -> str:
        """Include a finding's evidence, which is served with it."""
        return labels.joined(raw.section, json_entry.evidence(halves.entry_of(raw)))

    def read_extra_keys(self, raw: RecordText) -> dict[str, Value] | None:
        if raw.text:
            return super().read_extra_keys(raw)
        extra = extra_keys.as_value(halves.entry_of(raw).get(_EXTRA_KEYS, {}))
        if not isinstance(extra, dict):
            return None
        return extra

    def without_extra_keys(self, raw: RecordText) -> RecordText:
        if raw.text or _EXTRA_KEYS not in raw.json_half:
            return super().without_extra_keys(raw)
        entry = halves.entry_of(raw)
        entry.pop(_EXTRA_KEYS, None)
        return halves.with_entry(raw, entry)

    def with_extra_keys(self, raw: RecordText, values: dict[str, Value]) -> RecordText:
        if self._is_a_note(raw):
            # The comment is indented, so that it is part of the list item.
            return raw._replace(text=extra_keys.written(raw.text, values, "\n  "))
        if raw.text:
            return super().with_extra_keys(raw, values)
        if not values:
            return raw
        return halves.with_entry(raw, halves.entry_of(raw) | {_EXTRA_KEYS: values})

    def with_name_pinned(self, raw: RecordText) -> RecordText:
        if raw.json_half and not json_entry.slug(halves.entry_of(raw)):
            # Without an id, only its words name it and pair it, and those are changing.
            raw = halves.with_id(raw, posixpath.basename(raw.name))
        if not raw.text:
            return raw
        return super().with_name_pinned(raw)

    def with_native_changes(self, raw: RecordText, values: Changes, body: str | None) -> RecordText:
        if self._is_a_note(raw):
            return raw._replace(text=facts.changed(raw.text, values, body))
        return halves.changed(raw, values, body)

    def edited(self, record: StoredRecord, draft: Draft, at: str) -> StoredRecord:
        """Move a lesson into or out of the archive for its status, and count it in its JSON."""
        today = at[:10]
        if draft.status == "deprecated" and not self._is_a_note(record.raw):
            new = super().edited(record, dataclasses.replace(draft, status=None), at)
            return archive.archived(self, new, today)
        if "status" in draft.clear and self._is_archived(record.raw):
            record = archive.restored(self, record)
        new = super().edited(record, draft, at)
        if draft.observe or draft.frequency:
            return self._counted(record, new, draft, today)
        return new

    def _counted(
        self, old: StoredRecord, new: StoredRecord, draft: Draft, today: str
    ) -> StoredRecord:
        """Return `new` with the frequency in its JSON half. Add one if its topic has those."""
        if new.raw.json_half:
            entry = halves.entry_of(new.raw)
        elif self.shelf.name_at(new.path) in topics.WITH_JSON:
            entry = halves.new_entry(old, self.parts(old.raw), today)
        else:
            return new
        entry["frequency"] = draft.frequency or old.frequency + 1
        if draft.observe:
            entry["lastSeen"] = today
        else:
            entry["lastSeen"] = new.last_seen or today
        return self.parsed(halves.with_entry(new.raw, entry))

    def reworded(self, record: StoredRecord, text: str) -> StoredRecord:
        """Take the text as the Markdown, and let the JSON follow. Without Markdown, it is JSON."""
        if not record.raw.text:
            return self.parsed(halves.with_typed_entry(record.raw, text))
        new = super().reworded(record, text)
        if not new.raw.json_half:
            return new
        entry = halves.following_markdown(
            halves.entry_of(new.raw),
            old_markdown=extra_keys.without(record.raw.text),
            new_markdown=extra_keys.without(new.raw.text),
        )
        entry = json_entry.with_title_replaced(entry, record.title, new.title)
        return self.parsed(halves.with_entry(new.raw, entry))

    def merged(
        self, base: StoredRecord, ours: StoredRecord, theirs: StoredRecord
    ) -> StoredRecord | None:
        """Merge the JSON half by its keys. Both sides' sightings add up."""
        record: StoredRecord | None = ours
        if ours.raw.text:
            record = super().merged(base, ours, theirs)
        if record is None or not (ours.raw.json_half or theirs.raw.json_half):
            return record
        entry = json_entry.merged(
            halves.entry_of(base.raw),
            halves.entry_of(ours.raw),
            halves.entry_of(theirs.raw),
            total_frequency=ours.frequency + theirs.frequency - base.frequency,
        )
        if entry is None:
            return None
        return self.parsed(halves.with_entry(record.raw, entry))

    def skeleton(self, staged: StagedFiles, draft: Draft, by: str) -> RecordText:
        day = draft.date or staged.at[:10]
        topic = topics.for_draft(draft)
        findings_path = shelves.other_half(self.shelf.path_of(topics.FINDINGS))
        if draft.type == "security" and staged.has(findings_path):
            raw = RecordText(findings_path, f"{topics.FINDINGS}/new", "", is_entry=True)
            return halves.with_entry(raw, json_entry.finding_skeleton(draft.title or "New", day))
        examples = ""
        for other in (*topics.WITH_JSON, topic):
            examples += staged.text(self.shelf.path_of(other)) or ""
        if topic == topics.NOTES:
            text = quick_notes.skeleton(day)
        else:
            text = markdown_file.skeleton(day, like=examples)
        return RecordText(self.shelf.path_of(topic), f"{topic}/new", text, is_entry=True)

    def created(self, staged: StagedFiles, draft: Draft, by: str) -> StoredRecord:
        draft = dataclasses.replace(draft, type=draft.type or "fact")
        skeleton = self.skeleton(staged, draft, by)
        record = self.edited(self.parsed(skeleton), draft, staged.at)
        if self.shelf.name_at(record.path) in topics.WITH_JSON:
            # It is filled in once more with a JSON half, which has a place for some of the keys.
            written = self.parts(record.raw)
            entry = halves.new_entry(record, written, staged.at[:10])
            skeleton = halves.with_entry(skeleton, entry)
            record = self.parsed(self.changed(skeleton, dict(written.values), written.body))
        return self.placed(staged, record)

    def is_taken(self, staged: StagedFiles, name: str) -> bool:
        """Look in the archive too, where a retired lesson keeps its name."""
        for topic in (posixpath.dirname(name), topics.ARCHIVE):
            records = staged.records(self.shelf, self.shelf.path_of(topic))
            if any(record.raw.name == name for record in records):
                return True
        return False

    def is_reserved(self, name: str) -> bool:
        topic = posixpath.dirname(name)
        return not topic or "/" in topic or topic in topics.RESERVED

    def moved(self, staged: StagedFiles, record: StoredRecord, name: str) -> StoredRecord:
        """Refuse to turn a note into a lesson or the reverse, and to move an archived lesson."""
        topic, slug = posixpath.split(name)
        raw = record.raw
        takes_notes = topic == topics.NOTES
        if takes_notes != self._is_a_note(raw) or self._is_archived(raw):
            message = Message(
                "{record} has a form that {topic}.md does not take.", record=record.id, topic=topic
            )
            hint = Message("Propose a record that supersedes it.")
            raise TeamloreError("bad-name", message, hint)
        if raw.json_half:
            raw = halves.with_id(raw, slug)
        if raw.text:
            return super().moved(staged, dataclasses.replace(record, raw=raw), name)
        json_path = shelves.other_half(self.shelf.path_of(topic))
        return self.parsed(raw._replace(name=name, path=json_path))

    def with_entry(self, text: str | None, record: StoredRecord) -> str:
        topic = self.shelf.name_at(record.path)
        if not text or not text.strip():
            text = "# " + topic.replace("-", " ").title()
        if topic == topics.NOTES and self.entries(record.path, text):
            return f"{text.rstrip()}\n{record.raw.text}\n"
        return labels.joined(prose.with_fences_closed(text.rstrip()), record.raw.text) + "\n"

    def file(self, staged: StagedFiles, old: StoredRecord | None, new: StoredRecord | None) -> None:
        super().file(staged, old, new)
        json_file.keep_up(self.shelf, staged, old, new)

    def refusal(self, path: str) -> str:
        if self.shelf.name_at(path) == topics.FROZEN:
            return Message("mk:memory keeps lessons.md as an archive that nothing writes to")
        return ""

    def locks(self, path: str) -> list[str]:
        folder, name = posixpath.split(path)
        return [f"{folder}/.{name}.lock"]
