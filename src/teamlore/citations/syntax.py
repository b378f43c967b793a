"""Parses code with tree-sitter, and walks the tree for its tokens and its symbols."""

import functools
import importlib
from typing import Protocol, cast

import tree_sitter
from tree_sitter import Node

from teamlore.citations import rules
from teamlore.citations.rules import Definer, Definition, Item, Rule
from teamlore.citations.tokens import Symbol, Token, new_line

# Our module, the grammar's package, and its function.
_GRAMMARS = {
    "javascript": ("javascript", "javascript", "language"),
    "typescript": ("javascript", "typescript", "language_typescript"),
    "tsx": ("javascript", "typescript", "language_tsx"),
    "cpp": ("c", "cpp", "language"),
    "csharp": ("java", "c_sharp", "language"),
}


class Language(Protocol):
    """A module may also have `prepared(data)`, which mends what its grammar misreads and keeps every offset."""

    RULES: dict[str, Rule]
    DEFINITIONS: dict[str, Definer]


@functools.cache
def _load(name: str) -> tuple[tree_sitter.Language, Language]:
    ours, package, function = _GRAMMARS.get(name, (name, name, "language"))
    grammar = getattr(importlib.import_module(f"tree_sitter_{package}"), function)()
    return tree_sitter.Language(grammar), cast(
        Language, importlib.import_module(f"teamlore.citations.languages.{ours}")
    )


class Syntax:
    def __init__(self, language: str, data: bytes) -> None:
        grammar, self.language = _load(language)
        prepared = getattr(self.language, "prepared", None)
        self.root = (
            tree_sitter.Parser(grammar).parse(prepared(data) if prepared else data).root_node
        )

    def tokens(self) -> list[Token]:
        found: list[Token] = []
        waiting: list[Item] = [self.root]
        depth = 0
        while waiting:
            item = waiting.pop()
            if isinstance(item, Token):
                if item.text == rules.STATEMENT:
                    found.append(new_line(depth, item.start))
                elif item.text in (rules.INDENT, rules.DEDENT):
                    depth += 1 if item.text == rules.INDENT else -1
                else:
                    found.append(item)
            elif item.is_named and item.type in self.language.RULES:
                waiting += reversed(self.language.RULES[item.type](item))
            elif item.child_count:
                waiting += reversed(rules.plain(item))
            elif (
                word := "".join(rules.text(item).split())
                if item.type[0] == "#"
                else rules.text(item)
            ):
                found.append(rules.token(item, word))
        return found

    def symbols(self) -> list[Symbol]:
        groups: dict[tuple[str, str], list[Definition]] = {}
        waiting: list[tuple[Node, str, str, bool]] = [(self.root, "", "", False)]
        while waiting:
            node, scope, local, in_function = waiting.pop()
            define = self.language.DEFINITIONS.get(node.type)
            definitions = define(node, in_function) if define else []
            for definition in definitions:
                if definition.name and definition.kind not in ("scope", "namespace"):
                    name = rules.dotted(definition.name)
                    groups.setdefault(
                        (scope + name, local + name.removeprefix("self.")), []
                    ).append(definition)
            for definition in definitions[:1]:
                name = rules.dotted(definition.name) + "." if definition.name else ""
                scope, local = scope + name, local + name * (definition.kind != "namespace")
                in_function = definition.kind == "function" or (
                    in_function and definition.kind != "type"
                )
            inner = [child for child in reversed(node.named_children) if child.named_child_count]
            waiting += [(child, scope, local, in_function) for child in inner]
        return [_symbol(*names, group) for names, group in groups.items()]

    def is_broken_around(self, word: str) -> bool:
        """Whether the word stands in a stretch that did not parse, where a definition could be hiding."""
        waiting = [self.root]
        while waiting:
            node = waiting.pop()
            if node.is_error and word in rules.text(node):
                return True
            waiting += [child for child in node.children if child.has_error]
        return False


def _symbol(name: str, local: str, group: list[Definition]) -> Symbol:
    """A prototype counts only where it stands alone, or gives default arguments."""
    is_declaration = all(definition.kind == "declaration" for definition in group)
    group = [
        d for d in group if is_declaration or d.kind != "declaration" or "=" in rules.text(d.last)
    ]
    spans = dict.fromkeys(
        (definition.first.start_byte, definition.last.end_byte) for definition in group
    )
    return Symbol(name, local, tuple(spans), is_declaration)
