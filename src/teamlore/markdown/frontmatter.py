"""Reads YAML front matter as text, lists and mappings, and remembers where each value stands."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from teamlore.model.errors import Unreadable
from teamlore.model.messages import Message

Value: TypeAlias = "str | list[Value] | dict[str, Value]"

# A `---` line, which only blank lines and one-line comments may precede.
_OPENING_FENCE = re.compile(r"(?:\s*<!--.*-->(?=[^\S\n]*\n))*\s*?^---+[ \t]*\n", re.M)
_CLOSING_FENCE = re.compile(r"^(?:---+|\.\.\.)[ \t]*(?:\n|\Z)", re.M)
_TOML_OPENING = re.compile(r"\+\+\+[ \t]*\n\s*\w+ *=")
# After any blank lines and comments: a key of one or two words, perhaps quoted, and a colon.
_STARTS_WITH_KEY = re.compile(
    r"(?:[ \t]*(?:#.*)?\n)*+[ \t]*[\"'{]{0,2}\w[\w-]*(?: \w+)?[\"']? ?[:：]"
)
_LINE_THAT_IS_NO_COMMENT = re.compile(r"(?m)^[ \t]*[^#\s]")
# A hyphen, a space, or the place between two words of camelCase.
_WORD_BREAK = re.compile(r"[- ]+|(?<=[a-z])(?=[A-Z][a-z])")

# YAML takes these for comments: the end of `title: issue #12 again`, and `tags: #db #perf`.
_REST_OF_PROSE = re.compile(r" *#(?:[^\s#]| \d).*")
_HASHTAGS = re.compile(r" +(?P<tags>#[^\s#].*)")
_PROSE_KEYS = ("title", "description", "applies_when")


@dataclass(frozen=True)
class Node:
    """A value and its offsets in the file. Only a list with one item to a line has `items`."""

    value: Value
    start: int
    end: int
    items: tuple["Node", ...] = ()


@dataclass(frozen=True)
class Entry:
    """A key and its value. `hash_was_text` says that the value includes what YAML would cut off."""

    key: Node
    node: Node
    line: int
    hash_was_text: bool = False


@dataclass(frozen=True)
class FrontMatter:
    """`closing` is the offset of the closing fence, or None where the file has no front matter."""

    entries: dict[str, Entry] = field(default_factory=dict)
    closing: int | None = None
    body_start: int = 0

    def values(self) -> dict[str, Value]:
        return {key: entry.node.value for key, entry in self.entries.items()}


def of_values(values: Mapping[str, Value], line: int, body_start: int = 0) -> FrontMatter:
    """Return front matter for keys that a layout keeps in some other form than YAML."""
    entries = {}
    for key, value in values.items():
        entries[key] = Entry(Node(key, 0, 0), Node(value, 0, 0), line)
    return FrontMatter(entries, closing=None, body_start=body_start)


def plain_key(key: str) -> str:
    """Return `stale_after` for each of `Stale-After`, `staleAfter` and `stale after`."""
    return _WORD_BREAK.sub("_", key.strip()).lower()


def parse(text: str) -> FrontMatter:
    """Return the front matter of a file, which is empty if it has none, or raise `Unreadable`."""
    opening = _OPENING_FENCE.match(text)
    if not opening:
        if _TOML_OPENING.match(text):
            hint = Message("Write it as YAML between two `---` lines.")
            raise Unreadable(1, Message("The front matter is TOML."), hint)
        return FrontMatter()

    # A `---` line with no key after it is a horizontal rule, and no fence.
    start = opening.end()
    opening_line = text.count("\n", 0, start)
    closing = _CLOSING_FENCE.search(text, start)
    if not closing:
        if not _STARTS_WITH_KEY.match(text, start):
            return FrontMatter()
        hint = Message("End it with a `---` line.")
        raise Unreadable(opening_line, Message("The front matter is never closed."), hint)
    block = text[start : closing.start()]
    if not _STARTS_WITH_KEY.match(block) and _LINE_THAT_IS_NO_COMMENT.search(block):
        return FrontMatter()

    from teamlore.markdown.yaml_reader import Reader  # PyYAML is slow to import.

    reader = Reader(text, block, offset=start, first_line=opening_line + 1)
    entries = {key: _as_meant(text, key, entry) for key, entry in reader.read().items()}
    return FrontMatter(entries, closing=closing.start(), body_start=closing.end())


def _as_meant(text: str, key: str, entry: Entry) -> Entry:
    """Return the entry as its writer meant it, where YAML reads an unquoted value otherwise."""
    node = entry.node
    written = text[node.start : node.end]
    is_plain_text = written == node.value
    if not is_plain_text:
        return entry
    if key in _PROSE_KEYS and (rest := _REST_OF_PROSE.match(text, node.end)):
        whole = Node((written + rest[0]).strip(), node.start, rest.end())
        return Entry(entry.key, whole, entry.line, hash_was_text=True)
    if key == "tags" and not written and (hashtags := _HASHTAGS.match(text, node.end)):
        tags = Node(hashtags["tags"], hashtags.start("tags"), hashtags.end("tags"))
        return Entry(entry.key, tags, entry.line, hash_was_text=True)
    if key != "title" and written.lower() in ("~", "null"):
        return Entry(entry.key, Node("", node.start, node.end), entry.line)
    return entry
