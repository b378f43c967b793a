"""Rust."""

import re

from tree_sitter import Node

from teamlore.citations import definitions, nodes, rules
from teamlore.citations.definitions import Definer, Definition
from teamlore.citations.nodes import children, field, named_children, text
from teamlore.citations.rules import Item, Rule

_ATTRIBUTES = ("attribute_item",)
_FUNCTIONS = ("function_item", "function_signature_item")
_TYPES = (
    "struct_item",
    "enum_item",
    "union_item",
    "trait_item",
    "type_item",
    "mod_item",
    "macro_definition",
)
_VALUES = ("const_item", "static_item", "field_declaration", "enum_variant", "associated_type")
_JUMPS = ("return_expression", "break_expression", "continue_expression")

_JUMP_KEYWORD = re.compile(r"(return|break|continue)\b")
# What stands before the arguments of a function or a macro.
_CALLED = re.compile(r"\w+|!")
# A backslash at the end of a line, and the margin of the next.
_STRING_CONTINUATION = re.compile(r"(?<!\\)\\\n\s*")
_LIFETIME = re.compile(r"'\w+")


def _tuple(node: Node) -> list[Node]:
    """Keep the comma of `(a,)`, unless those are the arguments of a macro or of a call in one."""
    parts = children(node)
    types = [part.type for part in parts]
    has_one_element = types.count(",") == 1 and types[-2] == "," and types[0] == "("
    is_call = node.type == "token_tree" and _CALLED.fullmatch(text(node.prev_sibling))
    if has_one_element and not is_call:
        return parts
    return rules.default(node)


def _block(node: Node) -> list[Node]:
    """Drop the braces around a lone expression in a match arm or a closure.

    rustfmt adds and removes them.
    """
    statements = named_children(node)
    if len(statements) == 1 and nodes.parent_type(node) in ("match_arm", "closure_expression"):
        written = text(statements[0])
        if not written.endswith(";") or _JUMP_KEYWORD.match(written):
            return statements
    return children(node)


def _statement(node: Node) -> list[Node]:
    """Drop the semicolon after `return`, `break` or `continue`. rustfmt adds it when it wraps."""
    parts = children(node)
    if parts[0].type in _JUMPS:
        return parts[:1]
    return parts


def _match_arm(node: Node) -> list[Item]:
    """End every arm with a comma, which is optional after a block."""
    return [*rules.default(node), rules.token_after(node, ",")]


def _string(node: Node) -> list[Item]:
    return [rules.token_for(node, _STRING_CONTINUATION.sub("", text(node)))]


def _define_impl_scope(node: Node, in_function: bool) -> list[Definition]:
    """Put what an `impl` holds under its type's bare name: `Stack` for `&'a my::Stack<T>`."""
    written = _LIFETIME.sub("", text(field(node, "type")))
    without_arguments = written.partition("<")[0]
    words = re.findall(r"\w+", without_arguments)
    name = words[-1] if words else ""
    return [Definition(name, "scope", node, node)]


RULES: dict[str, Rule] = {
    "tuple_expression": _tuple,
    "tuple_type": _tuple,
    "tuple_pattern": _tuple,
    "token_tree": _tuple,
    "raw_string_literal": rules.verbatim,
    "char_literal": rules.verbatim,
    "string_literal": _string,
    "block": _block,
    "expression_statement": _statement,
    "match_arm": _match_arm,
}
DEFINITIONS: dict[str, Definer] = {
    **dict.fromkeys(_FUNCTIONS, definitions.by_name("function", _ATTRIBUTES)),
    **dict.fromkeys(_TYPES, definitions.by_name("type", _ATTRIBUTES)),
    **dict.fromkeys(_VALUES, definitions.by_name("value", _ATTRIBUTES)),
    "impl_item": _define_impl_scope,
}
