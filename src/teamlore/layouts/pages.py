"""Foreign layouts with one record to a file: a head and a tail that hold its keys, and the body between them."""

import dataclasses
from abc import abstractmethod

from teamlore.layouts.contract import Reading
from teamlore.layouts.foreign import Foreign, together
from teamlore.layouts.writing import Parts
from teamlore.markdown import frontmatter, labels, prose, splice
from teamlore.markdown.changes import Changes
from teamlore.markdown.fields import as_texts
from teamlore.markdown.frontmatter import Value
from teamlore.markdown.record import record_of
from teamlore.model.record import RELATIONS, Link, RecordText


class Paged(Foreign):
    """Some such files have front matter too. A key that is there stays there."""

    @abstractmethod
    def body_span(self, page: str) -> tuple[int, int]: ...

    @abstractmethod
    def keys(self, raw: RecordText, page: str, span: tuple[int, int]) -> dict[str, Value]: ...

    @abstractmethod
    def with_keys(self, raw: RecordText, page: str, values: Changes) -> str: ...

    @abstractmethod
    def shown(self, page: str, body: str) -> str:
        """The body that readers get, which may hold more of the page than an edit replaces."""

    def with_body(self, page: str, body: str) -> str:
        return labels.with_content(page, *self.body_span(page), body)

    def native(self, raw: RecordText) -> Parts:
        front = frontmatter.parse(raw.text)
        page = raw.text[front.body_start :]
        start, end = self.body_span(page)
        values = {key: value for key, value in self.keys(raw, page, (start, end)).items() if value}
        for key, value in front.values().items():
            values[key] = together(key, value, values[key]) if key in values else value
        return Parts(values, page[start:end].rstrip().lstrip("\n"))

    def around(self, raw: RecordText) -> str:
        text = self.bare(raw).text
        page = text[frontmatter.parse(text).body_start :]
        start, end = self.body_span(page)
        return f"{page[:start]}\n{page[end:]}"

    def spliced(self, raw: RecordText, values: Changes, body: str | None) -> RecordText:
        present = frontmatter.parse(raw.text).entries
        text = splice.with_values(
            raw.text, {key: value for key, value in values.items() if key in present}
        )
        start = frontmatter.parse(text).body_start
        page = self.with_keys(
            raw, text[start:], {key: value for key, value in values.items() if key not in present}
        )
        page = page if body is None else self.with_body(page, body)
        return raw._replace(text=text[:start] + page)

    def reading(self, raw: RecordText) -> Reading:
        prose.refuse_conflict_markers(raw.text)
        front, (values, body) = frontmatter.parse(raw.text), self.parts(raw)
        page = self.bare(raw).text[front.body_start :]
        keys = frontmatter.of_values(
            values, raw.text.count("\n", 0, front.body_start) + 1, front.body_start
        )
        keys.entries.update(
            {key: entry for key, entry in front.entries.items() if entry.node.value == values[key]}
        )
        around = self.around(raw) if "verified" in values else ""
        record, findings = record_of(self.shelf, raw, keys, body, "fact", page, around)
        links = [link for link in record.links if link.relation not in RELATIONS]
        for relation in RELATIONS:
            for target in as_texts(relation, values[relation]) if relation in values else ():
                at = raw.text.find(target.rpartition("/")[2], max(0, raw.text.find(relation)))
                links.append(Link(relation, target, raw.text.count("\n", 0, max(0, at)) + 1))
        record = dataclasses.replace(
            record, body=self.shown(page, body).rstrip().lstrip("\n"), links=tuple(links)
        )
        return Reading([record], [*findings, *self.damage(record)])
