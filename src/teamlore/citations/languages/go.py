"""Go."""

import re

from tree_sitter import Node

from teamlore.citations import definitions, nodes, rules
from teamlore.citations.definitions import Definer, Definition
from teamlore.citations.nodes import children, field, named_children, text
from teamlore.citations.rules import Rule

_CONTROL_STATEMENTS = ("if_statement", "for_statement", "expression_switch_statement")
# The `Stack` of `(s *Stack[T])`.
_RECEIVER_TYPE = re.compile(r"(\w+)\s*(?:\[.*\])?[\s,]*\)$")


def _parentheses(node: Node) -> list[Node]:
    """Drop the brackets around a condition, as gofmt does."""
    if nodes.parent_type(node) in _CONTROL_STATEMENTS:
        return named_children(node)
    return children(node)


def _define_method(node: Node, in_function: bool) -> list[Definition]:
    """Define a method under its receiver's type, as `Stack.Push`."""
    name = text(field(node, "name"))
    receiver = _RECEIVER_TYPE.search(text(field(node, "receiver")))
    owner = receiver[1] if receiver else ""
    return [Definition(f"{owner}.{name}", "function", node, node)]


def _define_values(node: Node, in_function: bool) -> list[Definition]:
    """Define each name of a line of constants, variables or fields."""
    if in_function:
        return []
    first = _start_of_value(node)
    names = [name for name in node.children_by_field_name("name") if name.is_named]
    return [Definition(text(name), "value", first, node) for name in names]


def _start_of_value(node: Node) -> Node:
    """Return the first node on which a value depends."""
    group = node.parent or node
    if group.type == "var_declaration":
        # A directive such as `//go:embed` gives the variable its value.
        directive = definitions.first_attribute(group, ())
        if directive != group:
            return directive
    if node.type == "const_spec":
        # A constant that counts with iota, or repeats the one above, depends on all before it.
        value = field(node, "value")
        if value is None or "iota" in text(value):
            return named_children(group)[0]
    return node


RULES: dict[str, Rule] = {
    "source_file": rules.statements,
    "statement_list": rules.statements,
    "field_declaration_list": rules.statements,
    "interface_type": rules.statements,
    "import_spec_list": rules.statements,
    "var_spec_list": rules.statements,
    "const_declaration": rules.statements,
    "interpreted_string_literal": rules.verbatim,
    "raw_string_literal": rules.verbatim,
    "rune_literal": rules.verbatim,
    "int_literal": rules.number,
    "float_literal": rules.number,
    "parenthesized_expression": _parentheses,
}
DEFINITIONS: dict[str, Definer] = {
    "function_declaration": definitions.by_name("function"),
    "method_declaration": _define_method,
    "method_elem": definitions.by_name("function"),
    "type_spec": definitions.by_name("type"),
    "type_alias": definitions.by_name("type"),
    "const_spec": _define_values,
    "var_spec": _define_values,
    "field_declaration": _define_values,
}
