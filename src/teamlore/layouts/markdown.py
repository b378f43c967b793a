"""Any folder of Markdown, an Obsidian vault or a basic-memory project. Read only."""

import dataclasses
import posixpath
import re

from teamlore.layouts import loose
from teamlore.layouts.contract import Readable, Reading
from teamlore.markdown import hashtags, prose
from teamlore.markdown.fields import as_text, as_texts
from teamlore.markdown.frontmatter import FrontMatter
from teamlore.markdown.record import title_from_name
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
        record = loose.read_record(self.shelf, raw, front, "fact", type=_linked_type(front))
        record = dataclasses.replace(record, title=_title(record, front))
        lines = text.split("\n")
        record = dataclasses.replace(
            record,
            paths=loose.globs(front),
            tags=tuple(dict.fromkeys([*record.tags, *hashtags.found(record.body)])),
            links=tuple(_with_its_relation(link, lines) for link in record.links),
            mentions=_mentions_that_are_paths(record),
            aliases=_aliases(record, front),
        )
        return Reading([record])


def _linked_type(front: FrontMatter) -> str:
    """Return `Authors` for `type: ["[[Authors]]"]`, or "" if the type is no link."""
    link = re.match(r"\[\[([^\]|#]+)", as_text(loose.value_of(front, "type")))
    if link is None:
        return ""
    return posixpath.basename(link[1])


def _title(record: StoredRecord, front: FrontMatter) -> str:
    """Return the note's title. In a vault that is its file's name, and headings start sections."""
    heading = prose.title_heading(prose.outside_fences(record.body))
    if heading is None or loose.value_of(front, "title"):
        return record.title
    file_stem = posixpath.basename(record.raw.name)
    is_named_in_words = " " in file_stem or (file_stem.istitle() and file_stem != "Readme")
    is_top_level = heading["hashes"] in (None, "#")
    if prose.is_one_of_several(heading) or (is_named_in_words and not is_top_level):
        return title_from_name(file_stem)
    return record.title


def _mentions_that_are_paths(record: StoredRecord) -> tuple[tuple[str, int], ...]:
    """Leave out `![[photo.png]]`, which names a file in any folder, and not one in the root."""
    embedded = {link.target.rpartition(" ")[2] for link in record.links if not link.by_path}
    return tuple((path, line) for path, line in record.mentions if path not in embedded)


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
