"""Finds what is wrong with tiered-memory's indexes."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from urllib.parse import unquote

from teamlore.layouts.serena import indexes
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import CountTokens, Fault
from teamlore.markdown import prose
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.shelf import Shelf

# The budget of the root index.
_MOST_LINES = 200
_MOST_BYTES = 25_600
_COLUMNS = 2
DELIMITER_ROW = "|----------|------|"
_ANY_DELIMITER_ROW = re.compile(r"(?m)^\|[: ]*-[-: ]*\|[-: |]+$\n?")
# The end of `[name](name.md) (120)`, where the number is that memory's tokens.
COUNTED_LINK = re.compile(r"\]\((?P<target>[^)\n]{1,500}\.md)\) \((?P<tokens>\d{1,9})\)")


class Audit:
    """This is one pass over a shelf's indexes. It notes which paths they list as it goes."""

    def __init__(self, shelf: Shelf, staged: StagedFiles, count: CountTokens | None) -> None:
        self._shelf = shelf
        self._staged = staged
        self._count = count
        self._names_by_file = names_by_file(shelf, staged)
        self._listed: set[str] = set()

    def faults(self, live: Collection[str]) -> Iterator[Fault]:
        """Yield the faults of each index, and then one for each live path that none lists."""
        texts = indexes.every(self._shelf, self._staged)
        if not texts:
            return
        for path, text in texts.items():
            yield from self._faults_of_index(path, text)
        message = Message("No index lists it, so an agent that goes by them will not find it.")
        for path in live:
            if path not in self._listed:
                yield Fault("unlisted", path, None, message)

    def _faults_of_index(self, path: str, text: str) -> Iterator[Fault]:
        if self._shelf.name_at(path) == indexes.ROOT:
            yield from _faults_in_form_of_root(path, text)
        else:
            yield from _faults_in_form_of_table(path, text)
        for row in indexes.rows_in(text):
            number = text.count("\n", 0, row.start()) + 1
            yield from self._faults_in_targets(path, number, row)
            yield from self._faults_in_counts(path, number, row[0])

    def _faults_in_targets(self, path: str, number: int, row: re.Match[str]) -> Iterator[Fault]:
        for target in indexes.paths_in(self._shelf, row):
            name = self._shelf.name_at(target)
            if not is_dead(self._shelf, self._staged, target):
                self._listed.add(target)
                if not indexes.has_link(row):
                    message = Message("`{name}` is not a link.", name=name)
                    yield Fault("index-bare-name", path, number, message)
                continue
            new_name = self._names_by_file.get(posixpath.basename(target))
            if new_name:
                # Mending this row will list it.
                self._listed.add(self._shelf.path_of(new_name))
                message = Message(
                    "It lists {name}, which is now {new_name}.", name=name, new_name=new_name
                )
            else:
                message = Message("It lists {name}, which does not exist.", name=name)
            yield Fault("index-dead-row", path, number, message)

    def _faults_in_counts(self, path: str, number: int, line: str) -> Iterator[Fault]:
        if self._count is None:
            return
        for link in COUNTED_LINK.finditer(line):
            tokens = true_tokens(self._shelf, self._staged, link, self._count)
            if tokens != int(link["tokens"]):
                message = Message(
                    "It gives {stated} tokens for {file}, which has {tokens}.",
                    stated=link["tokens"],
                    file=link["target"],
                    tokens=tokens,
                )
                yield Fault("index-token-count", path, number, message)


def is_dead(shelf: Shelf, staged: StagedFiles, path: str) -> bool:
    """Return whether a listed path is on the shelf, and has no file."""
    return shelf.holds(path) and not staged.has(path)


def names_by_file(shelf: Shelf, staged: StagedFiles) -> dict[str, str]:
    """Return the memory's name for each file name that only one folder has.

    This tells where a memory has moved to.
    """
    namesakes = defaultdict(list)
    for path in staged.under(shelf):
        namesakes[posixpath.basename(path)].append(shelf.name_at(path))
    return {file: names[0] for file, names in namesakes.items() if len(names) == 1}


def true_tokens(
    shelf: Shelf, staged: StagedFiles, link: re.Match[str], count: CountTokens | None
) -> int:
    """Return the tokens of the linked file, or the stated number if there is nothing to count."""
    stated = int(link["tokens"])
    path = indexes.listed_path(shelf, unquote(link["target"]))
    if count is None or not staged.has(path) or shelf.name_at(path) == indexes.ROOT:
        return stated
    try:
        text = staged.text(path)
    except TeamloreError:
        return stated
    if text is None:
        return stated
    return count(text)


def _faults_in_form_of_root(path: str, text: str) -> Iterator[Fault]:
    lines = text.rstrip("\n").split("\n")
    size = len(text.encode())
    if len(lines) > _MOST_LINES or size > _MOST_BYTES:
        message = Message(
            "It has {lines:,} lines and {size:,} bytes; its budget is {most_lines} and"
            " {most_bytes:,}. Move rows into the domain indexes.",
            lines=len(lines),
            size=size,
            most_lines=_MOST_LINES,
            most_bytes=_MOST_BYTES,
        )
        yield Fault("index-over-budget", path, None, message, is_mendable=False)
    for number, line in enumerate(prose.outside_fences(text).split("\n"), 1):
        if line.startswith("|") and not indexes.ROW.match(line) and "<a href" not in line:
            message = Message("A row should be `|keywords: [name](name.md) (tokens)`.")
            yield Fault("index-malformed", path, number, message, is_mendable=False)


def _faults_in_form_of_table(path: str, text: str) -> Iterator[Fault]:
    if with_delimiter_in_place(text) != text:
        message = Message("The `|---|` row must come right after the header.")
        yield Fault("index-malformed", path, None, message)
    for number, line in enumerate(text.split("\n"), 1):
        cells = re.split(r"(?<!\\)\|", line.strip().strip("|"))
        if line.strip() and len(cells) != _COLUMNS:
            message = Message(
                "An index holds only rows of two cells: no title, no prose, no other columns."
            )
            yield Fault("index-malformed", path, number, message, is_mendable=False)


def with_delimiter_in_place(text: str) -> str:
    """Return a table with its `|---|` row right after the header: moved there, or new."""
    header = re.search(r"(?m)^\|.*\n", text)
    if header is None or _ANY_DELIMITER_ROW.match(text, header.end()):
        return text
    delimiter = DELIMITER_ROW
    if misplaced := _ANY_DELIMITER_ROW.search(text):
        delimiter = misplaced[0].rstrip("\n")
    rows = _ANY_DELIMITER_ROW.sub("", text[header.end() :], count=1)
    return f"{text[: header.end()]}{delimiter}\n{rows}"
