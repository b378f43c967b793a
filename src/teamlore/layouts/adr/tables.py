"""Reads the fields of an ADR's table, whether they run down it or across it."""

import re
from collections.abc import Iterator, Sequence

from teamlore.layouts.adr import words

# A cell such as `Approved by` starts like a status, but is the name of a field.
_FIELD_NAME = re.compile(r"(?i)\w+[ -](?:by|on|date):?|.*:")
_RULE = re.compile(r"[ :]*-[ :-]*\|[ :|-]*")


def as_labelled_lines(lines: Sequence[tuple[str, int]]) -> Iterator[tuple[str, int]]:
    """Yield the numbered lines, with `- Name: value` in place of each field of a table."""
    rows: list[tuple[list[str], int]] = []
    # The outer bars are optional, but then the line under the first row shows the table.
    is_in_a_table = False
    for position, (text, number) in enumerate(lines):
        if position + 1 < len(lines) and _RULE.fullmatch(lines[position + 1][0]):
            is_in_a_table = True
        if "|" not in text:
            is_in_a_table = False
        if is_in_a_table or text.lstrip().startswith("|"):
            if re.search(r"\w", text):
                cells = text.strip().removeprefix("|").removesuffix("|").split("|")
                rows.append(([cell.strip() for cell in cells], number))
        elif text or not rows:
            yield from _fields(rows)
            rows = []
            yield text, number
    yield from _fields(rows)


def _fields(rows: list[tuple[list[str], int]]) -> Iterator[tuple[str, int]]:
    names: list[str] = []
    for position, (cells, number) in enumerate(rows):
        if position + 1 < len(rows) and _names_columns(cells, rows[position + 1][0]):
            names = cells
            # Several rows without dates are a list of other things, and not a history.
            is_dated = any(words.plain(name).lower() in ("date", "when") for name in names)
            if position + 2 < len(rows) and not is_dated:
                return
            continue
        pairs = zip(cells[::2], cells[1::2], strict=False)
        if names:
            pairs = zip(names, cells, strict=False)
        for name, value in pairs:
            yield f"- {name.rstrip(':')}: {value}", number
            yield "", number


def _names_columns(cells: list[str], next_cells: list[str]) -> bool:
    """Say whether a row is a header, with a status in the row below its `Status`."""
    if any(_is_a_status(cell) for cell in cells):
        return False
    for name, value in zip(cells, next_cells, strict=False):
        if words.plain(name).lower().rstrip(":") == "status":
            return _is_a_status(value)
    return False


def _is_a_status(cell: str) -> bool:
    text = words.plain(cell)
    return bool(words.STATUS.match(text)) and not _FIELD_NAME.fullmatch(text)
