"""Reads YAML front matter as text, lists and mappings, and remembers where each value stands.

It works on the parser's events, so `no` and `3.10` stay text, aliases are never expanded,
and nesting is cut off before it costs anything.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import yaml

from teamlore.model import limits
from teamlore.model.errors import Unreadable
from teamlore.model.messages import Message

Value: TypeAlias = "str | list[Value] | dict[str, Value]"

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# A `---` line, which only blank lines and one-line comments may precede.
_OPENING_FENCE = re.compile(r"(?:\s*<!--.*-->(?=[^\S\n]*\n))*\s*?^---+[ \t]*\n", re.M)
_CLOSING_FENCE = re.compile(r"^(?:---+|\.\.\.)[ \t]*(?:\n|\Z)", re.M)
_TOML_OPENING = re.compile(r"\+\+\+[ \t]*\n\s*\w+ *=")
# After any blank lines and comments: a key of one or two words, perhaps quoted, and a colon.
_STARTS_WITH_KEY = re.compile(
    r"(?:[ \t]*(?:#.*)?\n)*+[ \t]*[\"'{]{0,2}\w[\w-]*(?: \w+)?[\"']? ?[:：]"
)
_LINE_THAT_IS_NO_COMMENT = re.compile(r"(?m)^[ \t]*[^#\s]")
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
# A hyphen, a space, or the place between two words of camelCase.
_WORD_BREAK = re.compile(r"[- ]+|(?<=[a-z])(?=[A-Z][a-z])")

# YAML takes these for comments: the end of `title: issue #12 again`, and `tags: #db #perf`.
_REST_OF_PROSE = re.compile(r" *#(?:[^\s#]| \d).*")
_HASHTAGS = re.compile(r" +(?P<tags>#[^\s#].*)")
_PROSE_KEYS = ("title", "description", "applies_when")

_QUOTE_HINT = Message(
    "Put the value in double quotes if it has `: ` or starts with a sign,"
    ' as in title: "Fix: cache".'
)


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

    reader = _Reader(text, block, offset=start, first_line=opening_line + 1)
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


def _too_deep(line: int) -> Unreadable:
    message = Message("The front matter is nested more than {limit} deep.", limit=limits.NESTING)
    return Unreadable(line, message, Message("Flatten it."))


class _Reader:
    """Turns the parser's events for `block`, which stands at `offset` in `text`, into entries."""

    def __init__(self, text: str, block: str, offset: int, first_line: int) -> None:
        self.text = text
        self.block = block
        self.first_line = first_line
        self.line_starts = [offset]
        self.line_starts += [offset + newline.end() for newline in re.finditer("\n", block)]
        self.events: Iterator[Any] = yaml.parse(block, Loader=_LOADER)

    def read(self) -> dict[str, Entry]:
        self._refuse_invisible_characters()
        try:
            return self._read_document()
        except yaml.MarkedYAMLError as error:
            raise self._explain(error) from None

    def _refuse_invisible_characters(self) -> None:
        character = _INVISIBLE.search(self.block)
        if not character:
            return
        line = self.first_line + self.block.count("\n", 0, character.start())
        code_point = f"{ord(character[0]):04X}"
        message = Message(
            "The front matter holds the invisible character U+{code_point}.",
            code_point=code_point,
        )
        raise Unreadable(line, message, Message("Remove it."))

    def _explain(self, error: yaml.MarkedYAMLError) -> Unreadable:
        """Return the parser's error as ours, with the line to mend and a hint."""
        mark = error.problem_mark
        # A quote or bracket left open is only noticed later. The place to mend is where it opened.
        if error.context_mark and re.search("flow|quoted|simple key", error.context or ""):
            mark = error.context_mark
        line_in_block = mark.line if mark else 0
        line = self.first_line + line_in_block
        if "nesting depth" in (error.problem or ""):
            # libyaml looks ahead, and has a limit of its own.
            return _too_deep(line)
        message = Message("The front matter is not valid YAML: {problem}.", problem=error.problem)
        if "\t" in self.block.split("\n")[line_in_block]:
            return Unreadable(line, message, Message("Indent with spaces."))
        return Unreadable(line, message, _QUOTE_HINT)

    def _read_document(self) -> dict[str, Entry]:
        entries: dict[str, Entry] = {}
        for event in self.events:
            if isinstance(event, yaml.MappingStartEvent):
                entries, _ = self._read_entries(depth=1)
            elif isinstance(event, yaml.NodeEvent):
                message = Message("The front matter has no `key: value` lines.")
                hint = Message("Put a space after each colon, as in `title: Use uv`.")
                raise Unreadable(self._line(event), message, hint)
        return entries

    def _read_entries(self, depth: int) -> tuple[dict[str, Entry], Any]:
        """Return the entries of the mapping that has just started, and the event that ends it."""
        entries: dict[str, Entry] = {}
        event = next(self.events)
        while not isinstance(event, yaml.MappingEndEvent):
            key = self._read_node(event, depth + 1)
            name = plain_key(str(key.value))
            if name in entries:
                message = Message(
                    "`{key}` is set twice; the first is on line {line}.",
                    key=key.value,
                    line=entries[name].line,
                )
                raise Unreadable(self._line(event), message, Message("Keep one of them."))
            node = self._read_node(next(self.events), depth + 1)
            entries[name] = Entry(key, node, self._line(event))
            event = next(self.events)
        return entries, event

    def _read_node(self, event: Any, depth: int) -> Node:
        """Return the value that starts with this event."""
        start = self._offset(event.start_mark)
        if isinstance(event, yaml.AliasEvent):
            message = Message("YAML aliases (`*name`) are not expanded.")
            raise Unreadable(self._line(event), message, _QUOTE_HINT)
        if isinstance(event, yaml.ScalarEvent):
            written = self.text[start : self._offset(event.end_mark)]
            return Node(event.value, start, start + len(written.rstrip("\n ")))
        if depth > limits.NESTING:
            raise _too_deep(self._line(event))
        if isinstance(event, yaml.MappingStartEvent):
            return self._read_mapping(start, depth, in_brackets=bool(event.flow_style))
        return self._read_list(start, depth, in_brackets=bool(event.flow_style))

    def _read_mapping(self, start: int, depth: int, in_brackets: bool) -> Node:
        entries, end_event = self._read_entries(depth)
        if in_brackets:
            end = self._offset(end_event.end_mark)
        else:
            end = max((entry.node.end for entry in entries.values()), default=start)
        values = {key: entry.node.value for key, entry in entries.items()}
        return Node(values, start, end)

    def _read_list(self, start: int, depth: int, in_brackets: bool) -> Node:
        items = []
        event = next(self.events)
        while not isinstance(event, yaml.SequenceEndEvent):
            items.append(self._read_node(event, depth + 1))
            event = next(self.events)
        values = [item.value for item in items]
        if in_brackets:
            return Node(values, start, self._offset(event.end_mark))
        return Node(values, start, items[-1].end, tuple(items))

    def _offset(self, mark: Any) -> int:
        return int(self.line_starts[mark.line] + mark.column)

    def _line(self, event: Any) -> int:
        return int(self.first_line + event.start_mark.line)
