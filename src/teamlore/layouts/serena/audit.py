"""What can be wrong with tiered-memory's indexes, and the repairs."""

import itertools
import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from urllib.parse import unquote

from teamlore.layouts.serena import indexes
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import CountTokens, Fault
from teamlore.model.errors import TeamloreError
from teamlore.model.record import StoredRecord
from teamlore.model.shelf import Shelf

_MOST_LINES, _MOST_BYTES = 200, 25_600
_NOT_DATA = re.compile(r"(?i)\| *keywords? *\| *files? *\| *$|\|[: |]*-[-: |]*$")
_DELIMITER = re.compile(r"(?m)^\|[: ]*-[-: ]*\|[-: |]+$\n?")
_COUNTED = re.compile(r"\]\((?P<target>[^)\n]{1,500}\.md)\) \((?P<tokens>\d{1,9})\)")
_TABLE = "| Keywords | File |\n|----------|------|\n"
_GENERAL = "general"
# A topic with fewer unlisted memories gets no index of its own.
_ENOUGH = 3


def faults(
    shelf: Shelf, staged: StagedFiles, live: Collection[str], count: CountTokens | None
) -> Iterator[Fault]:
    listed, every = set(), indexes.every(shelf, staged)
    homes = _homes(shelf, staged) if every else {}
    for path, text in every.items():
        is_root = shelf.name_at(path) == indexes.ROOT
        yield from _of_the_root(path, text) if is_root else _of_a_table(path, text)
        for number, line in enumerate(text.split("\n"), 1):
            if not (row := indexes.ROW.match(line)) or _NOT_DATA.match(line):
                continue
            for target in indexes.targets_of(shelf, row):
                name, home = shelf.name_at(target), homes.get(posixpath.basename(target))
                if staged.has(target) or not shelf.holds(target):
                    listed.add(target)
                    if "](" not in row[2]:
                        yield Fault("index-bare-name", path, number, f"`{name}` is not a link.")
                else:
                    listed.add(shelf.path_of(home or ""))
                    fate = f"is now {home}" if home else "does not exist"
                    yield Fault("index-dead-row", path, number, f"It lists {name}, which {fate}.")
            for found in _COUNTED.finditer(line) if count else ():
                if (true := _true_count(shelf, staged, found, count)) != int(found["tokens"]):
                    message = f"It gives {found['tokens']} tokens for {found['target']}, which has {true}."
                    yield Fault("index-token-count", path, number, message)
    for path in live if every else ():
        if path not in listed:
            yield Fault(
                "unlisted",
                path,
                None,
                "No index lists it, so an agent that goes by them will not find it.",
            )


def _homes(shelf: Shelf, staged: StagedFiles) -> dict[str, str]:
    """The name of each file that is the only one so called."""
    names = defaultdict(list)
    for path in staged.under(shelf):
        names[posixpath.basename(path)].append(shelf.name_at(path))
    return {file: found[0] for file, found in names.items() if len(found) == 1}


def _of_the_root(path: str, text: str) -> Iterator[Fault]:
    lines, size = text.rstrip("\n").split("\n"), len(text.encode())
    if len(lines) > _MOST_LINES or size > _MOST_BYTES:
        message = (
            f"It has {len(lines):,} lines and {size:,} bytes; its budget is {_MOST_LINES} and {_MOST_BYTES:,}."
            " Move rows into the domain indexes."
        )
        yield Fault("index-over-budget", path, None, message, False)
    for number, line in enumerate(lines, 1):
        if line.startswith("|") and not indexes.ROW.match(line) and "<a href" not in line:
            yield Fault(
                "index-malformed",
                path,
                number,
                "A row should be `|keywords: [name](name.md) (tokens)`.",
                False,
            )


def _of_a_table(path: str, text: str) -> Iterator[Fault]:
    if _with_delimiter(text) != text:
        yield Fault(
            "index-malformed", path, None, "The `|---|` row must come right after the header."
        )
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and len(re.split(r"(?<!\\)\|", line.strip().strip("|"))) != 2:
            message = "An index holds only rows of two cells: no title, no prose, no other columns."
            yield Fault("index-malformed", path, number, message, False)


