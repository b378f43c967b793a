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

Value: TypeAlias = "str | list[Value] | dict[str, Value]"

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_OPENING = re.compile(r"(?:\s*<!--.*-->(?=[^\S\n]*\n))*\s*?^---+[ \t]*\n", re.M)
_CLOSING = re.compile(r"^(?:---+|\.\.\.)[ \t]*(?:\n|\Z)", re.M)
_STARTS_WITH_KEY = re.compile(
    r"(?:[ \t]*(?:#.*)?\n)*+[ \t]*[\"'{]{0,2}\w[\w-]*(?: \w+)?[\"']? ?[:：]"
)
_NOT_YAML = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_PROSE_KEYS = ("title", "description", "applies_when")
_QUOTE_HINT = 'Put the value in double quotes if it has `: ` or starts with a sign, as in title: "Fix: cache".'


@dataclass(frozen=True)
class Node:
    """A value and its offsets in the file. `items` is set for a list written one item to a line."""

    value: Value
    start: int
    end: int
    items: tuple["Node", ...] = ()


@dataclass(frozen=True)
class Entry:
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
    """Keys that a layout keeps in some other form."""
    entries = {
        key: Entry(Node(key, 0, 0), Node(value, 0, 0), line) for key, value in values.items()
    }
    return FrontMatter(entries, None, body_start)


def plain_key(key: str) -> str:
    """`Stale-After`, `staleAfter` and `stale after` are all `stale_after`."""
    return re.sub(r"[- ]+|(?<=[a-z])(?=[A-Z][a-z])", "_", key.strip()).lower()


def parse(text: str) -> FrontMatter:
    opening = _OPENING.match(text)
    if not opening:
        if re.match(r"\+\+\+[ \t]*\n\s*\w+ *=", text):
            raise Unreadable(
                1, "The front matter is TOML.", "Write it as YAML between two `---` lines."
            )
        return FrontMatter()
    closing = _CLOSING.search(text, opening.end())
    block = text[opening.end() : closing.start() if closing else None]
    if not _STARTS_WITH_KEY.match(block) and (
        not closing or re.search(r"(?m)^[ \t]*[^#\s]", block)
    ):
        return FrontMatter()  # A horizontal rule, not a fence.
    first_line = text.count("\n", 0, opening.end()) + 1
    if not closing:
        raise Unreadable(
            first_line - 1, "The front matter is never closed.", "End it with a `---` line."
        )
    entries = _Reader(text, block, opening.end(), first_line).entries()
    return FrontMatter(entries, closing.start(), closing.end())


def _too_deep(line: int) -> Unreadable:
    return Unreadable(
        line, f"The front matter is nested more than {limits.NESTING} deep.", "Flatten it."
    )


class _Reader:
    def __init__(self, text: str, block: str, offset: int, first_line: int) -> None:
        self.text = text
        self.block = block
        self.first_line = first_line
        self.line_starts = [offset] + [offset + found.end() for found in re.finditer("\n", block)]
        self.events: Iterator[Any] = yaml.parse(block, Loader=_LOADER)

    def entries(self) -> dict[str, Entry]:
        if found := _NOT_YAML.search(self.block):
            line = self.first_line + self.block.count("\n", 0, found.start())
            message = f"The front matter holds the invisible character U+{ord(found[0]):04X}."
            raise Unreadable(line, message, "Remove it.")
        try:
            entries = {}
            for event in self.events:
                if isinstance(event, yaml.MappingStartEvent):
                    entries = self._mapping(1)[0]
                elif isinstance(event, yaml.NodeEvent):
                    hint = "Put a space after each colon, as in `title: Use uv`."
                    raise Unreadable(
                        self._line(event), "The front matter has no `key: value` lines.", hint
                    )
        except yaml.MarkedYAMLError as error:
            # A quote or bracket left open is only noticed later; the place to mend is where it opened.
            opened = re.search("flow|quoted|simple key", error.context or "")
            mark = (error.context_mark if opened else None) or error.problem_mark
            line = mark.line if mark else 0
            if "nesting depth" in (error.problem or ""):
                raise _too_deep(
                    self.first_line + line
                ) from None  # libyaml looks ahead, and has a limit of its own.
            hint = "Indent with spaces." if "\t" in self.block.split("\n")[line] else _QUOTE_HINT
            message = f"The front matter is not valid YAML: {error.problem}."
            raise Unreadable(self.first_line + line, message, hint) from None
        return {key: self._as_meant(key, entry) for key, entry in entries.items()}

    def _as_meant(self, key: str, entry: Entry) -> Entry:
        node = entry.node
        written = self.text[node.start : node.end]
        if written != node.value:
            return entry
        if key in _PROSE_KEYS and (
            rest := re.compile(r" *#(?:[^\s#]| \d).*").match(self.text, node.end)
        ):
            # YAML would cut `issue #12 again` down to `issue`.
            whole = Node((written + rest[0]).strip(), node.start, rest.end())
            return Entry(entry.key, whole, entry.line, hash_was_text=True)
        if (
            key == "tags"
            and not written
            and (rest := re.compile(r" +(#[^\s#].*)").match(self.text, node.end))
        ):
            return Entry(entry.key, Node(rest[1], *rest.span(1)), entry.line, hash_was_text=True)
        if key != "title" and written.lower() in ("~", "null"):
            return Entry(entry.key, Node("", node.start, node.end), entry.line)
        return entry

    def _node(self, event: Any, depth: int) -> Node:
        start = self._offset(event.start_mark)
        if isinstance(event, yaml.AliasEvent):
            raise Unreadable(
                self._line(event), "YAML aliases (`*name`) are not expanded.", _QUOTE_HINT
            )
        if isinstance(event, yaml.ScalarEvent):
            written = self.text[start : self._offset(event.end_mark)]
            return Node(event.value, start, start + len(written.rstrip("\n ")))
        if depth > limits.NESTING:
            raise _too_deep(self._line(event))
        if isinstance(event, yaml.MappingStartEvent):
            entries, last = self._mapping(depth)
            ends = [entry.node.end for entry in entries.values()]
            end = self._offset(last.end_mark) if event.flow_style else max(ends, default=start)
            return Node({key: entry.node.value for key, entry in entries.items()}, start, end)
        items = []
        while not isinstance(last := next(self.events), yaml.SequenceEndEvent):
            items.append(self._node(last, depth + 1))
        values = [item.value for item in items]
        if event.flow_style:
            return Node(values, start, self._offset(last.end_mark))
        return Node(values, start, items[-1].end, tuple(items))

    def _mapping(self, depth: int) -> tuple[dict[str, Entry], Any]:
        entries: dict[str, Entry] = {}
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            key = self._node(event, depth + 1)
            name = plain_key(str(key.value))
            if name in entries:
                message = f"`{key.value}` is set twice; the first is on line {entries[name].line}."
                raise Unreadable(self._line(event), message, "Keep one of them.")
            entries[name] = Entry(key, self._node(next(self.events), depth + 1), self._line(event))
        return entries, event

    def _offset(self, mark: Any) -> int:
        return int(self.line_starts[mark.line] + mark.column)

    def _line(self, event: Any) -> int:
        return int(self.first_line + event.start_mark.line)
