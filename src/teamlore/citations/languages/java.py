"""Java and C#, whose grammars are alike. Annotations and attributes are part of what they stand on."""

import inspect

from tree_sitter import Node

from teamlore.citations import rules
from teamlore.citations.rules import Definer, Definition, Item, Rule, field, text

_STRINGS = "string_literal character_literal verbatim_string_literal raw_string_literal"
_FUNCTIONS = (
    "method_declaration constructor_declaration compact_constructor_declaration local_function_statement"
    " property_declaration annotation_type_element_declaration event_declaration"
)
_TYPES = (
    "class_declaration interface_declaration enum_declaration record_declaration struct_declaration"
    " annotation_type_declaration delegate_declaration"
)
_FIELDS = (
    "variable_declaration",
    "field_declaration",
    "constant_declaration",
    "event_field_declaration",
)


def _string(node: Node) -> list[Item]:
    """The margin of a text block is layout."""
    written = text(node)
    return [rules.token(node, inspect.cleandoc(written) if written.startswith('"""') else written)]


def _field(node: Node, in_function: bool) -> list[Definition]:
    whole = rules.widened(node, _FIELDS)
    return [] if in_function else [Definition(text(field(node, "name")), "value", whole, whole)]


def _special(node: Node, in_function: bool) -> list[Definition]:
    names = {
        "indexer_declaration": "this",
        "destructor_declaration": f"~{text(field(node, 'name'))}",
    }
    operator = f"operator{text(field(node, 'operator') or field(node, 'type'))}"
    return [Definition(names.get(node.type, operator), "function", node, node)]


RULES: dict[str, Rule] = {
    **dict.fromkeys(_STRINGS.split(), _string),
    **dict.fromkeys(
        ("string_content", "interpolation_format_clause", "preproc_arg"), rules.verbatim
    ),
    **dict.fromkeys(("preproc_region", "preproc_endregion"), lambda node: []),
    "modifiers": lambda node: sorted(
        rules.code(node), key=lambda child: "" if child.is_named else child.type
    ),
    "enum_body": lambda node: [child for child in rules.code(node) if child.type != ","],
}
DEFINITIONS: dict[str, Definer] = {
    **dict.fromkeys(_FUNCTIONS.split(), rules.by_name("function")),
    **dict.fromkeys(_TYPES.split(), rules.by_name("type")),
    **dict.fromkeys(("enum_constant", "enum_member_declaration"), rules.by_name("value")),
    **dict.fromkeys(
        ("namespace_declaration", "file_scoped_namespace_declaration"), rules.by_name("namespace")
    ),
    **dict.fromkeys(("indexer_declaration", "destructor_declaration"), _special),
    **dict.fromkeys(("operator_declaration", "conversion_operator_declaration"), _special),
    "variable_declarator": _field,
}
