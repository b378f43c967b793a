"""Any folder of Markdown, an Obsidian vault or a basic-memory project. Read only."""

import dataclasses
import re

from teamlore.layouts import loose
from teamlore.layouts.contract import Readable, Reading
from teamlore.markdown import prose
from teamlore.model.record import Link, RecordText, StoredRecord

# `#coffee`, but not `#17` or the end of `page#anchor`.
_TAG = re.compile(r"(?<!\S)#([^\W\d][\w/-]*)")
# `- depends_on [[Water]]`, perhaps with a remark in parentheses.
_RELATION_LINE = re.compile(
    r"[-*] +(?P<relation>[a-z][a-z_ ]{1,30}?) +\[\[[^\]]+\]\](?: +\(.*\))? *"
)


class Layout(Readable):
    def read(self, path: str, text: str, other_half: str = "") -> Reading:
        name = self.shelf.name_at(path)
        if loose.is_a_template(name):
            return Reading(role="template")
        if not text.strip():
            return Reading()
        raw = RecordText(path, name, text)
        front = loose.front_matter(text)
        record = loose.read_record(self.shelf, raw, front, "fact")
        record = dataclasses.replace(record, paths=loose.globs(front))
        lines = text.split("\n")
        links = tuple(_with_its_relation(link, lines) for link in record.links)
        return Reading([dataclasses.replace(record, tags=_all_tags(record), links=links)])


def _all_tags(record: StoredRecord) -> tuple[str, ...]:
    """Return the tags of the front matter, and then the `#tags` of the body."""
    tags = list(record.tags)
    if "#" in record.body:
        tags += _TAG.findall(prose.outside_code(record.body))
    return tuple(dict.fromkeys(tags))


def _with_its_relation(link: Link, lines: list[str]) -> Link:
    """Return the link with the relation that its line states, if that line states one."""
    if link.relation != "links_to":
        return link
    stated = _RELATION_LINE.fullmatch(lines[link.line - 1])
    if stated is None:
        return link
    relation = stated["relation"].replace(" ", "_").replace("relates_to", "related_to")
    return dataclasses.replace(link, relation=relation)
