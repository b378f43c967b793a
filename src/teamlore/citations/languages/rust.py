"""Rust."""

import re

from tree_sitter import Node

from teamlore.citations import rules
from teamlore.citations.rules import Definer, Definition, Item, Rule, code, field, named, text

_ATTRIBUTES = ["attribute_item"]
_TYPES = "struct_item enum_item union_item trait_item type_item mod_item macro_definition"
_VALUES = "const_item static_item field_declaration enum_variant associated_type"


def _tuple(node: Node) -> list[Node]:
    """`(a,)` is not `(a)`, unless it is the argument list of a macro or of a call inside one."""
    children = code(node)
    is_call = node.type == "token_tree" and re.fullmatch(r"\w+|!", text(node.prev_sibling))
    has_one = [child.type for child in children].count(",") == 1 and children[-2].type == ","
    return children if has_one and children[0].type == "(" and not is_call else rules.plain(node)


def _block(node: Node) -> list[Node]:
    """rustfmt adds and removes the braces around a lone expression in a match arm or a closure."""
    inner = named(node)
    is_lone = len(inner) == 1 and (
        not text(inner[0]).endswith(";") or re.match(r"(return|break|continue)\b", text(inner[0]))
    )
    return (
        inner
        if is_lone and rules.parent_type(node) in ("match_arm", "closure_expression")
        else code(node)
    )


def _statement(node: Node) -> list[Node]:
    """rustfmt ends a `return`, `break` or `continue` with a semicolon when it wraps the block."""
    children = code(node)
    return (
        children[:1]
        if children[0].type in ("return_expression", "break_expression", "continue_expression")
        else children
    )


def _arm(node: Node) -> list[Item]:
    return [*rules.plain(node), rules.after(node, ",")]


def _string(node: Node) -> list[Item]:
    return [rules.token(node, re.sub(r"(?<!\\)\\\n\s*", "", text(node)))]


def _implementation(node: Node, in_function: bool) -> list[Definition]:
    names = re.findall(r"\w+", re.sub(r"'\w+", "", text(field(node, "type"))).partition("<")[0])
    return [Definition(names[-1] if names else "", "scope", node, node)]


RULES: dict[str, Rule] = {
    **dict.fromkeys(("tuple_expression", "tuple_type", "tuple_pattern", "token_tree"), _tuple),
    **dict.fromkeys(("raw_string_literal", "char_literal"), rules.verbatim),
    "string_literal": _string,
    "block": _block,
    "expression_statement": _statement,
    "match_arm": _arm,
}
DEFINITIONS: dict[str, Definer] = {
    **dict.fromkeys(
        ("function_item", "function_signature_item"), rules.by_name("function", _ATTRIBUTES)
    ),
    **dict.fromkeys(_TYPES.split(), rules.by_name("type", _ATTRIBUTES)),
    **dict.fromkeys(_VALUES.split(), rules.by_name("value", _ATTRIBUTES)),
    "impl_item": _implementation,
}
