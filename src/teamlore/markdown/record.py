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

# Each of these maps the words that people write to what they mean.
_FINISHED = ("done", "closed", "completed", "resolved", "fixed")
_STATUSES = (
    dict.fromkeys(("stable", "active", "accepted", "current", "open", *_FINISHED), "stable")
    | dict.fromkeys(("draft", "proposed"), "draft")
    | dict.fromkeys(("deprecated", "superseded", "retired", "obsolete", "archived"), "deprecated")
)
_SEVERITIES = {word: word for word in SEVERITIES}
_OUTCOMES = {word: word for word in OUTCOMES}

_LEADING_DAY = re.compile(r"^\d{4}-\d\d-\d\d")
_DAY_IN_A_NAME = re.compile(
    r"""(?x)
      \d{4}-\d\d-\d\d                               # 2026-03-25
    | \b \d\d? [ ] [A-Z][a-z]{2,8} ,? [ ] \d{4}     # 25 March 2026
    | \b [A-Z][a-z]{2,8} [ ] \d\d? ,? [ ] \d{4}     # March 25, 2026
    """
)


def read_record(
    shelf: Shelf, raw: RecordText, default_type: str
) -> tuple[StoredRecord, list[Finding]]:
    """Read Markdown with or without front matter, or raise `Unreadable`."""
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
    """Return the record, and a warning for each value that was set aside.

    Where the record's text is more than its body, `written` is all of it from `front.body_start`
    on, and links and paths are looked for there. An approval covers the words `around` the body.
    """
    if written is None:
        written = body
    fields = Fields(front)
    unfenced = prose.outside_fences(written)
    first_line = raw.line + raw.text.count("\n", 0, front.body_start)
    file_stem = raw.name.rpartition("/")[2]

    title = _title(fields, unfenced, file_stem)
    stale_after = _stale_after(fields)
    cites = fields.citations()
    date = _date(fields, f"{file_stem} {title}", unfenced)
    review = approval.review(approval.Content(fields.values, body, around))
    observed_days = prose.observed_days(unfenced)
    all_days = {*observed_days, date or ""}
    record = StoredRecord(
        id=shelf.id_of(raw.name),
        shelf=shelf.name,
        path=raw.path,
        type=singular(fields.text("type")) or default_type,
        title=title,
        description=_description(fields, body, written, unfenced),
        body=body.rstrip().lstrip("\n"),
        date=date,
        tags=fields.texts("tags"),
        severity=fields.choice("severity", _SEVERITIES, "standard"),
        status=fields.choice("status", _STATUSES, "stable"),
        finished=fields.text("status").lower() in _FINISHED,
        review=review,
        stale_after=stale_after,
        paths=fields.texts("paths"),
        errors=fields.texts("errors"),
        forbid=fields.texts("forbid"),
        require=fields.texts("require"),
        forbid_command=fields.texts("forbid_command"),
        changes_with=fields.texts("changes_with"),
        applies_when=fields.text("applies_when"),
        outcome=fields.choice("outcome", _OUTCOMES, ""),
        sources=_sources(fields),
        links=(*_relations(fields), *prose.links(unfenced, first_line)),
        cites=cites,
        mentions=_mentioned_paths(shelf, raw.path, fields, written, first_line),
        text_key=text_key(title, body),
        exact_key=exact.key(title, body),
        frequency=1 + len(observed_days),
        occasions=len(all_days),
        approved_on=approval.latest(fields.values) if review == "approved" else None,
        last_seen=max(all_days) or None,
        raw=raw,
    )
    return record, _findings(record, fields)


def _title(fields: Fields, unfenced: str, file_stem: str) -> str:
    """Return the `title` key, or else the title heading, or else the words of the file's name."""
    title = fields.text("title")
    if not title and (heading := prose.title_heading(unfenced)):
        title = prose.heading_text(heading)
    if not title:
        title = title_from_name(file_stem)
    return as_text(title)[: limits.TITLE_CHARACTERS]


def title_from_name(file_stem: str) -> str:
    undated = _LEADING_DAY.sub("", file_stem)
    words = re.sub(r"[-_]+", " ", undated).strip() or file_stem
    return words[:1].upper() + words[1:]


def _description(fields: Fields, body: str, written: str, unfenced: str) -> str:
    """Return the `description` key, or else the body's first paragraph."""
    if description := fields.text("description"):
        return description
    if written != body:
        unfenced = prose.outside_fences(body)
    return prose.lead(unfenced)


def _stale_after(fields: Fields) -> str | None:
    moment = fields.moment("stale_after")
    if not moment:
        return None
    return dates.stamp(moment)


def _date(fields: Fields, name_and_title: str, unfenced: str) -> str | None:
    """Return the day in the keys, or else in the file's name or the title, or else in the text."""
    # All three are read, so that each gets its warning if it is unclear.
    stated = [fields.moment("date"), fields.moment("created"), fields.moment("generated", "at")]
    for moment in stated:
        if moment:
            return moment.date().isoformat()
    guesses = _DAY_IN_A_NAME.findall(name_and_title)
    if date_in_text := prose.stated_date(unfenced):
        guesses.append(date_in_text)
    for guess in guesses:
        with contextlib.suppress(ValueError):
            return dates.parse(guess).date().isoformat()
    return None


def _sources(fields: Fields) -> tuple[str, ...]:
    sources = []
    for source in as_list(fields.values.get("sources", "")):
        if isinstance(source, dict):
            source = source.get("resource", source)
        sources.append(as_text(source))
    return tuple(sources)


def _relations(fields: Fields) -> list[Link]:
    links = []
    for relation in RELATIONS:
        for target in fields.texts(relation):
            links.append(Link(relation, target, fields.entries[relation].line))
    return links


def _mentioned_paths(
    shelf: Shelf, record_path: str, fields: Fields, written: str, first_line: int
) -> tuple[tuple[str, int], ...]:
    """Return each path that the record names, with its line, but none of its shelf's own files."""
    line_by_path = mentions.paths(written, first_line, posixpath.dirname(record_path))
    for key in ("title", "description", "applies_when"):
        if text := fields.text(key):
            for path, line in mentions.paths(text, fields.entries[key].line).items():
                line_by_path.setdefault(path, line)
    paths = sorted(path for path in line_by_path if not _is_on_shelf(shelf, path))
    return tuple((path, line_by_path[path]) for path in paths)


def _is_on_shelf(shelf: Shelf, path: str) -> bool:
    if not shelf.holds(path):
        return False
    # A shelf at the root shares its folder with the code.
    return bool(shelf.folder) or path.endswith(".md")


def _findings(record: StoredRecord, fields: Fields) -> list[Finding]:
    return [
        Finding(
            code="unclear-value",
            level="warning",
            record=record.id,
            path=record.path,
            line=warning.line,
            message=warning.message,
        )
        for warning in fields.warnings
    ]
