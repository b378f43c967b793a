"""Small questions about a node of a tree-sitter syntax tree."""

from collections.abc import Collection

from tree_sitter import Node

# These look like comments, but change what the program does.
_DIRECTIVES = ("#!", "//go:", "# frozen_string_literal:")
_LINE_LAYOUT = ("line_continuation", "\n")


def text(node: Node | None) -> str:
    """Return a node's source text, or an empty string if there is no node."""
    if node is None:
        return ""
    return (node.text or b"").decode(errors="replace")


def field(node: Node, name: str) -> Node | None:
    """Return the child that has this role in the grammar, such as `name` or `body`."""
    return node.child_by_field_name(name)


def parent_type(node: Node) -> str:
    if node.parent is None:
        return ""
    return node.parent.type


def is_comment(node: Node) -> bool:
    return node.type.endswith("comment") and not text(node).startswith(_DIRECTIVES)


def children(node: Node) -> list[Node]:
    """Return the children that are code: no comments, no line layout, and nothing empty."""
    return [
        child
        for child in node.children
        if child.type not in _LINE_LAYOUT
        and child.end_byte > child.start_byte
        and not is_comment(child)
    ]


def named_children(node: Node) -> list[Node]:
    """Return the children that are code, without keywords and punctuation."""
    return [child for child in children(node) if child.is_named]


def outermost(node: Node, wrapper_types: Collection[str]) -> Node:
    """Return the outermost of the wrappers directly around a node, or else the node itself."""
    while node.parent and node.parent.type in wrapper_types:
        node = node.parent
    return node
