"""Makes a record of keys and a body. Every field has a fallback, so a bare note is a record too."""

import contextlib
import posixpath
import re

from teamlore.markdown import approval, exact, frontmatter, mentions, prose
from teamlore.markdown.fields import Fields, as_list, as_text
from teamlore.markdown.frontmatter import FrontMatter
from teamlore.model import dates, limits
from teamlore.model.finding import Finding
from teamlore.model.names import singular, text_key
from teamlore.model.record import OUTCOMES, RELATIONS, SEVERITIES, Link, RecordText, StoredRecord
from teamlore.model.shelf import Shelf

_FINISHED = ("done", "closed", "completed", "resolved", "fixed")
_STATUSES = (
    dict.fromkeys(("stable", "active", "accepted", "current", "open", *_FINISHED), "stable")
    | dict.fromkeys(("draft", "proposed"), "draft")
    | dict.fromkeys(("deprecated", "superseded", "retired", "obsolete", "archived"), "deprecated")
)
_DAY = r"\d{4}-\d\d-\d\d"
_NAMED_DAY = rf"{_DAY}|\b\d\d? [A-Z][a-z]{{2,8}},? \d{{4}}|\b[A-Z][a-z]{{2,8}} \d\d?,? \d{{4}}"


def read_record(
    shelf: Shelf, raw: RecordText, default_type: str
) -> tuple[StoredRecord, list[Finding]]:
    """For Markdown with or without front matter. Raises `Unreadable`."""
    prose.refuse_conflict_markers(raw.text)
    front = frontmatter.parse(raw.text)
    return record_of(shelf, raw, front, raw.text[front.body_start :], default_type)


def record_of(
    shelf: Shelf,
    raw: RecordText,
    front: FrontMatter,
    body: str,
    default_type: str,
    written: str | None = None,
    around: str = "",
) -> tuple[StoredRecord, list[Finding]]:
    """The record, and a warning for each value that was set aside.

    Links and paths are looked for in `written`, if that is more than the body. It starts at `front.body_start`.
    An approval covers the words `around` the body too.
    """
    fields, path = Fields(front), raw.path
    whole = body if written is None else written
    outside = prose.outside_fences(whole)
    stem = raw.name.rpartition("/")[2]
    title = fields.text("title")
    if not title:
        heading = prose.title_heading(outside)
        title = (heading and prose.heading_text(heading)) or _title_from(stem)
    title = as_text(title)[: limits.TITLE_CHARACTERS]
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
    first_line = raw.text.count("\n", 0, front.body_start) + raw.line
    named = mentions.paths(whole, first_line, posixpath.dirname(path))
    for key in filter(fields.text, ("title", "description", "applies_when")):
        named = mentions.paths(fields.text(key), fields.entries[key].line) | named
    date = _date(fields, f"{stem} {title}", outside)
    review = approval.review(approval.Content(fields.values, body, around))
    days = prose.observed_days(outside)
    record = StoredRecord(
        id=shelf.id_of(raw.name),
        shelf=shelf.name,
        path=path,
        type=singular(fields.text("type")) or default_type,
        title=title,
        description=fields.text("description")
        or prose.lead(outside if whole == body else prose.outside_fences(body)),
        body=body.rstrip().lstrip("\n"),
        date=date,
        tags=fields.texts("tags"),
        severity=fields.choice("severity", {word: word for word in SEVERITIES}, "standard"),
        status=fields.choice("status", _STATUSES, "stable"),
        finished=fields.text("status").lower() in _FINISHED,
        review=review,
        stale_after=dates.stamp(stale_after) if stale_after else None,
        paths=fields.texts("paths"),
        errors=fields.texts("errors"),
        applies_when=fields.text("applies_when"),
        outcome=fields.choice("outcome", {word: word for word in OUTCOMES}, ""),
        sources=tuple(sources),
        links=(*related, *prose.links(outside, first_line)),
        cites=cites,
        mentions=tuple(sorted(item for item in named.items() if not _is_on(shelf, item[0]))),
        text_key=text_key(title, body),
        exact_key=exact.key(title, body),
        frequency=1 + len(days),
        occasions=len({*days, date or ""}),
        approved_on=approval.latest(fields.values) if review == "approved" else None,
        last_seen=max([*days, date or ""]) or None,
        raw=raw,
    )
    return record, [
        Finding("unclear-value", "warning", record.id, path, *doubt) for doubt in fields.doubts
    ]


def _is_on(shelf: Shelf, path: str) -> bool:
    return shelf.holds(path) and (bool(shelf.folder) or path.endswith(".md"))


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
