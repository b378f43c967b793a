"""The parts of a team-memory page.

It has a title, labelled lines such as `**Date:** 2026-03-02`, and the sections Summary, Details
and Related. Summary is the description, Details is the body, and Related holds the links.
"""

import re

from teamlore.layouts.pages import Span
from teamlore.markdown import labels, prose
from teamlore.model.record import RELATIONS

LABELS = {
    "date": "Date",
    "type": "Category",
    "tags": "Tags",
    "severity": "Severity",
    "status": "Status",
}
_LABEL_FORM = "**{}:** {}"
_ANY_LABEL = "|".join(LABELS.values())
# The title, and the labelled lines below it.
_HEAD = re.compile(rf"(?im)(?:\s*^# .*$)?(?:\s*^(?:[-*] )?\**(?:{_ANY_LABEL})\** ?[:：].*$)*\n?")
_SUMMARY = re.compile(r"(?ims)\s*^## +Summary[ \t:]*$(?P<content>.*?)(?=^## |\Z)")
_DETAILS_HEADING = re.compile(r"(?im)\s*^## +Details[ \t:]*$\n?")
_RELATED_MARKS = re.compile(r"(?im)^##(?= +Related[ \t:#]*$)")
_ANY_RELATION = "|".join(RELATIONS)
# `- depends_on: [label](../bugs/name.md)`
RELATION_LINE = re.compile(
    rf"(?m)^[-*] (?P<relation>{_ANY_RELATION}): \[[^\]\n]*\]\((?P<path>[^)\n]+\.md)\)[ \t]*$\n?"
)


def head(page: str) -> str:
    """Return the title and the labelled lines."""
    match = _HEAD.match(page)
    if match is None:
        return ""
    return match[0]


def summary_span(page: str) -> Span | None:
    """Return where the text of the Summary is, or None if none follows the head."""
    match = _SUMMARY.match(prose.outside_fences(page), len(head(page)))
    if match is None:
        return None
    return Span(match.start("content"), match.end("content"))


def body_span(page: str) -> Span:
    """Return where the body is: below the Details heading, and above a final Related section."""
    outside = prose.outside_fences(page)
    start = 0
    for pattern in (_HEAD, _SUMMARY, _DETAILS_HEADING):
        if match := pattern.match(outside, start):
            start = match.end()
    related = labels.section(page, "Related")
    if related:
        related_start, _, related_end = related
        if related_start >= start and related_end == len(page):
            return Span(start, related_start)
    return Span(start, len(page))


def with_label(page: str, label: str, value: str) -> str:
    """Return the page with this labelled line set. An empty value removes it."""
    old_head = head(page)
    rest = page.removeprefix(old_head)
    if rest and not rest.startswith("\n"):
        rest = f"\n{rest}"
    return labels.with_value(old_head, label, value, _LABEL_FORM) + rest


def with_summary(page: str, description: str) -> str:
    """Return the page with this text in its Summary. A page without that section gets none."""
    span = summary_span(page)
    if span is None:
        return page
    # A backslash keeps the text from starting a heading or a code fence.
    escaped = re.sub(r"^(?=#|```|~~~)", r"\\", description)
    return labels.with_content(page, span.start, span.end, escaped)


def with_body(page: str, body: str) -> str:
    start, end = body_span(page)
    summary = summary_span(page)
    lacks_details = summary and summary.end == start and not page[start:end].strip()
    if body and lacks_details:
        body = f"## Details\n\n{body}"
    # A Related section in the body would be taken for the record's own, so it goes down a level.
    return labels.with_content(page, start, end, _RELATED_MARKS.sub("###", body))


def below_heading(section: str) -> str:
    """Return a section's text without its first line."""
    return section.strip().partition("\n")[2]
