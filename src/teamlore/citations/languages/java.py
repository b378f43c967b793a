"""Java and C#, whose grammars are alike.

Annotations and attributes are part of what they stand on.
"""

import inspect

from tree_sitter import Node

from teamlore.citations import definitions, nodes, rules
from teamlore.citations.definitions import Definer, Definition
from teamlore.citations.nodes import children, field, text
from teamlore.citations.rules import Item, Rule

_FUNCTIONS = (
    "method_declaration",
    "constructor_declaration",
    "compact_constructor_declaration",
    "local_function_statement",
    "property_declaration",
    "annotation_type_element_declaration",
    "event_declaration",
)
_TYPES = (
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
    "struct_declaration",
    "annotation_type_declaration",
    "delegate_declaration",
)
_FIELD_WRAPPERS = (
    "variable_declaration",
    "field_declaration",
    "constant_declaration",
    "event_field_declaration",
)


def _string(node: Node) -> list[Item]:
    """Make a string one token. The margin of a text block is layout."""
    written = text(node)
    if written.startswith('"""'):
        written = inspect.cleandoc(written)
    return [rules.token_for(node, written)]


def _ignore(node: Node) -> list[Item]:
    return []


def _modifiers(node: Node) -> list[Node]:
    """Put annotations first, as they are written, and then the keywords in alphabetical order."""
    modifiers = children(node)
    annotations = [modifier for modifier in modifiers if modifier.is_named]
    keywords = [modifier for modifier in modifiers if not modifier.is_named]
    return annotations + sorted(keywords, key=lambda keyword: keyword.type)


def _enum_body(node: Node) -> list[Node]:
    """Drop every comma, since the optional last one may have methods after it."""
    return [child for child in children(node) if child.type != ","]


def _define_field(node: Node, in_function: bool) -> list[Definition]:
    if in_function:
        return []
    whole = nodes.outermost(node, _FIELD_WRAPPERS)
    return [Definition(text(field(node, "name")), "value", whole, whole)]


def _define_indexer(node: Node, in_function: bool) -> list[Definition]:
    return [Definition("this", "function", node, node)]


def _define_destructor(node: Node, in_function: bool) -> list[Definition]:
    class_name = text(field(node, "name"))
    return [Definition(f"~{class_name}", "function", node, node)]


def _define_operator(node: Node, in_function: bool) -> list[Definition]:
    """Name an operator by its sign, or a conversion by the type that it gives."""
    sign_or_type = text(field(node, "operator") or field(node, "type"))
    return [Definition(f"operator{sign_or_type}", "function", node, node)]


RULES: dict[str, Rule] = {
    "string_literal": _string,
    "character_literal": _string,
    "verbatim_string_literal": _string,
    "raw_string_literal": _string,
    "string_content": rules.verbatim,
    "interpolation_format_clause": rules.verbatim,
    "preproc_arg": rules.verbatim,
    "preproc_region": _ignore,
    "preproc_endregion": _ignore,
    "modifiers": _modifiers,
    "enum_body": _enum_body,
}
DEFINITIONS: dict[str, Definer] = {
    **dict.fromkeys(_FUNCTIONS, definitions.by_name("function")),
    **dict.fromkeys(_TYPES, definitions.by_name("type")),
    "enum_constant": definitions.by_name("value"),
    "enum_member_declaration": definitions.by_name("value"),
    "namespace_declaration": definitions.by_name("namespace"),
    "file_scoped_namespace_declaration": definitions.by_name("namespace"),
    "indexer_declaration": _define_indexer,
    "destructor_declaration": _define_destructor,
    "operator_declaration": _define_operator,
    "conversion_operator_declaration": _define_operator,
    "variable_declarator": _define_field,
}
