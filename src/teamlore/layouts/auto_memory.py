"""Claude Code's auto-memory: typed notes, and a MEMORY.md that lists or holds notes. Read only."""

import dataclasses
import posixpath
import re
from collections.abc import Iterator

from teamlore.layouts import loose
from teamlore.layouts.contract import Readable, Reading
from teamlore.layouts.naming import WantedName, unique_names
from teamlore.markdown import labels, prose
from teamlore.markdown.fields import as_text
from teamlore.markdown.frontmatter import FrontMatter, Value
from teamlore.model import names
from teamlore.model.record import RecordText, StoredRecord

_INDEX = "MEMORY"
# A list item or table row that starts with a note: `- [Tests](feedback_tests.md) — more words`.
# The note may also be `[[feedback_tests]]` or a bare file name, and may follow a short label.
_POINTER = re.compile(
    r"""(?mx)
    ^ [ ]*+ (?: [-*+][ ] | \d+\.[ ] | \| ) [^\w\[\n]*+
    (?: [^\[\]:|\n]{1,40} [:|] [ *]*+ (?=\[) )?
    (?: (?P<link> \[\[ [^\]\n]+ \]\] | \[ [^\]\n]* \] \( (?: [^()\n] | \([^()\n]*\) )+ \) )
      | (?P<file> [\w./-]+ \.md ) (?= [`*]* (?: $ | : | [ ] [—–|-] ) )
    ) .*
    """
)
_DESTINATION = re.compile(r"\]\([^)]*\)")
_TABLE_HEADER = re.compile(r"(?m)^\|.*\n(?=\|[ :]*-)")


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
        record = loose.read_record(self.shelf, raw, front, _type(values), title=title)
        record = dataclasses.replace(record, title=_unless_a_section(record, values))
        # A `[[link]]` names a note by its `name`, which often is its file's name with hyphens.
        aliases = (as_text(values.get("name", "")), posixpath.basename(name))
        return Reading([dataclasses.replace(record, aliases=aliases)])

    def _read_index(self, path: str, text: str) -> Reading:
        keywords = []
        for note, line in _pointers(text):
            words = _DESTINATION.sub(" ", line)
            keywords.append((posixpath.normpath(self.shelf.prefix + note), words))
        records = []
        for raw in _sections(path, text):
            records.append(loose.read_record(self.shelf, raw, FrontMatter(), "fact"))
        return Reading(records, keywords=keywords, role="index")


def _pointers(text: str) -> Iterator[tuple[str, str]]:
    """Yield the file of each note that the index lists, with its line."""
    for pointer in _POINTER.finditer(prose.outside_fences(text)):
        note = pointer["file"]
        for link in prose.links(pointer["link"] or "", 1):
            note = link.target.removesuffix(".md") + ".md"
        # A line about a document elsewhere in the repository is a note of its own.
        if note and not note.startswith(("../", "/")):
            yield note, pointer[0]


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


def _unless_a_section(record: StoredRecord, values: dict[str, Value]) -> str:
    """Return the record's title, or its name in words if the title is only its first section's."""
    heading = prose.title_heading(prose.outside_fences(record.body))
    if heading and prose.is_one_of_several(heading):
        return _title(values, body="") or record.title
    return record.title


def _only_lists_notes(section: str) -> bool:
    pointers = {line for _, line in _pointers(section)}
    if pointers:
        section = _TABLE_HEADER.sub("", section)
    other_lines = [line for line in section.split("\n") if line not in pointers]
    return loose.is_empty("\n".join(other_lines))


def _sections(path: str, text: str) -> list[RecordText]:
    """Return each section of the index that says more than where the other notes are."""
    headings = re.finditer(r"(?m)^## ", prose.outside_fences(text))
    starts = sorted({0} | {heading.start() for heading in headings})
    ends = [*starts[1:], len(text)]
    sections = []
    wanted = []
    for start, end in zip(starts, ends, strict=True):
        section = text[start:end].rstrip()
        if _only_lists_notes(section):
            continue
        line = text.count("\n", 0, start) + 1
        sections.append(RecordText(path, "", section, line=line, is_entry=True))
        slug = names.slug(labels.title(section) or "notes")
        wanted.append(WantedName(f"{_INDEX}/{slug}"))
    named = zip(sections, unique_names(wanted), strict=True)
    return [raw._replace(name=name) for raw, name in named]