def _with_delimiter(text: str) -> str:
    header = re.search(r"(?m)^\|.*\n", text)
    if not header or _DELIMITER.match(text, header.end()):
        return text
    written = _DELIMITER.search(text)
    delimiter = written[0].rstrip("\n") if written else _TABLE.split("\n")[1]
    return f"{text[: header.end()]}{delimiter}\n{_DELIMITER.sub('', text[header.end() :], 1)}"


def _true_count(
    shelf: Shelf, staged: StagedFiles, found: re.Match[str], count: CountTokens | None
) -> int:
    """The written one, where there is nothing to count."""
    path = posixpath.normpath(shelf.prefix + unquote(found["target"]))
    try:
        text = (
            staged.text(path) if staged.has(path) and shelf.name_at(path) != indexes.ROOT else None
        )
    except TeamloreError:
        text = None
    return count(text) if count and text is not None else int(found["tokens"])


def mend(shelf: Shelf, staged: StagedFiles, code: str, count: CountTokens | None) -> None:
    def linked(row: re.Match[str]) -> str:
        name = row[2].strip(" |`").removesuffix(".md")
        is_bare = (
            "](" not in row[2] and not _NOT_DATA.match(row[0]) and staged.has(shelf.path_of(name))
        )
        return f"|{row[1]}| {indexes.link_to(name)} |" if is_bare else row[0]

    def counted(found: re.Match[str]) -> str:
        return f"]({found['target']}) ({_true_count(shelf, staged, found, count)})"

    homes = _homes(shelf, staged)
    # The root comes last, since it counts the other indexes.
    for path, text in sorted(
        indexes.every(shelf, staged).items(),
        key=lambda item: shelf.name_at(item[0]) == indexes.ROOT,
    ):
        if code == "index-dead-row":
            rows = (row for row in indexes.ROW.finditer(text) if not _NOT_DATA.match(row[0]))
            dead = (
                t
                for row in rows
                for t in indexes.targets_of(shelf, row)
                if shelf.holds(t) and not staged.has(t)
            )
            text = indexes.retargeted(
                shelf, text, {target: homes.get(posixpath.basename(target)) for target in dead}
            )
        elif code == "index-bare-name":
            text = indexes.ROW.sub(linked, text)
        elif code == "index-token-count":
            text = _COUNTED.sub(counted, text)
        elif shelf.name_at(path) != indexes.ROOT:
            text = _with_delimiter(text)
        staged.put(path, text)


def list_all(shelf: Shelf, staged: StagedFiles, records: Sequence[StoredRecord]) -> None:
    """In the domain indexes, because the root has a budget. A new one gets a single row there."""
    tables = indexes.every(shelf, staged)
    root = tables.pop(shelf.path_of(indexes.ROOT), None)
    style = "skills-" * (
        sum(posixpath.basename(path).startswith("skills-") for path in tables) * 2 > len(tables)
    )
    homes: defaultdict[str, list[StoredRecord]] = defaultdict(list)
    ordered = sorted(records, key=lambda record: posixpath.split(record.raw.name))
    for topic, group in itertools.groupby(
        ordered, lambda record: posixpath.dirname(record.raw.name)
    ):
        members = list(group)
        own = topic.replace("/", "-") if topic and len(members) >= _ENOUGH else _GENERAL
        free = (
            shelf.path_of(f"{style}{own}{'-more' * again}-index") for again in itertools.count()
        )
        home = indexes.domain_for(shelf, tables, topic) or next(
            p for p in free if p in tables or not staged.has(p)
        )
        homes[home] += members
    for path, members in homes.items():
        staged.put(path, indexes.with_table_rows(tables.get(path, _TABLE), members))
        if root is not None and path not in tables:
            topics = dict.fromkeys(posixpath.dirname(record.raw.name) for record in members)
            words = " ".join(topics).replace("/", " ").strip() or _GENERAL
            root = indexes.with_root_row(shelf, root, "index-catalog", words, shelf.name_at(path))
            staged.put(shelf.path_of(indexes.ROOT), root)
