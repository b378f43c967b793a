"""tiered-memory's keyword indexes: `memory-index.md`, and the `*-index.md` tables beside it."""

import posixpath
import re
from collections import Counter
from collections.abc import Mapping, Sequence

from teamlore.layouts.staging import StagedFiles
from teamlore.markdown import prose
from teamlore.model import names
from teamlore.model.errors import TeamloreError
from teamlore.model.record import StoredRecord
from teamlore.model.shelf import Shelf

ROOT = "memory-index"
_TABLE_HEADER = re.compile(r"(?i)\s*(?:#.*(?:\n\s*|[ \t]))?\| *keywords? *\| *files? *\|")
ROW = re.compile(r"(?m)^\|([^|\n]*?)(?:: (?=\[)|\|)(.*)")
_MOST_KEYWORDS = 12


def is_index(name: str, text: str) -> bool:
    return name == ROOT or (
        "/" not in name and name.endswith("-index") and bool(_TABLE_HEADER.match(text))
    )


def keywords(shelf: Shelf, text: str) -> list[tuple[str, str]]:
    return [(path, row[1].strip()) for row in ROW.finditer(text) for path in targets_of(shelf, row)]


def targets_of(shelf: Shelf, row: re.Match[str]) -> list[str]:
    linked = [link.target for link in prose.links(row[2], 1) if link.by_path]
    written = linked or [row[2].strip(" |`").removesuffix(".md") + ".md"]
    return [posixpath.normpath(shelf.prefix + name) for name in written]


def keep_up(
    shelf: Shelf, staged: StagedFiles, old: StoredRecord | None, new: StoredRecord | None
) -> None:
    """A store without indexes gets none."""
    if old and new and old.path == new.path:
        return
    indexes = every(shelf, staged)
    if old:
        for path, text in indexes.items():
            if posixpath.basename(old.raw.name) in text or "%" in text:
                staged.put(path, retargeted(shelf, text, {old.path: new.raw.name if new else None}))
    elif new:
        topic, root = posixpath.dirname(new.raw.name), indexes.pop(shelf.path_of(ROOT), None)
        if root and not _lists(shelf, root, new):
            staged.put(
                shelf.path_of(ROOT), with_root_row(shelf, root, topic, words_of(new), new.raw.name)
            )
        if (domain := domain_for(shelf, indexes, topic)) and not _lists(
            shelf, indexes[domain], new
        ):
            staged.put(domain, with_table_rows(indexes[domain], [new]))


def every(shelf: Shelf, staged: StagedFiles) -> dict[str, str]:
    found = {}
    for path in staged.under(shelf):
        if path.endswith("-index.md") and "/" not in (name := shelf.name_at(path)):
            try:
                text = staged.text(path) or ""
            except TeamloreError as error:
                if name == ROOT or error.code == "not-checked-out":
                    raise
                continue
            if is_index(name, text):
                found[path] = text or "\n"
    return found


def retargeted(shelf: Shelf, text: str, moved: Mapping[str, str | None]) -> str:
    """With each of these paths given its new name, or with None taken out. A row that is left empty goes."""

    def mended_link(link: re.Match[str]) -> str:
        paths = [
            posixpath.normpath(shelf.prefix + found.target)
            for found in prose.links(link["link"], 1)
        ]
        if not paths or paths[0] not in moved:
            return link[0]
        return link[0].replace(link["link"], link_to(name)) if (name := moved[paths[0]]) else ""

    def mended_row(row: re.Match[str]) -> str:
        paths, start = targets_of(shelf, row), row[0][: row.start(2) - row.start()]
        if not moved.keys() & paths:
            return row[0]
        if all(path in moved and not moved[path] for path in paths):
            return "\0"
        if "](" not in row[2]:
            return start + row[2].replace(shelf.name_at(paths[0]), moved[paths[0]] or "")
        cell = re.sub(
            r"(?P<link>\[[^\]]{0,500}\]\([^)]{0,500}\))(?: \(\d+\))?(?:, )?", mended_link, row[2]
        )
        return start + re.sub(r", (?= *\|? *$)", "", cell)

    return re.sub("\0\n?", "", ROW.sub(mended_row, text))


def link_to(name: str) -> str:
    return f"[{re.sub(r'[][]', '', name)}]({prose.as_destination(name)}.md)"


def words_of(record: StoredRecord) -> str:
    # A name that was made from the title adds nothing, but one that an agent chose is the store's vocabulary.
    stem = posixpath.basename(record.raw.name).replace("_", "-")
    own = () if names.slug(record.title)[:8] in stem else stem.split("-")
    words = re.findall(r"\w[\w.+#-]*(?<!\.)", " ".join((*record.tags, record.title, *own)).lower())
    return (
        " ".join(
            [word for word in dict.fromkeys(words) if word not in names.FILLERS][:_MOST_KEYWORDS]
        )
        or record.type
    )


def _topic_rows(shelf: Shelf, text: str, topic: str) -> list[re.Match[str]]:
    rows = ROW.finditer(text) if topic and f"{topic}/" in text else ()
    return [
        row
        for row in rows
        if any(posixpath.dirname(path) == shelf.prefix + topic for path in targets_of(shelf, row))
    ]


def _lists(shelf: Shelf, text: str, record: StoredRecord) -> bool:
    return record.raw.name in text and any(path == record.path for path, _ in keywords(shelf, text))


def with_root_row(shelf: Shelf, text: str, topic: str, words: str, name: str) -> str:
    """At the end of the section that has most of the topic's memories, or else in one named after the topic."""
    row = f"|{words}: {link_to(name)} (0)"
    starts = [0, *(found.start() for found in re.finditer(r"(?m)^\[[^\]\n]+\][ \t]*$", text))]
    homes = Counter(
        max(start for start in starts if start <= r.start())
        for r in _topic_rows(shelf, text, topic)
    )
    heading = topic.replace("-", " ").title()
    named = [start for start in starts if text[start:].lower().startswith(f"[{heading.lower()}]")]
    home = next(iter([start for start, _ in homes.most_common(1)] or named), None)
    if home is None and topic:
        return f"{text.rstrip()}\n\n[{heading}]\n{row}\n".lstrip("\n")
    end = next((start for start in starts if home is not None and start > home), len(text))
    at = len(text[:end].rstrip())
    return f"{text[:at]}\n{row}{text[at:]}"


def domain_for(shelf: Shelf, tables: dict[str, str], topic: str) -> str | None:
    """The table that is named after the topic, or that is mostly about it."""

    def fit(path: str) -> tuple[bool, int]:
        is_named = shelf.name_at(path) in (f"skills-{topic}-index", f"{topic}-index")
        rows = len(_topic_rows(shelf, tables[path], topic))
        return is_named, rows * (rows * 2 >= tables[path].count("\n|") - 1)

    best = max(tables, key=fit, default=None)
    return best if best and any(fit(best)) else None


def with_table_rows(text: str, records: Sequence[StoredRecord]) -> str:
    """After the last data row of the table, in that row's style."""
    if not (table := re.search(r"(?m)(?:^\|.*(?:\n|\Z))+", text)):
        return text
    rows = table[0].rstrip("\n").split("\n")
    is_bare = rows[2:] and "](" not in rows[-1]
    new = (
        f"\n| {words_of(r)} | {r.raw.name if is_bare else link_to(r.raw.name)} |" for r in records
    )
    at = table.start() + len(table[0].rstrip("\n"))
    return text[:at] + "".join(new) + text[at:]
