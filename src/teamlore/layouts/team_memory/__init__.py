"""team-memory: `<category>/<date>-<slug>.md` with labelled lines, a Summary, Details and Related."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from urllib.parse import unquote

from teamlore.layouts.contract import Reading
from teamlore.layouts.pages import Paged
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.team_memory import readme as index
from teamlore.layouts.writing import DATED, CountTokens, Fault
from teamlore.markdown import labels, prose
from teamlore.markdown.changes import Changes
from teamlore.markdown.fields import as_text, as_texts
from teamlore.markdown.frontmatter import Value
from teamlore.model import dates, names
from teamlore.model.record import RELATIONS, Draft, RecordText, StoredRecord
from teamlore.store import backups

_LABELS = {
    "date": "Date",
    "type": "Category",
    "tags": "Tags",
    "severity": "Severity",
    "status": "Status",
}
_HEAD = re.compile(
    rf"(?im)(?:\s*^# .*$)?(?:\s*^(?:[-*] )?\**(?:{'|'.join(_LABELS.values())})\** ?[:：].*$)*\n?"
)
_SUMMARY = re.compile(r"(?ims)\s*^## +Summary[ \t:]*$(.*?)(?=^## |\Z)")
_DETAILS = re.compile(r"(?im)\s*^## +Details[ \t:]*$\n?")
_RELATION = re.compile(
    rf"(?m)^[-*] ({'|'.join(RELATIONS)}): \[[^\]\n]*\]\(([^)\n]+\.md)\)[ \t]*$\n?"
)


class Layout(Paged):
    also_writes = (backups.FOLDER,)
    reserved = ("readme",)

    def read(self, path: str, text: str, twin: str = "") -> Reading:
        name = self.shelf.name_at(path)
        return (
            Reading(role="index")
            if self.is_reserved(name)
            else self.reading(RecordText(path, name, text))
        )

    def body_span(self, page: str) -> tuple[int, int]:
        outside, start = prose.outside_fences(page), 0
        for pattern in (_HEAD, _SUMMARY, _DETAILS):
            start = found.end() if (found := pattern.match(outside, start)) else start
        related = labels.section(page, "Related")
        return start, related[0] if related and related[2] == len(page) and related[
            0
        ] >= start else len(page)

    def keys(self, raw: RecordText, page: str, span: tuple[int, int]) -> dict[str, Value]:
        head, summary = _head(page), _summary(page)
        values: dict[str, Value] = {
            key: labels.value(head, label) for key, label in _LABELS.items()
        }
        folder, nested, _ = raw.name.partition("/")
        values["type"] = names.singular(as_text(values["type"]) or (folder if nested else ""))
        values["tags"] = list(as_texts("tags", values["tags"]))
        values["title"] = labels.title(page)
        values["description"] = as_text(page[slice(*summary)]) if summary else ""
        if not _is_worth_keeping(as_text(values["date"])):
            del values["date"]
        for relation in RELATIONS:
            values[relation] = [
                self._id(raw, m[2]) for m in _RELATION.finditer(page, span[1]) if m[1] == relation
            ]
        return values

    def _id(self, raw: RecordText, target: str) -> str:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(raw.path), unquote(target)))
        return self.shelf.id_of(self.shelf.name_at(path)) if self.shelf.holds(path) else path

    def shown(self, page: str, body: str) -> str:
        related = _RELATION.sub("", page[self.body_span(page)[1] :])
        return labels.joined(body, related) if related.strip().partition("\n")[2].strip() else body

    def with_keys(self, raw: RecordText, page: str, values: Changes) -> str:
        if title := values.get("title"):
            page = labels.with_title(page, as_text(title))
        # A flat file is no team-memory record, and does not become one.
        is_plain = "/" not in raw.name and not _summary(page)
        for key in () if is_plain else filter(values.__contains__, _LABELS):
            head, value = _head(page), as_text(values[key] or "")
            new = labels.with_value(
                head, _LABELS[key], _category(value) if key == "type" else value, "**{}:** {}"
            )
            page = new + ("" if page[len(head) :][:1] in ("", "\n") else "\n") + page[len(head) :]
        if "description" in values and (summary := _summary(page)):
            written = re.sub(r"^(?=#|```|~~~)", r"\\", as_text(values["description"] or ""))
            page = labels.with_content(page, *summary, written)
        for relation in filter(values.__contains__, RELATIONS):
            page = self._with_relation(
                raw, page, relation, as_texts(relation, values[relation] or "")
            )
        return page

    def _with_relation(
        self, raw: RecordText, page: str, relation: str, wanted: tuple[str, ...]
    ) -> str:
        end = self.body_span(page)[1]
        present = [
            self._id(raw, found[2])
            for found in _RELATION.finditer(page, end)
            if found[1] == relation
        ]
        tail = _RELATION.sub(
            lambda m: m[0] * (m[1] != relation or self._id(raw, m[2]) in wanted), page[end:]
        )
        lines = [tail.strip().partition("\n")[2].strip("\n")]
        for target in wanted:
            if target not in present and target != (
                name := target.removeprefix(f"{self.shelf.name}:")
            ):
                path = posixpath.relpath(self.shelf.path_of(name), posixpath.dirname(raw.path))
                link = prose.as_destination(path)
                lines.append(f"- {relation}: [{posixpath.basename(name)}]({link})")
        content = "\n".join(filter(None, lines))
        return labels.joined(page[:end], content and f"## Related\n\n{content}") + "\n"

    def with_body(self, page: str, body: str) -> str:
        start, end = self.body_span(page)
        summary = _summary(page)
        if body and summary and summary[1] == start and not page[start:end].strip():
            body = f"## Details\n\n{body}"
        # Or its own last section would be taken for the record's.
        return labels.with_content(
            page, start, end, re.sub(r"(?im)^##(?= +Related[ \t:#]*$)", "###", body)
        )

    def edited(self, record: StoredRecord, draft: Draft, at: str) -> StoredRecord:
        """A Summary that only repeats the body's first paragraph follows the body."""
        follows = record.description in (
            prose.lead(prose.outside_fences(record.body)),
            record.title,
            "",
        )
        new = super().edited(record, draft, at)
        has_summary = "description" in self.native(self.bare(record.raw)).values
        if (
            follows
            and has_summary
            and draft.description is None
            and (draft.body is not None or draft.title)
        ):
            summary = prose.lead(prose.outside_fences(new.body)) or new.title
            return super().edited(new, Draft(description=summary), at)
        return new

    def blank(self, staged: StagedFiles, draft: Draft, by: str) -> RecordText:
        existing = [self.shelf.name_at(path) for path in staged.under(self.shelf)]
        kind, day = draft.type or "fact", draft.date or staged.at[:10]
        folders = [name.partition("/")[0] for name in existing if "/" in name]
        folder = next(
            (name for name in folders if names.singular(name) == kind),
            names.folder_for(_category(kind)),
        )
        # Some stores start each slug with its type.
        prefixed = sum(
            bool(re.search(rf"/{DATED}{re.escape(names.singular(n.partition('/')[0]))}-", n))
            for n in existing
        )
        name = f"{folder}/{day}-{f'{names.folder_for(kind)}-' * (prefixed * 2 > len(folders))}new"
        text = f"# New\n\n**Date:** {day}\n**Category:** {_category(kind)}\n**Tags:**\n\n## Summary\n\nNew\n"
        return RecordText(self.shelf.path_of(name), name, text)

    def name_for(self, record: StoredRecord) -> str:
        folder, stem = posixpath.split(record.raw.name)
        prefix = f"{names.folder_for(record.type)}-"
        prefix *= bool(re.match(DATED + re.escape(prefix), stem))
        slug = names.slug(record.title, len(prefix)).removeprefix(prefix)
        return f"{folder}/{record.date or dates.now()[:10]}-{prefix}{slug}"

    def renamed(self, staged: StagedFiles, record: StoredRecord, name: str) -> StoredRecord:
        """The date stays in the name also in another category, since team-memory reads a record's age there."""
        folder, stem = posixpath.split(name)
        day = re.match(DATED, posixpath.basename(record.raw.name))
        return super().renamed(
            staged,
            record,
            f"{folder}/{day[0]}{stem}" if folder and day and not re.match(DATED, stem) else name,
        )

    def notes(self, old: StoredRecord | None, new: StoredRecord, draft: Draft) -> Iterator[str]:
        yield from super().notes(old, new, draft)
        if old and old.type != new.type and "/" in old.raw.name and not draft.rename:
            yield f"The file stays in its folder. To move it too, add: --rename {_category(new.type)}/NAME"

    def file(self, staged: StagedFiles, old: StoredRecord | None, new: StoredRecord | None) -> None:
        if old and not new:
            # First, so that a failed backup stops the deletion.
            stamp = staged.at[:19].replace(":", "-")
            name = old.path.removeprefix(self.shelf.prefix)
            staged.put_data(f"{backups.FOLDER}/{stamp}/{name}", staged.data(old.path))
        super().file(staged, old, new)
        index.keep_up(self.shelf, staged, old, new)

    def index_faults(
        self, staged: StagedFiles, live: Collection[str], count: CountTokens | None
    ) -> Iterator[Fault]:
        return index.faults(self.shelf, staged, live)

    def mend_indexes(
        self,
        staged: StagedFiles,
        code: str,
        records: Sequence[StoredRecord],
        count: CountTokens | None,
    ) -> None:
        index.list_all(self.shelf, staged, records) if code == "unlisted" else index.drop_dead_rows(
            self.shelf, staged
        )


def _head(page: str) -> str:
    return found[0] if (found := _HEAD.match(page)) else ""


def _summary(page: str) -> tuple[int, int] | None:
    found = _SUMMARY.match(prose.outside_fences(page), len(_head(page)))
    return found.span(1) if found else None


def _category(kind: str) -> str:
    return f"{kind}s" if f"{kind}s" in index.CATEGORIES else kind


def _is_worth_keeping(text: str) -> bool:
    """The system skips a date that it cannot read. One that is only ambiguous gets its warning."""
    try:
        dates.parse(text)
    except ValueError as error:
        return isinstance(error, dates.UnclearDate)
    return True
