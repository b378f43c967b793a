"""mk:memory: topic files of lessons, each in Markdown, in a JSON file of the same name, or in both."""

import contextlib
import dataclasses
import json
import posixpath
from collections.abc import Iterator

from teamlore.layouts import extra_keys, facts, shelves
from teamlore.layouts.contract import Reading
from teamlore.layouts.entries import Entered, Placed, unique
from teamlore.layouts.mk_memory import json_file as twins
from teamlore.layouts.mk_memory import markdown_file as lessons
from teamlore.layouts.mk_memory.pairing import paired, words
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import Parts
from teamlore.markdown import blocks, labels, prose
from teamlore.markdown.changes import Changes
from teamlore.markdown.fields import as_text
from teamlore.markdown.frontmatter import Value
from teamlore.model import names
from teamlore.model.errors import TeamloreError, Unreadable
from teamlore.model.finding import Finding
from teamlore.model.record import Draft, RecordText, StoredRecord

NOTES, ARCHIVE, _FROZEN = "quick-notes", "lessons-archive", "lessons"
_TOPICS = {
    "bug": "fixes",
    "decision": "architecture-decisions",
    "security": "security-notes",
    "pattern": "review-patterns",
}
_TYPES = {topic: kind for kind, topic in _TOPICS.items()} | {
    "decisions": "decision",
    "security-findings": "security",
}
_TWINNED = ("fixes", "review-patterns", "architecture-decisions")
_JSON_FILES = (*shelves.MK_TOPICS, "patterns", "security-findings")


