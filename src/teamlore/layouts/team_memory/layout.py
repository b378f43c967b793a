"""Reads and writes team-memory's records. `page` has their form, and `readme` their index."""

import dataclasses
import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from urllib.parse import unquote

from teamlore.layouts import naming
from teamlore.layouts.contract import Reading
from teamlore.layouts.pages import PageLayout, Span
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.team_memory import page as form
from teamlore.layouts.team_memory import readme
from teamlore.layouts.writing import CountTokens, Fault
from teamlore.markdown import labels, prose
from teamlore.markdown.changes import Changes
from teamlore.markdown.fields import as_text, as_texts
from teamlore.markdown.frontmatter import Value
from teamlore.model import dates, names
from teamlore.model.messages import Message
from teamlore.model.record import RELATIONS, Draft, RecordText, StoredRecord
from teamlore.store import backups

_PAIRED_MARKS = ("[]", "``", '""', "''")
_SKELETON = "# New\n\n**Date:** {day}\n**Category:** {category}\n**Tags:**\n\n## Summary\n\nNew\n"


class Layout(PageLayout):
    also_writes = (backups.FOLDER,)
    reserved_names = ("readme",)

    def read(self, path: str, text: str, other_half: str = "") -> Reading:
        name = self.shelf.name_at(path)
        if self.is_reserved(name):
            return Reading(role="index")
        return self.read_record(RecordText(path, name, text))

    def read_record(self, raw: RecordText) -> Reading:
        """Take the marks off tags such as `[a, b]`. The keys, which are approved, keep them."""
        reading = super().read_record(raw)
        (record,) = reading.records
        tags = _without_marks(record.tags)
        return Reading([dataclasses.replace(record, tags=tags)], reading.findings)

    def body_span(self, page: str) -> Span:
        return form.body_span(page)

    def page_keys(self, raw: RecordText, page: str, body: Span) -> dict[str, Value]:
        head = form.head(page)
        labelled = {key: labels.value(head, label) for key, label in form.LABELS.items()}
        values: dict[str, Value] = dict(labelled)
        values["type"] = names.singular(as_text(labelled["type"]) or _folder_of(raw.name))
        values["tags"] = list(as_texts("tags", labelled["tags"]))
        values["title"] = labels.title(page)
        if summary := form.summary_span(page):
            values["description"] = as_text(page[summary.start : summary.end])
        if not _may_be_a_date(as_text(labelled["date"])):
            del values["date"]
        for relation in RELATIONS:
            values[relation] = list(self._linked_ids(raw, page, body.end, relation))
        return values

    def _linked_ids(
        self, raw: RecordText, page: str, tail_start: int, relation: str
    ) -> Iterator[str]:
        """Yield what the Related section links to under this relation."""
        for line in form.RELATION_LINE.finditer(page, tail_start):
            if line["relation"] == relation:
                yield self._id_at(raw, line["path"])

    def _id_at(self, raw: RecordText, destination: str) -> str:
        """Return the id of the record that a link leads to, or the path if it leaves the shelf."""
        folder = posixpath.dirname(raw.path)
        path = posixpath.normpath(posixpath.join(folder, unquote(destination)))
        if not self.shelf.holds(path):
            return path
        return self.shelf.id_of(self.shelf.name_at(path))

    def served_body(self, page: str, body: str) -> str:
        """Add the Related section, if it has more than the links that are keys already."""
        related = form.RELATION_LINE.sub("", page[form.body_span(page).end :])
        if form.below_heading(related).strip():
            return labels.joined(body, related)
        return body

    def with_keys(self, raw: RecordText, page: str, values: Changes) -> str:
        if title := values.get("title"):
            page = labels.with_title(page, as_text(title))
        # A flat file is no team-memory record, and does not become one.
        if "/" in raw.name or form.summary_span(page):
            page = _with_labels(page, values)
        if "description" in values:
            page = form.with_summary(page, as_text(values["description"] or ""))
        for relation in RELATIONS:
            if relation in values:
                wanted = as_texts(relation, values[relation] or "")
                page = self._with_relation(raw, page, relation, wanted)
        return page

    def _with_relation(
        self, raw: RecordText, page: str, relation: str, wanted: tuple[str, ...]
    ) -> str:
        """Return the page with a line in Related for each wanted record that is on this shelf."""

        def unless_unwanted(line: re.Match[str]) -> str:
            if line["relation"] == relation and self._id_at(raw, line["path"]) not in wanted:
                return ""
            return line[0]

        tail_start = form.body_span(page).end
        tail = form.RELATION_LINE.sub(unless_unwanted, page[tail_start:])
        lines = []
        if kept := form.below_heading(tail).strip("\n"):
            lines.append(kept)
        present = set(self._linked_ids(raw, page, tail_start, relation))
        prefix = f"{self.shelf.name}:"
        for target in wanted:
            if target.startswith(prefix) and target not in present:
                lines.append(self._relation_line(raw, relation, target.removeprefix(prefix)))
        related = ""
        if lines:
            related = "## Related\n\n" + "\n".join(lines)
        return labels.joined(page[:tail_start], related) + "\n"

    def _relation_line(self, raw: RecordText, relation: str, name: str) -> str:
        path = posixpath.relpath(self.shelf.path_of(name), posixpath.dirname(raw.path))
        return f"- {relation}: [{posixpath.basename(name)}]({prose.as_destination(path)})"

    def with_body(self, page: str, body: str) -> str:
        return form.with_body(page, body)

    def edited(self, record: StoredRecord, draft: Draft, at: str) -> StoredRecord:
        """Keep a Summary up to date if it only repeats the title or the body's first paragraph."""
        new = super().edited(record, draft, at)
        changes_the_words = draft.body is not None or draft.title
        if changes_the_words and draft.description is None and self._has_derived_summary(record):
            summary = _first_paragraph(new) or new.title
            return super().edited(new, Draft(description=summary), at)
        return new

    def _has_derived_summary(self, record: StoredRecord) -> bool:
        values = self.native_parts(self.without_extra_keys(record.raw)).values
        if "description" not in values:
            return False
        return record.description in (_first_paragraph(record), record.title, "")

    def skeleton(self, staged: StagedFiles, draft: Draft, by: str) -> RecordText:
        kind = draft.type or "fact"
        day = draft.date or staged.at[:10]
        all_names = [self.shelf.name_at(path) for path in staged.under(self.shelf)]
        existing = [name for name in all_names if "/" in name]
        slug = "new"
        if _slugs_start_with_their_type(existing):
            slug = f"{names.folder_for(kind)}-new"
        name = f"{_folder_for(kind, existing)}/{day}-{slug}"
        text = _SKELETON.format(day=day, category=_category(kind))
        return RecordText(self.shelf.path_of(name), name, text)

    def name_for(self, record: StoredRecord) -> str:
        """Keep the folder, and keep the type at the start of the slug if it is there."""
        folder, stem = posixpath.split(record.raw.name)
        prefix = f"{names.folder_for(record.type)}-"
        if not re.match(naming.DATE_PREFIX + re.escape(prefix), stem):
            prefix = ""
        slug = names.slug(record.title, len(prefix)).removeprefix(prefix)
        day = record.date or dates.now()[:10]
        return f"{folder}/{day}-{prefix}{slug}"

    def renamed(self, staged: StagedFiles, record: StoredRecord, name: str) -> StoredRecord:
        """Keep the date in another category too: team-memory reads a record's age from its name."""
        folder, stem = posixpath.split(name)
        old_date = naming.date_prefix(posixpath.basename(record.raw.name))
        if folder and old_date and not naming.date_prefix(stem):
            name = f"{folder}/{old_date}{stem}"
        return super().renamed(staged, record, name)

    def notes(self, old: StoredRecord | None, new: StoredRecord, draft: Draft) -> Iterator[str]:
        yield from super().notes(old, new, draft)
        if old and old.type != new.type and "/" in old.raw.name and not draft.rename:
            yield Message(
                "The file stays in its folder. To move it too, add: --rename {category}/NAME",
                category=_category(new.type),
            )

    def file(self, staged: StagedFiles, old: StoredRecord | None, new: StoredRecord | None) -> None:
        if old and not new:
            # The backup comes first, so that a failed one stops the deletion.
            self._back_up(staged, old.path)
        super().file(staged, old, new)
        readme.keep_up(self.shelf, staged, old, new)

    def _back_up(self, staged: StagedFiles, path: str) -> None:
        stamp = staged.at[:19].replace(":", "-")  # As in 2026-03-02T10-00-00.
        file = path.removeprefix(self.shelf.prefix)
        staged.put_data(f"{backups.FOLDER}/{stamp}/{file}", staged.data(path))

    def index_faults(
        self, staged: StagedFiles, live: Collection[str], count: CountTokens | None
    ) -> Iterator[Fault]:
        return readme.faults(self.shelf, staged, live)

    def mend_indexes(
        self,
        staged: StagedFiles,
        code: str,
        records: Sequence[StoredRecord],
        count: CountTokens | None,
    ) -> None:
        if code == "unlisted":
            readme.list_all(self.shelf, staged, records)
        else:
            readme.drop_dead_rows(self.shelf, staged)


