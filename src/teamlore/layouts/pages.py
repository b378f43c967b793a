"""The base of the foreign layouts with one record to a file.

A file's page is its text after any front matter. A page has a head and a tail that hold its keys,
and the body between them.
"""

import dataclasses
from abc import abstractmethod
from typing import NamedTuple

from teamlore.layouts import loose
from teamlore.layouts.contract import Reading
from teamlore.layouts.foreign import ForeignLayout, combined, without_empty
from teamlore.layouts.writing import Parts
from teamlore.markdown import frontmatter, labels, prose, splice
from teamlore.markdown.changes import Changes
from teamlore.markdown.fields import as_texts
from teamlore.markdown.frontmatter import FrontMatter, Value
from teamlore.markdown.record import record_of
from teamlore.model.record import RELATIONS, Link, RecordText


class Span(NamedTuple):
    """These are the offsets of a part of a page."""

    start: int
    end: int


class PageLayout(ForeignLayout):
    """A subclass deals only with the page. A key that is in the front matter stays there."""

    @abstractmethod
    def body_span(self, page: str) -> Span:
        """Return where the body is. The head is what comes before it, and the tail what follows."""

    @abstractmethod
    def page_keys(self, raw: RecordText, page: str, body: Span) -> dict[str, Value]:
        """Return the keys that the page states. An empty value counts as none."""

    @abstractmethod
    def with_keys(self, raw: RecordText, page: str, values: Changes) -> str:
        """Return the page with those of these keys that it has a place for."""

    @abstractmethod
    def served_body(self, page: str, body: str) -> str:
        """Return the body that readers get, which may be more of the page than an edit replaces."""

    def with_body(self, page: str, body: str) -> str:
        start, end = self.body_span(page)
        return labels.with_content(page, start, end, body)

    def native_parts(self, raw: RecordText) -> Parts:
        front = frontmatter.parse(raw.text)
        page = raw.text[front.body_start :]
        body = self.body_span(page)
        values = without_empty(self.page_keys(raw, page, body))
        for key, value in front.values().items():
            if key in values:
                value = combined(key, value, values[key])
            values[key] = value
        return Parts(values, page[body.start : body.end].rstrip().lstrip("\n"))

    def surrounding_text(self, raw: RecordText) -> str:
        """Return the head and the tail."""
        text = self.without_extra_keys(raw).text
        page = text[frontmatter.parse(text).body_start :]
        start, end = self.body_span(page)
        return f"{page[:start]}\n{page[end:]}"

    def with_native_changes(self, raw: RecordText, values: Changes, body: str | None) -> RecordText:
        front_keys = frontmatter.parse(raw.text).entries
        for_front = {key: value for key, value in values.items() if key in front_keys}
        for_page = {key: value for key, value in values.items() if key not in front_keys}
        text = splice.with_values(raw.text, for_front)
        page_start = frontmatter.parse(text).body_start
        page = self.with_keys(raw, text[page_start:], for_page)
        if body is not None:
            page = self.with_body(page, body)
        return raw._replace(text=text[:page_start] + page)

    def read_record(self, raw: RecordText) -> Reading:
        prose.refuse_conflict_markers(raw.text)
        front = frontmatter.parse(raw.text)
        values, body = self.parts(raw)
        page = self.without_extra_keys(raw).text[front.body_start :]
        keys = _as_front_matter(values, front, raw.text)
        around = ""
        if "verified" in values:  # Only an approval needs it.
            around = self.surrounding_text(raw)
        record, findings = record_of(self.shelf, raw, keys, body, "fact", page, around)

        links = [
            link for link in loose.links_of(self.shelf, record) if link.relation not in RELATIONS
        ]
        links += _relation_links(values, raw.text)
        served = self.served_body(page, body).rstrip().lstrip("\n")
        record = dataclasses.replace(record, body=served, links=tuple(links))
        return Reading([record], findings + self.extra_key_findings(record))


def _as_front_matter(values: dict[str, Value], front: FrontMatter, text: str) -> FrontMatter:
    """Return all the keys as front matter. Those that really are there keep their line numbers."""
    first_line_of_page = text.count("\n", 0, front.body_start) + 1
    keys = frontmatter.of_values(values, first_line_of_page, front.body_start)
    for key, entry in front.entries.items():
        if entry.node.value == values[key]:
            keys.entries[key] = entry
    return keys


def _relation_links(values: dict[str, Value], text: str) -> list[Link]:
    """Return the links of keys such as `depends_on`, each with the line where it seems to stand."""
    links = []
    for relation in RELATIONS:
        if relation not in values:
            continue
        relation_start = max(0, text.find(relation))
        for target in as_texts(relation, values[relation]):
            stem = target.rpartition("/")[2]
            offset = max(0, text.find(stem, relation_start))
            links.append(Link(relation, target, text.count("\n", 0, offset) + 1))
    return links
