"""C and C++."""

import re

from tree_sitter import Node

from teamlore.citations import rules
from teamlore.citations.rules import Definer, Definition, Item, Rule, field, named, text
from teamlore.citations.tokens import Token

_MACRO_PART = re.compile(
    rb"""(?s)\\\n|("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|([-+&|<>#])\2|\S)"""
)
_COMMENT_OR_STRING = re.compile(
    rb"""(?s)R"(\w*)\(.*?\)\1"|(?P<comment>/\*.*?\*/|//[^\n]*)|(?P<string>"(?:\\.|[^"\\\n])*")|'(?:\\.|[^'\\\n])'"""
)
_EXPORT = re.compile(rb"\b(class +)([A-Z][A-Z0-9_]+)(?= +(?!final\b)\w+\s*(?:final\s*)?[:{])")
_WRAPPERS = ("template_declaration",)


def prepared(data: bytes) -> bytes:
    """The grammars end a macro at any `/*`, even in a string, and take the `API` of `class API Name` for the name."""

    def mended(found: re.Match[bytes]) -> bytes:
        if found["comment"]:
            return re.sub(rb"[^\n\\]|\\(?!\n)", b" ", found[0])
        return (
            re.sub(rb"(?<=/)[*/]", lambda sign: bytes([sign[0][0] - 40]), found[0])
            if found["string"]
            else found[0]
        )

    data = _COMMENT_OR_STRING.sub(mended, data)
    return _EXPORT.sub(lambda found: found[1] + b" " * len(found[2]), data)


def _macro_body(node: Node) -> list[Item]:
    """The grammar leaves it as one piece of text, with its spacing."""
    parts = (part for part in _MACRO_PART.finditer(node.text or b"") if part[1])
    return [
        Token(p[1].decode(errors="replace"), node.start_byte + p.start(), node.start_byte + p.end())
        for p in parts
    ]


def _macro(node: Node) -> list[Item]:
    """`#define F(x)` is not `#define F (x)`, and either ends with its line."""
    return [*rules.code(node), rules.after(node, "#()" if field(node, "parameters") else "#")]


def _adjacent_strings(node: Node) -> list[Item]:
    parts = [text(part) for part in named(node)]
    if all(part.startswith('"') for part in parts):
        return [rules.token(node, '"' + "".join(part[1:-1] for part in parts) + '"')]
    return [*named(node)]


def _declared_name(declarator: Node) -> tuple[str, bool]:
    """The name at the heart of `*(*name)(int)`, and whether a parameter list was passed on the way."""
    has_parameters = False
    while declarator.type.endswith("declarator") and (
        inner := field(declarator, "declarator") or _inside(declarator)
    ):
        has_parameters |= declarator.type == "function_declarator"
        declarator = inner
    return text(declarator), has_parameters


def _inside(declarator: Node) -> Node | None:
    return next(reversed(named(declarator)), None)


def _declaration(node: Node, in_function: bool) -> list[Definition]:
    whole, found = rules.widened(node, _WRAPPERS), []
    for declarator in node.children_by_field_name("declarator"):
        name, has_parameters = _declared_name(declarator)
        if node.type == "function_definition":
            found.append(Definition(name, "function", whole, whole))
        elif not in_function:
            kind = (
                "type"
                if node.type == "type_definition"
                else "declaration"
                if has_parameters
                else "value"
            )
            found.append(Definition(name, kind, whole, whole))
    return found


def _type(node: Node, in_function: bool) -> list[Definition]:
    name, whole = text(field(node, "name")), rules.widened(node, _WRAPPERS)
    # In `typedef struct x {...} x;` the typedef has already given the name.
    repeated = (
        node.parent
        and node.parent.type == "type_definition"
        and text(field(node.parent, "declarator")) == name
    )
    return (
        [Definition(name, "type", whole, whole)]
        if name and field(node, "body") and not repeated
        else []
    )


RULES: dict[str, Rule] = {
    **dict.fromkeys(
        ("string_literal", "char_literal", "raw_string_literal", "system_lib_string"),
        rules.verbatim,
    ),
    **dict.fromkeys(("preproc_def", "preproc_function_def"), _macro),
    "preproc_arg": _macro_body,
    "concatenated_string": _adjacent_strings,
    "number_literal": rules.number,
}
DEFINITIONS: dict[str, Definer] = {
    **dict.fromkeys(
        ("function_definition", "declaration", "field_declaration", "type_definition"), _declaration
    ),
    **dict.fromkeys(
        ("struct_specifier", "union_specifier", "enum_specifier", "class_specifier"), _type
    ),
    **dict.fromkeys(
        ("preproc_def", "preproc_function_def", "alias_declaration"), rules.by_name("type")
    ),
    "enumerator": rules.enumerator,
    "concept_definition": rules.by_name("type"),
    "namespace_definition": rules.by_name("namespace"),
}
