"""Puts teamlore's part into a host's settings file, or takes it out. All else in the file stays.

In a JSON file that part is a set of entries, and in a TOML file a set of marked blocks.
"""

import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from typing import Any

from teamlore.hosts import hook_commands
from teamlore.hosts.wiring import Block, Entry
from teamlore.model.errors import Unreadable
from teamlore.model.messages import Message
from teamlore.system import jsonc

# A string is matched too, so that the slashes in it are not taken for a comment.
_JSON_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*"|(//[^\n]*|/\*.*?\*/)', re.DOTALL)
# For example `teamlore-hook claude before-tool`, also with an ending such as `.exe`.
_HOOK_COMMAND = re.compile(r"teamlore-hook\S* \w+ [\w-]+")

_OPENING_MARK = "# teamlore: begin"
_CLOSING_MARK = "# teamlore: end"


def with_entries(text: str, entries: Sequence[Entry]) -> str:
    """Return the JSON text with the entries that it lacks.

    An entry that is there already stays as it is, since a person may have adjusted it.
    """
    if not text.strip():
        text = "{}\n"
    text = with_renewed_hooks(text)
    for entry in entries:
        text = _with_entry(text, entry)
    return text


def with_renewed_hooks(text: str) -> str:
    """Return the JSON text with today's command in each hook that has an earlier release's."""
    if "teamlore-hook" not in text:
        return text
    while newer := _with_one_hook_renewed(text):
        text = newer
    return text


def _with_one_hook_renewed(text: str) -> str | None:
    for event in jsonc.trail(jsonc.parse(text), ["hooks"])[-1].children:
        for item in event.children:
            today = hook_commands.renewed(item.value)
            if today == item.value:
                continue
            # A merge of two branches may have left the hook in both forms.
            if any(other.value == today for other in event.children):
                return jsonc.removed(text, event, item)
            # An item is a handler, or a group of them.
            handlers = [child for member in item.children for child in member.children]
            for handler in [*handlers, item]:
                today = hook_commands.renewed(handler.value)
                if today != handler.value:
                    return jsonc.replaced(text, handler, today)
    return None


def _with_entry(text: str, entry: Entry) -> str:
    nodes = jsonc.trail(jsonc.parse(text), entry.keys)
    deepest = nodes[-1]
    missing_keys = entry.keys[len(nodes) - 1 :]
    if missing_keys:
        value = entry.value
        if entry.in_list:
            value = [value]
        for key in reversed(missing_keys[1:]):
            value = {key: value}
        return jsonc.appended(text, deepest, missing_keys[0], value)
    if entry.in_list and not _is_listed(entry, deepest):
        return jsonc.appended(text, deepest, None, entry.value)
    return text


def _is_listed(entry: Entry, items: jsonc.Node) -> bool:
    """Return whether the list has the entry. A hook counts in any form that a person gave it."""
    if isinstance(entry.value, str):
        return any(item.value == entry.value for item in items.children)
    return calls_our_hook(items.value)


def without_entries(text: str, entries: Sequence[Entry]) -> str | None:
    """Return the text without the entries that nobody has changed, or None if nothing is left."""
    original = text
    for entry in reversed(entries):
        if entry.shared:
            continue
        while shorter := _without_entry(text, entry):
            text = shorter
    if text == original or _comments(text):
        return text
    shared = [(entry.keys[0], entry.value) for entry in entries if entry.shared]
    if all((child.key, child.value) in shared for child in jsonc.parse(text).children):
        return None
    return text


def has_entries(text: str, entries: Sequence[Entry]) -> bool:
    """Return whether the text still calls teamlore, in whatever form a person gave that."""
    root = jsonc.parse(text)
    if calls_our_hook(root.value):
        return True
    for entry in entries:
        has_its_own_key = not entry.in_list and not entry.shared
        if has_its_own_key and len(jsonc.trail(root, entry.keys)) > len(entry.keys):
            return True
    return False


def _without_entry(text: str, entry: Entry) -> str | None:
    """Cut the entry out once, with whatever held nothing else, or return None if it cannot be.

    A cut that would take a person's comment along is not made.
    """
    for nodes in _trails_to(jsonc.parse(text), entry):
        outermost = len(nodes) - 1
        while outermost > 1 and len(nodes[outermost - 1].children) == 1:
            outermost -= 1
        for depth in range(outermost, len(nodes)):
            rest = jsonc.removed(text, nodes[depth - 1], nodes[depth])
            if _comments(rest) == _comments(text):
                return rest
    return None


