"""team-memory's README: one table of records for each category, newest first."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from teamlore.layouts import naming
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import Fault
from teamlore.markdown import labels, prose
from teamlore.model.messages import Message
from teamlore.model.record import StoredRecord
from teamlore.model.shelf import Shelf

# The tables stand in this order.
CATEGORIES = ("decisions", "bugs", "patterns", "todos", "conventions")
_EMPTY = "# Team Memory\n\nThis index is kept up by tools. Do not edit it by hand.\n\n## Index\n"
_HEADER = "| Date | File | Summary |\n|------|------|---------|"
_HEADER_LINES = 2
# A longer summary is cut short in its cell.
_SUMMARY_CHARACTERS = 200
_HEADING = re.compile(r"(?m)^### +(?P<heading>(?:.*[^ \t\n])?)[ \t]*$")
_HEADING_OR_ROW = re.compile(r"(?m)^#+ +(?P<heading>.*)|^\|[^|\n]*\|(?P<file>[^|\n]*)\|.*\n?")
# A File cell without a link: a file name, or the name of a record, which starts with its day.
_BARE_NAME = re.compile(r"[^\s<>*][^<>*]*\.md|(?:\S+/)?\d{4}-\d\d-\d\d-\S+")
_TABLE_LINE = re.compile(r"(?m)^\|(?P<date>[^|\n]*)\|.*")
_DATED_ROW = re.compile(r"(?m)^\| *\d{4}-")
_UNESCAPED_BAR = re.compile(r"(?<!\\)\|")


class _Row(NamedTuple):
    """This is the name of the record that a row lists, and the row with its line break."""

    name: str
    text: str
    start: int
    end: int


def keep_up(
    shelf: Shelf, staged: StagedFiles, old: StoredRecord | None, new: StoredRecord | None
) -> None:
    """Stage the change to this record's row. A file outside the category folders has none."""
    if old and "/" not in old.raw.name:
        old = None
    if new and "/" not in new.raw.name:
        new = None
    path = shelf.path_of("README")
    text = staged.text(path)
    if old and new and _row_text(old, is_linked=True) == _row_text(new, is_linked=True):
        return
    if old is None and new:
        text = _with_row_if_missing(text or _EMPTY, new)
    elif old and text:
        text = _with_row_changed(text, old, new)
    if text is not None:
        staged.put(path, text)


def _with_row_changed(text: str, old: StoredRecord, new: StoredRecord | None) -> str:
    """Return the text with the record's row changed, moved or removed. Without one, it stays so."""
    row = _row_of(text, old)
    if row is None:
        return text
    if new and _category(new) == _category(old):
        return text[: row.start] + _with_cells_changed(row.text, old, new) + text[row.end :]
    text = _without_row(text, row, _category(old))
    if new:
        text = _with_row_if_missing(text or _EMPTY, new)
    return text


def _with_cells_changed(row: str, old: StoredRecord, new: StoredRecord) -> str:
    """Return the row with only those cells rewritten whose content the change affects."""
    is_linked = "](" in row
    line = row.rstrip("\n")
    line_break = row.removeprefix(line)
    cells = _UNESCAPED_BAR.split(line)  # The first is the nothing before the opening bar.
    pairs = zip(_cells(old, is_linked), _cells(new, is_linked), strict=True)
    for column, (old_cell, new_cell) in enumerate(pairs, 1):
        if old_cell == new_cell:
            continue
        if column < len(cells):
            cells[column] = f" {new_cell} "
        else:
            cells.append(f" {new_cell} ")
    return "|".join(cells) + line_break


def _category(record: StoredRecord) -> str:
    return record.raw.name.partition("/")[0]


def _cells(record: StoredRecord, is_linked: bool) -> list[str]:
    """Return the record's date, file and summary. The file is a link, or else a bare name."""
    path = f"{record.raw.name}.md"
    file = path.partition("/")[2]
    if is_linked:
        file = f"[{file}]({prose.as_destination(path)})"
    summary = record.description or record.title
    if len(summary) > _SUMMARY_CHARACTERS:
        summary = summary[:_SUMMARY_CHARACTERS].rsplit(" ", 1)[0] + "…"
    # A bar gets exactly one backslash, so that it cannot end the cell.
    summary = re.sub(r"\\*\|", r"\\|", summary).replace("<", "&lt;")
    return [record.date or "—", file, summary]


def _row_text(record: StoredRecord, is_linked: bool) -> str:
    return "| " + " | ".join(_cells(record, is_linked)) + " |"


def _rows(text: str) -> Iterator[_Row]:
    """Yield each row that lists a record. The README may have other tables, and examples."""
    category = ""
    for line in _HEADING_OR_ROW.finditer(prose.outside_fences(text)):
        if line["heading"] is not None:
            category = _category_in(line["heading"])
        elif name := _name_in(line["file"], category):
            yield _Row(name, line[0], line.start(), line.end())


