"""Any folder of Markdown, an Obsidian vault or a basic-memory project. Read only."""

import dataclasses
import re

from teamlore.layouts import loose
from teamlore.layouts.contract import Readable, Reading
from teamlore.markdown import hashtags
from teamlore.markdown.fields import as_texts
from teamlore.markdown.frontmatter import FrontMatter
from teamlore.model.record import Link, RecordText, StoredRecord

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
        lines = text.split("\n")
        record = dataclasses.replace(
            record,
            paths=loose.globs(front),
            tags=tuple(dict.fromkeys([*record.tags, *hashtags.found(record.body)])),
            links=tuple(_with_its_relation(link, lines) for link in record.links),
            aliases=_aliases(record, front),
        )
        return Reading([record])


def _aliases(record: StoredRecord, front: FrontMatter) -> tuple[str, ...]:
    """Return the note's title, its `aliases`, and basic-memory's `permalink`."""
    aliases = [record.title]
    for key in ("aliases", "alias", "permalink"):
        aliases += as_texts(key, loose.value_of(front, key))
    return tuple(aliases)


def _with_its_relation(link: Link, lines: list[str]) -> Link:
    """Return the link with the relation that its line states, if that line states one."""
    if link.relation != "links_to":
        return link
    stated = _RELATION_LINE.fullmatch(lines[link.line - 1])
    if stated is None:
        return link
    relation = stated["relation"].replace(" ", "_").replace("relates_to", "related_to")
    return dataclasses.replace(link, relation=relation)
