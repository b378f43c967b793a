"""Reads a rule file as one record, and an instruction file as one for each section. Read only."""

import dataclasses
import posixpath
import re
from typing import NamedTuple

from teamlore.layouts import loose
from teamlore.layouts.contract import Readable, Reading
from teamlore.layouts.naming import WantedName, unique_names
from teamlore.layouts.rules import places, scope
from teamlore.markdown import prose, rules
from teamlore.markdown.fields import as_text
from teamlore.markdown.frontmatter import FrontMatter
from teamlore.model import names
from teamlore.model.record import RecordText, StoredRecord

_TYPE = "rule"
# Lower headings stay within their section.
_HEADING = re.compile(
    r"(?m)^(?P<hashes>#{1,3})[ \t]+(?P<words>\S.*)"
    r"|^(?<![^\n]\n)(?P<underlined>\w.*)\n(?P<line>={3,}|-{3,})[ \t]*$"
)
# `@AGENTS.md`, alone on its line.
_IMPORT_LINE = re.compile(r"[ \t]*@[\w~./-]+\.\w+[ \t]*")
_OPENING = "intro"


class _Section(NamedTuple):
    """`headings` are its own and those above it, apart from the file's title."""

    start: int
    body_start: int
    headings: list[str]
    title: str


class Layout(Readable):
    """Of the front matter, only the description and the globs count.

    Nobody has reviewed these files as records, so they cannot constrain, approve or supersede.
    """

    def read(self, path: str, text: str, other_half: str = "") -> Reading:
        place = places.of(path)
        assert place, "This shelf holds only rule files."
        text = own_text(text)
        front = loose.front_matter(text)
        globs = scope.of(path, front).globs
        if place.kind == places.INSTRUCTIONS:
            records = self._sections(path, text, front.body_start)
        else:
            records = self._whole(path, place, text, front)
        return Reading([dataclasses.replace(one, paths=globs, links=()) for one in records])

    def _whole(
        self, path: str, place: places.Place, text: str, front: FrontMatter
    ) -> list[StoredRecord]:
        description = as_text(loose.value_of(front, "description"))
        if loose.is_empty(text[front.body_start :]) and not description:
            return []
        _, ending = places.FOLDERS[place.kind]
        name = path if place.base else place.name
        raw = RecordText(path, name.removesuffix(ending), text)
        no_keys = FrontMatter({}, None, front.body_start)
        return [loose.read_record(self.shelf, raw, no_keys, _TYPE, description=description)]

    def _sections(self, path: str, text: str, start: int) -> list[StoredRecord]:
        sections = _cut(text, start, posixpath.basename(path))
        ends = [*(section.start for section in sections[1:]), len(text)]
        # An empty section takes its name too, so that filling it in renames no other.
        wanted = [WantedName(_name(path, section)) for section in sections]
        records = []
        line = 1 + text.count("\n", 0, sections[0].start)
        for section, end, name in zip(sections, ends, unique_names(wanted), strict=True):
            written = text[section.start : end]
            if not loose.is_empty(text[section.body_start : end]):
                raw = RecordText(path, name, written.rstrip(), line=line, is_entry=True)
                no_keys = FrontMatter({}, None, section.body_start - section.start)
                record = loose.read_record(self.shelf, raw, no_keys, _TYPE, title=section.title)
                records.append(record)
            line += written.count("\n")
        return records


def own_text(text: str) -> str:
    """Return the text with empty lines in place of imports and of teamlore's promoted rules.

    An import says nothing itself, and Gemini would follow one that it finds in a brief.
    """
    lines = rules.without_block(text).split("\n")
    unfenced_lines = prose.outside_fences("\n".join(lines)).split("\n")
    for number, line in enumerate(unfenced_lines):
        if _IMPORT_LINE.fullmatch(line):
            lines[number] = ""
    return "\n".join(lines)


def _cut(text: str, start: int, file_name: str) -> list[_Section]:
    """Return the sections. The first is the opening, up to the first heading after the title."""
    sections = [_Section(start, start, [], file_name)]
    above: dict[int, str] = {}
    for number, heading in enumerate(_HEADING.finditer(prose.outside_fences(text), start)):
        words = prose.heading_text(heading)
        level = _level(heading)
        if number == 0 and level == 1:
            if loose.is_empty(text[start : heading.start()]):
                sections[0] = _Section(heading.start(), heading.end(), [], words)
            continue
        above = {higher: title for higher, title in above.items() if higher < level}
        above[level] = words
        headings = list(above.values())
        sections.append(_Section(heading.start(), heading.end(), headings, ": ".join(headings)))
    return sections


def _level(heading: re.Match[str]) -> int:
    if heading["hashes"]:
        return len(heading["hashes"])
    if heading["line"].startswith("="):
        return 1
    return 2


def _name(path: str, section: _Section) -> str:
    slugs = [names.slug(heading) for heading in section.headings] or [_OPENING]
    return "/".join([path.removesuffix(".md"), *slugs])
