"""teamlore's own layout: `<type>/<date>-<slug>.md`, an Open Knowledge Format bundle."""

import dataclasses

from teamlore.layouts import okf
from teamlore.layouts.contract import Reading
from teamlore.layouts.relinking import Retarget
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import Parts, Writable
from teamlore.markdown import frontmatter, prose, splice
from teamlore.markdown.changes import Changes
from teamlore.markdown.record import read_record
from teamlore.model import dates, names
from teamlore.model.record import Draft, RecordText, StoredRecord

# Neither of these is content, so setting one must not add a `type` that would undo an approval.
_BOOKKEEPING_KEYS = {"status", "verified"}


class Layout(Writable):
    every_edit_approves = True
    reserved_names = okf.RESERVED

    def read(self, path: str, text: str, other_half: str = "") -> Reading:
        role = okf.role_of(path)
        if role:
            return Reading(role=role)
        return self.read_record(RecordText(path, self.shelf.name_at(path), text))

    def read_record(self, raw: RecordText) -> Reading:
        record, findings = read_record(self.shelf, raw, _type_of_folder(raw))
        return Reading([record], findings)

    def parts(self, raw: RecordText) -> Parts:
        front = frontmatter.parse(raw.text)
        body = raw.text[front.body_start :].rstrip().lstrip("\n")
        return Parts(front.values(), body)

    def changed(self, raw: RecordText, values: Changes, body: str | None = None) -> RecordText:
        has_front_matter = frontmatter.parse(raw.text).closing is not None
        text = splice.with_values(raw.text, values)
        if body is not None:
            text = _with_body(text, self.parts(raw).body, body)
        is_bookkeeping = has_front_matter and body is None and values.keys() <= _BOOKKEEPING_KEYS
        if text != raw.text and not is_bookkeeping:
            text = _with_type(text, _type_of_folder(raw))
        return raw._replace(text=text)

    def skeleton(self, staged: StagedFiles, draft: Draft, by: str) -> RecordText:
        kind = draft.type or "fact"
        text = splice.with_values("", {"type": kind, "generated": {"by": by, "at": staged.at}})
        name = f"{names.folder_for(kind)}/new"
        return RecordText(self.shelf.path_of(name), name, text)

    def name_for(self, record: StoredRecord) -> str:
        day = record.date or dates.now()[:10]
        return f"{names.folder_for(record.type)}/{day}-{names.slug(record.title)}"

    def moved(self, staged: StagedFiles, record: StoredRecord, name: str) -> StoredRecord:
        """Write the type down before the move, since it may have come from the old folder."""
        if name != record.raw.name:
            raw = record.raw._replace(text=_with_type(record.raw.text, record.type))
            record = dataclasses.replace(record, raw=raw)
        return super().moved(staged, record, name)

    def approved(self, record: StoredRecord, seen: StoredRecord, by: str, at: str) -> StoredRecord:
        """Write the type down first, so that the approval covers it."""
        return super().approved(self._with_its_type(record), self._with_its_type(seen), by, at)

    def _with_its_type(self, record: StoredRecord) -> StoredRecord:
        return self.reworded(record, _with_type(record.raw.text, record.type))

    def with_links(self, text: str, retarget: Retarget) -> str:
        """Change only the links in the body. Those in the front matter are changed as keys."""
        start = frontmatter.parse(text).body_start
        return text[:start] + prose.with_links(text[start:], retarget)


def _type_of_folder(raw: RecordText) -> str:
    """Return the type of a record that does not state one."""
    if "/" not in raw.name:
        return "fact"
    return names.singular(raw.name.partition("/")[0])


def _with_type(text: str, kind: str) -> str:
    """Return the text with the format's one required key, which a hand-written file may lack."""
    if frontmatter.parse(text).values().get("type"):
        return text
    return splice.with_values(text, {"type": kind})


def _with_body(text: str, old_body: str, new_body: str) -> str:
    """Return the text with the new body. If that only adds to the old one, old lines stay."""
    if old_body and new_body.startswith(old_body):
        return text.rstrip() + new_body.removeprefix(old_body) + "\n"
    return splice.with_body(text, new_body)
