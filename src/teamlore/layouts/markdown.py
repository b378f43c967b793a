"""Any folder of Markdown, an Obsidian vault or a basic-memory project. Read only."""

import dataclasses
import re

from teamlore.layouts import loose
from teamlore.layouts.contract import Readable, Reading
from teamlore.markdown import prose
from teamlore.model.record import RecordText, StoredRecord

_TAG = re.compile(r"(?<!\S)#([^\W\d][\w/-]*)")
_RELATION = re.compile(r"[-*] +([a-z][a-z_ ]{1,30}?) +\[\[[^\]]+\]\](?: +\(.*\))? *")


class Layout(Readable):
    def read(self, path: str, text: str, twin: str = "") -> Reading:
        name = self.shelf.name_at(path)
        if loose.is_a_template(name):
            return Reading(role="template")
        if not text.strip():
            return Reading()
        record = loose.record(
            self.shelf, RecordText(path, name, text), loose.front_of(text), "fact"
        )
        return Reading([_with_inline_marks(record, text)])


def _with_inline_marks(record: StoredRecord, text: str) -> StoredRecord:
    """`#tags` in the text, and `- relation [[Target]]` lines."""
    tags = _TAG.findall(prose.outside_code(record.body)) if "#" in record.body else ()
    lines = text.split("\n")
    links = [
        dataclasses.replace(
            link, relation=found[1].replace(" ", "_").replace("relates_to", "related_to")
        )
        if link.relation == "links_to" and (found := _RELATION.fullmatch(lines[link.line - 1]))
        else link
        for link in record.links
    ]
    return dataclasses.replace(
        record, tags=tuple(dict.fromkeys((*record.tags, *tags))), links=tuple(links)
    )
