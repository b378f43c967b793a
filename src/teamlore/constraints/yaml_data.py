"""Tokens for YAML. They stand for the data, whichever of YAML's styles spells it."""

import re
from dataclasses import dataclass
from typing import Any

import yaml

from teamlore.constraints import lexer
from teamlore.constraints.tokens import DEDENT, INDENT, QUOTE, Token, end

# Data that nests deeper is read line by line instead.
_DEEPEST_NESTING = 100
# In workflows and containers, the values of these keys are commands.
_SCRIPT_KEYS = frozenset(
    ("run", "script", "before_script", "after_script", "command", "commands", "cmd", "cmds")
) | frozenset(("args", "entry", "entrypoint", "shell", "if"))
# A name, a path, a version or an expression. Any other value is a text.
_NOT_A_TEXT = re.compile(r"[\w./@:+~*=-]*|\$\{\{[^{}]*\}\}")


@dataclass
class _Collection:
    """A sequence or a mapping that is still open. `key` is the one that is being filled."""

    is_mapping: bool
    key: str
    awaits_a_key: bool = True


def tokens(text: str) -> list[Token]:
    """Return the tokens of the data, or of the lines if the file is a template or broken."""
    reader = _Reader()
    # The parser would count these as line breaks, and no editor does.
    text = re.sub("[\x85\u2028\u2029]", " ", text)
    try:
        for event in yaml.parse(text, Loader=yaml.CBaseLoader):
            reader.read(event)
            if len(reader.open_collections) > _DEEPEST_NESTING:
                return unquoted(lexer.tokens(text, "yaml"))
    except yaml.YAMLError:
        return unquoted(lexer.tokens(text, "yaml"))
    return reader.tokens


def unquoted(lexed: list[Token]) -> list[Token]:
    """Replace each string with its words, since YAML's quotes are only a style."""
    found = []
    for token in lexed:
        if token.text.startswith(QUOTE):
            found += _words(token.text.removeprefix(QUOTE), token.line)
        else:
            found.append(token)
    return found


def _words(value: str, line: int) -> list[Token]:
    is_quoted = not _NOT_A_TEXT.fullmatch(value)
    plain = re.sub(r"""["'#\s]+""", " ", value)
    words = lexer.tokens(plain, "yaml", line)
    return [word._replace(is_quoted=is_quoted) for word in words]


class _Reader:
    """Collects tokens from the parser's events."""

    def __init__(self) -> None:
        self.tokens: list[Token] = []
        self.open_collections = [_Collection(is_mapping=False, key="")]

    def read(self, event: Any) -> None:
        line = event.start_mark.line + 1
        parent = self.open_collections[-1]
        if isinstance(event, yaml.CollectionEndEvent):
            self.open_collections.pop()
            self.tokens.append(Token(DEDENT, line, is_optional=True))
            self._end_an_entry(line)
        elif isinstance(event, yaml.ScalarEvent) and parent.is_mapping and parent.awaits_a_key:
            parent.key = event.value
            parent.awaits_a_key = False
            self.tokens += [*_words(event.value, line), Token(":", line)]
        elif isinstance(event, yaml.NodeEvent):
            if not parent.is_mapping:
                self.tokens.append(Token("-", line, is_optional=True))
            self._read_a_value(event, parent.key, line)

    def _read_a_value(self, event: Any, key: str, line: int) -> None:
        if isinstance(event, yaml.CollectionStartEvent):
            is_mapping = isinstance(event, yaml.MappingStartEvent)
            self.open_collections.append(_Collection(is_mapping, key))
            self.tokens += [Token(INDENT, line, is_optional=True), end(line)]
            return
        if isinstance(event, yaml.AliasEvent):
            self.tokens += _words(f"*{event.anchor}", line)
        elif key in _SCRIPT_KEYS:
            if event.style in ("|", ">"):
                line += 1
            script = unquoted(lexer.tokens(event.value, "bash", line))
            self.tokens += [Token(INDENT, line, is_optional=True), *script]
            self.tokens.append(Token(DEDENT, line, is_optional=True))
        else:
            self.tokens += _words(event.value, line)
        self._end_an_entry(line)

    def _end_an_entry(self, line: int) -> None:
        self.open_collections[-1].awaits_a_key = True
        self.tokens.append(end(line))
