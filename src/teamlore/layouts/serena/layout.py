"""Reads and writes Serena's memories.

`page` and `marks` have the form of a memory, and `conventions` its name. `indexes` keeps up
tiered-memory's indexes, `audit` finds what is wrong with them, and `repairs` mends that.
"""

import dataclasses
import re
from collections.abc import Collection, Iterator, Sequence

from teamlore.layouts.contract import Reading
from teamlore.layouts.pages import PageLayout, Span
from teamlore.layouts.relinking import Retarget
from teamlore.layouts.serena import audit, conventions, indexes, marks, repairs, shown_marks
from teamlore.layouts.serena import page as form
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import CountTokens, Fault
from teamlore.markdown import changes, labels, prose
from teamlore.markdown.changes import Changes
from teamlore.markdown.fields import as_citation, as_list, as_text, as_texts
from teamlore.markdown.frontmatter import Value
from teamlore.model.record import (
    RELATIONS,
    Draft,
    Link,
    RecordText,
    Sighting,
    StoredRecord,
    Target,
    WrittenLink,
)

# Serena puts this memory in every project. It explains references by examples.
_GUIDE = "memory_maintenance"


class Layout(PageLayout):
    reserved_names = (indexes.ROOT,)

    def read(self, path: str, text: str, other_half: str = "") -> Reading:
        name = self.shelf.name_at(path)
        if indexes.is_index(name, text):
            return Reading(keywords=indexes.keywords(self.shelf, text), role="index")
        return self.read_record(RecordText(path, name, text))

    def read_record(self, raw: RecordText) -> Reading:
        reading = super().read_record(raw)
        (record,) = reading.records
        frequency = record.frequency
        # The line that dates the memory is no recurrence of it.
        if "]: First recorded." in raw.text and frequency > 1:
            frequency -= 1
        record = dataclasses.replace(record, links=_all_links(record), frequency=frequency)
        return Reading([record], reading.findings)

    def body_span(self, page: str) -> Span:
        return form.body_span(page)

    def written_links(self, path: str, body: str) -> list[WrittenLink]:
        is_the_guide = self.shelf.name_at(path) == _GUIDE
        return [
            *super().written_links(path, body),
            *shown_marks.links(body, are_examples=is_the_guide),
            *shown_marks.citations(body),
        ]

    def page_keys(self, raw: RecordText, page: str, body: Span) -> dict[str, Value]:
        head = page[: body.start]
        values: dict[str, Value] = {
            "type": conventions.type_in(raw.name),
            "title": labels.title(head) or labels.title(page),
        }
        if "**" in head:
            values["description"] = labels.value(head, "Summary")
            values["tags"] = list(as_texts("tags", labels.value(head, "Tags")))
        if first_recorded := re.search(form.FIRST_RECORDED, head):
            values["date"] = first_recorded["day"]
        values["status"] = form.status(head, page)
        citations = dict.fromkeys(mark.citation for mark in marks.citations(page))
        values["cites"] = [changes.cite_value(citation) for citation in citations]
        links = marks.links(page)
        for relation in RELATIONS:
            targets = [link.target for link in links if link.relation == relation]
            values[relation] = list(dict.fromkeys(targets))
        return values

    def served_body(self, page: str, body: str) -> str:
        """Serve the whole page, as Serena does."""
        return page

    def own_words(self, text: str, body: str) -> str:
        return self.parts(RecordText(path="", name="", text=text)).body

    def with_keys(self, raw: RecordText, page: str, values: Changes) -> str:
        if title := values.get("title"):
            page = labels.with_title(page, as_text(title))
        for key, label in (("tags", "Tags"), ("description", "Summary")):
            if key in values:
                page = form.with_label(page, label, as_text(values[key] or ""))
        if "status" in values and values["status"] != "deprecated":
            page = form.without_review_marks(page)
        for relation in RELATIONS:
            if relation in values:
                wanted = as_texts(relation, values[relation] or "")
                page = marks.with_relation(page, relation, wanted)
        if "cites" in values:
            citations = [as_citation(item) for item in as_list(values["cites"] or "")]
            page = marks.with_citations(page, citations)
        return page

    def edited(self, record: StoredRecord, draft: Draft, at: str) -> StoredRecord:
        """Write a status in the text, as a banner or a `[REVIEW]` mark, for Serena's readers."""
        draft = self.with_bare_names(draft)
        if draft.status == "deprecated":
            record = super().edited(record, dataclasses.replace(draft, status=None), at)
            return self._with_banner(record, at[:10])
        if "status" in draft.clear and form.has_our_banner(record.raw.text):
            record = self.reworded(record, form.without_our_banner(record.raw.text))
            if record.status != "deprecated":
                # It comes back as sure or unsure as it was.
                other_keys = [key for key in draft.clear if key != "status"]
                draft = dataclasses.replace(draft, clear=other_keys)
        if draft.status == "draft" and draft.body and not form.has_review_mark(draft.body):
            body = labels.joined("[REVIEW] This is a draft.", draft.body)
            draft = dataclasses.replace(draft, body=body, status=None)
        return super().edited(record, draft, at)

    def _with_banner(self, record: StoredRecord, day: str) -> StoredRecord:
        """Return the record retired by a banner, unless it is retired already."""
        if record.status == "deprecated":
            return record
        text = record.raw.text
        page_start = len(text)
        if record.body:
            first_line = record.body.partition("\n")[0]
            page_start = text.index(first_line)
        raw = record.raw._replace(text=form.with_our_banner(text, page_start, day))
        # Its front matter or its extra keys may say otherwise.
        if self.parts(raw).values.get("status") != "deprecated":
            raw = self.changed(raw, {"status": "deprecated"})
        return self.parsed(raw)

    def observation_line(self, body: str, sighting: Sighting) -> str:
        """Give the line a bullet only if the last observation has one."""
        bullet = ""
        if earlier := prose.OBSERVATION.findall(body):
            bullet = earlier[-1].partition("[")[0]
        day, source, text = sighting
        return f"{bullet}[{day}] [{conventions.source_label(source)}]: {text}"

    def skeleton(self, staged: StagedFiles, draft: Draft, by: str) -> RecordText:
        existing = [self.shelf.name_at(path) for path in staged.under(self.shelf)]
        day = draft.date or staged.at[:10]
        source = draft.sources[0] if draft.sources else by
        name, text = conventions.skeleton(existing, draft, day, source)
        return RecordText(self.shelf.path_of(name), name, text)

    def created(self, staged: StagedFiles, draft: Draft, by: str) -> StoredRecord:
        """Set the type again once the name is known, because a name can imply a type."""
        record = super().created(staged, draft, by)
        extra = self.read_extra_keys(record.raw) or {}
        extra.pop("type", None)
        raw = self.with_extra_keys(self.without_extra_keys(record.raw), extra)
        return self.parsed(self.changed(raw, {"type": draft.type or "fact"}))

    def name_for(self, record: StoredRecord) -> str:
        return conventions.name_for(record.raw.name, record.title)

    def link_name(self, target: Target) -> str:
        return target.id.removeprefix(f"{self.shelf.name}:")

    def with_links(self, text: str, retarget: Retarget) -> str:
        return marks.with_links(prose.with_links(text, retarget), retarget)

    def file(self, staged: StagedFiles, old: StoredRecord | None, new: StoredRecord | None) -> None:
        super().file(staged, old, new)
        indexes.keep_up(self.shelf, staged, old, new)
        if old and new:
            taken_over = _superseded_by(new) - _superseded_by(old)
            indexes.redirect(self.shelf, staged, taken_over, new.raw.name)

    def index_faults(
        self, staged: StagedFiles, live: Collection[str], count: CountTokens | None
    ) -> Iterator[Fault]:
        return audit.Audit(self.shelf, staged, count).faults(live)

    def mend_indexes(
        self,
        staged: StagedFiles,
        code: str,
        records: Sequence[StoredRecord],
        count: CountTokens | None,
    ) -> None:
        if code == "unlisted":
            repairs.list_all(self.shelf, staged, records)
        else:
            repairs.mend(self.shelf, staged, code, count)


def _superseded_by(record: StoredRecord) -> set[str]:
    """Return the names of the memories that this one supersedes."""
    return {link.target for link in record.links if link.relation == "supersedes"}


def _all_links(record: StoredRecord) -> tuple[Link, ...]:
    """Return the record's links with those of its marks. Relations are keys, and links already."""
    text = record.raw.text
    link_marks = marks.links(text)
    doubtful = {(mark.relation, mark.target) for mark in link_marks if mark.is_doubtful}
    links = []
    for link in record.links:
        if link.relation in RELATIONS and (link.relation, link.target) in doubtful:
            link = dataclasses.replace(link, is_doubtful=True)
        links.append(link)
    for mark in link_marks:
        if mark.relation not in RELATIONS:
            line = text.count("\n", 0, mark.name_span.start) + 1
            is_doubtful = mark.is_doubtful or record.raw.name == _GUIDE
            links.append(Link(mark.relation, mark.target, line, is_doubtful=is_doubtful))
    return tuple(links)
