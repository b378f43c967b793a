"""team-memory's README: one table of records for each category, newest first."""

import posixpath
import re
from urllib.parse import quote, unquote

from teamlore.layouts.desk import Desk
from teamlore.markdown import labels
from teamlore.model.record import Record
from teamlore.model.shelf import Shelf

CATEGORIES = ("decisions", "bugs", "patterns", "todos", "conventions")
_EMPTY = "# Team Memory\n\nThis index is kept up by tools. Do not edit it by hand.\n\n## Index\n"
_HEADER = "| Date | File | Summary |\n|------|------|---------|"
_SUMMARY_CHARACTERS = 200


def keep_up(shelf: Shelf, desk: Desk, old: Record | None, new: Record | None) -> None:
    """Only this record's row changes. Files outside the category folders have none."""
    before, after = (record if record and "/" in record.sheet.name else None for record in (old, new))
    path = shelf.path_of("README")
    text = desk.text(path)
    if before and after and row(before, True) == row(after, True):
        return
    linked = text is None or "](" in text or not re.search(r"(?m)^\| *\d{4}-", text)
    listed = _row_of(text, before) if before and text else None
    if text and listed and before and after and _category(before) == _category(after):
        cells = re.split(r"(?<!\\)\|", listed[0].rstrip("\n"))
        pairs = zip(_cells(before, "](" in listed[0]), _cells(after, "](" in listed[0]), strict=True)
        for number, (was, now) in enumerate(pairs, 1):
            cells[number : number + (was != now)] = [f" {now} "] * (was != now)
        text = text[: listed.start()] + "|".join(cells) + "\n" * listed[0].endswith("\n") + text[listed.end() :]
    else:
        if text and listed and before:
            text = _without_row(text, listed, _category(before))
        if after and (listed or not before) and not (text and _row_of(text, after)):
            text = _with_row(text or _EMPTY, after, linked)
    if text is not None:
        desk.put(path, text)


def _category(record: Record) -> str:
    return record.sheet.name.partition("/")[0]


def _cells(record: Record, linked: bool) -> list[str]:
    name = f"{record.sheet.name}.md"
    file = name.partition("/")[2]
    summary = record.description or record.title
    summary = summary if len(summary) <= _SUMMARY_CHARACTERS else summary[:_SUMMARY_CHARACTERS].rsplit(" ", 1)[0] + "…"
    link = f"[{file}]({re.sub(r'[ ()#%]', lambda sign: quote(sign[0]), name)})"
    return [record.date or "—", link if linked else file, re.sub(r"\\*\|", r"\\|", summary).replace("<", "&lt;")]


def row(record: Record, linked: bool) -> str:
    return f"| {' | '.join(_cells(record, linked))} |"


def _row_of(text: str, record: Record) -> re.Match[str] | None:
    """Its File cell is a link, a path, or a bare name under the category's heading."""
    found = labels.section(text, re.escape(_category(record)), 3)
    for line in re.finditer(r"(?m)^\|[^|\n]*\|([^|\n]*)\|.*\n?", text):
        link = re.search(r"\]\(<?([^)>]*)", line[1])
        name = posixpath.normpath(unquote(link[1]) if link else line[1].strip(" `")).removesuffix(".md")
        is_under = found and found[1] <= line.start() < found[2]
        if f"/{name}".endswith(f"/{record.sheet.name}") or (
            is_under and f"{_category(record)}/{name}" == record.sheet.name
        ):
            return line
    return None


def _without_row(text: str, line: re.Match[str], category: str) -> str:
    text = text[: line.start()] + text[line.end() :]
    found = labels.section(text, re.escape(category), 3)
    if found and len(text[found[1] : found[2]].strip().split("\n")) <= len(_HEADER.split("\n")):
        return labels.with_content(text, found[0], found[2], "")
    return text


def _with_row(text: str, record: Record, linked: bool) -> str:
    category, line = _category(record), row(record, linked)
    if not (found := labels.section(text, re.escape(category), 3)):
        earlier = CATEGORIES[: CATEGORIES.index(category)] if category in CATEGORIES else None
        headings = re.finditer(r"(?m)^### +(.*?)[ \t]*$", text) if earlier is not None else ()
        index = labels.section(text, "Index")
        at = next(
            (h.start() for h in headings if h[1].lower() not in (earlier or ())), index[2] if index else len(text)
        )
        return labels.with_content(text, at, at, f"### {category}\n{_HEADER}\n{line}").rstrip("\n") + "\n"
    rows = list(re.compile(r"(?m)^\|([^|\n]*)\|.*").finditer(text, found[1], found[2]))
    if len(rows) < len(_HEADER.split("\n")):
        return labels.with_content(text, found[1], found[1], f"{_HEADER}\n{line}")
    newer = [other for other in rows[2:] if other[1].strip() > (record.date or "") and other[1].strip()[:1].isdigit()]
    at = (newer[-1] if newer else rows[1]).end()
    return f"{text[:at]}\n{line}{text[at:]}"
