"""What the languages' modules are built from.

A rule turns one node of the syntax tree into the nodes and tokens that stand for it.
Rules go by node names, so a grammar that renames one may change fingerprints. test_stability.py would notice.
"""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from tree_sitter import Node

from teamlore.citations.tokens import Token

Item = Node | Token
Rule = Callable[[Node], Sequence[Item]]
INDENT, DEDENT, STATEMENT = "\0indent", "\0dedent", "\0statement"
_CLOSERS = (")", "]", "}", ">")
_DIRECTIVES = ("#!", "//go:", "# frozen_string_literal:")


class Definition(NamedTuple):
    """`kind` is `function`, `type`, `value`, `declaration` (of something defined elsewhere), `scope` or `namespace`."""

    name: str
    kind: str
    first: Node
    last: Node


Definer = Callable[[Node, bool], list[Definition]]


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field(node: Node, name: str) -> Node | None:
    return node.child_by_field_name(name)


def parent_type(node: Node) -> str:
    return node.parent.type if node.parent else ""


def token(node: Node, value: str) -> Token:
    return Token(value, node.start_byte, node.end_byte)


def before(node: Node, value: str) -> Token:
    return Token(value, node.start_byte, node.start_byte + 1)


def after(node: Node, value: str) -> Token:
    # Some grammars let a node run on over trailing comments and line breaks.
    while (inner := code(node)) and node.child_count > 1 and inner[-1].child_count:
        node = inner[-1]
    node = inner[-1] if inner else node
    end = node.end_byte - (len(raw := node.text or b"") - len(raw.rstrip()))
    return Token(value, end - 1, end)


def is_comment(node: Node) -> bool:
    return node.type.endswith("comment") and not text(node).startswith(_DIRECTIVES)


def code(node: Node) -> list[Node]:
    """The children, without comments and line layout."""
    return [
        child
        for child in node.children
        if child.type not in ("line_continuation", "\n")
        and child.end_byte > child.start_byte
        and not is_comment(child)
    ]


def named(node: Node) -> list[Node]:
    return [child for child in code(node) if child.is_named]


def plain(node: Node) -> list[Node]:
    """The default rule: the children, without a trailing comma. In `[a,,]` the comma is a hole, and stays."""
    children = code(node)
    last = len(children) - (2 if children and children[-1].type in _CLOSERS else 1)
    if last > 0 and children[last].type == "," and children[last - 1].type not in (",", "["):
        del children[last]
    return children


def verbatim(node: Node) -> list[Item]:
    return [token(node, text(node))]


def bracketed(node: Node, items: Sequence[Item] | None = None) -> list[Item]:
    """Brackets around an operation, so that precedence survives when the source's own are dropped."""
    return [before(node, "("), *(plain(node) if items is None else items), after(node, ")")]


def without(*marks: str) -> Rule:
    return lambda node: [
        child for child in plain(node) if child.is_named or child.type not in marks
    ]


def statements(*separators: str) -> Rule:
    """Ends each statement the same way, whether the source used a separator or a line break."""

    def rule(node: Node) -> list[Item]:
        items: list[Item] = []
        for child in code(node):
            if child.is_named and child.type != "empty_statement":
                items += [child, after(child, ";")]
            elif not child.is_named and child.type not in separators:
                items.append(child)
        return items

    return rule


def number(node: Node) -> list[Item]:
    written = text(node).lower()
    if found := re.fullmatch(r"(\d*)\.(\d*?)0*((?:e[-+]?\d+)?[a-z]?)", written):
        written = f"{found[1] or 0}.{found[2]}{found[3]}"
    return [token(node, written if written.startswith("0x") else written.replace("e+", "e"))]


def unquoted(content: str) -> str:
    """A string's content with the escapes that depend on its quotes, or on wrapping, taken out."""

    def normal(escape: re.Match[str]) -> str:
        return (
            ""
            if escape[1] == "\n"
            else escape[1]
            if escape[1] in "'\""
            else f"\\{escape[1][0]}{escape[1][1:].lower()}"
        )

    return (
        re.sub(r"(?s)\\([xuU][0-9a-fA-F]{2,8}|.)", normal, content) if "\\" in content else content
    )


def by_name(kind: str, attributes: Collection[str] = ()) -> Definer:
    """For a node with a `name` field. `attributes` are the siblings above it that belong to it."""

    def define(node: Node, in_function: bool) -> list[Definition]:
        name = text(field(node, "name"))
        if not name or (in_function and kind == "value"):
            return []
        return [Definition(name, kind, first_of(node, attributes), node)]

    return define


def enumerator(node: Node, in_function: bool) -> list[Definition]:
    """A member with no value of its own counts on from those before it, so they are part of it."""
    first = named(node.parent)[0] if node.parent and not field(node, "value") else node
    return [Definition(text(field(node, "name") or node), "value", first, node)]


def first_of(node: Node, attributes: Collection[str]) -> Node:
    first, above = node, node.prev_named_sibling
    while above and (above.type in attributes or above.type.endswith("comment")):
        first = above if above.type in attributes or not is_comment(above) else first
        above = above.prev_named_sibling
    return first


def widened(node: Node, wrappers: Collection[str]) -> Node:
    while node.parent and node.parent.type in wrappers:
        node = node.parent
    return node


def dotted(name: str) -> str:
    """`Stack<T>::push` and `Stack#push` are `Stack.push`."""
    while "operator" not in name and (simpler := re.sub(r"(?<=\w)<[^<>]*>", "", name)) != name:
        name = simpler
    return re.sub(r"::|(?<=\w)#", ".", "".join(name.split())).strip(".")
