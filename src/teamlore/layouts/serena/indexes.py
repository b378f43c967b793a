"""tiered-memory's keyword indexes.

The root index is `memory-index.md`. Its sections start with `[Heading]`, and have rows like this:

    |keywords: [topic/name](topic/name.md) (tokens), [topic/other](topic/other.md) (tokens)

Beside it are the domain indexes, `*-index.md`. Each is a table with the columns Keywords and File.
"""

import functools
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from teamlore.layouts.staging import StagedFiles
from teamlore.markdown import prose
from teamlore.model import names
from teamlore.model.errors import TeamloreError
from teamlore.model.record import StoredRecord
from teamlore.model.shelf import Shelf

ROOT = "memory-index"
# A row of either kind of index.
ROW = re.compile(r"(?m)^\|(?P<keywords>[^|\n]*?)(?:: (?=\[)|\|)(?P<files>.*)")
# `| Keywords | File |` at the start of a file, or right after its title.
_TABLE_HEADER = re.compile(r"(?i)\s*(?:#.*(?:\n\s*|[ \t]))?\| *keywords? *\| *files? *\|")
_TABLE = re.compile(r"(?m)(?:^\|.*(?:\n|\Z))+")
_HEADER_LINES = 2
_DELIMITER = re.compile(r"\|[: |]*-[-: |]*$", re.MULTILINE)
# The header of a table whose second column names memories.
_INDEX_HEADER = re.compile(r"(?i)\|[^|\n]*\|[ *]*(?:files?|memory|memories)[ *]*(?:\||$)", re.M)
_BARE_NAME = re.compile(r"(?!global/)(?=.*[^\W\d])\w[\w./-]*(?<![./])")
_ROOT_HEADING = re.compile(r"(?m)^\[[^\]\n]+\][ \t]*$")
# A link in a row, with its token count and the comma after it.
_LISTED_LINK = re.compile(r"(?P<link>\[[^\]]{0,500}\]\([^)]{0,500}\))(?: \(\d+\))?(?:, )?")
_TRAILING_COMMA = re.compile(r", (?= *\|? *$)")
# Stands in for a row until that is removed together with its line break.
_REMOVED = "\0"
# A word, also one such as `c++`, `c#` or `node.js`.
_KEYWORD = re.compile(r"\w[\w.+#-]*(?<!\.)")
# The most keywords that a new row gets.
_MOST_KEYWORDS = 12
# A name that holds this much of the start of the title's slug was made from the title.
_SLUG_CHARACTERS = 8

# For each path that has moved, its new name, or None if it is gone.
Moves = Mapping[str, str | None]


def is_index(name: str, text: str) -> bool:
    """Return whether the file with this name and text is an index, and not a memory."""
    if name == ROOT:
        return True
    return "/" not in name and name.endswith("-index") and bool(_TABLE_HEADER.match(text))


def every(shelf: Shelf, staged: StagedFiles) -> dict[str, str]:
    """Return the text of each index by its path, except for domain indexes that cannot be read."""
    texts = {}
    for path in staged.under(shelf):
        name = shelf.name_at(path)
        if not path.endswith("-index.md") or "/" in name:
            continue
        try:
            text = staged.text(path) or ""
        except TeamloreError as error:
            if name == ROOT or error.code == "not-checked-out":
                raise
            continue
        if is_index(name, text):
            texts[path] = text or "\n"
    return texts


def rows_in(text: str) -> Iterator[re.Match[str]]:
    """Yield the rows that may list a memory.

    A header is none, nor is an example in a code fence. In a table about something else, such as
    `Term | Meaning`, only a row with a link is one.
    """
    for table in _TABLE.finditer(prose.outside_fences(text)):
        lists_memories = True
        for row in ROW.finditer(text, table.start(), table.end()):
            if _DELIMITER.match(row[0]):
                continue
            if row.start() == table.start() and not has_link(row):
                if _INDEX_HEADER.match(row[0]):
                    continue
                lists_memories = not _DELIMITER.match(text, row.end() + 1)
            if lists_memories or has_link(row):
                yield row


def with_rows_changed(text: str, changed: Callable[[re.Match[str]], str]) -> str:
    """Return the index with each row replaced by what `changed` makes of it."""
    for row in reversed(list(rows_in(text))):
        text = text[: row.start()] + changed(row) + text[row.end() :]
    return text