def _trails_to(root: jsonc.Node, entry: Entry) -> Iterator[list[jsonc.Node]]:
    """Yield the nodes from the root down to each value that is just as `init` wrote it."""
    nodes = jsonc.trail(root, entry.keys)
    if len(nodes) <= len(entry.keys):
        return
    if not entry.in_list:
        if nodes[-1].value == entry.value:
            yield nodes
        return
    for item in nodes[-1].children:
        if hook_commands.renewed(without_blanks(item.value)) == entry.value:
            yield [*nodes, item]
            continue
        # A person may have put handlers of their own into our group.
        handlers = jsonc.trail(item, ["hooks"])[-1]
        for handler in handlers.children:
            alone = hook_commands.renewed({"hooks": [handler.value]})
            if len(handlers.children) > 1 and alone == entry.value:
                yield [*nodes, item, handlers, handler]


def without_blanks(value: object) -> object:
    """Drop what a host adds when it saves its settings, such as an empty `matcher`."""
    if not isinstance(value, dict):
        return value
    return {key: inner for key, inner in value.items() if inner != ""}


def _comments(text: str) -> list[str]:
    return [comment.rstrip() for comment in _JSON_COMMENT.findall(text) if comment]


def calls_our_hook(value: object) -> bool:
    return _HOOK_COMMAND.search(json.dumps(value)) is not None


def with_blocks(text: str, blocks: Sequence[Block]) -> str:
    """Return the TOML text with each block whose key it lacks, between marks."""
    for block in blocks:
        if _value_at(text, block.key) is not None:
            continue
        marked = f"{_OPENING_MARK}\n{block.text}\n{_CLOSING_MARK}\n"
        if block.is_table:
            text = f"{text}\n{marked}"
        else:
            text = marked + text  # A top-level key must come before any table.
    _read_toml(text)  # It raises if the file has no room for a block.
    return text


def without_blocks(text: str, blocks: Sequence[Block]) -> str | None:
    """Return the text without the blocks that nobody has changed, or None if nothing is left."""
    original = text
    for block in blocks:
        # A key that a person put below the closing mark belongs to our table all the same.
        if _value_at(text, block.key) == _value_at(block.text, block.key):
            text = _without_block(text, block)
    if text != original and not text.strip():
        return None
    return text


def has_blocks(text: str) -> bool:
    """Return whether the text still has a marked block, or a server of teamlore's name."""
    return _OPENING_MARK in text or "[mcp_servers.teamlore" in text


def _without_block(text: str, block: Block) -> str:
    """Remove a block and its marks. Tables that were put between the marks stay.

    tomlkit gets only the lines between the marks. Given the whole file, it would reorder a
    person's arrays of tables, and delete the comments that follow our table.
    """
    start = text.find(f"{_OPENING_MARK}\n{block.text}\n")
    if start < 0:
        return text
    before = text[:start]
    marked, closing_mark, after = text[start:].partition(_CLOSING_MARK)
    if not closing_mark:
        return text
    other_tables = _other_tables(marked.removeprefix(f"{_OPENING_MARK}\n"), block)
    if other_tables is None:
        return text
    if block.is_table:
        before = before.removesuffix("\n")  # `with_blocks` added this one.
    if other_tables:
        before += "\n" + other_tables
    return before + after.removeprefix("\n")


def _other_tables(marked: str, block: Block) -> str | None:
    """Return the marked lines without the block's key, or None if a person has written in it."""
    import tomlkit  # It is slow to load, and `status` seldom comes here.

    try:
        document = tomlkit.parse(marked)
    except (ValueError, RecursionError):
        return None
    table: Any = document
    for key in block.key[:-1]:
        table = table[key]
    del table[block.key[-1]]
    rest = document.as_string()
    deleted = marked.removesuffix(rest)
    if deleted.strip() != block.text:
        return None
    if rest and not rest.lstrip().startswith("["):
        return None
    return rest


def _value_at(text: str, keys: Sequence[str]) -> object:
    value: object = _read_toml(text)
    for key in keys:
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value


def _read_toml(text: str) -> dict[str, object]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        # tomllib names the line only in its message, and not at all for the end of the file.
        line = text.count("\n") + 1
        if named_line := re.search(r"line (\d+)", str(error)):
            line = int(named_line[1])
        message = Message("The file is not TOML that teamlore can add to: {error}.", error=error)
        hint = Message("Mend the file. Nothing was changed.")
        raise Unreadable(line, message, hint, "bad-toml") from None
