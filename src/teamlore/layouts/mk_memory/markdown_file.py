"""The Markdown half of an mk:memory lesson. In full, it looks like this:

    ## 2026-03-02 -- Title (status: live-captured, severity: standard)

    ### What happened
    The description.

    ### Prevention rule
    The body.

A shorter form of the heading is `## Title (2026-03-02, severity: standard)`. Without What happened,
all that follows the heading is the body.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.layouts import extra_keys
from teamlore.layouts.entries import EntrySpan
from teamlore.layouts.foreign import without_empty
from teamlore.layouts.mk_memory.json_entry import SEVERITIES
from teamlore.layouts.writing import Parts
from teamlore.markdown import labels, prose
from teamlore.markdown.changes import Changes
from teamlore.markdown.fields import as_text
from teamlore.model import dates

_DAY = r"\d{4}-\d\d-\d\d"
# A lesson's heading, and the comment with its id that a migration may have put above it.
_START = re.compile(r"(?m)^(?:<!-- *migrated-id:(?P<id>[^>\n]*)-->\s*^)?## +(?P<heading>\S.*)")
# What stands before a title: a number such as `L001 -- `, a date, both or neither.
_BEFORE_TITLE = re.compile(
    rf"(?:L\d{{3,}} +(?:--?|[–—:]) +)?(?:\[?{_DAY}\]?(?: +(?:--?|[–—]) +|:? +|$))?"
)
# What stands after a title: parentheses with a date, a status or a severity.
_AFTER_TITLE = re.compile(rf"(?i) *\((?:(?:{_DAY}|(?:status|severity): *[\w-]++),? *)+\) *$")
# How far from the end of a heading those are looked for.
_AFTER_TITLE_CHARACTERS = 200
_END_OF_SHORT_FORM = re.compile(rf"\({_DAY}(?:, severity: \w+)?\) *$")
_SEVERITY = re.compile(r"(?i)severity: *(?P<level>[\w-]+)")
_WHAT_HAPPENED = re.compile(r"(?ims)\s*^### +What happened[ \t]*$(?P<content>.*?)(?=^#{2,3} |\Z)")
_PREVENTION_HEADING = re.compile(r"(?im)\s*^### +Prevention rule[ \t]*$\n?")
# The start of a text that would be read as a heading, a fence, a rule or a comment.
_BEFORE_MARKUP = re.compile(r"^(?=#|```|~~~|-+$|<!--)")


class _Heading(NamedTuple):
    """This is a heading in three pieces, which together are all of it."""

    before: str
    title: str
    after: str


class _Sections(NamedTuple):
    """These are the offsets of the text under What happened, if any, and where the body starts."""

    description: tuple[int, int] | None
    body_start: int


def entry_spans(text: str) -> Iterator[EntrySpan]:
    """Yield where each lesson is. A rule between two lessons belongs to neither."""
    starts: list[re.Match[str]] = []
    for match in _START.finditer(prose.outside_fences(text)):
        if not starts or not _is_inside(text, starts[-1], match):
            starts.append(match)
    offsets = [match.start() for match in starts]
    ends = [*offsets[1:], len(text)]
    for start, end in zip(offsets, ends, strict=False):
        content = text[start:end].rstrip().removesuffix("\n---").rstrip()
        yield EntrySpan(start, start + len(content))


def _is_inside(text: str, lesson: re.Match[str], later: re.Match[str]) -> bool:
    """Return whether a later heading is still part of the lesson.

    A migration left some lessons with their old heading below the new one.
    """
    if later["id"] is not None:
        return False
    is_migrated = lesson["id"] is not None
    between = text[lesson.end() : later.start()]
    if not between.strip():
        return is_migrated or _split(later["heading"]).title == _split(lesson["heading"]).title
    looks_like_a_lesson = re.search(rf"{_DAY}|severity:", later["heading"])
    return is_migrated and not looks_like_a_lesson and extra_keys.OPENING not in between


def _start(text: str) -> re.Match[str]:
    match = _START.match(text)
    assert match  # Every lesson's text comes from `entry_spans` or `skeleton`.
    return match


def _split(heading: str) -> _Heading:
    end = len(heading.rstrip())
    earliest = max(0, end - _AFTER_TITLE_CHARACTERS)
    while parentheses := _AFTER_TITLE.search(heading, earliest, end):
        end = parentheses.start()
    start = 0
    if before := _BEFORE_TITLE.match(heading, 0, end):
        start = before.end()
    return _Heading(heading[:start], heading[start:end], heading[end:])


def _sections(text: str) -> _Sections:
    outside = prose.outside_fences(text)
    heading_end = _start(text).end()
    happened = _WHAT_HAPPENED.match(outside, heading_end)
    if happened is None:
        return _Sections(None, heading_end)
    body_start = happened.end()
    if prevention := _PREVENTION_HEADING.match(outside, body_start):
        body_start = prevention.end()
    return _Sections(happened.span("content"), body_start)


def ids(text: str) -> list[str]:
    """Return the ids that the lesson's JSON half may have: a migrated id, and a number."""
    start = _start(text)
    candidates = []
    if start["id"]:
        candidates.append(start["id"].strip())
    if number := re.match(r"L\d{3,}\b", start["heading"]):
        candidates.append(number[0])
    return candidates


