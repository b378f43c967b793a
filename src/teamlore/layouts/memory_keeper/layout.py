"""Reads and writes memory-keeper's entries.

`scanning` finds them in a file, leaving out what `templates` recognises. `facts` takes one apart,
or `sections` if it has a heading. For a new entry, `routes` chooses the file and `placement` the
place in it. `changelog` notes each change.
"""

import dataclasses
import posixpath
import re
from collections.abc import Iterable

from teamlore.layouts import extra_keys, facts
from teamlore.layouts.contract import Reading
from teamlore.layouts.entries import Entered, EntrySpan
from teamlore.layouts.foreign import without_empty
from teamlore.layouts.memory_keeper import changelog, placement, routes, scanning, sections
from teamlore.layouts.shelves.known import QUEUES
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import Parts
from teamlore.markdown import blocks, prose
from teamlore.markdown.changes import Changes
from teamlore.markdown.frontmatter import Value
from teamlore.model.record import Draft, RecordText, StoredRecord


class Layout(Entered):
    def read(self, path: str, text: str, other_half: str = "") -> Reading:
        if self.shelf.name_at(path) in QUEUES:
            return Reading(role="queue")
        prose.refuse_conflict_markers(text)
        entries = [entry.raw for entry in self.entries(path, text)]
        return self.read_entries(entries, role="template")

    def entry_spans(self, path: str, text: str) -> Iterable[EntrySpan]:
        return scanning.entry_spans(text, self.shelf.name_at(path))

    def as_whole_file(self, text: str) -> str:
        """Put the entry below a heading, so that it is not taken for the file's introduction."""
        return f"# File\n\n---\n\n## Entries\n\n{text}\n"

    def read_record(self, raw: RecordText) -> Reading:
        """Put the entry's heading into its description, if it has no description of its own.

        `Mobile app` under `Not in scope` means something else without its heading.
        """
        reading = super().read_record(raw)
        (record,) = reading.records
        heading_says_nothing = raw.section in ("", record.title, *placement.NEUTRAL_HEADINGS)
        if heading_says_nothing or "description" in self.parts(raw).values:
            return reading
        description = f"{raw.section}: {record.description or record.title}"
        return Reading([dataclasses.replace(record, description=description)], reading.findings)

    def native_parts(self, raw: RecordText) -> Parts:
        fact = facts.read(raw.text)
        if sections.is_one(raw.text):
            fact = sections.read(raw.text)
        elif _is_a_table(raw):
            fact = fact._replace(title=raw.section or fact.title, body=raw.text)
        values = {
            "type": _type_of(raw, fact),
            "title": fact.title,
            "description": fact.summary,
            "date": fact.date,
            "status": fact.status,
        }
        return Parts(without_empty(values), fact.body)

    def with_native_changes(self, raw: RecordText, values: Changes, body: str | None) -> RecordText:
        if sections.is_one(raw.text):
            return raw._replace(text=sections.changed(raw.text, values, body))
        if not _is_a_table(raw):
            return raw._replace(text=facts.changed(raw.text, values, body))
        # A table is all body, and has no place for any key.
        if body is None:
            return raw
        if body.startswith(raw.text):
            added = body.removeprefix(raw.text)
            return raw._replace(text=raw.text + blocks.indented(added))
        return raw._replace(text=body)

    def with_extra_keys(self, raw: RecordText, values: dict[str, Value]) -> RecordText:
        """Indent the comment, so that it is part of the list item. A section's stands apart."""
        gap = "\n" + blocks.margin(raw.text)
        if sections.is_one(raw.text):
            gap = "\n\n"
        return raw._replace(text=extra_keys.written(raw.text, values, gap))

    def skeleton(self, staged: StagedFiles, draft: Draft, by: str) -> RecordText:
        file = routes.file_for(self.shelf, staged, draft)
        if draft.type == "decision":
            text = f"[{draft.date or staged.at[:10]}] Decision: New"
        elif draft.type == "person":
            text = "- **New**"
        else:
            text = "- New"
        return RecordText(self.shelf.path_of(file), f"{file}/new", text, is_entry=True)

    def created(self, staged: StagedFiles, draft: Draft, by: str) -> StoredRecord:
        """Always state the date and type, and take a lone description as the body."""
        day = draft.date or staged.at[:10]
        draft = dataclasses.replace(draft, date=day, type=draft.type or "fact")
        if draft.description and not draft.body:
            draft = dataclasses.replace(draft, body=draft.description, description=None)
        return super().created(staged, draft, by)

    def is_reserved(self, name: str) -> bool:
        file = posixpath.dirname(name)
        return not file or file in QUEUES

    def with_entry(self, text: str | None, record: StoredRecord) -> str:
        if not text or not text.strip():
            return placement.new_file(self.shelf.name_at(record.path), record)
        return placement.with_entry(text, self.entries(record.path, text), record)

    def file(self, staged: StagedFiles, old: StoredRecord | None, new: StoredRecord | None) -> None:
        super().file(staged, old, new)
        what = self._what_changed(old, new)
        if not what:
            return
        why = staged.reason
        if old and old.id in why and why.startswith("Replaces"):
            why = "It was replaced."
        line = changelog.line_for(staged.at[:10], what, why)
        paths = [record.path for record in (old, new) if record]
        for path in dict.fromkeys(paths):
            staged.put(path, changelog.with_line(staged.text(path) or "", line))

    def _what_changed(self, old: StoredRecord | None, new: StoredRecord | None) -> str:
        """Return the changelog's sentence for this change, or "" if it is not worth a line."""
        if new is None:
            return f"Removed “{old.title}”." if old else ""
        if old is None:
            verb = "Added"
        elif old.id != new.id:
            verb = "Renamed"
        elif old.status != new.status and new.status == "deprecated":
            verb = "Retired"
        elif old.status != new.status:
            verb = "Restored"
        elif self._without_approvals(old) != self._without_approvals(new):
            verb = "Updated"
        else:
            return ""
        return f"{verb} “{new.title}”."

    def _without_approvals(self, record: StoredRecord) -> Parts:
        parts = self.parts(record.raw)
        parts.values.pop("verified", None)
        return parts


def _is_a_table(raw: RecordText) -> bool:
    return raw.text.startswith("|")


def _type_of(raw: RecordText, fact: facts.Fact) -> str:
    if fact.form == "decision":
        return "decision"
    is_among_people = raw.name.startswith("colleagues/") or re.search(r"\bVIPs?\b", raw.section)
    # A paragraph among the people has no bullet, and is not one of them.
    if is_among_people and fact.lead:
        return "person"
    return "fact"
