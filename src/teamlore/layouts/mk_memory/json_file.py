"""An mk:memory JSON file: an object that lists its entries under `patterns` or `findings`."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.layouts import shelves
from teamlore.layouts.mk_memory import topics
from teamlore.layouts.mk_memory.json_entry import Entry
from teamlore.layouts.staging import StagedFiles
from teamlore.model.errors import Unreadable
from teamlore.model.finding import Finding
from teamlore.model.messages import Message
from teamlore.model.record import StoredRecord
from teamlore.model.shelf import Shelf
from teamlore.system import jsonc

_SCHEMA_VERSION = "2.0.0"


class Parsed(NamedTuple):
    """This is the whole file, and its list of entries if it has one."""

    root: jsonc.Node
    listing: jsonc.Node | None


class EntryText(NamedTuple):
    """This is one entry as the file has it, and the line on which it starts."""

    text: str
    line: int


def parse(text: str) -> Parsed:
    """Parse the file. Raise `Unreadable` for anything that mk:memory's own parser would refuse."""
    _require_strict_json(text)
    root = jsonc.parse(text)
    listings = [child for child in root.children if child.key in ("patterns", "findings")]
    if not listings:
        return Parsed(root, None)
    listing = listings[-1]
    if not isinstance(listing.value, list):
        line = text.count("\n", 0, listing.start) + 1
        message = Message("`{key}` is not a list.", key=listing.key)
        raise Unreadable(line, message, Message("Mend the file."), "bad-json")
    return Parsed(root, listing)


def _require_strict_json(text: str) -> None:
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        message = Message("The file is not valid JSON: {reason}.", reason=error.msg)
        hint = Message("Mend the file. teamlore does not write to it until then.")
        raise Unreadable(error.lineno, message, hint, "bad-json") from None
    except (ValueError, RecursionError):
        message = Message("The JSON is nested too deep, or holds a huge number.")
        raise Unreadable(1, message, Message("Mend the file."), "bad-json") from None


def _listed(text: str) -> Iterator[tuple[jsonc.Node, int]]:
    """Yield each value in the file's list, and its line. An empty file has none."""
    if not text.strip():
        return
    listing = parse(text).listing
    if listing is None:
        return
    line = 1
    counted_to = 0
    for node in listing.children:
        line += text.count("\n", counted_to, node.start)
        counted_to = node.start
        yield node, line


def entry_texts(text: str) -> list[EntryText]:
    """Return the file's entries. A listed value that is not an object is skipped."""
    entries = []
    for node, line in _listed(text):
        if isinstance(node.value, dict):
            entries.append(EntryText(text[node.start : node.end], line))
    return entries


def findings(path: str, text: str) -> Iterator[Finding]:
    """Yield a warning for each listed value that is skipped."""
    for node, line in _listed(text):
        if not isinstance(node.value, dict):
            message = Message("This entry is not an object, so it is skipped.")
            yield Finding("unclear-value", "warning", None, path, line, message)


def keep_up(
    shelf: Shelf, staged: StagedFiles, old: StoredRecord | None, new: StoredRecord | None
) -> None:
    """Stage the change to a record's JSON half, which may move from one topic to another."""
    if old and new and shelf.name_at(old.path) == shelf.name_at(new.path):
        _stage(shelf, staged, shelf.name_at(new.path), old=_entry_of(old), new=_entry_of(new))
        return
    if old:
        _stage(shelf, staged, shelf.name_at(old.path), old=_entry_of(old), new=None)
    if new:
        _stage(shelf, staged, shelf.name_at(new.path), old=None, new=_entry_of(new))


def _entry_of(record: StoredRecord) -> Entry | None:
    if not record.raw.json_half:
        return None
    entry: Entry = json.loads(record.raw.json_half)
    return entry


def _stage(
    shelf: Shelf, staged: StagedFiles, topic: str, *, old: Entry | None, new: Entry | None
) -> None:
    if old == new:
        return
    path = shelves.other_half(shelf.path_of(topic))
    try:
        text = _with_entry_changed(staged.text(path), topic, old, new, staged.at[:10])
    except Unreadable as error:
        raise error.inside(path) from None
    staged.put(path, text)


def _with_entry_changed(
    text: str | None, topic: str, old: Entry | None, new: Entry | None, day: str
) -> str:
    """Return the file with one entry added, changed or removed.

    Its other lines stay, except for `last_updated`. `text` is None if there is no file yet.
    """
    if text is None or not text.strip():
        text = _empty_file(topic, day)
    root, listing = parse(text)
    node = _node_of(listing, old)
    if listing and node and new:
        text = jsonc.replaced(text, node, new)
    elif listing and node:
        text = jsonc.removed(text, listing, node)
    elif listing and new:
        text = jsonc.appended(text, listing, None, new, keeps_a_line=True)
    elif new:
        text = jsonc.appended(text, root, _listing_key(topic), [new])
    return _with_last_updated(text, day)


def _empty_file(topic: str, day: str) -> str:
    content = {
        "version": _SCHEMA_VERSION,
        "scope": topic,
        "consumer": topics.CONSUMERS.get(topic, "mk:memory"),
        _listing_key(topic): [],
        "metadata": {"created": day, "last_updated": day},
    }
    return json.dumps(content, indent=2) + "\n"


def _listing_key(topic: str) -> str:
    if topic == topics.FINDINGS:
        return "findings"
    return "patterns"


def _node_of(listing: jsonc.Node | None, entry: Entry | None) -> jsonc.Node | None:
    if listing is None or not entry:
        return None
    for node in listing.children:
        if node.value == entry:
            return node
    return None


def _with_last_updated(text: str, day: str) -> str:
    """Return the file with this day as its `metadata.last_updated`, if it has that key."""
    deepest = jsonc.trail(parse(text).root, ("metadata", "last_updated"))[-1]
    if deepest.key != "last_updated":
        return text
    return jsonc.replaced(text, deepest, day)
