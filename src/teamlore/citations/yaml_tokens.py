"""Tokens for YAML. They stand for the data, whichever of YAML's styles spells it."""

from dataclasses import dataclass
from typing import Any

import yaml

from teamlore.citations.tokens import Token, new_line

# Data that nests deeper is read line by line instead.
_DEEPEST_NESTING = 100
_SEQUENCE = "-"
_MAPPING = ":"


@dataclass
class _Collection:
    """A sequence or a mapping whose end has not been reached yet."""

    sign: str
    node_count: int = 0

    @property
    def awaits_entry(self) -> bool:
        """Whether the next node starts an entry. In a mapping, every second one is a value."""
        return self.sign == _SEQUENCE or self.node_count % 2 == 0


def tokens(text: str) -> list[Token] | None:
    """Return the tokens, or None for a template, a broken file, or data that nests too deep."""
    reader = _Reader(text)
    try:
        for event in yaml.parse(text, Loader=yaml.BaseLoader):
            reader.read(event)
            if len(reader.open_collections) > _DEEPEST_NESTING:
                return None
    except yaml.YAMLError:
        return None
    return reader.tokens


class _Reader:
    """Collects tokens from the parser's events."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.tokens: list[Token] = []
        self.open_collections: list[_Collection] = []

    def read(self, event: Any) -> None:
        start = event.start_mark.index
        written = self._text[start : event.end_mark.index]
        end = start + len(written.rstrip())
        if isinstance(event, yaml.NodeEvent):
            self._read_node(event, start, end)
        elif isinstance(event, yaml.CollectionEndEvent):
            collection = self.open_collections.pop()
            if collection.node_count == 0:
                self.tokens.append(Token(f"empty{collection.sign}", start, end))
        elif isinstance(event, yaml.DocumentStartEvent) and self.tokens:
            self.tokens.append(Token("---", start, end))

    def _read_node(self, event: yaml.NodeEvent, start: int, end: int) -> None:
        if self.open_collections:
            parent = self.open_collections[-1]
            if parent.awaits_entry:
                depth = len(self.open_collections) - 1
                self.tokens.append(new_line(depth, start))
                self.tokens.append(Token(parent.sign, start, start + 1))
            parent.node_count += 1

        tag = getattr(event, "tag", None)  # An alias has none.
        for label in (event.anchor, tag):
            if label:
                self.tokens.append(Token(f"&{label}", start, start + 1))

        if isinstance(event, yaml.MappingStartEvent):
            self.open_collections.append(_Collection(_MAPPING))
        elif isinstance(event, yaml.SequenceStartEvent):
            self.open_collections.append(_Collection(_SEQUENCE))
        elif isinstance(event, yaml.ScalarEvent) and (event.value or event.style):
            self.tokens.append(Token(_scalar_text(event), start, end))


def _scalar_text(event: yaml.ScalarEvent) -> str:
    """Return the value, marked if its quotes stop it from being a number, a flag or null."""
    value = event.value
    if event.style:
        resolvers = yaml.SafeLoader.yaml_implicit_resolvers.get(value[:1], ())
        if any(pattern.match(value) for _, pattern in resolvers):
            return f'"{value}'
    return value
