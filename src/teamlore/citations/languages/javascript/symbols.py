"""What is a symbol in JavaScript and TypeScript."""

import re

from tree_sitter import Node

from teamlore.citations import definitions, nodes
from teamlore.citations.definitions import Definer, Definition, DefinitionKind
from teamlore.citations.nodes import field, named_children, text

_FUNCTION_DECLARATIONS = (
    "function_declaration",
    "generator_function_declaration",
    "function_signature",
    "method_definition",
    "method_signature",
)
_TYPE_DECLARATIONS = (
    "class_declaration",
    "abstract_class_declaration",
    "interface_declaration",
    "type_alias_declaration",
    "enum_declaration",
    "internal_module",
    "module",
)
_VALUE_DECLARATIONS = ("field_definition", "public_field_definition", "abstract_method_signature")
_BINDINGS = ("variable_declarator", "pair", "assignment_expression")
# A class that is written as a value counts as a function.
_FUNCTION_VALUES = ("function_expression", "arrow_function", "generator_function", "class")
_WRAPPERS = ("export_statement", "ambient_declaration")

# What `exports.a`, `this.a` and `A.prototype.b` have that is no part of the name.
_NAME_NOISE = re.compile(r"^(?:module\.)?exports\.|^this\.|prototype\.")
_SIMPLE_NAME = re.compile(r"[\w$.-]+")
_QUOTES = "'\""


def _declared_as(kind: DefinitionKind) -> Definer:
    """Return a definer for a declaration, which includes its decorators and its `export`."""

    def define(node: Node, in_function: bool) -> list[Definition]:
        name = text(field(node, "name") or field(node, "property")).strip(_QUOTES)
        if not name:
            return []
        whole = nodes.outermost(node, _WRAPPERS)
        first = definitions.first_attribute(whole, ["decorator"])
        return [Definition(name, kind, first, whole)]

    return define


def _define_binding(node: Node, in_function: bool) -> list[Definition]:
    """Define a variable, an object's key or the target of an assignment.

    An object's key, or anything inside a function, is a symbol only if it holds a function.
    """
    target = field(node, "name") or field(node, "key") or field(node, "left")
    if target and target.type in ("object_pattern", "array_pattern") and not in_function:
        return [Definition(name, "declaration", node, node) for name in _unpacked_names(target)]

    name = _NAME_NOISE.sub("", text(target).strip(_QUOTES))
    # What `module.exports` holds is known by its own name.
    if name == "module.exports" or not _SIMPLE_NAME.fullmatch(name):
        return []
    kind = _kind_of_value(field(node, "value") or field(node, "right"))
    if kind != "function" and (in_function or node.type == "pair"):
        return []
    whole = _with_own_statement(node)
    return [Definition(name, kind, whole, whole)]


def _unpacked_names(pattern: Node) -> list[str]:
    """Return the names that a pattern such as `{a, b: c, d = 1, ...rest}` binds."""
    names = []
    for part in named_children(pattern):
        bound = field(part, "value") or field(part, "left") or part
        name = text(bound).lstrip(".")
        if name.isidentifier():
            names.append(name)
    return names


def _kind_of_value(value: Node | None) -> DefinitionKind:
    if value and value.type in _FUNCTION_VALUES:
        return "function"
    if text(value).startswith("require("):
        return "declaration"
    return "value"


def _with_own_statement(binding: Node) -> Node:
    """Widen a variable to its `const` and `export`, unless it shares them with another."""
    statement = binding.parent
    if binding.type == "variable_declarator" and statement and len(named_children(statement)) == 1:
        return nodes.outermost(statement, _WRAPPERS)
    return binding


def _define_function_value(node: Node, in_function: bool) -> list[Definition]:
    """Define a function that is a value. Even without a name, it is a new scope."""
    name = text(field(node, "name"))
    if _is_named_by_parent(node, in_function):
        name = ""
    elif not name and nodes.parent_type(node) == "export_statement":
        name = "default"
    return [Definition(name, "function", node, node)]


def _is_named_by_parent(node: Node, in_function: bool) -> bool:
    parent = node.parent
    if parent is None or parent.type not in DEFINITIONS:
        return False
    define = DEFINITIONS[parent.type]
    return bool(define(parent, in_function))


def _define_default_export(node: Node, in_function: bool) -> list[Definition]:
    """Define `export default VALUE`. A function or a class there defines itself."""
    value = field(node, "value")
    if value is None or value.type in _FUNCTION_VALUES:
        return []
    return [Definition("default", "value", node, node)]


def _define_enum_members(node: Node, in_function: bool) -> list[Definition]:
    # The first definition would name the scope, so it is an empty one.
    members = [Definition("", "scope", node, node)]
    for member in named_children(node):
        members += definitions.enumerator(member, in_function)
    return members


def _define_property(node: Node, in_function: bool) -> list[Definition]:
    if in_function:
        return []
    define = _declared_as("value")
    return define(node, in_function)


DEFINITIONS: dict[str, Definer] = {
    **dict.fromkeys(_FUNCTION_DECLARATIONS, _declared_as("function")),
    **dict.fromkeys(_TYPE_DECLARATIONS, _declared_as("type")),
    **dict.fromkeys(_VALUE_DECLARATIONS, _declared_as("value")),
    **dict.fromkeys(_BINDINGS, _define_binding),
    **dict.fromkeys(_FUNCTION_VALUES, _define_function_value),
    "export_statement": _define_default_export,
    "enum_body": _define_enum_members,
    "property_signature": _define_property,
}
