"""Claude Code's auto-memory: typed notes, and a MEMORY.md that lists or holds notes. Read only."""

import posixpath
import re

from teamlore.layouts import loose
from teamlore.layouts.contract import Readable, Reading
from teamlore.layouts.naming import WantedName, unique_names
from teamlore.markdown import labels, prose
from teamlore.markdown.fields import as_text
from teamlore.markdown.frontmatter import FrontMatter, Value
from teamlore.model import names
from teamlore.model.record import RecordText

_INDEX = "MEMORY"
# A list item or table row that points at a note: `- [Tests](feedback_tests.md) — more words`.
_POINTER = re.compile(
    r"(?m)^ *(?:[-*] +|\| *)\**\[(?P<label>[^\]\n]*)\]\((?P<file>[^):\n]+\.md)\)(?P<words>.*)"
)


class Layout(Readable):
    def read(self, path: str, text: str, other_half: str = "") -> Reading:
        name = self.shelf.name_at(path)
        front = loose.front_matter(text)
        if name == _INDEX:
            return self._read_index(path, text)
        if not text.strip():
            return Reading()
        values = front.values()
        title = _title(values, text[front.body_start :])
        raw = RecordText(path, name, text)
        return Reading([loose.read_record(self.shelf, raw, front, _type(values), title=title)])

    def _read_index(self, path: str, text: str) -> Reading:
        keywords = []
        for pointer in _POINTER.finditer(text):
            note = posixpath.normpath(self.shelf.prefix + pointer["file"])
            keywords.append((note, f"{pointer['label']} {pointer['words']}"))
        records = []
        for raw in _sections(path, text):
            records.append(loose.read_record(self.shelf, raw, FrontMatter(), "fact"))
        return Reading(records, keywords=keywords, role="index")


def _type(values: dict[str, Value]) -> str:
    """Return the type of a note that has no `type` key at the top of its front matter."""
    metadata = values.get("metadata")
    if not isinstance(metadata, dict):
        return "fact"
    return as_text(metadata.get("type", "")) or "fact"


def _title(values: dict[str, Value], body: str) -> str:
    """Return the stated title. If that is only a slug, prefer the heading, or else spell it out."""
    title = as_text(values.get("title") or values.get("name", ""))
    if " " in title:
        return title
    capitalized = title[:1].upper() + title[1:]
    return labels.title(body) or re.sub(r"[-_]+", " ", capitalized)


def _sections(path: str, text: str) -> list[RecordText]:
    """Return each section of the index that says more than where the other notes are."""
    headings = re.finditer(r"(?m)^## ", prose.outside_fences(text))
    starts = sorted({0} | {heading.start() for heading in headings})
    ends = [*starts[1:], len(text)]
    sections = []
    wanted = []
    for start, end in zip(starts, ends, strict=True):
        section = text[start:end].rstrip()
        if loose.is_empty(_POINTER.sub("", section)):
            continue
        line = text.count("\n", 0, start) + 1
        sections.append(RecordText(path, "", section, line=line, is_entry=True))
        slug = names.slug(labels.title(section) or "notes")
        wanted.append(WantedName(f"{_INDEX}/{slug}"))
    named = zip(sections, unique_names(wanted), strict=True)
    return [raw._replace(name=name) for raw, name in named]
