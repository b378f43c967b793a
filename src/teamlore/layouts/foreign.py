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
from teamlore.model.record import Draft, RecordText, StoredRecord

# Where a record is kept, as opposed to what it says.
_WHEREABOUTS = ("id", "twin", "from")
_DAMAGED = "The `<!-- teamlore: … -->` comment is not valid JSON"


class Foreign(Writable):
    @abstractmethod
    def native(self, raw: RecordText) -> Parts:
        """What the system's own readers see in a sheet without its annex."""

    @abstractmethod
    def spliced(self, raw: RecordText, values: Changes, body: str | None) -> RecordText:
        """Writes the body, and whichever of these keys the system has a place for."""

    def annexed(self, raw: RecordText) -> dict[str, Value] | None:
        return extra_keys.read(raw.text)

    def bare(self, raw: RecordText) -> RecordText:
        return raw._replace(text=extra_keys.without(raw.text))

    def with_annex(self, raw: RecordText, values: dict[str, Value]) -> RecordText:
        return raw._replace(text=extra_keys.written(raw.text, values, "\n\n"))

    def parts(self, raw: RecordText) -> Parts:
        values, body = self.native(self.bare(raw))
        for key, value in (self.annexed(raw) or {}).items():
            if key not in _WHEREABOUTS:
                values[key] = together(key, value, values.get(key, ""))
        return Parts(values, body)

    def reading(self, raw: RecordText) -> Reading:
        values, body = self.parts(raw)
        written = self.bare(raw).text or body
        record, findings = record_of(
            self.shelf,
            raw,
            frontmatter.of_values(values, raw.line),
            body,
            "fact",
            written,
            self.around(raw),
        )
        return Reading([record], [*findings, *self.damage(record)])

    def damage(self, record: StoredRecord) -> Iterator[Finding]:
        raw = record.raw
        if self.annexed(raw) is None:
            line = raw.line + raw.text.count("\n", 0, raw.text.rfind("<!-- teamlore:"))
            yield Finding(
                "unclear-value",
                "warning",
                record.id,
                raw.path,
                line,
                f"{_DAMAGED}, so it is ignored.",
            )

    def changed(self, raw: RecordText, values: Changes, body: str | None = None) -> RecordText:
        if not values and body is None:
            return raw
        if (kept := self.annexed(raw)) is None:
            raise TeamloreError(
                "bad-json", f"{raw.path}: {_DAMAGED}.", "Mend or remove it. Nothing was changed."
            )
        safe: Changes = {
            key: extra_keys.defused(value) if isinstance(value, str) else value
            for key, value in values.items()
        }
        raw = self.spliced(
            self.bare(raw), safe, body and prose.with_fences_closed(extra_keys.defused(body))
        )
        held = self.native(raw).values
        for key, value in values.items():
            if (value or "") == (held.get(key) or "") or (
                not value and key in (*LIST_KEYS, "cites")
            ):
                kept.pop(key, None)
            else:
                kept[key] = value or ""
        return self.with_annex(raw, kept)

    def edited(self, record: StoredRecord, draft: Draft, at: str) -> StoredRecord:
        """These layouts write the title themselves, so a body need not repeat it."""
        heading, _, rest = (draft.body or "").partition("\n")
        if heading.rstrip() == f"# {draft.title or record.title}" and draft.body != record.body:
            draft = dataclasses.replace(draft, body=rest.lstrip("\n"))
        return super().edited(record, draft, at)

    def merged(
        self, base: StoredRecord, ours: StoredRecord, theirs: StoredRecord
    ) -> StoredRecord | None:
        """By lines; or else by keys and body, if ours changed nothing but those."""
        ending = "\n" * base.raw.is_entry
        if (
            text := lines.merged(*(record.raw.text + ending for record in (base, ours, theirs)))
        ) is not None:
            return self.parsed(ours.raw._replace(text=text.removesuffix(ending)))
        old, mine, other = (self.parts(record.raw) for record in (base, ours, theirs))
        values, body = (
            merge.keys(old.values, mine.values, other.values),
            merge.body(old.body, mine.body, other.body),
        )
        if (
            values is None
            or body is None
            or old == mine
            or ours.id != base.id
            or ours.path != base.path
        ):
            return None
        raw = self.changed(theirs.raw, values, None if body == other.body else body)
        return self.parsed(raw._replace(json_half=ours.raw.json_half))

    def notes(self, old: StoredRecord | None, new: StoredRecord, draft: Draft) -> Iterator[str]:
        before, after = (self.annexed(old.raw) or {}) if old else {}, self.annexed(new.raw) or {}
        parts = self.parts(new.raw)
        unremarkable = (*_WHEREABOUTS, "verified", "date", "type" * (after.get("type") == "fact"))
        keys = [
            key
            for key, value in after.items()
            if value != before.get(key) and key not in unremarkable
        ]
        if keys:
            listed = ", ".join("citation fingerprints" if key == "cites" else key for key in keys)
            yield f"The {self.shelf.layout} layout has no place for {listed}, so a note for teamlore holds that."
        wanted = (draft.body or "").removeprefix(f"# {new.title}").strip()
        if wanted not in new.body and wanted not in parts.body:
            yield f"The {self.shelf.layout} layout cannot hold the body exactly as given. Check it in the diff."
        for key in draft.clear:
            if (
                old
                and parts.values.get(key)
                and parts.values[key] == self.parts(old.raw).values.get(key)
            ):
                yield f"`{key}` is part of the record's own text, so --clear leaves it. Edit the text instead."


def together(key: str, annexed: Value, native: Value) -> Value:
    """The annex wins, but an item that somebody has since added to a list by hand counts too."""
    if key == "cites":
        known = {str(as_citation(item)) for item in as_list(annexed)}
        return [
            *as_list(annexed),
            *(item for item in as_list(native) if str(as_citation(item)) not in known),
        ]
    if key in LIST_KEYS:
        return list(dict.fromkeys((*as_texts(key, annexed), *as_texts(key, native))))
    return annexed
