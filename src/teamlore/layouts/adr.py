"""Architecture decision records, in Nygard's form or MADR's. Read only."""

import dataclasses
import posixpath
import re

from teamlore.layouts import loose
from teamlore.layouts.contract import Readable, Reading
from teamlore.markdown import labels, prose
from teamlore.markdown.fields import as_text
from teamlore.markdown.frontmatter import Value
from teamlore.model.record import Link, RecordText

_INDEX_NAMES = ("index", "readme", "toc", "_index")
# The first of these sections that has any text gives the description.
_SUMMARY_SECTIONS = (
    "Decision Outcome",
    "Decision",
    "Proposal",
    "Context and Problem Statement",
    "Context",
)
# The `1. `, `0001 ` or `ADR-1: ` in front of a title.
_TITLE_NUMBER = re.compile(r"(?i)^(?:\[?ADR[- ]?\d+\]?[.:]?|\d+[.:]|0\d+) +(?:[-–—] +)?(?=\S)")

_REPLACED = r"(?:super[sc]eded|replaced)"
# The first status whose pattern matches the start of a status line counts.
_STATUSES = {
    "deprecated": (
        rf"(?:{_REPLACED}|deprecated|obsolete|rejected|withdrawn|retired|abandoned|declined)\b"
        r"(?! in part| part)"
    ),
    "stable": r"(?:accepted|approved|adopted|implemented|decided|done|partly|partially)\b",
    "draft": r"(?:propos|pending|draft|on hold|deferred|open|in review|under|wip|in progress)",
}
# `Status: accepted`, also in bold type, a list item, a quotation or a table row.
_STATUS_LABEL = re.compile(r"(?im)^[-*>| ]*[*_]*Status[*_]* *[:|][*_ ]*(.*)")
# How far into the record that label is looked for.
_HEAD_CHARACTERS = 1500
# How much of each status line is read.
_STATUS_CHARACTERS = 2000
# A list item or a bold line such as `* Superseded by ADR-2`.
_REPLACEMENT_LINE = re.compile(rf"(?im)^(?:[-*] +|\*\*)((?:{_REPLACED}[ -]by|super[sc]edes)\b.*)")
# Punctuation at the start of a line, and emphasis anywhere outside a link's destination.
_MARKUP = re.compile(r"^\W+|[*_`](?![^(]*\))")

_RELATION_PHRASES = {
    "superseded_by": rf"{_REPLACED}(?: on \S+)? by",
    "supersedes": r"super[sc]edes|replaces",
}
# What follows such a phrase, up to the next one or the end of the line.
_TARGETS = r"(?P<targets>.*?)(?:[;,] *(?:super|amend|replac)|$)"
# The numbers in `ADR-0002`, or in `2, 3 and 4`, but not the year of a date.
_ADR_NUMBER = re.compile(r"(?i)(?:ADR[- #]*|^\W*|, | and )0*(\d{1,6})\b(?!-\d)")
_MARKDOWN_LINK = re.compile(r"\[[^\[\]]*\]\([^()]*\)")
_IN_PART = re.compile(r"(?i)\bpart(?:ly|ially|s? of)?\b")
_REJECTED_OR_WITHDRAWN = re.compile(r"(?i)rej|with")


class Layout(Readable):
    def read(self, path: str, text: str, other_half: str = "") -> Reading:
        name = self.shelf.name_at(path)
        if posixpath.basename(name).lower() in _INDEX_NAMES:
            return Reading(role="index")
        if loose.is_a_template(name) or not text.strip():
            return Reading(role="template")

        front = loose.front_matter(text)
        values = front.values()
        body = text[front.body_start :]
        status_lines = _status_lines(values, body)
        status = _status(status_lines)
        title = as_text(values.get("title", "")) or labels.title(body)
        front.entries.pop("supersedes", None)  # It is among the status lines.
        record = loose.read_record(
            self.shelf,
            RecordText(path, name, text),
            front,
            default_type="decision",
            type="decision",
            status=status,
            title=_TITLE_NUMBER.sub("", title),
            description=as_text(values.get("description", "")) or _summary(body),
        )

        links = _replacement_links(status_lines, status, text)
        linked = {link.target for link in links}
        links += [link for link in record.links if link.target not in linked]
        return Reading([dataclasses.replace(record, links=tuple(links))])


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


def _status_lines(values: dict[str, Value], body: str) -> list[str]:
    """Return each line that states the record's status or a replacement, without its markup."""
    lines = [as_text(values.get("status", "")), *_status_lines_of_body(body)]
    for key in ("superseded_by", "supersedes"):
        if values.get(key):
            phrase = key.replace("_", " ")
            lines.append(f"{phrase} {as_text(values[key])}")
    return [_MARKUP.sub("", line[:_STATUS_CHARACTERS]) for line in lines if line.strip()]


def _status_lines_of_body(body: str) -> list[str]:
    outside = prose.outside_fences(body)
    section = labels.section(body, "Status") or labels.section(body, "Status", 3)
    lines = []
    if section:
        _, start, end = section
        lines = outside[start:end].split("\n")
    elif label := _STATUS_LABEL.search(outside[:_HEAD_CHARACTERS]):
        lines = [label[1]]
    return lines + _REPLACEMENT_LINE.findall(outside)


def _status(status_lines: list[str]) -> str:
    for status, pattern in _STATUSES.items():
        if any(re.match(pattern, line, re.IGNORECASE) for line in status_lines):
            return status
    return "stable"


def _replacement_links(status_lines: list[str], status: str, text: str) -> list[Link]:
    """Return a link to each record that replaces this one, or that this one replaces.

    A record that only proposes to replace another, or replaces a part of it, leaves it standing.
    Such a link is only `related_to`.
    """
    if not status_lines:
        return []
    is_decided = status != "draft" and not _REJECTED_OR_WITHDRAWN.match(status_lines[0])
    links = []
    for line in status_lines:
        for relation, phrase in _RELATION_PHRASES.items():
            match = re.search(rf"(?i)\b(?:{phrase})\b{_TARGETS}", line.replace("-by", " by"))
            if match is None:
                continue
            is_partial = _IN_PART.search(_MARKDOWN_LINK.sub("", line))
            if is_partial or (relation == "supersedes" and not is_decided):
                relation = "related_to"
            links += _links_in(match["targets"], relation, text)
    return links


def _links_in(words: str, relation: str, text: str) -> list[Link]:
    """Return the links among these words of the text, or else one for each record's number."""
    offset = max(0, text.find(words.strip()))
    line = text.count("\n", 0, offset) + 1
    links = [Link(relation, link.target, line, link.by_path) for link in prose.links(words, 1)]
    if links:
        return links
    return [Link(relation, f"ADR-{number}", line) for number in _ADR_NUMBER.findall(words)]
