"""The base of the writable layouts that other systems define.

A key goes where that system has a place for it: that is a native key. Any other is an extra key,
and goes into a comment that the system ignores (see `extra_keys`).
"""

import dataclasses
from abc import abstractmethod
from collections.abc import Iterator, Mapping

from teamlore.layouts import extra_keys
from teamlore.layouts.contract import Reading
from teamlore.layouts.writing import Parts, Writable
from teamlore.markdown import frontmatter, lines, merge, prose
from teamlore.markdown.changes import Changes
from teamlore.markdown.fields import LIST_KEYS, as_citation, as_list, as_text, as_texts
from teamlore.markdown.frontmatter import Value
from teamlore.markdown.record import record_of
from teamlore.model.errors import TeamloreError
from teamlore.model.finding import Finding
from teamlore.model.messages import Message
from teamlore.model.record import Draft, RecordText, StoredRecord

# These extra keys say where a record is kept, as opposed to what it says.
_PLACE_KEYS = ("id", "twin", "from")
# The reviewer is not told when one of these becomes an extra key.
_ROUTINE_KEYS = (*_PLACE_KEYS, "verified", "date")


class ForeignLayout(Writable):
    """A subclass reads and writes the native keys, and this class takes care of the others."""

    @abstractmethod
    def native_parts(self, raw: RecordText) -> Parts:
        """Return the keys and body that the system's own readers see. `raw` has no extra keys."""

    @abstractmethod
    def with_native_changes(self, raw: RecordText, values: Changes, body: str | None) -> RecordText:
        """Return the text with this body, and with those keys that the system has a place for.

        `raw` has no extra keys. Whatever `native_parts` does not read back becomes an extra key.
        """

    def read_extra_keys(self, raw: RecordText) -> dict[str, Value] | None:
        """Return the record's extra keys, or None if their comment is damaged."""
        return extra_keys.read(raw.text)

    def without_extra_keys(self, raw: RecordText) -> RecordText:
        return raw._replace(text=extra_keys.without(raw.text))

    def with_extra_keys(self, raw: RecordText, values: dict[str, Value]) -> RecordText:
        """Return a text that has no extra keys yet, with these."""
        return raw._replace(text=extra_keys.written(raw.text, values, "\n\n"))

    def parts(self, raw: RecordText) -> Parts:
        values, body = self.native_parts(self.without_extra_keys(raw))
        extra = self.read_extra_keys(raw) or {}
        for key, value in extra.items():
            if key not in _PLACE_KEYS:
                values[key] = combined(key, value, values.get(key, ""))
        return Parts(values, body)

    def read_record(self, raw: RecordText) -> Reading:
        values, body = self.parts(raw)
        front = frontmatter.of_values(values, raw.line)
        written = self.without_extra_keys(raw).text or body
        around = self.surrounding_text(raw)
        record, findings = record_of(self.shelf, raw, front, body, "fact", written, around)
        return Reading([record], findings + self.extra_key_findings(record))

    def extra_key_findings(self, record: StoredRecord) -> list[Finding]:
        """Return a warning if the comment with the record's extra keys is damaged."""
        raw = record.raw
        if self.read_extra_keys(raw) is not None:
            return []
        line = raw.line + raw.text.count("\n", 0, raw.text.rfind(extra_keys.OPENING))
        message = Message("The `<!-- teamlore: … -->` comment is not valid JSON, so it is ignored.")
        return [Finding("unclear-value", "warning", record.id, raw.path, line, message)]

    def changed(self, raw: RecordText, values: Changes, body: str | None = None) -> RecordText:
        if not values and body is None:
            return raw
        extra = self.read_extra_keys(raw)
        if extra is None:
            message = Message(
                "{path}: The `<!-- teamlore: … -->` comment is not valid JSON.", path=raw.path
            )
            hint = Message("Mend or remove it. Nothing was changed.")
            raise TeamloreError("bad-json", message, hint)
        if body:
            body = prose.with_fences_closed(extra_keys.defused(body))
        raw = self.with_native_changes(self.without_extra_keys(raw), _defused(values), body)

        native = self.native_parts(raw).values
        for key, value in values.items():
            if _needs_an_extra_key(key, value, native.get(key)):
                extra[key] = value or ""
            else:
                extra.pop(key, None)
        return self.with_extra_keys(raw, extra)

    def edited(self, record: StoredRecord, draft: Draft, at: str) -> StoredRecord:
        """Drop a title from the start of the new body, since these layouts write it themselves."""
        first_line, _, rest = (draft.body or "").partition("\n")
        title = draft.title or record.title
        if first_line.rstrip() == f"# {title}" and draft.body != record.body:
            draft = dataclasses.replace(draft, body=rest.lstrip("\n"))
        return super().edited(record, draft, at)

    def merged(
        self, base: StoredRecord, ours: StoredRecord, theirs: StoredRecord
    ) -> StoredRecord | None:
        """Merge line by line, or failing that, key by key."""
        # An entry's text lacks the break after its last line.
        ending = "\n" if base.raw.is_entry else ""
        text = lines.merged(
            base.raw.text + ending, ours.raw.text + ending, theirs.raw.text + ending
        )
        if text is None:
            return self._merged_by_keys(base, ours, theirs)
        return self.parsed(ours.raw._replace(text=text.removesuffix(ending)))

    def _merged_by_keys(
        self, base: StoredRecord, ours: StoredRecord, theirs: StoredRecord
    ) -> StoredRecord | None:
        """Return their record with our changes, if we changed nothing but keys and body."""
        base_parts = self.parts(base.raw)
        our_parts = self.parts(ours.raw)
        their_parts = self.parts(theirs.raw)
        has_moved = ours.id != base.id or ours.path != base.path
        if has_moved or our_parts == base_parts:
            return None
        values = merge.keys(base_parts.values, our_parts.values, their_parts.values)
        body = merge.body(base_parts.body, our_parts.body, their_parts.body)
        if values is None or body is None:
            return None
        if body == their_parts.body:
            raw = self.changed(theirs.raw, values)
        else:
            raw = self.changed(theirs.raw, values, body)
        return self.parsed(raw._replace(json_half=ours.raw.json_half))

    def notes(self, old: StoredRecord | None, new: StoredRecord, draft: Draft) -> Iterator[str]:
        """Tell of new extra keys, of a body that was altered, and of keys that were not cleared."""
        values, body = self.parts(new.raw)
        keys = self._notable_extra_keys(old, new)
        if keys:
            yield Message(
                "The {layout} layout has no place for {keys}, so a note for teamlore holds that.",
                layout=self.shelf.layout,
                keys=", ".join(keys),
            )
        wanted_body = (draft.body or "").removeprefix(f"# {new.title}").strip()
        if wanted_body not in new.body and wanted_body not in body:
            yield Message(
                "The {layout} layout cannot hold the body exactly as given. Check it in the diff.",
                layout=self.shelf.layout,
            )
        if old is None:
            return
        for key in draft.clear:
            if values.get(key) and values[key] == self.parts(old.raw).values.get(key):
                yield Message(
                    "`{key}` is part of the record's own text, so --clear leaves it."
                    " Edit the text instead.",
                    key=key,
                )

    def _notable_extra_keys(self, old: StoredRecord | None, new: StoredRecord) -> list[str]:
        """Return what to call each extra key that this change sets, apart from routine ones."""
        before: dict[str, Value] = {}
        if old:
            before = self.read_extra_keys(old.raw) or {}
        after = self.read_extra_keys(new.raw) or {}
        keys = []
        for key, value in after.items():
            is_routine = key in _ROUTINE_KEYS or (key == "type" and value == "fact")
            if is_routine or value == before.get(key):
                continue
            keys.append("citation fingerprints" if key == "cites" else key)
        return keys