def _category_in(heading: str) -> str:
    """Return the folder that a heading such as `Decisions (3)` stands for."""
    words = re.findall(r"[\w-]+", heading.lower())
    for category in CATEGORIES:
        if category in words:
            return category
    return heading.strip()


def _name_in(cell: str, category: str) -> str | None:
    """Return the record's name from a File cell: a link, a path, or a bare name in the category."""
    links = [link.target for link in prose.links(cell, 1) if link.by_path]
    path = links[0] if links else cell.strip(" `*[]")
    if not links and ("](" in cell or not _BARE_NAME.fullmatch(path)):
        return None
    name = posixpath.normpath(path).removesuffix(".md").rpartition("harness/memory/")[2]
    if name.startswith(("../", "/")):
        return None  # It is a file elsewhere in the repository.
    if links:
        return name
    is_a_record = category in CATEGORIES or naming.date_prefix(posixpath.basename(name))
    if "/" in name and (is_a_record or name.partition("/")[0] in CATEGORIES):
        return name
    if is_a_record:
        return f"{category}/{name}"
    return None


def _row_of(text: str, record: StoredRecord) -> _Row | None:
    for row in _rows(text):
        if row.name.lower() == record.raw.name.lower():
            return row
    return None


def faults(shelf: Shelf, staged: StagedFiles, live: Collection[str]) -> Iterator[Fault]:
    """Yield a fault for each row without a file, and for each live record without a row."""
    readme = shelf.path_of("README")
    text = staged.text(readme) or ""
    listed = set()
    line = 1
    counted_to = 0
    for row in _rows(text):
        line += text.count("\n", counted_to, row.start)
        counted_to = row.start
        path = shelf.path_of(row.name)
        listed.add(path.lower())
        if not staged.has(path):
            message = Message("This row names {name}.md, which does not exist.", name=row.name)
            yield Fault("index-dead-row", readme, line, message)
    for path in live:
        if "/" in shelf.name_at(path) and path.lower() not in listed:
            yield Fault("unlisted", path, None, Message("README.md has no row for it."))


def list_all(shelf: Shelf, staged: StagedFiles, records: Sequence[StoredRecord]) -> None:
    """Stage a row for each of these records."""
    readme = shelf.path_of("README")
    text = staged.text(readme) or _EMPTY
    for record in records:
        text = _with_row(text, record)
    staged.put(readme, text)


def drop_dead_rows(shelf: Shelf, staged: StagedFiles) -> None:
    """Stage the removal of each row whose file does not exist."""
    readme = shelf.path_of("README")
    text = staged.text(readme) or ""
    while True:
        # The rows are read again each time, since a removal can take a whole table with it.
        dead = [row for row in _rows(text) if not staged.has(shelf.path_of(row.name))]
        if not dead:
            break
        last = dead[-1]
        text = _without_row(text, last, category=last.name.partition("/")[0])
    staged.put(readme, text)


def _section(text: str, category: str) -> tuple[int, int, int] | None:
    return labels.section(text, re.escape(category), 3)


def _without_row(text: str, row: _Row, category: str) -> str:
    """Return the text without the row, and without the category's table if that is now empty."""
    text = text[: row.start] + text[row.end :]
    section = _section(text, category)
    if section is None:
        return text
    start, content_start, end = section
    lines = text[content_start:end].strip().split("\n")
    if len(lines) <= _HEADER_LINES:
        return labels.with_content(text, start, end, "")
    return text


def _with_row_if_missing(text: str, record: StoredRecord) -> str:
    if _row_of(text, record):
        return text
    return _with_row(text, record)


def _with_row(text: str, record: StoredRecord) -> str:
    """Return the text with a row for the record, below the rows of newer ones."""
    has_only_bare_names = "](" not in text and _DATED_ROW.search(text)
    row = _row_text(record, is_linked=not has_only_bare_names)
    category = _category(record)
    section = _section(text, category)
    if section is None:
        offset = _place_for_table(text, category)
        table = f"### {category}\n{_HEADER}\n{row}"
        return labels.with_content(text, offset, offset, table).rstrip("\n") + "\n"

    _, start, end = section
    lines = list(_TABLE_LINE.finditer(text, start, end))
    if len(lines) < _HEADER_LINES:
        return labels.with_content(text, start, start, f"{_HEADER}\n{row}")
    offset = lines[_HEADER_LINES - 1].end()
    for line in lines[_HEADER_LINES:]:
        date = line["date"].strip()
        if date[:1].isdigit() and date > (record.date or ""):
            offset = line.end()
    return f"{text[:offset]}\n{row}{text[offset:]}"


def _place_for_table(text: str, category: str) -> int:
    """Return where a new table goes: in the usual order, or else at the end of the index."""
    if category in CATEGORIES:
        earlier = CATEGORIES[: CATEGORIES.index(category)]
        for match in _HEADING.finditer(text):
            if match["heading"].lower() not in earlier:
                return match.start()
    index = labels.section(text, "Index")
    if index is None:
        return len(text)
    _, _, end = index
    return end
