"""The targets that read and edit the files of a shelf. They need no project on disk."""

import contextlib
import functools
import re
import sqlite3
import zlib
from collections.abc import Iterator
from random import Random
from typing import Any

import mutations
import seeds

from teamlore.index import database, rows
from teamlore.layouts import shelves, union
from teamlore.layouts.contract import layout_of
from teamlore.layouts.entries import Entered
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import Writable, writer_of
from teamlore.markdown import frontmatter, mentions, prose, rules, splice, split
from teamlore.model.errors import TeamloreError
from teamlore.model.record import Draft, StoredRecord
from teamlore.model.shelf import Shelf
from teamlore.system.text import decode

# Each line may be a record, and more than this many take seconds with nothing wrong.
MOST_ENTRIES = 1000
# Only this many of a file's records are put into the index.
_MOST_INDEXED = 20
_END_OF_A_FILLED_LINE = re.compile(rb"\S[\r\n]|\S [\r\n]")
_PATHS_IN_CONFLICT = {
    "lore": "a/a.md",
    "serena": "a/a-index.md",
    "memory-keeper": "a/decisions.md",
}
_SPLICED_KEYS = ("title", "tags", "cites", "errors", "verified", "status", "sources")
_EDITS = (
    Draft(title="Wait longer"),
    Draft(body="Wait a minute."),
    Draft(observe="Seen again."),
    Draft(tags=["slow"], severity="security"),
    Draft(status="deprecated"),
    Draft(description="It is slow."),
)


@contextlib.contextmanager
def must_read_back() -> Iterator[None]:
    """Turn a refusal into a finding, since teamlore wrote this input itself."""
    try:
        yield
    except TeamloreError as error:
        raise AssertionError(f"what was written cannot be read: {error}") from None


def _dice_for(data: bytes) -> Random:
    """Return dice that follow from the input, so that a saved input is enough to repeat a case."""
    return Random(zlib.crc32(data))


def read_record(name: str, data: bytes) -> None:
    text = decode(data)
    read_and_edit("lore", "a.md", data)
    split.parts(text)
    mentions.symbols(text)
    prose.sightings(text)
    rules.found(text)


def unite_conflict(name: str, data: bytes) -> None:
    """Unite the two sides of a merge conflict, in several layouts, and read the result."""
    if len(data.splitlines()) > MOST_ENTRIES:
        return
    for layout_name, path in _PATHS_IN_CONFLICT.items():
        files = {path: data}
        staged = StagedFiles(files.get, [path], seeds.AT)
        layout = writer_of(Shelf("a", layout_name, "a"))
        if union.unite(staged, layout, {path: seeds.RECORD}) is not None:
            with must_read_back():
                staged.records(layout.shelf, path)


def splice_keys(name: str, data: bytes) -> None:
    """Change one key, and then the body, and check that nothing else changes each time."""
    dice = _dice_for(data)
    text = decode(data)
    before = frontmatter.parse(text)
    word = mutations.words(dice, "a b: c").encode(errors="replace").decode()
    key = dice.choice(_SPLICED_KEYS)
    change = {key: _new_value(dice, before.values().get(key), word)}

    edited = splice.with_values(text, change)
    after = frontmatter.parse(edited)
    expected = _without_empty(before.values() | change)
    assert _without_empty(after.values()) == expected, "the keys do not read back"
    old_body = text[before.body_start :].strip()
    new_body = edited[after.body_start :].strip()
    assert new_body == old_body, "the body changed"
    with must_read_back():
        with_new_body = frontmatter.parse(splice.with_body(edited, word))
        assert with_new_body.values() == after.values(), "a body changed the keys"


def _new_value(dice: Random, old: object, word: str) -> Any:
    varied: object = "a"
    if isinstance(old, list):
        varied = [*old[1:], word]
    return dice.choice((None, word, [word], [{"path": word}], varied))


def _without_empty(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}


def read_and_edit(layout_name: str, name: str, data: bytes) -> None:
    """Read the data as a file of that layout's seed store, index it, and edit a record."""
    shelf = Shelf("a", layout_name, "a")
    layout = layout_of(shelf)
    if isinstance(layout, Entered) and len(_END_OF_A_FILLED_LINE.findall(data)) > MOST_ENTRIES:
        return
    path = f"a/{name}"
    files = {f"a/{other}": text.encode() for other, text in seeds.STORES[layout_name].items()}
    files[path] = data
    json_half = ""
    if shelves.has_json_halves(shelf):
        json_half = decode(files.get(shelves.other_half(path), b""))

    reading = layout.read(path, decode(data), json_half)
    with contextlib.closing(database.connect(":memory:")) as db:
        _empty_index().backup(db)
        for record in reading.records[:_MOST_INDEXED]:
            rows._insert(db, record, shelf)
        db.executemany("INSERT INTO keywords VALUES ('', ?, ?)", reading.keywords)
    for finding in reading.findings:
        finding.message.encode()  # This fails for text that cannot be printed.
    if not isinstance(layout, Writable):
        return

    staged = StagedFiles(files.get, files, "2026-03-10T10:00:00Z", "A reason.")
    list(layout.index_faults(staged, list(files), None))
    first_path = next(iter(files))
    records = reading.records or staged.records(shelf, first_path)
    if records:
        dice = _dice_for(data)
        _edit(layout, staged, dice.choice(records), dice)


@functools.cache
def _empty_index() -> sqlite3.Connection:
    db = database.connect(":memory:")
    database.create(db)
    return db


def _edit(layout: Writable, staged: StagedFiles, old: StoredRecord, dice: Random) -> None:
    """Make one edit, approve it, and check that the file then has the edited record."""
    if layout.refusal(old.path):
        return
    new = layout.edited(old, dice.choice(_EDITS), staged.at)
    new = layout.approved(new, new, "human:dev", staged.at)
    layout.file(staged, old, new)
    with must_read_back():
        written = staged.records(layout.shelf, new.path)
    summaries = [(record.title, record.tags, record.status) for record in written]
    assert (new.title, new.tags, new.status) in summaries, "the edit does not read back"
