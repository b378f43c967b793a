"""Turns a block of YAML into the entries of a front matter.

It works on the parser's events, so `no` and `3.10` stay text, aliases are never expanded,
and nesting is cut off before it costs anything.
"""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from teamlore.markdown.frontmatter import Entry, Node, plain_key
from teamlore.model import limits
from teamlore.model.errors import Unreadable
from teamlore.model.messages import Message

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_QUOTE_HINT = Message(
    "Put the value in double quotes if it has `: ` or starts with a sign,"
    ' as in title: "Fix: cache".'
)


def _too_deep(line: int) -> Unreadable:
    message = Message("The front matter is nested more than {limit} deep.", limit=limits.NESTING)
    return Unreadable(line, message, Message("Flatten it."))


class Reader:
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
