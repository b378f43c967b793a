"""What the other systems' layouts share: a key goes where that system has a place for it, and else into the annex."""

import dataclasses
from abc import abstractmethod
from collections.abc import Iterator

from teamlore.layouts import extra_keys
from teamlore.layouts.contract import Reading
from teamlore.layouts.writing import Parts, Writable
from teamlore.markdown import frontmatter, lines, merge, prose
from teamlore.markdown.changes import Changes
from teamlore.markdown.fields import LIST_KEYS, as_citation, as_list, as_texts
from teamlore.markdown.frontmatter import Value
from teamlore.markdown.record import record_of
from teamlore.model.errors import TeamloreError
from teamlore.model.finding import Finding
from teamlore.model.record import Draft, Record, Sheet

# Where a record is kept, as opposed to what it says.
_WHEREABOUTS = ("id", "twin", "from")
_DAMAGED = "The `<!-- teamlore: … -->` comment is not valid JSON"


class Foreign(Writable):
    @abstractmethod
    def native(self, sheet: Sheet) -> Parts:
        """What the system's own readers see in a sheet without its annex."""

    @abstractmethod
    def spliced(self, sheet: Sheet, values: Changes, body: str | None) -> Sheet:
        """Writes the body, and whichever of these keys the system has a place for."""

    def annexed(self, sheet: Sheet) -> dict[str, Value] | None:
        return extra_keys.read(sheet.text)

    def bare(self, sheet: Sheet) -> Sheet:
        return sheet._replace(text=extra_keys.without(sheet.text))

    def with_annex(self, sheet: Sheet, values: dict[str, Value]) -> Sheet:
        return sheet._replace(text=extra_keys.written(sheet.text, values, "\n\n"))

    def parts(self, sheet: Sheet) -> Parts:
        values, body = self.native(self.bare(sheet))
        for key, value in (self.annexed(sheet) or {}).items():
            if key not in _WHEREABOUTS:
                values[key] = together(key, value, values.get(key, ""))
        return Parts(values, body)

    def reading(self, sheet: Sheet) -> Reading:
        values, body = self.parts(sheet)
        written = self.bare(sheet).text or body
        record, findings = record_of(
            self.shelf, sheet, frontmatter.of_values(values, sheet.line), body, "fact", written, self.around(sheet)
        )
        return Reading([record], [*findings, *self.damage(record)])

    def damage(self, record: Record) -> Iterator[Finding]:
        sheet = record.sheet
        if self.annexed(sheet) is None:
            line = sheet.line + sheet.text.count("\n", 0, sheet.text.rfind("<!-- teamlore:"))
            yield Finding("unclear-value", "warning", record.id, sheet.path, line, f"{_DAMAGED}, so it is ignored.")

    def changed(self, sheet: Sheet, values: Changes, body: str | None = None) -> Sheet:
        if not values and body is None:
            return sheet
        if (kept := self.annexed(sheet)) is None:
            raise TeamloreError("bad-json", f"{sheet.path}: {_DAMAGED}.", "Mend or remove it. Nothing was changed.")
        safe: Changes = {
            key: extra_keys.defused(value) if isinstance(value, str) else value for key, value in values.items()
        }
        sheet = self.spliced(self.bare(sheet), safe, body and prose.with_fences_closed(extra_keys.defused(body)))
        held = self.native(sheet).values
        for key, value in values.items():
            if (value or "") == (held.get(key) or "") or (not value and key in (*LIST_KEYS, "cites")):
                kept.pop(key, None)
            else:
                kept[key] = value or ""
        return self.with_annex(sheet, kept)

    def edited(self, record: Record, draft: Draft, at: str) -> Record:
        """These layouts write the title themselves, so a body need not repeat it."""
        heading, _, rest = (draft.body or "").partition("\n")
        if heading.rstrip() == f"# {draft.title or record.title}" and draft.body != record.body:
            draft = dataclasses.replace(draft, body=rest.lstrip("\n"))
        return super().edited(record, draft, at)

    def merged(self, base: Record, ours: Record, theirs: Record) -> Record | None:
        """By lines; or else by keys and body, if ours changed nothing but those."""
        ending = "\n" * base.sheet.is_entry
        if (text := lines.merged(*(record.sheet.text + ending for record in (base, ours, theirs)))) is not None:
            return self.parsed(ours.sheet._replace(text=text.removesuffix(ending)))
        old, mine, other = (self.parts(record.sheet) for record in (base, ours, theirs))
        values, body = merge.keys(old.values, mine.values, other.values), merge.body(old.body, mine.body, other.body)
        if values is None or body is None or old == mine or ours.id != base.id or ours.path != base.path:
            return None
        sheet = self.changed(theirs.sheet, values, None if body == other.body else body)
        return self.parsed(sheet._replace(twin=ours.sheet.twin))

    def notes(self, old: Record | None, new: Record, draft: Draft) -> Iterator[str]:
        before, after = (self.annexed(old.sheet) or {}) if old else {}, self.annexed(new.sheet) or {}
        parts = self.parts(new.sheet)
        unremarkable = (*_WHEREABOUTS, "verified", "date", "type" * (after.get("type") == "fact"))
        keys = [key for key, value in after.items() if value != before.get(key) and key not in unremarkable]
        if keys:
            listed = ", ".join("citation fingerprints" if key == "cites" else key for key in keys)
            yield f"The {self.shelf.layout} layout has no place for {listed}, so a note for teamlore holds that."
        wanted = (draft.body or "").removeprefix(f"# {new.title}").strip()
        if wanted not in new.body and wanted not in parts.body:
            yield f"The {self.shelf.layout} layout cannot hold the body exactly as given. Check it in the diff."
        for key in draft.clear:
            if old and parts.values.get(key) and parts.values[key] == self.parts(old.sheet).values.get(key):
                yield f"`{key}` is part of the record's own text, so --clear leaves it. Edit the text instead."


def together(key: str, annexed: Value, native: Value) -> Value:
    """The annex wins, but an item that somebody has since added to a list by hand counts too."""
    if key == "cites":
        known = {str(as_citation(item)) for item in as_list(annexed)}
        return [*as_list(annexed), *(item for item in as_list(native) if str(as_citation(item)) not in known)]
    if key in LIST_KEYS:
        return list(dict.fromkeys((*as_texts(key, annexed), *as_texts(key, native))))
    return annexed
