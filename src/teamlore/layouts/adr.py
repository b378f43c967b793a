"""Architecture decision records, in Nygard's form or MADR's. Read only."""

import dataclasses
import posixpath
import re
from collections.abc import Iterator

from teamlore.layouts import loose
from teamlore.layouts.contract import Readable, Reading
from teamlore.markdown import labels, prose
from teamlore.markdown.fields import as_text
from teamlore.model.record import Link, RecordText

_INDEXES = ("index", "readme", "toc", "_index")
_REPLACED = r"(?:super[sc]eded|replaced)"
# The first that matches the start of a line of the status counts.
_STATUSES = (
    (
        rf"(?:{_REPLACED}|deprecated|obsolete|rejected|withdrawn|retired|abandoned|declined)\b(?! in part| part)",
        "deprecated",
    ),
    (r"(?:accepted|approved|adopted|implemented|decided|done|partly|partially)\b", "stable"),
    (r"(?:propos|pending|draft|on hold|deferred|open|in review|under|wip|in progress)", "draft"),
)
_RELATIONS = (
    (rf"{_REPLACED}(?: on \S+)? by", "superseded_by"),
    (r"super[sc]edes|replaces", "supersedes"),
)
_STATUS_CHARACTERS = 2000
_GISTS = ("Decision Outcome", "Decision", "Proposal", "Context and Problem Statement", "Context")


class Layout(Readable):
    def read(self, path: str, text: str, twin: str = "") -> Reading:
        name = self.shelf.name_at(path)
        if posixpath.basename(name).lower() in _INDEXES:
            return Reading(role="index")
        if loose.is_a_template(name) or not text.strip():
            return Reading(role="template")
        front = loose.front_of(text)
        body, values = text[front.body_start :], front.values()
        stated = [as_text(values.get("status", "")), *_stated(body)]
        stated += [
            f"{key.replace('_', ' ')} {as_text(values[key])}"
            for key in ("superseded_by", "supersedes")
            if values.get(key)
        ]
        said = [
            re.sub(r"^\W+|[*_`](?![^(]*\))", "", line[:_STATUS_CHARACTERS])
            for line in stated
            if line.strip()
        ]
        status = next(
            (word for pattern, word in _STATUSES if any(re.match(pattern, s, re.I) for s in said)),
            "stable",
        )
        title = as_text(values.get("title", "")) or labels.title(body)
        sections = (labels.section(body, heading) for heading in _GISTS)
        gists = (
            prose.lead(prose.outside_fences(body[found[1] : found[2]]))
            for found in sections
            if found
        )
        front.entries.pop("supersedes", None)
        record = loose.record(
            self.shelf,
            RecordText(path, name, text),
            front,
            "decision",
            type="decision",
            status=status,
            title=re.sub(
                r"(?i)^(?:\[?ADR[- ]?\d+\]?[.:]?|\d+[.:]|0\d+) +(?:[-–—] +)?(?=\S)", "", title
            ),
            description=as_text(values.get("description", "")) or next(filter(None, gists), ""),
        )
        stated_links = list(_links(said, text, status))
        others = [
            link
            for link in record.links
            if all(link.target != other.target for other in stated_links)
        ]
        return Reading([dataclasses.replace(record, links=(*stated_links, *others))])


def _stated(body: str) -> list[str]:
    """The lines of a Status section, a `Status:` line or bullet, and bullets that name a replacement."""
    outside = prose.outside_fences(body)
    if found := labels.section(body, "Status") or labels.section(body, "Status", 3):
        lines = outside[found[1] : found[2]].split("\n")
    else:
        lines = re.findall(r"(?im)^[-*>| ]*[*_]*Status[*_]* *[:|][*_ ]*(.*)", outside[:1500])[:1]
    return lines + re.findall(
        rf"(?im)^(?:[-*] +|\*\*)((?:{_REPLACED}[ -]by|super[sc]edes)\b.*)", outside
    )


def _links(said: list[str], text: str, status: str) -> Iterator[Link]:
    """A record that only proposes to replace another, or replaces a part of it, leaves it standing."""
    for line in said:
        for pattern, relation in _RELATIONS:
            if not (
                found := re.search(
                    rf"(?i)\b(?:{pattern})\b(.*?)(?:[;,] *(?:super|amend|replac)|$)",
                    line.replace("-by", " by"),
                )
            ):
                continue
            is_whole = not re.search(
                r"(?i)\bpart(?:ly|ially|s? of)?\b", re.sub(r"\[[^\[\]]*\]\([^()]*\)", "", line)
            )
            is_decided = relation == "superseded_by" or (
                status != "draft" and not re.match("(?i)rej|with", said[0])
            )
            targets = [(link.target, link.by_path) for link in prose.links(found[1], 1)]
            numbers = re.findall(r"(?i)(?:ADR[- #]*|^\W*|, | and )0*(\d{1,6})\b(?!-\d)", found[1])
            for target, by_path in targets or [(f"ADR-{number}", False) for number in numbers]:
                at = text.count("\n", 0, max(0, text.find(found[1].strip()))) + 1
                yield Link(
                    relation if is_whole and is_decided else "related_to", target, at, by_path
                )
