"""The ways of finding symbols that several languages share."""

import re
from collections.abc import Callable, Collection
from typing import Literal, NamedTuple

from tree_sitter import Node

from teamlore.citations.nodes import field, is_comment, named_children, text
from teamlore.citations.tokens import MEMBER_MARK

# A declaration is of something that is defined elsewhere. A scope and a namespace are no symbols,
# and only prefix the names inside them. A symbol's short name leaves its namespaces out.
DefinitionKind = Literal["function", "type", "value", "declaration", "scope", "namespace"]

# The innermost `<...>` after a name.
_TYPE_ARGUMENTS = re.compile(r"(?<=\w)<[^<>]*>")


class Definition(NamedTuple):
    """A name, and the code that defines it, which runs from the node `first` to `last`."""

    name: str
    kind: DefinitionKind
    first: Node
    last: Node


# Returns what a node defines, given the node and whether it stands inside a function.
Definer = Callable[[Node, bool], list[Definition]]


def by_name(kind: DefinitionKind, attribute_types: Collection[str] = ()) -> Definer:
    """Return a definer for a node with a `name` field. A function's local values are no symbols."""

    def define(node: Node, in_function: bool) -> list[Definition]:
        name = text(field(node, "name"))
        if not name or (in_function and kind == "value"):
            return []
        return [Definition(name, kind, first_attribute(node, attribute_types), node)]

    return define


def enumerator(node: Node, in_function: bool) -> list[Definition]:
    """Define a member of an enumeration.

    One with no value of its own counts on from those before it, so they are part of it.
    """
    first = node
    if node.parent and not field(node, "value"):
        first = named_children(node.parent)[0]
    name = text(field(node, "name") or node)
    return [Definition(name, "value", first, node)]


def first_attribute(node: Node, attribute_types: Collection[str]) -> Node:
    """Return the first attribute or directive that stands above a node, or else the node itself."""
    first = node
    above = node.prev_named_sibling
    while above:
        is_directive = above.type.endswith("comment") and not is_comment(above)
        if above.type in attribute_types or is_directive:
            first = above
        elif not is_comment(above):
            break
        above = above.prev_named_sibling
    return first


def dotted(name: str) -> str:
    """Return a name in our notation: `Stack<T>::push` and `Stack#push` become `Stack.push`."""
    # In `operator<=>`, the angle brackets are the name.
    while "operator" not in name and _TYPE_ARGUMENTS.search(name):
        name = _TYPE_ARGUMENTS.sub("", name)
    name = "".join(name.split())
    return MEMBER_MARK.sub(".", name).strip(".")
