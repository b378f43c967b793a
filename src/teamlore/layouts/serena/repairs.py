"""Mends the faults that `audit` finds in tiered-memory's indexes."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence

from teamlore.layouts.serena import audit, indexes
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import CountTokens
from teamlore.model.record import StoredRecord
from teamlore.model.shelf import Shelf

_EMPTY_TABLE = f"| Keywords | File |\n{audit.DELIMITER_ROW}\n"
# The domain of the memories that have no index of their own.
_GENERAL = "general"
# A topic with fewer unlisted memories gets no index of its own.
_ENOUGH_FOR_AN_INDEX = 3


def mend(shelf: Shelf, staged: StagedFiles, code: str, count: CountTokens | None) -> None:
    """Stage each index without the faults that have this code."""
    texts = indexes.every(shelf, staged)
    root = shelf.path_of(indexes.ROOT)
    if root in texts:
        texts[root] = texts.pop(root)  # The root comes last, since it counts the other indexes.
    names_by_file = audit.names_by_file(shelf, staged)
    for path, text in texts.items():
        if code == "index-dead-row":
            text = _without_dead_rows(shelf, staged, text, names_by_file)
        elif code == "index-bare-name":
            text = _with_names_linked(shelf, staged, text)
        elif code == "index-token-count":
            text = _with_true_counts(shelf, staged, text, count)
        elif path != root:
            text = audit.with_delimiter_in_place(text)
        staged.put(path, text)


def _without_dead_rows(
    shelf: Shelf, staged: StagedFiles, text: str, names_by_file: dict[str, str]
) -> str:
    """Return the index with each missing file taken out, or renamed if it has only moved."""
    moves = {}
    for row in indexes.rows_in(text):
        for path in indexes.paths_in(shelf, row):
            if audit.is_dead(shelf, staged, path):
                moves[path] = names_by_file.get(posixpath.basename(path))
    return indexes.retargeted(shelf, text, moves)


def _with_names_linked(shelf: Shelf, staged: StagedFiles, text: str) -> str:
    def linked(row: re.Match[str]) -> str:
        if indexes.has_link(row):
            return row[0]
        name = indexes.bare_name(row)
        if not staged.has(shelf.path_of(name)):
            return row[0]
        other_cells = row["files"].strip(" |").partition("|")[2]
        if other_cells:
            return f"|{row['keywords']}| {indexes.link_to(name)} |{other_cells} |"
        return f"|{row['keywords']}| {indexes.link_to(name)} |"

    return indexes.with_rows_changed(text, linked)


def _with_true_counts(
    shelf: Shelf, staged: StagedFiles, text: str, count: CountTokens | None
) -> str:
    def recounted(link: re.Match[str]) -> str:
        tokens = audit.true_tokens(shelf, staged, link, count)
        return f"]({link['target']}) ({tokens})"

    return audit.COUNTED_LINK.sub(recounted, text)


def list_all(shelf: Shelf, staged: StagedFiles, records: Sequence[StoredRecord]) -> None:
    """Stage a row for each record in a domain index, because the root has a budget.

    A new domain index gets a single row in the root.
    """
    tables = indexes.every(shelf, staged)
    root_path = shelf.path_of(indexes.ROOT)
    root = tables.pop(root_path, None)
    records_by_table: defaultdict[str, list[StoredRecord]] = defaultdict(list)
    for topic, members in _by_topic(records).items():
        path = indexes.table_for(shelf, tables, topic)
        if path is None:
            path = _path_for_domain(shelf, staged, tables, _domain(topic, members))
        records_by_table[path] += members

    for path, members in records_by_table.items():
        staged.put(path, indexes.with_table_rows(tables.get(path, _EMPTY_TABLE), members))
        if root is not None and path not in tables:
            words = " ".join(_by_topic(members)).replace("/", " ").strip() or _GENERAL
            root = indexes.with_root_row(shelf, root, "index-catalog", words, shelf.name_at(path))
            staged.put(root_path, root)


def _by_topic(records: Sequence[StoredRecord]) -> dict[str, list[StoredRecord]]:
    """Return the records of each folder, with both folders and records in order."""
    by_topic = defaultdict(list)
    for record in sorted(records, key=lambda record: posixpath.split(record.raw.name)):
        by_topic[posixpath.dirname(record.raw.name)].append(record)
    return by_topic


def _domain(topic: str, members: list[StoredRecord]) -> str:
    if topic and len(members) >= _ENOUGH_FOR_AN_INDEX:
        return topic.replace("/", "-")
    return _GENERAL


def _path_for_domain(shelf: Shelf, staged: StagedFiles, tables: dict[str, str], domain: str) -> str:
    """Return the path of the domain's index, named like most others, and not like any memory."""
    prefixed = [path for path in tables if posixpath.basename(path).startswith("skills-")]
    if len(prefixed) * 2 > len(tables):
        domain = f"skills-{domain}"
    while True:
        path = shelf.path_of(f"{domain}-index")
        if path in tables or not staged.has(path):
            return path
        domain += "-more"
