"""A host's settings file with teamlore's part put in or taken out. All else in it stays."""

import json
import re
import tomllib
from collections.abc import Iterator, Sequence

from teamlore.hosts.wiring import Block, Entry
from teamlore.model.errors import Unreadable
from teamlore.system import jsonc

_OPENS, _CLOSES = "# teamlore: begin", "# teamlore: end"
# A string is matched too, so that the slashes in it are not taken for a comment.
_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*"|(//[^\n]*|/\*.*?\*/)', re.S)


def with_entries(text: str, entries: Sequence[Entry]) -> str:
    """An entry that is there already stays as it is, since a person may have adjusted it."""
    text = text if text.strip() else "{}\n"
    for entry in entries:
        nodes = jsonc.trail(jsonc.parse(text), entry.keys)
        missing = entry.keys[len(nodes) - 1 :]
        if missing:
            value = [entry.value] if entry.in_list else entry.value
            for key in reversed(missing[1:]):
                value = {key: value}
            text = jsonc.appended(text, nodes[-1], missing[0], value)
        elif entry.in_list and not _is_ours(nodes[-1].value):
            text = jsonc.appended(text, nodes[-1], None, entry.value)
    return text


def without_entries(text: str, entries: Sequence[Entry]) -> str | None:
    """Return the text without the entries that nobody has changed, or None if nothing is left."""
    before = text
    for entry in reversed(entries):
        while not entry.shared and (rest := _without_one(text, entry)):
            text = rest
    if text == before or _comments(text):
        return text
    shared = [(entry.keys[0], entry.value) for entry in entries if entry.shared]
    if all((child.key, child.value) in shared for child in jsonc.parse(text).children):
        return None
    return text


def has_entries(text: str, entries: Sequence[Entry]) -> bool:
    """Return whether the text still calls teamlore, in whatever form a person gave that."""
    root = jsonc.parse(text)
    named = [entry.keys for entry in entries if not entry.in_list and not entry.shared]
    return _is_ours(root.value) or any(len(jsonc.trail(root, keys)) > len(keys) for keys in named)


def _without_one(text: str, entry: Entry) -> str | None:
    """Cut the entry out once, with whatever held nothing else. A person's comment stays."""
    for nodes in _ways_to(jsonc.parse(text), entry):
        outermost = len(nodes) - 1
        while outermost > 1 and len(nodes[outermost - 1].children) == 1:
            outermost -= 1
        for depth in range(outermost, len(nodes)):
            rest = jsonc.removed(text, nodes[depth - 1], nodes[depth])
            if _comments(rest) == _comments(text):
                return rest
    return None


def _ways_to(root: jsonc.Node, entry: Entry) -> Iterator[list[jsonc.Node]]:
    """Yield the nodes from the root down to each value that is just as `init` wrote it."""
    nodes = jsonc.trail(root, entry.keys)
    if len(nodes) <= len(entry.keys):
        return
    if not entry.in_list:
        if nodes[-1].value == entry.value:
            yield nodes
        return
    for item in nodes[-1].children:
        if _without_blanks(item.value) == entry.value:
            yield [*nodes, item]
            continue
        # A person may have put handlers of their own into our group.
        handlers = jsonc.trail(item, ["hooks"])[-1]
        for handler in handlers.children:
            if len(handlers.children) > 1 and {"hooks": [handler.value]} == entry.value:
                yield [*nodes, item, handlers, handler]


def _without_blanks(value: object) -> object:
    """Drop what a host adds when it saves its settings, such as an empty `matcher`."""
    if not isinstance(value, dict):
        return value
    return {key: inner for key, inner in value.items() if inner != ""}


def _comments(text: str) -> list[str]:
    return [comment.rstrip() for comment in _COMMENT.findall(text) if comment]


def _is_ours(value: object) -> bool:
    return re.search(r"teamlore-hook\S* \w+ [\w-]+", json.dumps(value)) is not None


def with_blocks(text: str, blocks: Sequence[Block]) -> str:
    for block in blocks:
        if _value_at(text, block.key) is None:
            marked = f"{_OPENS}\n{block.text}\n{_CLOSES}\n"
            text = f"{text}\n{marked}" if block.text.startswith("[") else marked + text
    _toml(text)
    return text


def without_blocks(text: str, blocks: Sequence[Block]) -> str | None:
    """Tables that were put between the marks stay. So does a block in which a person added a key."""
    rest = text
    for block in blocks:
        # A key below the closing mark belongs to our table all the same.
        if _value_at(rest, block.key) != _value_at(block.text, block.key):
            continue
        gap = "\n?" if block.text.startswith("[") else ""
        marked = rf"(?s){gap}{_OPENS}\n{re.escape(block.text)}\n(\s*\[.*?)?{_CLOSES}\n?"
        rest = re.sub(marked, lambda found: f"\n{found[1]}" if found[1] else "", rest, count=1)
    return rest if rest.strip() or rest == text else None


def has_blocks(text: str) -> bool:
    """Return whether the text still has a marked block, or a server of teamlore's name."""
    return _OPENS in text or "[mcp_servers.teamlore" in text


def _value_at(text: str, keys: Sequence[str]) -> object:
    value: object = _toml(text)
    for key in keys:
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value


def _toml(text: str) -> dict[str, object]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        line = re.search(r"line (\d+)", str(error))
        message = f"The file is not TOML that teamlore can add to: {error}."
        raise Unreadable(
            int(line[1]) if line else text.count("\n") + 1,
            message,
            "Mend the file. Nothing was changed.",
            "bad-toml",
        ) from None