def keywords(shelf: Shelf, text: str) -> list[tuple[str, str]]:
    """Return each path that the index lists, with the keywords of its row."""
    listed = []
    for row in rows_in(text):
        for path in paths_in(shelf, row):
            listed.append((path, row["keywords"].strip()))
    return listed


def paths_in(shelf: Shelf, row: re.Match[str]) -> list[str]:
    """Return the paths that a row lists, by its links or else by a bare name."""
    files = _linked_files(row["files"])
    if not has_link(row) and _BARE_NAME.fullmatch(bare_name(row)):
        files = (f"{bare_name(row)}.md",)
    return [listed_path(shelf, file) for file in files]


# A change to many records goes through every row for each of them.
@functools.lru_cache(maxsize=5000)
def _linked_files(cell: str) -> tuple[str, ...]:
    return tuple(link.target for link in prose.links(cell, 1) if link.by_path)


def listed_path(shelf: Shelf, file: str) -> str:
    """Return the path that an index means, which it may give from the repository's root."""
    from_the_root = file.lstrip("/")
    if from_the_root.startswith(shelf.prefix):
        return posixpath.normpath(from_the_root)
    return posixpath.normpath(shelf.prefix + file)


def has_link(row: re.Match[str]) -> bool:
    return "](" in row["files"]


def bare_name(row: re.Match[str]) -> str:
    """Return the name in a row that has no link."""
    cell = row["files"].strip(" |").partition("|")[0]
    return cell.strip(" `*[]").removeprefix("mem:").removesuffix(".md")


def link_to(name: str) -> str:
    label = name.replace("[", "").replace("]", "")
    return f"[{label}]({prose.as_destination(name)}.md)"


def keep_up(
    shelf: Shelf, staged: StagedFiles, old: StoredRecord | None, new: StoredRecord | None
) -> None:
    """Stage the rows for a memory that is added, moved or deleted. No index is ever created."""
    if old and new and old.path == new.path:
        return
    if old:
        _move_rows(shelf, staged, old, new.raw.name if new else None)
    elif new:
        _add_rows(shelf, staged, new)


def _move_rows(shelf: Shelf, staged: StagedFiles, old: StoredRecord, new_name: str | None) -> None:
    stem = posixpath.basename(old.raw.name)
    for path, text in every(shelf, staged).items():
        may_list_it = stem in text or "%" in text  # A link may be percent-encoded.
        if may_list_it:
            staged.put(path, retargeted(shelf, text, {old.path: new_name}))


def _add_rows(shelf: Shelf, staged: StagedFiles, record: StoredRecord) -> None:
    tables = every(shelf, staged)
    root = tables.pop(shelf.path_of(ROOT), None)
    topic = posixpath.dirname(record.raw.name)
    if root and not _lists(shelf, root, record):
        root = with_root_row(shelf, root, topic, _keywords_for(record), record.raw.name)
        staged.put(shelf.path_of(ROOT), root)
    path = table_for(shelf, tables, topic)
    if path and not _lists(shelf, tables[path], record):
        staged.put(path, with_table_rows(tables[path], [record]))


def _lists(shelf: Shelf, text: str, record: StoredRecord) -> bool:
    if record.raw.name not in text:
        return False
    return any(path == record.path for path, _ in keywords(shelf, text))


def redirect(shelf: Shelf, staged: StagedFiles, old_names: Collection[str], new_name: str) -> None:
    """Stage the rows of superseded memories so that their keywords lead to the successor."""
    if not old_names:
        return
    moves = {shelf.path_of(name): new_name for name in old_names}
    for path, text in every(shelf, staged).items():
        staged.put(path, retargeted(shelf, text, moves))


def retargeted(shelf: Shelf, text: str, moves: Moves) -> str:
    """Return the index with each moved path renamed or taken out. A row that is left empty goes."""
    text = with_rows_changed(text, lambda row: _retargeted_row(shelf, row, moves))
    return re.sub(f"{_REMOVED}\n?", "", text)


def _retargeted_row(shelf: Shelf, row: re.Match[str], moves: Moves) -> str:
    paths = paths_in(shelf, row)
    if not any(path in moves for path in paths):
        return row[0]
    if all(path in moves and not moves[path] for path in paths):
        return _REMOVED
    before_files = row[0].removesuffix(row["files"])
    if not has_link(row):
        path = paths[0]
        return before_files + row["files"].replace(shelf.name_at(path), moves[path] or "")
    files = _LISTED_LINK.sub(lambda listed: _retargeted_link(shelf, listed, moves), row["files"])
    return before_files + _TRAILING_COMMA.sub("", files)