def _with_labels(page: str, values: Changes) -> str:
    for key, label in form.LABELS.items():
        if key not in values:
            continue
        value = as_text(values[key] or "")
        if key == "type":
            value = _category(value)
        page = form.with_label(page, label, value)
    return page


def _first_paragraph(record: StoredRecord) -> str:
    return prose.lead(prose.outside_fences(record.body))


def _category(kind: str) -> str:
    """Return team-memory's word for a type, which for its own five is the plural."""
    if f"{kind}s" in readme.CATEGORIES:
        return f"{kind}s"
    return kind


def _folder_of(name: str) -> str:
    """Return the first folder in a record's name, or "" for a flat file."""
    if "/" not in name:
        return ""
    return name.partition("/")[0]


def _folder_for(kind: str, existing: list[str]) -> str:
    """Return the folder that the store already has for this type, or else the usual one."""
    for name in existing:
        if names.singular(_folder_of(name)) == kind:
            return _folder_of(name)
    return names.folder_for(_category(kind))


def _slugs_start_with_their_type(existing: list[str]) -> bool:
    """Return whether most of these names are like `todos/2026-01-02-todo-later`."""
    prefixed = 0
    for name in existing:
        kind = names.singular(_folder_of(name))
        if re.search(rf"/{naming.DATE_PREFIX}{re.escape(kind)}-", name):
            prefixed += 1
    return prefixed * 2 > len(existing)


def _may_be_a_date(text: str) -> bool:
    """Return whether this is a date, even an ambiguous one, which then gets its warning.

    team-memory itself skips a date that it cannot read.
    """
    try:
        dates.parse(text)
    except ValueError as error:
        return isinstance(error, dates.UnclearDate)
    return True


def _without_marks(written: Sequence[str]) -> tuple[str, ...]:
    """Take off brackets around the list or a tag, and quotes. `rows[0]` and `80's` keep theirs."""
    tags = list(written)
    if tags and tags[0].startswith("[") and tags[-1].endswith("]") and "]" not in tags[0]:
        tags[0] = tags[0][1:]
        tags[-1] = tags[-1][:-1]
    bare = []
    for tag in tags:
        while len(tag) > 1 and tag[0] + tag[-1] in _PAIRED_MARKS:
            tag = tag[1:-1]
        bare.append(tag.removeprefix("#"))
    return tuple(dict.fromkeys(tag for tag in bare if tag))
