"""Parses code with tree-sitter, and walks the tree for its tokens and its symbols.

Each walk keeps its own stack, since a long expression is deeper than Python lets calls nest.
"""

import functools
import importlib
from typing import NamedTuple, Protocol, cast

import tree_sitter
from tree_sitter import Node

from teamlore.citations import nodes, rules
from teamlore.citations.definitions import Definer, Definition, dotted
from teamlore.citations.rules import Item, Rule
from teamlore.citations.tokens import Symbol, Token, new_line


class Language(Protocol):
    """A module in `languages/`. Both of its tables go by node type.

    It may also have a function `prepare(data)`, which mends what its grammar misreads and keeps
    every offset.
    """

    RULES: dict[str, Rule]
    DEFINITIONS: dict[str, Definer]


class _Grammar(NamedTuple):
    """Where a language comes from: our module, and the package and function of its grammar."""

    module: str
    package: str
    function: str = "language"


_GRAMMARS = {
    "c": _Grammar("c", "tree_sitter_c"),
    "cpp": _Grammar("c", "tree_sitter_cpp"),
    "csharp": _Grammar("java", "tree_sitter_c_sharp"),
    "go": _Grammar("go", "tree_sitter_go"),
    "java": _Grammar("java", "tree_sitter_java"),
    "javascript": _Grammar("javascript", "tree_sitter_javascript"),
    "python": _Grammar("python", "tree_sitter_python"),
    "ruby": _Grammar("ruby", "tree_sitter_ruby"),
    "rust": _Grammar("rust", "tree_sitter_rust"),
    "tsx": _Grammar("javascript", "tree_sitter_typescript", "language_tsx"),
    "typescript": _Grammar("javascript", "tree_sitter_typescript", "language_typescript"),
}


class _Scope(NamedTuple):
    """Where a node stands. The prefixes go before the full and short names that it defines."""

    prefix: str = ""
    short_prefix: str = ""
    in_function: bool = False

    def enter(self, definition: Definition) -> "_Scope":
        """Return the scope of what stands inside a definition."""
        prefix, short_prefix, in_function = self
        if definition.name:
            step = dotted(definition.name) + "."
            prefix += step
            if definition.kind != "namespace":
                short_prefix += step
        if definition.kind == "function":
            in_function = True
        elif definition.kind == "type":
            in_function = False
        return _Scope(prefix, short_prefix, in_function)

    def names_for(self, definition: Definition) -> tuple[str, str]:
        """Return the full and the short name of a definition that stands here."""
        name = dotted(definition.name)
        # Only the full name of a Ruby class method has `self.`.
        return self.prefix + name, self.short_prefix + name.removeprefix("self.")


class Syntax:
    """A parsed file."""

    def __init__(self, language: str, data: bytes) -> None:
        grammar, self._language = _load(language)
        prepare = getattr(self._language, "prepare", None)
        if prepare:
            data = prepare(data)
        self.root = tree_sitter.Parser(grammar).parse(data).root_node

    def tokens(self) -> list[Token]:
        """Apply the language's rules from the root down, until only tokens are left."""
        language_rules = self._language.RULES
        tokens: list[Token] = []
        stack: list[Item] = [self.root]
        depth = 0
        while stack:
            item = stack.pop()
            if isinstance(item, Token):
                if item.text == rules.STATEMENT:
                    tokens.append(new_line(depth, item.start))
                elif item.text == rules.INDENT:
                    depth += 1
                elif item.text == rules.DEDENT:
                    depth -= 1
                else:
                    tokens.append(item)
            elif item.is_named and item.type in language_rules:
                rule = language_rules[item.type]
                stack += reversed(rule(item))
            elif item.child_count:
                stack += reversed(rules.default(item))
            elif text := _leaf_text(item):
                tokens.append(rules.token_for(item, text))
        return tokens

    def symbols(self) -> list[Symbol]:
        """Return what the file defines, in order. Definitions of one name are one symbol."""
        by_names: dict[tuple[str, str], list[Definition]] = {}
        stack = [(self.root, _Scope())]
        while stack:
            node, scope = stack.pop()
            definitions = self._definitions(node, scope)
            for definition in definitions:
                if definition.name and definition.kind not in ("scope", "namespace"):
                    by_names.setdefault(scope.names_for(definition), []).append(definition)
            if definitions:
                scope = scope.enter(definitions[0])
            for child in reversed(node.named_children):
                if child.named_child_count:
                    stack.append((child, scope))
        return [
            _symbol(name, short_name, overloads)
            for (name, short_name), overloads in by_names.items()
        ]

    def is_broken_around(self, word: str) -> bool:
        """Say whether a word is in a stretch that did not parse, where a definition could hide."""
        stack = [self.root]
        while stack:
            node = stack.pop()
            if node.is_error and word in nodes.text(node):
                return True
            stack += [child for child in node.children if child.has_error]
        return False

    def _definitions(self, node: Node, scope: _Scope) -> list[Definition]:
        define = self._language.DEFINITIONS.get(node.type)
        if define is None:
            return []
        return define(node, scope.in_function)


@functools.cache
def _load(language: str) -> tuple[tree_sitter.Language, Language]:
    """Import a language's grammar, and our module for it."""
    grammar = _GRAMMARS[language]
    package = importlib.import_module(grammar.package)
    load_grammar = getattr(package, grammar.function)
    module = importlib.import_module(f"teamlore.citations.languages.{grammar.module}")
    return tree_sitter.Language(load_grammar()), cast(Language, module)


def _leaf_text(leaf: Node) -> str:
    text = nodes.text(leaf)
    if leaf.type.startswith("#"):
        # `#  define` is `#define`.
        return "".join(text.split())
    return text


def _symbol(name: str, short_name: str, definitions: list[Definition]) -> Symbol:
    """Make one symbol of all the definitions of a name.

    A prototype counts only where it stands alone, or gives default arguments.
    """
    is_declaration = all(definition.kind == "declaration" for definition in definitions)
    spans = []
    for definition in definitions:
        if is_declaration or not _is_bare_prototype(definition):
            spans.append((definition.first.start_byte, definition.last.end_byte))
    distinct_spans = tuple(dict.fromkeys(spans))
    return Symbol(name, short_name, distinct_spans, is_declaration)


def _is_bare_prototype(definition: Definition) -> bool:
    return definition.kind == "declaration" and "=" not in nodes.text(definition.last)