class Layout(Entered):
    def read(self, path: str, text: str, twin: str = "") -> Reading:
        topic = self.shelf.name_at(path)
        if topic == "security-log":
            return Reading(role="log")
        if not path.endswith(".json"):
            prose.refuse_conflict_markers(text)
            with contextlib.suppress(Unreadable):  # The JSON file's own reading reports that.
                return self.readings(raw for raw in self._sheets(path, text, twin) if raw.text)
            return self.readings(self._sheets(path, text, ""))
        if topic not in _JSON_FILES and not twin and '"patterns"' not in text:
            return Reading(role="skipped")
        sheets = self._sheets(shelves.other_half(path), twin, text)
        reading = self.readings(
            (s for s in sheets if not s.text),
            "twin" if any(s.json_half for s in sheets) else "stub",
        )
        return dataclasses.replace(reading, findings=[*reading.findings, *_strays(path, text)])

    def _sheets(self, path: str, text: str, data: str) -> list[RecordText]:
        """A lesson that is in both files is one sheet, under its JSON id."""
        topic, sheets = self.shelf.name_at(path), [entry.raw for entry in self.entries(path, text)]
        listed = twins.items(data)[1] if data.strip() else None
        nodes = [node for node in listed.children if isinstance(node.value, dict)] if listed else []
        entries = [json.loads(data[node.start : node.end]) for node in nodes]
        halves = paired([] if topic == NOTES else sheets, entries)
        line, position = 1, 0
        for number, (node, entry) in enumerate(zip(nodes, entries, strict=True)):
            line, position = line + data.count("\n", position, node.start), node.start
            slug = twins.stem(entry) or names.slug(twins.lesson(entry) or "entry")
            raw = RecordText(
                shelves.other_half(path),
                f"{topic}/{slug}",
                "",
                data[node.start : node.end],
                "",
                line,
                True,
            )
            if number in halves:
                sheets[halves[number]] = sheets[halves[number]]._replace(
                    name=raw.name, json_half=raw.json_half
                )
            else:
                sheets.append(raw)
        free = unique([(raw.name, bool(raw.json_half)) for raw in sheets])
        return [raw._replace(name=name) for raw, name in zip(sheets, free, strict=True)]

    def entries(self, path: str, text: str) -> list[Placed]:
        if self.shelf.name_at(path) == NOTES:
            items = (
                b
                for b in blocks.blocks(text)
                if b.kind == "item" and blocks.BULLET.match(text, b.start, b.end)
            )
            return self.named(path, text, ((b.start, b.end, "") for b in items))
        return self.named(path, text, lessons.spans(text))

    def _is_a_note(self, raw: RecordText) -> bool:
        return bool(raw.text) and self.shelf.name_at(raw.path) == NOTES

    def native(self, raw: RecordText) -> Parts:
        if self._is_a_note(raw):
            fact = facts.read(raw.text)
            found: dict[str, Value] = {
                "type": "fact",
                "title": fact.title,
                "date": fact.date,
                "description": fact.summary,
            }
            return Parts(
                {k: v for k, v in (found | {"status": "deprecated" * fact.is_struck}).items() if v},
                fact.body,
            )
        values: dict[str, Value] = {"type": _TYPES.get(raw.name.rpartition("/")[0], "pattern")}
        other = twins.parts(json.loads(raw.json_half)) if raw.json_half else Parts({}, "")
        own = lessons.parts(raw.text) if raw.text else other
        values |= other.values | own.values
        if raw.text and raw.json_half:
            if values.get("description") == values["title"]:
                del values["description"]
            # What only the JSON says is searched and shown too.
            texts = (as_text(other.values.get("description", "")), other.body)
            values["also"] = labels.joined(
                *(text for text in texts if words(text) not in words(raw.text.replace("\\", "")))
            )
        if self.shelf.name_at(raw.path) == ARCHIVE:
            values["status"] = "deprecated"
        return Parts({key: value for key, value in values.items() if value}, own.body)

    def reading(self, raw: RecordText) -> Reading:
        reading = super().reading(raw)
        (record,) = reading.records
        if raw.json_half:
            entry, also = json.loads(raw.json_half), self.parts(raw).values.get("also", "")
            record = dataclasses.replace(
                record,
                body=labels.joined(record.body, str(also)),
                frequency=max(record.frequency, twins.frequency(entry)),
                occasions=record.occasions + max(0, twins.frequency(entry) - record.frequency),
                last_seen=max(record.last_seen or "", twins.last_seen(entry)) or None,
            )
        return Reading([record], reading.findings)

    def annexed(self, raw: RecordText) -> dict[str, Value] | None:
        kept = (
            extra_keys.read(raw.text)
            if raw.text
            else extra_keys.as_value(json.loads(raw.json_half).get("teamlore", {}))
        )
        return kept if isinstance(kept, dict) else None

    def bare(self, raw: RecordText) -> RecordText:
        if raw.text or "teamlore" not in raw.json_half:
            return super().bare(raw)
        return _with_twin(
            raw,
            {key: value for key, value in json.loads(raw.json_half).items() if key != "teamlore"},
        )

    def with_annex(self, raw: RecordText, values: dict[str, Value]) -> RecordText:
        if raw.text:
            return raw._replace(
                text=extra_keys.written(
                    raw.text, values, "\n  " if self._is_a_note(raw) else "\n\n"
                )
            )
        return _with_twin(raw, json.loads(raw.json_half) | {"teamlore": values}) if values else raw

    def pinned(self, raw: RecordText) -> RecordText:
        if raw.json_half and not twins.stem(entry := json.loads(raw.json_half)):
            # Only its words name it and tie it to its Markdown, and those are changing.
            raw = _with_twin(raw, entry | {"id": posixpath.basename(raw.name)})
        return super().pinned(raw) if raw.text else raw

    def spliced(self, raw: RecordText, values: Changes, body: str | None) -> RecordText:
        if self._is_a_note(raw):
            return raw._replace(text=facts.spliced(raw.text, values, body))
        before = self.native(raw)
        if raw.text:
            raw = raw._replace(text=lessons.changed(raw.text, values, body))
        if not raw.json_half:
            return raw
        entry = json.loads(raw.json_half)
        # A context that says something of its own is not the description's other half.
        shared = (
            "",
            *(words(as_text(before.values.get(key, ""))) for key in ("description", "title")),
        )
        is_own = words(twins.text_of(entry, "context")) not in shared
        entry = twins.changed(
            entry, {k: v for k, v in values.items() if k != "description" or not is_own}
        )
        if raw.text and (title := values.get("title")):
            entry = _following_title(entry, as_text(before.values["title"]), as_text(title))
        if body is not None and _lesson(body) != _lesson(before.body):
            entry = twins.with_lesson(entry, _lesson(body) or twins.text_of(entry, "context"))
        if body is not None and not raw.text and (seen := prose.OBSERVATION.findall(body)):
            entry["observations"] = [line.lstrip("-* ") for line in seen]
        elif body is not None and not raw.text:
            entry.pop("observations", None)
        return _with_twin(raw, entry)

    def edited(self, record: StoredRecord, draft: Draft, at: str) -> StoredRecord:
        if draft.status == "deprecated" and not self._is_a_note(record.raw):
            return self._archived(
                super().edited(record, dataclasses.replace(draft, status=None), at), at
            )
        if "status" in draft.clear and self.shelf.name_at(record.path) == ARCHIVE:
            record = self._restored(record)
        new = super().edited(record, draft, at)
        if not (draft.observe or draft.frequency) or not (
            new.raw.json_half or self.shelf.name_at(new.path) in _TWINNED
        ):
            return new
        entry = (
            json.loads(new.raw.json_half) if new.raw.json_half else self._twin_for(record, at[:10])
        )
        last_seen = at[:10] if draft.observe else new.last_seen or at[:10]
        entry |= {"frequency": draft.frequency or record.frequency + 1, "lastSeen": last_seen}
        return self.parsed(_with_twin(new.raw, entry))

    def _twin_for(self, record: StoredRecord, day: str) -> twins.Entry:
        values, body = self.parts(record.raw)
        entry = twins.changed(
            twins.blank(record.last_seen or day), {"description": record.title, **values}
        )
        lesson = _lesson(body) or as_text(values.get("description", "")) or record.title
        return twins.with_lesson(entry, lesson) | {
            "id": posixpath.basename(record.raw.name),
            "frequency": record.frequency,
        }

    def _archived(self, record: StoredRecord, at: str) -> StoredRecord:
        """Both halves leave the files that mk:memory loads. The JSON travels in the annex, so it can come back."""
        if self.shelf.name_at(record.path) == ARCHIVE:
            return record
        values, body = self.parts(record.raw)
        topic = record.raw.name.rpartition("/")[0]
        text = record.raw.text or lessons.changed(
            lessons.blank(record.date or at[:10], ""), {"title": record.title}, None
        )
        raw = record.raw._replace(path=self.shelf.path_of(ARCHIVE), text=text, json_half="")
        held = self.parts(raw).values
        lacking: Changes = {
            key: value for key, value in values.items() if value != held.get(key) and key != "also"
        }
        raw = self.changed(raw, lacking, None if record.raw.text else body)
        moved: dict[str, Value] = {"from": topic}
        moved |= (
            {"twin": json.dumps(json.loads(self.bare(record.raw).json_half))}
            if record.raw.json_half
            else {}
        )
        return self.parsed(
            self.pinned(self.with_annex(self.bare(raw), (self.annexed(raw) or {}) | moved))
        )

    def _restored(self, record: StoredRecord) -> StoredRecord:
        kept = self.annexed(record.raw) or {}
        topic, twin = as_text(kept.pop("from", "")), as_text(kept.pop("twin", ""))
        topic = topic if topic in _TYPES else _TOPICS.get(record.type, _TOPICS["pattern"])
        name = f"{topic}/{posixpath.basename(record.raw.name)}"
        raw = self.bare(record.raw)._replace(path=self.shelf.path_of(topic), name=name)
        with contextlib.suppress(ValueError, RecursionError):
            raw = _with_twin(raw, entry) if isinstance(entry := json.loads(twin), dict) else raw
        return self.parsed(self.pinned(self.with_annex(raw, kept)))

    def reworded(self, record: StoredRecord, text: str) -> StoredRecord:
        """The JSON follows what was changed in the Markdown."""
        if not record.raw.text:
            try:
                twins.items(text)
            except Unreadable as error:
                raise error.inside("The entry") from None
            return self.parsed(
                _with_twin(
                    record.raw,
                    json.loads(text) | {"id": json.loads(record.raw.json_half).get("id")},
                )
            )
        new = super().reworded(record, text)
        if not new.raw.json_half:
            return new
        (old_values, old_body), (values, body) = (
            lessons.parts(self.bare(r.raw).text) for r in (record, new)
        )
        entry = twins.changed(
            json.loads(new.raw.json_half),
            {
                k: values.get(k)
                for k in ("description", "severity")
                if values.get(k) != old_values.get(k)
            },
        )
        entry = (
            twins.with_lesson(entry, _lesson(body)) if _lesson(body) != _lesson(old_body) else entry
        )
        return self.parsed(_with_twin(new.raw, _following_title(entry, record.title, new.title)))

    def merged(
        self, base: StoredRecord, ours: StoredRecord, theirs: StoredRecord
    ) -> StoredRecord | None:
        """The JSON merges by key, and two sightings add up."""
        record = super().merged(base, ours, theirs) if ours.raw.text else ours
        if record is None or not (ours.raw.json_half or theirs.raw.json_half):
            return record
        old, mine, other = (json.loads(r.raw.json_half or "{}") for r in (base, ours, theirs))
        entry = other | {key: value for key, value in mine.items() if value != old.get(key)}
        entry["frequency"] = ours.frequency + theirs.frequency - base.frequency
        entry["lastSeen"] = max(twins.last_seen(mine), twins.last_seen(other))
        if seen := [
            *other.get("observations", ()),
            *mine.get("observations", ())[len(old.get("observations", ())) :],
        ]:
            entry["observations"] = seen
        for key in mine.keys() - {"frequency", "lastSeen", "observations"}:
            if (
                key in other
                and old.get(key) not in (mine[key], other[key])
                and mine[key] != other[key]
            ):
                return None
        return self.parsed(
            _with_twin(record.raw, {k: v for k, v in entry.items() if k in mine or k in other})
        )

    def blank(self, staged: StagedFiles, draft: Draft, by: str) -> RecordText:
        day, kind = draft.date or staged.at[:10], draft.type or "fact"
        is_a_note = kind == "note" or (kind == "fact" and not draft.body and not draft.description)
        topic = NOTES if is_a_note else _TOPICS.get(kind, _TOPICS["pattern"])
        path = self.shelf.path_of(topic)
        like = "".join(staged.text(self.shelf.path_of(name)) or "" for name in (*_TWINNED, topic))
        return RecordText(
            path,
            f"{topic}/new",
            f"- [{day}] New" if is_a_note else lessons.blank(day, like),
            is_entry=True,
        )

    def created(self, staged: StagedFiles, draft: Draft, by: str) -> StoredRecord:
        draft, frame = (
            dataclasses.replace(draft, type=draft.type or "fact"),
            self.blank(staged, draft, by),
        )
        record = self.edited(self.parsed(frame), draft, staged.at)
        if self.shelf.name_at(record.path) in _TWINNED:
            # Once more with the JSON, which has a place for some of the keys.
            values, body = self.parts(record.raw)
            frame = _with_twin(frame, self._twin_for(record, staged.at[:10]))
            record = self.parsed(self.changed(frame, dict(values), body))
        return self.placed(staged, record)

    def is_taken(self, staged: StagedFiles, name: str) -> bool:
        paths = (self.shelf.path_of(topic) for topic in (posixpath.dirname(name), ARCHIVE))
        return any(
            record.raw.name == name for path in paths for record in staged.records(self.shelf, path)
        )

    def is_reserved(self, name: str) -> bool:
        return posixpath.dirname(name) in (
            "",
            ARCHIVE,
            _FROZEN,
            "security-log",
        ) or "/" in posixpath.dirname(name)

    def moved(self, record: StoredRecord, name: str) -> StoredRecord:
        topic, slug = posixpath.split(name)
        if (topic == NOTES) != self._is_a_note(record.raw) or self.shelf.name_at(
            record.path
        ) == ARCHIVE:
            hint = "Propose a record that supersedes it."
            raise TeamloreError(
                "bad-name", f"{record.id} has a form that {topic}.md does not take.", hint
            )
        raw = (
            _with_twin(record.raw, json.loads(record.raw.json_half) | {"id": slug})
            if record.raw.json_half
            else record.raw
        )
        if not raw.text:
            return self.parsed(
                raw._replace(name=name, path=shelves.other_half(self.shelf.path_of(topic)))
            )
        return super().moved(dataclasses.replace(record, raw=raw), name)

    def refusal(self, path: str) -> str:
        return "mk:memory keeps lessons.md as an archive that nothing writes to" * (
            self.shelf.name_at(path) == _FROZEN
        )

    def with_entry(self, text: str | None, record: StoredRecord) -> str:
        topic = self.shelf.name_at(record.path)
        text = text if text and text.strip() else f"# {topic.replace('-', ' ').title()}"
        if topic == NOTES and self.entries(record.path, text):
            return f"{text.rstrip()}\n{record.raw.text}\n"
        return labels.joined(prose.with_fences_closed(text.rstrip()), record.raw.text) + "\n"

    def file(self, staged: StagedFiles, old: StoredRecord | None, new: StoredRecord | None) -> None:
        self.file_entry(staged, old, new)
        before, after = (
            json.loads(r.raw.json_half) if r and r.raw.json_half else None for r in (old, new)
        )
        old_topic, new_topic = (self.shelf.name_at(r.path) if r else "" for r in (old, new))
        steps = (
            [(new_topic, before, after)]
            if old_topic == new_topic
            else [(old_topic, before, None), (new_topic, None, after)]
        )
        for topic, was, now in steps:
            if was != now:
                path = shelves.other_half(self.shelf.path_of(topic))
                try:
                    staged.put(
                        path, twins.filed(staged.text(path), topic, was, now, staged.at[:10])
                    )
                except Unreadable as error:
                    raise error.inside(path) from None

    def locks(self, path: str) -> list[str]:
        folder, name = posixpath.split(path)
        return [f"{folder}/.{name}.lock"]


def _with_twin(raw: RecordText, entry: twins.Entry) -> RecordText:
    is_same = raw.json_half and json.loads(raw.json_half) == entry
    return raw if is_same else raw._replace(json_half=json.dumps(entry, indent=2))


def _following_title(entry: twins.Entry, old: str, new: str) -> twins.Entry:
    """For a lesson that had nothing but its title to fill these keys."""
    return entry | {key: new for key in ("context", "pattern") if entry.get(key) == old}


def _lesson(body: str) -> str:
    return prose.OBSERVATION.sub("", body).strip("\n")


def _strays(path: str, text: str) -> Iterator[Finding]:
    listed = twins.items(text)[1] if text.strip() else None
    for node in listed.children if listed else ():
        if not isinstance(node.value, dict):
            message = "This entry is not an object, so it is skipped."
            yield Finding(
                "unclear-value", "warning", None, path, text.count("\n", 0, node.start) + 1, message
            )
