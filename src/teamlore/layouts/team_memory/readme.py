"""team-memory's README: one table of records for each category, newest first."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from urllib.parse import unquote

from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import Fault
from teamlore.markdown import labels, prose
from teamlore.model.record import StoredRecord
from teamlore.model.shelf import Shelf

CATEGORIES = ("decisions", "bugs", "patterns", "todos", "conventions")
_EMPTY = "# Team Memory\n\nThis index is kept up by tools. Do not edit it by hand.\n\n## Index\n"
_HEADER = "| Date | File | Summary |\n|------|------|---------|"
_SUMMARY_CHARACTERS = 200


def keep_up(
    shelf: Shelf, staged: StagedFiles, old: StoredRecord | None, new: StoredRecord | None
) -> None:
    """Only this record's row changes. Files outside the category folders have none."""
    before, after = (record if record and "/" in record.raw.name else None for record in (old, new))
    path = shelf.path_of("README")
    text = staged.text(path)
    if before and after and row(before, True) == row(after, True):
        return
    listed = _row_of(text, before) if before and text else None
    if text and listed and before and after and _category(before) == _category(after):
        cells = re.split(r"(?<!\\)\|", listed[0].rstrip("\n"))
        pairs = zip(
            _cells(before, "](" in listed[0]), _cells(after, "](" in listed[0]), strict=True
        )
        for number, (was, now) in enumerate(pairs, 1):
            cells[number : number + (was != now)] = [f" {now} "] * (was != now)
        text = (
            text[: listed.start()]
            + "|".join(cells)
            + "\n" * listed[0].endswith("\n")
            + text[listed.end() :]
        )
    else:
        if text and listed and before:
            text = _without_row(text, listed, _category(before))
        if after and (listed or not before) and not (text and _row_of(text, after)):
            text = _with_row(text or _EMPTY, after)
    if text is not None:
        staged.put(path, text)


def _category(record: StoredRecord) -> str:
    return record.raw.name.partition("/")[0]


def _cells(record: StoredRecord, linked: bool) -> list[str]:
    name = f"{record.raw.name}.md"
    file = name.partition("/")[2]
    summary = record.description or record.title
    summary = (
        summary
        if len(summary) <= _SUMMARY_CHARACTERS
        else summary[:_SUMMARY_CHARACTERS].rsplit(" ", 1)[0] + "…"
    )
    link = f"[{file}]({prose.as_destination(name)})"
    return [
        record.date or "—",
        link if linked else file,
        re.sub(r"\\*\|", r"\\|", summary).replace("<", "&lt;"),
    ]


def row(record: StoredRecord, linked: bool) -> str:
    return f"| {' | '.join(_cells(record, linked))} |"


def _rows(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Each row, and its record's name. The File cell is a link, a path, or a bare name under the category's heading."""
    category = ""
    for line in re.finditer(
        r"(?m)^### +(?P<heading>(?:.*[^ \t\n])?)[ \t]*$|^\|[^|\n]*\|(?P<cell>[^|\n]*)\|.*\n?", text
    ):
        if line["heading"]:
            category = line["heading"]
        elif re.search(r"\d|\.md", line["cell"] or ""):
            link = re.search(r"\]\(<?([^)>]*)", line["cell"])
            name = posixpath.normpath(
                unquote(link[1]) if link else line["cell"].strip(" `")
            ).removesuffix(".md")
            name = name.rpartition("harness/memory/")[2]
            yield name if link or "/" in name else f"{category}/{name}", line


def _row_of(text: str, record: StoredRecord) -> re.Match[str] | None:
    return next(
        (line for name, line in _rows(text) if name.lower() == record.raw.name.lower()), None
    )


def faults(shelf: Shelf, staged: StagedFiles, live: Collection[str]) -> Iterator[Fault]:
    path = shelf.path_of("README")
    text, listed = staged.text(path) or "", set()
    line, position = 1, 0
    for name, found in _rows(text):
        line, position = line + text.count("\n", position, found.start()), found.start()
        listed.add(shelf.path_of(name).lower())
        if not staged.has(shelf.path_of(name)):
            yield Fault(
                "index-dead-row", path, line, f"This row names {name}.md, which does not exist."
            )
    for other in live:
        if "/" in shelf.name_at(other) and other.lower() not in listed:
            yield Fault("unlisted", other, None, "README.md has no row for it.")


def list_all(shelf: Shelf, staged: StagedFiles, records: Sequence[StoredRecord]) -> None:
    text = staged.text(shelf.path_of("README")) or _EMPTY
    for record in records:
        text = _with_row(text, record)
    staged.put(shelf.path_of("README"), text)


def drop_dead_rows(shelf: Shelf, staged: StagedFiles) -> None:
    text = staged.text(shelf.path_of("README")) or ""
    while dead := [
        (name, line) for name, line in _rows(text) if not staged.has(shelf.path_of(name))
    ]:
        text = _without_row(text, dead[-1][1], dead[-1][0].partition("/")[0])
    staged.put(shelf.path_of("README"), text)


def _without_row(text: str, line: re.Match[str], category: str) -> str:
    text = text[: line.start()] + text[line.end() :]
    found = labels.section(text, re.escape(category), 3)
    if found and len(text[found[1] : found[2]].strip().split("\n")) <= len(_HEADER.split("\n")):
        return labels.with_content(text, found[0], found[2], "")
    return text


def _with_row(text: str, record: StoredRecord) -> str:
    linked = "](" in text or not re.search(r"(?m)^\| *\d{4}-", text)
    category, line = _category(record), row(record, linked)
    if not (found := labels.section(text, re.escape(category), 3)):
        earlier = CATEGORIES[: CATEGORIES.index(category)] if category in CATEGORIES else None
        headings = (
            re.finditer(r"(?m)^### +((?:.*[^ \t\n])?)[ \t]*$", text) if earlier is not None else ()
        )
        index = labels.section(text, "Index")
        at = next(
            (h.start() for h in headings if h[1].lower() not in (earlier or ())),
            index[2] if index else len(text),
        )
        return (
            labels.with_content(text, at, at, f"### {category}\n{_HEADER}\n{line}").rstrip("\n")
            + "\n"
        )
    rows = list(re.compile(r"(?m)^\|([^|\n]*)\|.*").finditer(text, found[1], found[2]))
    if len(rows) < len(_HEADER.split("\n")):
        return labels.with_content(text, found[1], found[1], f"{_HEADER}\n{line}")
    newer = [
        other
        for other in rows[2:]
        if other[1].strip() > (record.date or "") and other[1].strip()[:1].isdigit()
    ]
    at = (newer[-1] if newer else rows[1]).end()
    return f"{text[:at]}\n{line}{text[at:]}"
