"""Reads one Markdown file as a record. Every field has a fallback, so a bare note is a record too."""

import contextlib
import posixpath
import re

from teamlore.markdown import approval, frontmatter, mentions, prose
from teamlore.markdown.fields import Fields, as_list, as_text
from teamlore.model import dates, limits
from teamlore.model.finding import Finding
from teamlore.model.names import singular
from teamlore.model.record import OUTCOMES, RELATIONS, SEVERITIES, Link, Record
from teamlore.model.shelf import Shelf

_FINISHED = ("done", "closed", "completed", "resolved", "fixed")
_STATUSES = (
    dict.fromkeys(("stable", "active", "accepted", "current", "open", *_FINISHED), "stable")
    | dict.fromkeys(("draft", "proposed"), "draft")
    | dict.fromkeys(("deprecated", "superseded", "retired", "obsolete", "archived"), "deprecated")
)
_DAY = r"\d{4}-\d\d-\d\d"
_NAMED_DAY = rf"{_DAY}|\b\d\d? [A-Z][a-z]{{2,8}},? \d{{4}}|\b[A-Z][a-z]{{2,8}} \d\d?,? \d{{4}}"


def read_record(shelf: Shelf, path: str, text: str, default_type: str) -> tuple[Record, list[Finding]]:
    """The record, and a warning for each value that was set aside. Raises `Unreadable`."""
    prose.refuse_conflict_markers(text)
    front = frontmatter.parse(text)
    fields = Fields(front)
    body = text[front.body_start :]
    outside = prose.outside_fences(body)
    name = shelf.name_at(path)
    stem = name.rpartition("/")[2]
    heading = prose.title_heading(outside)
    title = fields.text("title") or (heading and prose.heading_text(heading)) or _title_from(stem)
    stale_after = fields.moment("stale_after")
    related = [
        Link(relation, target, front.entries[relation].line)
        for relation in RELATIONS
        for target in fields.texts(relation)
    ]
    sources = [
        as_text(source.get("resource", source) if isinstance(source, dict) else source)
        for source in as_list(fields.values.get("sources", ""))
    ]
    cites = fields.citations()
    first_line = text.count("\n", 0, front.body_start) + 1
    named = mentions.paths(body, first_line, posixpath.dirname(path))
    for key in filter(fields.text, ("title", "description", "applies_when")):
        named = mentions.paths(fields.text(key), fields.entries[key].line) | named
    record = Record(
        id=shelf.id_of(name),
        shelf=shelf.name,
        path=path,
        type=singular(fields.text("type")) or default_type,
        title=as_text(title)[: limits.TITLE_CHARACTERS],
        description=fields.text("description") or prose.lead(outside),
        body=body.rstrip().lstrip("\n"),
        date=_date(fields, f"{stem} {title}", outside),
        tags=fields.texts("tags"),
        severity=fields.choice("severity", {word: word for word in SEVERITIES}, "standard"),
        status=fields.choice("status", _STATUSES, "stable"),
        finished=fields.text("status").lower() in _FINISHED,
        review=approval.review(fields.values, body),
        stale_after=dates.stamp(stale_after) if stale_after else None,
        paths=fields.texts("paths"),
        errors=fields.texts("errors"),
        applies_when=fields.text("applies_when"),
        outcome=fields.choice("outcome", {word: word for word in OUTCOMES}, ""),
        sources=tuple(sources),
        links=(*related, *prose.links(outside, first_line)),
        cites=cites,
        mentions=tuple(sorted(item for item in named.items() if not shelf.holds(item[0]))),
    )
    return record, [Finding("unclear-value", "warning", record.id, path, *doubt) for doubt in fields.doubts]


def _title_from(stem: str) -> str:
    words = re.sub(r"[-_]+", " ", re.sub(f"^{_DAY}", "", stem)).strip() or stem
    return words[:1].upper() + words[1:]


def _date(fields: Fields, names: str, outside: str) -> str | None:
    stated = [fields.moment("date"), fields.moment("created"), fields.moment("generated", "at")]
    if moment := next(filter(None, stated), None):
        return moment.date().isoformat()
    for guess in (*re.findall(_NAMED_DAY, names), prose.stated_date(outside)):
        with contextlib.suppress(ValueError):
            if guess:
                return dates.parse(guess).date().isoformat()
    return None
