"""The base of the foreign layouts with many records to a file. Each record is an entry.

An entry's name is `<file>/<slug>`. The slug follows the title, unless the extra key `id` pins it.
The extra key `from` names the file in which an archived entry used to be.
"""

import posixpath
from abc import abstractmethod
from collections.abc import Iterable
from typing import NamedTuple

from teamlore.layouts import extra_keys
from teamlore.layouts.contract import Reading
from teamlore.layouts.foreign import ForeignLayout
from teamlore.layouts.naming import WantedName, slug_of_words, unique_names
from teamlore.layouts.relinking import Origin
from teamlore.layouts.staging import StagedFiles
from teamlore.markdown import labels
from teamlore.markdown.changes import Changes
from teamlore.markdown.fields import as_text
from teamlore.model import names
from teamlore.model.errors import Conflict, TeamloreError
from teamlore.model.finding import Finding
from teamlore.model.messages import Message
from teamlore.model.record import RecordText, StoredRecord


class EntrySpan(NamedTuple):
    """These are the offsets of an entry in its file, and the heading that it stands under."""

    start: int
    end: int
    section: str = ""


class Entry(NamedTuple):
    """This is an entry's text, and the offsets of that text in its file."""

    raw: RecordText
    start: int
    end: int


class Entered(ForeignLayout):
    """A subclass says where the entries of a file are, and where a new one goes."""

    @abstractmethod
    def entry_spans(self, path: str, text: str) -> Iterable[EntrySpan]:
        """Return where each entry of the file is, in order."""

    @abstractmethod
    def with_entry(self, text: str | None, record: StoredRecord) -> str:
        """Return the file's text with this entry added. `text` is None if there is no file yet."""

    def as_whole_file(self, text: str) -> str:
        """Return the text of a file that holds only this entry."""
        return f"{text}\n"

    def entries(self, path: str, text: str) -> list[Entry]:
        """Return the entries of the file, each under a name of its own."""
        file = self.shelf.name_at(path)
        unnamed = []
        line = 1
        counted_to = 0
        for start, end, section in self.entry_spans(path, text):
            line += text.count("\n", counted_to, start)
            counted_to = start
            raw = RecordText(
                path, f"{file}/", text[start:end], section=section, line=line, is_entry=True
            )
            unnamed.append(Entry(raw, start, end))

        wanted = [self._wanted_name(file, entry.raw) for entry in unnamed]
        entries = []
        for entry, name in zip(unnamed, unique_names(wanted), strict=True):
            entries.append(Entry(entry.raw._replace(name=name), entry.start, entry.end))
        return entries

    def _wanted_name(self, file: str, raw: RecordText) -> WantedName:
        extra = extra_keys.read(raw.text) or {}
        file = as_text(extra.get("from", "")) or file
        slug = as_text(extra.get("id", "")) or self._slug_of_title(raw)
        return WantedName(f"{file}/{slug}", is_pinned="id" in extra)

    def _slug_of_title(self, raw: RecordText) -> str:
        values = self.native_parts(self.without_extra_keys(raw)).values
        return slug_of_words(as_text(values.get("title", "")))

    def read_entries(self, entries: Iterable[RecordText], role: str = "stub") -> Reading:
        """Return one reading of all these entries. `role` is that of a file which has none."""
        records: list[StoredRecord] = []
        findings: list[Finding] = []
        for raw in entries:
            reading = self.read_record(raw)
            records += reading.records
            findings += reading.findings
        return Reading(records, findings, role=role)

    def changed(self, raw: RecordText, values: Changes, body: str | None = None) -> RecordText:
        new = super().changed(raw, values, body)
        if new == raw:
            return raw
        return self.with_name_pinned(new)

    def with_name_pinned(self, raw: RecordText) -> RecordText:
        """Return the entry with its slug as the extra key `id`, unless its title gives that."""
        extra = self.read_extra_keys(raw) or {}
        extra.pop("id", None)
        slug = posixpath.basename(raw.name)
        if slug != self._slug_of_title(raw):
            extra = {"id": slug, **extra}
        return self.with_extra_keys(self.without_extra_keys(raw), extra)

    def reworded(self, record: StoredRecord, text: str) -> StoredRecord:
        """Refuse a text that would not be read back as exactly one entry."""
        text = text.strip("\n")
        entries = self.entries(record.path, self.as_whole_file(text))
        if len(entries) != 1 or entries[0].raw.text != text.rstrip():
            message = Message(
                "In {path} that text would be {count} entries, or leave lines outside its entry.",
                path=record.path,
                count=len(entries),
            )
            hint = Message("Keep the first line's form, and the indentation below it.")
            raise TeamloreError("not-one-record", message, hint)
        raw = record.raw._replace(text=entries[0].raw.text)
        return self.parsed(self.with_name_pinned(raw))

    def name_for(self, record: StoredRecord) -> str:
        return f"{posixpath.dirname(record.raw.name)}/{names.slug(record.title)}"

    def is_taken(self, staged: StagedFiles, name: str) -> bool:
        path = self.shelf.path_of(posixpath.dirname(name))
        entries = self.entries(path, staged.text(path) or "")
        return any(entry.raw.name == name for entry in entries)

    def moved(self, staged: StagedFiles, record: StoredRecord, name: str) -> StoredRecord:
        path = self.shelf.path_of(posixpath.dirname(name))
        raw = self.with_name_pinned(record.raw._replace(name=name, path=path))
        return self.relinked(self.parsed(raw), {}, Origin(record.path, staged.exists))

    def file(self, staged: StagedFiles, old: StoredRecord | None, new: StoredRecord | None) -> None:
        """Add, replace or remove the entry's Markdown. A record that is only JSON has none."""
        if new and not new.raw.text:
            new = None
        if old and old.raw.text:
            text = staged.text(old.path) or ""
            entry = self._find_entry(text, old)
            if new and new.path == old.path:
                staged.put(old.path, text[: entry.start] + new.raw.text + text[entry.end :])
                return
            staged.put(old.path, _without_entry(text, entry))
        if new:
            staged.put(new.path, self.with_entry(staged.text(new.path), new))

    def _find_entry(self, text: str, record: StoredRecord) -> Entry:
        """Return the entry with the record's text. Of several, prefer the one with its name."""
        entries = self.entries(record.path, text)
        alike = [entry for entry in entries if entry.raw.text == record.raw.text]
        if not alike:
            message = Message(
                "{record} is no longer in {path}.", record=record.id, path=record.path
            )
            raise Conflict(record.path, message, Message("Propose the change again."))
        for entry in alike:
            if entry.raw.name == record.raw.name:
                return entry
        return alike[0]


def _without_entry(text: str, entry: Entry) -> str:
    """Return the text without the entry, and without a blank line that would be left over."""
    before = text[: entry.start]
    after = text[entry.end + 1 :]
    if not before.endswith("\n\n"):
        return before + after
    if not after.strip():
        return labels.joined(before) + "\n"
    return before + after.removeprefix("\n")
