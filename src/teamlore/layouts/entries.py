"""Foreign layouts with many records to a file. A record's name is `<file>/<slug>`, and the annex can pin the slug."""

import itertools
import posixpath
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from teamlore.layouts import extra_keys
from teamlore.layouts.contract import Reading
from teamlore.layouts.foreign import Foreign
from teamlore.layouts.staging import StagedFiles
from teamlore.markdown import labels
from teamlore.markdown.changes import Changes
from teamlore.markdown.fields import as_text
from teamlore.model import names
from teamlore.model.errors import Conflict, TeamloreError
from teamlore.model.record import RecordText, StoredRecord


class Placed(NamedTuple):
    """A sheet, and the offsets of its text in the file."""

    raw: RecordText
    start: int
    end: int


class Entered(Foreign):
    @abstractmethod
    def entries(self, path: str, text: str) -> list[Placed]: ...

    def named(self, path: str, text: str, spans: Iterable[tuple[int, int, str]]) -> list[Placed]:
        """From each entry's start, end and section."""
        placed, line, position, file = [], 1, 0, self.shelf.name_at(path)
        for start, end, section in spans:
            line, position = line + text.count("\n", position, start), start
            placed.append(
                Placed(
                    RecordText(path, f"{file}/", text[start:end], "", section, line, True),
                    start,
                    end,
                )
            )
        kept = [extra_keys.read(entry.raw.text) or {} for entry in placed]
        wanted = [
            (
                f"{as_text(keys.get('from', '')) or file}/{as_text(keys.get('id', '')) or self.slug(entry.raw)}",
                "id" in keys,
            )
            for entry, keys in zip(placed, kept, strict=True)
        ]
        return [
            entry._replace(raw=entry.raw._replace(name=name))
            for entry, name in zip(placed, unique(wanted), strict=True)
        ]

    def slug(self, raw: RecordText) -> str:
        return names.slug(as_text(self.native(self.bare(raw)).values.get("title", "")) or "entry")

    def readings(self, sheets: Iterable[RecordText], role: str = "stub") -> Reading:
        every = [self.reading(raw) for raw in sheets]
        return Reading(
            [one.records[0] for one in every],
            [found for one in every for found in one.findings],
            role=role,
        )

    def changed(self, raw: RecordText, values: Changes, body: str | None = None) -> RecordText:
        new = super().changed(raw, values, body)
        return new if new == raw else self.pinned(new)

    def pinned(self, raw: RecordText) -> RecordText:
        """With its name in the annex, unless its title gives that name anyway."""
        kept = {key: value for key, value in (self.annexed(raw) or {}).items() if key != "id"}
        stem = posixpath.basename(raw.name)
        return self.with_annex(
            self.bare(raw), kept if stem == self.slug(raw) else {"id": stem, **kept}
        )

    def reworded(self, record: StoredRecord, text: str) -> StoredRecord:
        found = self.entries(record.path, self.alone(text.strip("\n")))
        if len(found) != 1 or found[0].raw.text != text.strip("\n").rstrip():
            message = f"In {record.path} that text would be {len(found)} entries, or leave lines outside its entry."
            raise TeamloreError(
                "not-one-record",
                message,
                "Keep the first line's form, and the indentation below it.",
            )
        return self.parsed(self.pinned(record.raw._replace(text=found[0].raw.text)))

    def alone(self, text: str) -> str:
        """A file that holds only this entry."""
        return f"{text}\n"

    def name_for(self, record: StoredRecord) -> str:
        return f"{posixpath.dirname(record.raw.name)}/{names.slug(record.title)}"

    def is_taken(self, staged: StagedFiles, name: str) -> bool:
        path = self.shelf.path_of(posixpath.dirname(name))
        return any(entry.raw.name == name for entry in self.entries(path, staged.text(path) or ""))

    def moved(self, record: StoredRecord, name: str) -> StoredRecord:
        path = self.shelf.path_of(posixpath.dirname(name))
        return self.relinked(
            self.parsed(self.pinned(record.raw._replace(name=name, path=path))), {}, record.path
        )

    def file_entry(
        self, staged: StagedFiles, old: StoredRecord | None, new: StoredRecord | None
    ) -> None:
        """For the Markdown of a record that has any."""
        old, new = (record if record and record.raw.text else None for record in (old, new))
        if old:
            text = staged.text(old.path) or ""
            alike = [
                entry for entry in self.entries(old.path, text) if entry.raw.text == old.raw.text
            ]
            entry = max(alike, key=lambda entry: entry.raw.name == old.raw.name, default=None)
            if entry is None:
                raise Conflict(
                    old.path, f"{old.id} is no longer in {old.path}.", "Propose the change again."
                )
            if new and new.path == old.path:
                return staged.put(old.path, text[: entry.start] + new.raw.text + text[entry.end :])
            staged.put(old.path, _without(text, entry.start, entry.end))
        if new:
            staged.put(new.path, self.with_entry(staged.text(new.path), new))
        return None

    @abstractmethod
    def with_entry(self, text: str | None, record: StoredRecord) -> str:
        """The file, which may not exist yet, with this entry added."""


def unique(wanted: Sequence[tuple[str, bool]]) -> Iterator[str]:
    """From each name and whether it is pinned. Of namesakes a pinned one, or else the first, keeps the name."""
    owners = {name: number for number, (name, _) in reversed(list(enumerate(wanted)))}
    owners |= {
        name: number for number, (name, is_pinned) in reversed(list(enumerate(wanted))) if is_pinned
    }
    counters: dict[str, Iterator[int]] = {}
    for number, (name, _) in enumerate(wanted):
        numbered = (f"{name}--{count}" for count in counters.setdefault(name, itertools.count(2)))
        yield (
            name
            if owners[name] == number
            else next(other for other in numbered if other not in owners)
        )


def _without(text: str, start: int, end: int) -> str:
    before, after = text[:start], text[end + 1 :]
    if before.endswith("\n\n") and not after.strip():
        return labels.joined(before) + "\n"
    return before + (after.removeprefix("\n") if before.endswith("\n\n") else after)
