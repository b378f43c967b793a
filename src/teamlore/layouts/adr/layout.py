"""Makes a record of one ADR."""

import contextlib
import dataclasses
import posixpath
import re

from teamlore.layouts import loose
from teamlore.layouts.adr import asciidoc, header, replacements, restructured, status, words
from teamlore.layouts.contract import Readable, Reading
from teamlore.markdown import labels, prose
from teamlore.markdown.fields import as_text
from teamlore.model import dates
from teamlore.model.record import Link, RecordText, StoredRecord, WrittenLink

_INDEX_NAMES = ("index", "readme", "toc", "_index")
# The first of these sections that has any text gives the description.
_SUMMARY_SECTIONS = (
    "Decision Outcome",
    "Decisions?",
    "Proposal",
    "Context and Problem Statement",
    "Context",
)
# The `1. `, `0001 ` or `ADR-1: ` in front of a title.
_TITLE_NUMBER = re.compile(r"(?i)^(?:\[?ADR[- ]?\d+\]?[.:]?|\d+[.:]|0\d+)\s+(?:[-–—]\s+)?(?=\S)")
# The `001-`, `adr-1-` or `20260325-` in front of a file's name.
_NAME_NUMBER = re.compile(r"(?i)^(?:adr[-_]?\d+|0\d+|\d{8})[-_](?=[^\W\d])")
# `2026-03-25`, or log4brains' `20260325`.
_DAY = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_.]?)(\d\d)\2(\d\d)(?!\d)")

# A name whose number is a blank, as in `PROJ-ADR-0000-template` or `yyyymmdd-adr-template`.
_TEMPLATE_NAME = re.compile(
    r"(?i)(?:^|[-_]|adr)(?:0+|xx+|nn+|yyyy-?mm-?dd)[-_](?:\w+-)?template$|^template[-_.]m?adr$"
)
# `[short title of the solution]`, `ADR-{number}: {title}`, or adr-tools' `NUMBER. TITLE`.
_BLANK_TITLE = re.compile(r"(?i)(?:\S+[.:] +)?(?:[\[{<]+[^\]}>]*\btitle\b[^\]}>]*[\]}>]+|title)")
# `ADR-007` as a word of its own, and not as a part of a path.
_NUMBERED = re.compile(r"(?<![\w/-])ADR[- ]?0*(?P<number>\d{1,6})(?![\w-]|\.\w)")


class Layout(Readable):
    def read(self, path: str, text: str, other_half: str = "") -> Reading:
        name = self.shelf.name_at(path)
        stem = posixpath.basename(name)
        if stem.lower() in _INDEX_NAMES:
            return Reading(role="index")
        if loose.is_a_template(name) or _TEMPLATE_NAME.search(stem) or not text.strip():
            return Reading(role="template")

        markdown = _as_markdown(path, text)
        front = loose.front_matter(markdown)
        values = front.values()
        body = markdown[front.body_start :]
        stated = header.read(front, markdown)
        title = as_text(values.get("title", "")) or labels.title(body) or _title_in_name(stem)
        if _is_unfilled(stem, title, stated):
            return Reading(role="template")

        front.entries.pop("supersedes", None)  # It is among the statements.
        record = loose.read_record(
            self.shelf,
            RecordText(path, name, markdown),
            front,
            default_type="decision",
            type="decision",
            status=status.of(stated),
            title=_TITLE_NUMBER.sub("", title),
            description=as_text(values.get("description", "")) or _summary(body),
        )
        # As in `Accepted 2026-03-25`. A successor's name may have a date too.
        first_status = [words.REFERENCE.sub("", each.text) for each in stated.status[:1]]
        record = dataclasses.replace(
            _dated(record, [stated.date, stem, *first_status]),
            links=_links(record, stated, markdown),
            is_amended=replacements.is_amended_by_no_name(stated),
            raw=RecordText(path, name, text),
        )
        return Reading([record])

    def written_links(self, path: str, body: str) -> list[WrittenLink]:
        """Add each `ADR-7`. It may be mere text, unless the header says that it is replaced."""
        stated = header.read(loose.front_matter(body), body)
        replacing = {link.target: link for link in replacements.links(stated)}
        links = super().written_links(path, body)
        for mention in _NUMBERED.finditer(prose.outside_code(body)):
            name = f"ADR-{mention['number']}"
            link = replacing.get(name) or Link("links_to", name, is_doubtful=True)
            links.append(WrittenLink(link, mention.start(), mention.end(), mention[0]))
        return links

    def links_by_path(self, body: str) -> list[Link]:
        return [*super().links_by_path(body), *replacements.links_to_other_formats(body)]


def _as_markdown(path: str, text: str) -> str:
    """Return the text as Markdown in which each line has kept its number."""
    if path.endswith(".rst"):
        return restructured.as_markdown(text)
    if path.endswith((".adoc", ".asciidoc")):
        return asciidoc.as_markdown(text)
    return text


def _title_in_name(stem: str) -> str:
    """Return the words after the number in a file's name, or "" if it has no number."""
    number = _NAME_NUMBER.match(stem)
    if not number:
        return ""
    title = re.sub(r"[-_]+", " ", stem[number.end() :])
    return title[0].upper() + title[1:]


def _is_unfilled(stem: str, title: str, stated: header.Header) -> bool:
    """Say whether the file is a form to fill in. A decision may well be about templates."""
    if _BLANK_TITLE.fullmatch(_TITLE_NUMBER.sub("", title)):
        return status.is_undecided(stated) or not _NAME_NUMBER.match(stem)
    return "template" in stem.lower() and status.is_undecided(stated)


def _summary(body: str) -> str:
    for heading in _SUMMARY_SECTIONS:
        section = labels.section(body, heading)
        if section is None:
            continue
        _, start, end = section
        lead = prose.lead(prose.outside_fences(body[start:end]))
        if lead:
            return lead
    return ""


def _dated(record: StoredRecord, texts: list[str]) -> StoredRecord:
    """Give an undated record the first date that one of these texts has."""
    if record.date:
        return record
    for text in texts:
        spelling = text
        if match := _DAY.search(text):
            spelling = match.expand(r"\1-\3-\4")
        with contextlib.suppress(ValueError):
            day = dates.parse(spelling).date().isoformat()
            return dataclasses.replace(record, date=day, last_seen=max(day, record.last_seen or ""))
    return record


def _links(record: StoredRecord, stated: header.Header, markdown: str) -> tuple[Link, ...]:
    """Return the replacements, and then the links to whatever else the text names."""
    links = replacements.links(stated)
    linked = {link.target for link in links}
    others = [*record.links, *replacements.links_to_other_formats(markdown)]
    return (*links, *(link for link in others if link.target not in linked))
