"""tiered-memory's keyword indexes: `memory-index.md`, and the `*-index.md` tables beside it."""

import posixpath
import re
from collections import Counter
from urllib.parse import quote

from teamlore.layouts.desk import Desk
from teamlore.markdown import prose
from teamlore.model import names
from teamlore.model.errors import TeamloreError
from teamlore.model.record import Record
from teamlore.model.shelf import Shelf

ROOT = "memory-index"
_TABLE_HEADER = re.compile(r"(?i)\s*(?:#.*\s+)?\| *keywords? *\| *files? *\|")
_ROW = re.compile(r"(?m)^\|([^|\n]*?)(?:: (?=\[)|\|)(.*)")
_MOST_KEYWORDS = 12


def is_index(name: str, text: str) -> bool:
    return name == ROOT or ("/" not in name and name.endswith("-index") and bool(_TABLE_HEADER.match(text)))


def keywords(shelf: Shelf, text: str) -> list[tuple[str, str]]:
    return [(path, row[1].strip()) for row in _ROW.finditer(text) for path in _targets(shelf, row)]


def _targets(shelf: Shelf, row: re.Match[str]) -> list[str]:
    linked = [link.target for link in prose.links(row[2], 1) if link.by_path]
    written = linked or [row[2].strip(" |`").removesuffix(".md") + ".md"]
    return [posixpath.normpath(shelf.prefix + name) for name in written]


def keep_up(shelf: Shelf, desk: Desk, old: Record | None, new: Record | None) -> None:
    """A store without indexes gets none."""
    if old and new and old.path == new.path:
        return
    indexes = _indexes(shelf, desk)
    if old:
        for path, text in indexes.items():
            if posixpath.basename(old.sheet.name) in text or "%" in text:
                desk.put(
                    path,
                    _ROW.sub(lambda row: _mended(shelf, row, old, new), text).replace("\0\n", "").replace("\0", ""),
                )
    elif new:
        if root := indexes.pop(shelf.path_of(ROOT), None):
            desk.put(shelf.path_of(ROOT), _with_root_row(shelf, root, new))
        if domain := _domain(shelf, indexes, new):
            desk.put(domain, _with_table_row(shelf, indexes[domain], new))


def _indexes(shelf: Shelf, desk: Desk) -> dict[str, str]:
    found = {}
    for path in desk.under(shelf):
        if path.endswith("-index.md") and "/" not in (name := shelf.name_at(path)):
            try:
                text = desk.text(path) or ""
            except TeamloreError:
                if name == ROOT:
                    raise
                continue
            if is_index(name, text):
                found[path] = text or "\n"
    return found


def _mended(shelf: Shelf, row: re.Match[str], old: Record, new: Record | None) -> str:
    """The row after a rename or a deletion. A NUL stands for a row that is to go."""
    targets = _targets(shelf, row)
    if old.path not in targets:
        return row[0]
    if not new and set(targets) == {old.path}:
        return "\0"
    if "](" not in row[2]:
        return row[0][: row.start(2) - row.start()] + row[2].replace(old.sheet.name, new.sheet.name if new else "")

    def mended(link: re.Match[str]) -> str:
        if [posixpath.normpath(shelf.prefix + found.target) for found in prose.links(link["link"], 1)] != [old.path]:
            return link[0]
        return link[0].replace(link["link"], _link(new)) if new else ""

    cell = re.sub(r"(?P<link>\[[^\]]*\]\([^)]*\))(?: \(\d+\))?(?:, )?", mended, row[2])
    return row[0][: row.start(2) - row.start()] + re.sub(r", (?= *\|? *$)", "", cell)


def _link(record: Record) -> str:
    name = record.sheet.name
    return f"[{re.sub(r'[][]', '', name)}]({re.sub(r'[ ()#%]', lambda sign: quote(sign[0]), name)}.md)"


def _words(record: Record) -> str:
    words = re.findall(r"\w[\w.+#-]*(?<!\.)", " ".join((*record.tags, record.title)).lower())
    return (
        " ".join([word for word in dict.fromkeys(words) if word not in names.FILLERS][:_MOST_KEYWORDS]) or record.type
    )


def _topic_rows(shelf: Shelf, text: str, record: Record) -> list[re.Match[str]]:
    topic = posixpath.dirname(record.path)
    rows = _ROW.finditer(text) if topic != shelf.folder and f"{posixpath.basename(topic)}/" in text else ()
    return [row for row in rows if any(posixpath.dirname(path) == topic for path in _targets(shelf, row))]


def _lists(shelf: Shelf, text: str, record: Record) -> bool:
    return record.sheet.name in text and any(path == record.path for path, _ in keywords(shelf, text))


def _with_root_row(shelf: Shelf, text: str, record: Record) -> str:
    """At the end of the section that has most of the topic's memories, or else in one named after the topic."""
    if _lists(shelf, text, record):
        return text
    row, topic = f"|{_words(record)}: {_link(record)} (0)", posixpath.dirname(record.sheet.name)
    starts = [0, *(found.start() for found in re.finditer(r"(?m)^\[[^\]\n]+\][ \t]*$", text))]
    homes = Counter(max(start for start in starts if start <= r.start()) for r in _topic_rows(shelf, text, record))
    heading = topic.replace("-", " ").title()
    named = [start for start in starts if text[start:].lower().startswith(f"[{heading.lower()}]")]
    home = next(iter([start for start, _ in homes.most_common(1)] or named), None)
    if home is None and topic:
        return f"{text.rstrip()}\n\n[{heading}]\n{row}\n".lstrip("\n")
    end = next((start for start in starts if home is not None and start > home), len(text))
    at = len(text[:end].rstrip())
    return f"{text[:at]}\n{row}{text[at:]}"


def _domain(shelf: Shelf, tables: dict[str, str], record: Record) -> str | None:
    topic = posixpath.dirname(record.sheet.name)

    def fit(path: str) -> tuple[bool, int]:
        is_named = shelf.name_at(path) in (f"skills-{topic}-index", f"{topic}-index")
        return is_named, len(_topic_rows(shelf, tables[path], record))

    best = max(tables, key=fit, default=None)
    return best if best and any(fit(best)) else None


def _with_table_row(shelf: Shelf, text: str, record: Record) -> str:
    """After the last data row of the table, in that row's style."""
    table = re.search(r"(?m)(?:^\|.*(?:\n|\Z))+", text)
    if not table or _lists(shelf, text, record):
        return text
    rows = table[0].rstrip("\n").split("\n")
    cell = record.sheet.name if rows[2:] and "](" not in rows[-1] else _link(record)
    at = table.start() + len(table[0].rstrip("\n"))
    return f"{text[:at]}\n| {_words(record)} | {cell} |{text[at:]}"