def _retargeted_link(shelf: Shelf, listed: re.Match[str], moves: Moves) -> str:
    links = list(prose.links(listed["link"], 1))
    if not links:
        return listed[0]
    path = listed_path(shelf, links[0].target)
    if path not in moves:
        return listed[0]
    new_name = moves[path]
    if not new_name:
        return ""
    return listed[0].replace(listed["link"], link_to(new_name))


def _keywords_for(record: StoredRecord) -> str:
    """Return the keywords for a new row, from the memory's tags, title and name."""
    phrases = [*record.tags, record.title]
    # A name that was made from the title adds nothing. One that an agent chose is the store's
    # own vocabulary.
    stem = posixpath.basename(record.raw.name).replace("_", "-")
    if names.slug(record.title)[:_SLUG_CHARACTERS] not in stem:
        phrases += stem.split("-")
    words = dict.fromkeys(_KEYWORD.findall(" ".join(phrases).lower()))
    telling = [word for word in words if word not in names.FILLERS]
    return " ".join(telling[:_MOST_KEYWORDS]) or record.type


def _rows_of_topic(shelf: Shelf, text: str, topic: str) -> list[re.Match[str]]:
    """Return the rows that list a memory in the topic's folder."""
    if not topic or f"{topic}/" not in text:
        return []
    rows = []
    for row in rows_in(text):
        folders = [posixpath.dirname(path) for path in paths_in(shelf, row)]
        if shelf.prefix + topic in folders:
            rows.append(row)
    return rows


def with_root_row(shelf: Shelf, text: str, topic: str, words: str, name: str) -> str:
    """Return the root index with a row at the end of the topic's section, which may be new."""
    row = f"|{words}: {link_to(name)} (0)"
    heading = topic.replace("-", " ").title()
    starts = [0, *(match.start() for match in _ROOT_HEADING.finditer(text))]
    section = _section_with_most_rows(starts, _rows_of_topic(shelf, text, topic))
    if section is None:
        section = _section_named(text, starts, heading)
    if section is None and topic:
        return f"{text.rstrip()}\n\n[{heading}]\n{row}\n".lstrip("\n")
    end = len(text)
    if section is not None:
        end = min((start for start in starts if start > section), default=end)
    offset = len(text[:end].rstrip())
    return f"{text[:offset]}\n{row}{text[offset:]}"


def _section_with_most_rows(starts: list[int], rows: list[re.Match[str]]) -> int | None:
    """Return the start of the section that has most of these rows, or None without rows."""
    rows_by_section: Counter[int] = Counter()
    for row in rows:
        section = max(start for start in starts if start <= row.start())
        rows_by_section[section] += 1
    return max(rows_by_section, key=lambda section: rows_by_section[section], default=None)


def _section_named(text: str, starts: list[int], heading: str) -> int | None:
    for start in starts:
        if text[start:].lower().startswith(f"[{heading.lower()}]"):
            return start
    return None


def table_for(shelf: Shelf, tables: dict[str, str], topic: str) -> str | None:
    """Return the path of the domain index that is named after the topic or mostly about it."""
    own_names = (f"skills-{topic}-index", f"{topic}-index")
    topic_rows = {path: _rows_if_mostly_about(shelf, text, topic) for path, text in tables.items()}
    candidates = [path for path in tables if shelf.name_at(path) in own_names]
    if not candidates:
        candidates = [path for path in tables if topic_rows[path]]
    return max(candidates, key=lambda path: topic_rows[path], default=None)


def _rows_if_mostly_about(shelf: Shelf, table: str, topic: str) -> int:
    """Return how many of the table's rows are about the topic, or 0 if that is under half."""
    topic_rows = len(_rows_of_topic(shelf, table, topic))
    all_rows = table.count("\n|") - 1  # The delimiter is not one.
    if topic_rows * 2 < all_rows:
        return 0
    return topic_rows


def with_table_rows(text: str, records: Sequence[StoredRecord]) -> str:
    """Return a domain index with a row for each record, after its last row and in that style."""
    match = _TABLE.search(text)
    if match is None:
        return text
    table = match[0].rstrip("\n")
    rows = table.split("\n")[_HEADER_LINES:]
    has_bare_names = rows and "](" not in rows[-1]
    added = ""
    for record in records:
        file = record.raw.name if has_bare_names else link_to(record.raw.name)
        added += f"\n| {_keywords_for(record)} | {file} |"
    offset = match.start() + len(table)
    return text[:offset] + added + text[offset:]