def parts(text: str) -> Parts:
    """Return the lesson as our keys and a body."""
    whole_heading = _start(text)["heading"]
    heading = _split(whole_heading)
    sections = _sections(text)
    body = text[sections.body_start :].rstrip().lstrip("\n")
    description = ""
    if sections.description:
        start, end = sections.description
        description = as_text(text[start:end])

    title = heading.title
    if not title:
        opening = description or prose.lead(prose.outside_fences(body))
        title = prose.headline(opening) or whole_heading
    if description == title:
        description = ""
    around_title = f"{heading.before} {heading.after}"
    values = {
        "title": title,
        "description": description,
        "severity": _last_severity(around_title),
        "date": _last_day(around_title),
    }
    return Parts(without_empty(values), body)


def _last_severity(text: str) -> str:
    levels = re.findall(r"(?i)severity: *(\w+)", text)
    if not levels:
        return ""
    return SEVERITIES.get(levels[-1].lower(), "")


def _last_day(text: str) -> str:
    """Return the last date in the text that is a real day, or ""."""
    days: list[str] = re.findall(_DAY, text)
    for day in reversed(days):
        try:
            dates.parse(day)
        except ValueError:
            continue
        return day
    return ""


def skeleton(day: str, like: str = "") -> str:
    """Return an empty lesson. Its heading has the short form if the last one in `like` does."""
    headings = [match["heading"] for match in _START.finditer(like)]
    if headings and _END_OF_SHORT_FORM.search(headings[-1]):
        heading = f"New ({day}, severity: standard)"
    else:
        heading = f"{day} -- New (status: live-captured, severity: standard)"
    return f"## {heading}\n\n### What happened\nNew"


def changed(text: str, values: Changes, body: str | None) -> str:
    """Return the lesson with a new title, severity, description or body. Other keys are ignored."""
    before = parts(text)
    title = as_text(values.get("title") or "")
    start = _start(text)
    heading = start["heading"]
    if title:
        heading = _with_title(heading, title)
    if "severity" in values:
        heading = _with_severity(heading, as_text(values["severity"] or "standard"))
    text = text[: start.start("heading")] + heading + text[start.end("heading") :]

    # Where there is no description, What happened repeats the title, and so must follow it.
    if "description" in values or (title and "description" not in before.values):
        text = _with_description(text, as_text(values.get("description") or ""))
    if body is not None:
        text = _with_body(text, before.body, body)
    return text


def _with_title(heading: str, title: str) -> str:
    before, old_title, after = _split(heading)
    if before and not old_title:
        before += " -- "
    return before + title + after


def _with_severity(heading: str, severity: str) -> str:
    before, title, after = _split(heading)
    stated = list(_SEVERITY.finditer(after))
    if stated:
        start, end = stated[-1].span("level")
        return before + title + after[:start] + severity + after[end:]
    if after.strip():
        return f"{heading.rstrip().removesuffix(')')}, severity: {severity})"
    return f"{heading.rstrip()} (severity: {severity})"


def _with_description(text: str, description: str) -> str:
    """Return the lesson with this text, or else its title, under What happened if it has that."""
    span = _sections(text).description
    if span is None:
        return text
    start, end = span
    description = description or as_text(parts(text).values["title"])
    return labels.with_content(text, start, end, _BEFORE_MARKUP.sub(r"\\", description))


def _with_body(text: str, old_body: str, new_body: str) -> str:
    written = _with_headings_lowered(new_body)
    if old_body and new_body.startswith(old_body):
        added = written[len(_with_headings_lowered(old_body)) :]
        return text + added
    description, body_start = _sections(text)
    lacks_prevention_rule = description is not None and description[1] == body_start
    if lacks_prevention_rule and new_body and not old_body:
        return f"{text}\n\n### Prevention rule\n{written}"
    return labels.with_content(text, body_start, len(text), written)


def _with_headings_lowered(body: str) -> str:
    """Return the body with `####` for `#` and `##`, which would start another lesson."""
    outside = prose.outside_fences(body)

    def lowered(marks: re.Match[str]) -> str:
        is_fenced = outside[marks.start()] != "#"
        if is_fenced:
            return marks[0]
        return "####"

    return re.sub(r"(?m)^#{1,2}(?= )", lowered, body)
