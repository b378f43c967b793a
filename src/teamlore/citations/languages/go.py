"""Go."""

import re

from tree_sitter import Node

from teamlore.citations import rules
from teamlore.citations.rules import Definer, Definition, Rule, field, named, text

_LISTS = "source_file statement_list field_declaration_list interface_type import_spec_list var_spec_list const_declaration"
_CONTROL = ("if_statement", "for_statement", "expression_switch_statement")


def _method(node: Node, in_function: bool) -> list[Definition]:
    receiver = re.search(r"(\w+)\s*(?:\[.*\])?[\s,]*\)$", text(field(node, "receiver")))
    return [
        Definition(
            f"{receiver[1] if receiver else ''}.{text(field(node, 'name'))}", "function", node, node
        )
    ]


def _values(node: Node, in_function: bool) -> list[Definition]:
    group = node.parent or node
    # A constant that counts with iota, or repeats the one above, depends on all that stand before it.
    counted = node.type == "const_spec" and (
        not field(node, "value") or "iota" in text(field(node, "value"))
    )
    first = named(group)[0] if counted else node
    directive = rules.first_of(group, ()) if group.type == "var_declaration" else group
    first = first if directive == group else directive
    names = (
        []
        if in_function
        else [name for name in node.children_by_field_name("name") if name.is_named]
    )
    return [Definition(text(name), "value", first, node) for name in names]


RULES: dict[str, Rule] = {
    **dict.fromkeys(_LISTS.split(), rules.statements(";")),
    **dict.fromkeys(
        ("interpreted_string_literal", "raw_string_literal", "rune_literal"), rules.verbatim
    ),
    **dict.fromkeys(("int_literal", "float_literal"), rules.number),
    "parenthesized_expression": lambda node: (
        named(node) if rules.parent_type(node) in _CONTROL else rules.code(node)
    ),
}
DEFINITIONS: dict[str, Definer] = {
    "function_declaration": rules.by_name("function"),
    "method_declaration": _method,
    "method_elem": rules.by_name("function"),
    **dict.fromkeys(("type_spec", "type_alias"), rules.by_name("type")),
    **dict.fromkeys(("const_spec", "var_spec", "field_declaration"), _values),
}