def combined(key: str, preferred: Value, native: Value) -> Value:
    """Return the value of a key that is written in two places.

    The preferred one wins, but an item that somebody has added to a native list by hand counts too.
    """
    if key == "cites":
        cites = list(as_list(preferred))
        known = {str(as_citation(item)) for item in cites}
        return cites + [item for item in as_list(native) if str(as_citation(item)) not in known]
    if key in LIST_KEYS:
        items = as_texts(key, preferred)
        # A native line such as `a, b}` is read as one item, though it was made from these.
        if as_text(native) != ", ".join(items):
            items += as_texts(key, native)
        return list(dict.fromkeys(items))
    return preferred


def without_empty(values: Mapping[str, Value]) -> dict[str, Value]:
    """Return the keys that have a value."""
    return {key: value for key, value in values.items() if value}


def _defused(values: Changes) -> Changes:
    defused = dict(values)
    for key, value in values.items():
        if isinstance(value, str):
            defused[key] = extra_keys.defused(value)
    return defused


def _needs_an_extra_key(key: str, wanted: "Value | None", native: "Value | None") -> bool:
    """Return whether only an extra key can give the record this value."""
    if wanted:
        return wanted != native
    # An empty extra key hides a native value. It cannot hide a list, since `combined` adds those.
    is_a_list = key in LIST_KEYS or key == "cites"
    return bool(native) and not is_a_list
