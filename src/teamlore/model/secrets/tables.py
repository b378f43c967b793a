"""Values in a column that its heading marks as secret, in Markdown, CSV and a query's output."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.model.messages import Message
from teamlore.model.secrets import names, values
from teamlore.model.secrets.names import Holds
from teamlore.model.secrets.secret import Secret

_KIND = Message("a password or key in a table")
# A longer line is a paragraph or data, and no row of headings.
_LONGEST_HEADER = 1000
# A cell with more words than this is part of a sentence.
_MOST_HEADING_WORDS = 4

_STEMS = names.STEMS.split("|")
_CELLS = {
    "|": re.compile(r"(?P<cell>(?:\\.|[^|])*+)(?:\||$)"),
    ",": re.compile(r'(?P<cell>(?: ?"[^"]*+")*+[^,]*+)(?:,|$)'),
    ";": re.compile(r'(?P<cell>(?: ?"[^"]*+")*+[^;]*+)(?:;|$)'),
    "\t": re.compile(r"(?P<cell>[^\t]*+)(?:\t|$)"),
}
# The marks of a quotation or a diff, and the table's left edge.
_MARGIN = re.compile(r"[ >+-]*+\|?")
_RULE = re.compile(r"[ >|:+=-]{3,}+\s*")
_HEADING = re.compile(r"[\w ./#-]*+")
_REMARK = re.compile(r"\([^()]*\)")
_DECORATION = " \t\r\"'`"
# A cell holds one word, which may be in bold and have a remark after it.
_VALUE = re.compile(
    r"""(?x)
    \s*+ (?:\*\*(?!\*))? ["'`]? (?P<value>\S+?) ["'`]? (?:\*\*)?
    (?: [ ]\([^()]*+\) )? \s*+
    """
)
_ACCOUNT = re.compile(r"(?i)user|login|account|mail|service|provider|vendor|env|host|client")


class _Table(NamedTuple):
    """`lists_accounts` says that another column names who or what each row's secret is for."""

    separator: str
    width: int
    secret_columns: dict[int, Holds]
    lists_accounts: bool


def find(text: str) -> Iterator[Secret]:
    """Yield each value under the heading of a secret."""
    lines_with_a_stem = _starts_of_lines_with_a_stem(text)
    if not lines_with_a_stem:
        return
    table = None
    start = 0
    for line in text.split("\n"):
        if table and not _RULE.fullmatch(line):
            cells = _cells(line, table.separator)
            if len(cells) == table.width:
                yield from _in_row(table, cells, start)
            elif table.separator != "|" or "|" not in line:
                table = None
        if not table and start in lines_with_a_stem:
            table = _table_under(line)
        start += len(line) + 1


def _starts_of_lines_with_a_stem(text: str) -> set[int]:
    """Return the offsets of the lines that may name a secret. Only those can head such a table."""
    lowered = values.lowered(text) + "\n"
    starts = set()
    # Looking for each word is far quicker than one pattern for all of them.
    for stem in _STEMS:
        position = lowered.find(stem)
        while position >= 0:
            starts.add(lowered.rfind("\n", 0, position) + 1)
            position = lowered.find(stem, lowered.index("\n", position))
    return starts


def _cells(line: str, separator: str) -> list[re.Match[str]]:
    """Return the cells of a line, without any empty one at its right edge."""
    margin = _MARGIN.match(line)
    assert margin
    end = len(line.rstrip(" \r"))
    cells = []
    for cell in _CELLS[separator].finditer(line, margin.end(), end):
        if cell[0]:
            cells.append(cell)
    # In CSV a last separator is no edge, but the start of an empty cell.
    if separator != "|" and line.endswith(separator, 0, end):
        cells.append(cell)
    return cells


def _table_under(line: str) -> _Table | None:
    """Return the table that this line heads, if one of its columns may hold a secret."""
    if len(line) > _LONGEST_HEADER:
        return None
    for separator in _CELLS:
        if separator in line and (table := _table_with(separator, line)):
            return table
    return None


def _table_with(separator: str, line: str) -> _Table | None:
    # A table in a string starts in the middle of a line. One with a right edge has a left one too.
    if separator == "|" and line.rstrip().endswith("|"):
        line = line[line.index("|") :]
    cells = _cells(line, separator)
    if len(cells) < 2 and separator != "|":
        return None
    secret_columns: dict[int, Holds] = {}
    for index, cell in enumerate(cells):
        heading = _REMARK.sub("", cell["cell"]).strip(_DECORATION + "*")
        if not _HEADING.fullmatch(heading) or len(heading.split()) > _MOST_HEADING_WORDS:
            # One odd heading does not unmake a drawn table, but commas are in any sentence.
            if separator != "|" and index > 0:
                return None
        elif (holds := names.holds(heading)) is not Holds.NOTHING:
            secret_columns[index] = holds
    if not secret_columns:
        return None
    return _Table(separator, len(cells), secret_columns, bool(_ACCOUNT.search(line)))


def _in_row(table: _Table, cells: list[re.Match[str]], line_start: int) -> Iterator[Secret]:
    for index, holds in table.secret_columns.items():
        cell = cells[index]
        found = _VALUE.fullmatch(cell.string, *cell.span("cell"))
        if not found:
            continue
        value = found["value"][: values.JUDGED_CHARACTERS]
        if len(value) < values.SHORTEST_PASSWORD or values.is_about_a_secret(value):
            continue
        is_certain = _is_secret(value, holds, table.lists_accounts)
        if is_certain or (holds is Holds.PASSWORD and table.lists_accounts):
            start, end = found.span("value")
            yield Secret(_KIND, line_start + start, line_start + end, is_certain)


def _is_secret(value: str, holds: Holds, lists_accounts: bool) -> bool:
    if holds is Holds.PASSWORD:
        return values.is_like_a_password(value)
    if holds is Holds.MAYBE_PASSWORD:
        return lists_accounts and values.is_like_a_password(value)
    if values.is_type_name(value):
        return False
    if holds is Holds.KEY:
        return values.is_random(value)
    if values.is_uuid(value) or values.is_hexadecimal(value):
        # With no account beside it, this is as often an id or a hash.
        return lists_accounts
    if holds is Holds.TOKEN:
        return values.is_random(value)
    return values.is_random(value, values.SHORTEST_UNNAMED_KEY) and not values.is_composite(value)
