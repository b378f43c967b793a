"""teamlore's own layout: `<type>/<date>-<slug>.md`, an Open Knowledge Format bundle."""

import dataclasses
from collections.abc import Callable

from teamlore.layouts import okf
from teamlore.layouts.contract import Reading
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import Parts, Writable
from teamlore.markdown import frontmatter, prose, splice
from teamlore.markdown.changes import Changes
from teamlore.markdown.record import read_record
from teamlore.model import dates, names
from teamlore.model.record import Draft, RecordText, StoredRecord


class Layout(Writable):
    every_edit_approves = True
    reserved = okf.RESERVED

    def read(self, path: str, text: str, twin: str = "") -> Reading:
        if role := okf.role_of(path):
            return Reading(role=role)
        return self.reading(RecordText(path, self.shelf.name_at(path), text))

    def reading(self, raw: RecordText) -> Reading:
        record, findings = read_record(self.shelf, raw, _type_of(raw))
        return Reading([record], findings)

    def parts(self, raw: RecordText) -> Parts:
        front = frontmatter.parse(raw.text)
        return Parts(front.values(), raw.text[front.body_start :].rstrip().lstrip("\n"))

    def changed(self, raw: RecordText, values: Changes, body: str | None = None) -> RecordText:
        front, before = frontmatter.parse(raw.text), self.parts(raw).body
        text = splice.with_values(raw.text, values)
        if body is not None and before and body.startswith(before):
            text = text.rstrip() + body[len(before) :] + "\n"
        elif body is not None:
            text = splice.with_body(text, body)
        # Neither of these is content, so neither may bring a key that would undo an approval.
        is_bookkeeping = (
            body is None and front.closing is not None and values.keys() <= {"status", "verified"}
        )
        return raw._replace(
            text=text if is_bookkeeping or text == raw.text else _with_type(text, _type_of(raw))
        )

    def blank(self, staged: StagedFiles, draft: Draft, by: str) -> RecordText:
        text = splice.with_values(
            "", {"type": draft.type or "fact", "generated": {"by": by, "at": staged.at}}
        )
        name = f"{names.folder_for(draft.type or 'fact')}/new"
        return RecordText(self.shelf.path_of(name), name, text)

    def name_for(self, record: StoredRecord) -> str:
        return f"{names.folder_for(record.type)}/{record.date or dates.now()[:10]}-{names.slug(record.title)}"

    def moved(self, record: StoredRecord, name: str) -> StoredRecord:
        typed = record.raw._replace(text=_with_type(record.raw.text, record.type))
        return super().moved(
            record if name == record.raw.name else dataclasses.replace(record, raw=typed), name
        )

    def approved(self, record: StoredRecord, seen: StoredRecord, by: str, at: str) -> StoredRecord:
        record, seen = (
            self.reworded(either, _with_type(either.raw.text, either.type))
            for either in (record, seen)
        )
        return super().approved(record, seen, by, at)

    def with_links(self, text: str, retarget: Callable[[str, bool], str | None]) -> str:
        start = frontmatter.parse(text).body_start
        return text[:start] + prose.with_links(text[start:], retarget)


def _type_of(raw: RecordText) -> str:
    folder, nested, _ = raw.name.partition("/")
    return names.singular(folder) if nested else "fact"


def _with_type(text: str, kind: str) -> str:
    """The format's one required key, for a hand-written file that is about to get front matter."""
    return (
        text
        if frontmatter.parse(text).values().get("type")
        else splice.with_values(text, {"type": kind})
    )
