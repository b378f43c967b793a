"""C and C++."""

import re

from tree_sitter import Node

from teamlore.citations import definitions, nodes, rules
from teamlore.citations.definitions import Definer, Definition, DefinitionKind
from teamlore.citations.nodes import children, field, named_children, text
from teamlore.citations.rules import Item, Rule
from teamlore.citations.tokens import Token

_MACRO_PART = re.compile(
    rb"""
    \\\n                             # a line continuation, which is no token
    | (?P<token>
        "(?:\\.|[^"\\])*"            # a string
        | '(?:\\.|[^'\\])*'          # a character
        | \w+
        | (?P<sign>[-+&|<>\#])(?P=sign)  # a doubled sign, such as ++
        | \S
    )
    """,
    re.DOTALL | re.VERBOSE,
)
# Raw strings and characters are matched only so that nothing inside them is. What is never closed
# is matched too, or each further opening would be followed to the end again.
_COMMENT_OR_STRING = re.compile(
    rb"""
    R"(?P<delimiter>\w*)\(.*?(?:\)(?P=delimiter)"|\Z)
    | (?P<comment> /\*.*?\*/ | //[^\n]* )
    | (?P<string> "(?:\\.|[^"\\\n])*" )
    | '(?:\\.|[^'\\\n])'
    | /\*.* | "(?:\\.|[^"\\\n])*
    """,
    re.DOTALL | re.VERBOSE,
)
# Any byte but a line break and the backslash that continues a line.
_NOT_LINE_LAYOUT = re.compile(rb"[^\n\\]|\\(?!\n)")
# The second byte of `/*` or `//`, and the control character that hides it from the grammar.
_COMMENT_SIGN = re.compile(rb"(?<=/)[*/]")
_HIDDEN_SIGNS = {b"*": b"\x02", b"/": b"\x07"}
# The `API` of `class API Name {`.
_EXPORT_MACRO = re.compile(
    rb"\b(?P<keyword>class +)(?P<macro>[A-Z][A-Z0-9_]+)"
    rb"(?= +(?!final\b)\w+\s*(?:final\s*)?[:{])"
)
_WRAPPERS = ("template_declaration",)


def prepare(data: bytes) -> bytes:
    """Hide what the grammars misread.

    They end a macro at any `/*`, even in a string. They also take the `API` of `class API Name`
    for the name.
    """
    data = _COMMENT_OR_STRING.sub(_hide_comment_signs, data)
    return _EXPORT_MACRO.sub(_blank_export_macro, data)


def _hide_comment_signs(match: re.Match[bytes]) -> bytes:
    if match["comment"]:
        return _NOT_LINE_LAYOUT.sub(b" ", match[0])
    if match["string"]:
        return _COMMENT_SIGN.sub(lambda sign: _HIDDEN_SIGNS[sign[0]], match[0])
    return match[0]


def _blank_export_macro(match: re.Match[bytes]) -> bytes:
    return match["keyword"].ljust(len(match[0]))


def _macro_body(node: Node) -> list[Item]:
    """Split a macro's body, which the grammar leaves as one piece of text with its spacing."""
    tokens: list[Item] = []
    for part in _MACRO_PART.finditer(node.text or b""):
        if part["token"]:
            value = part["token"].decode(errors="replace")
            start = node.start_byte + part.start()
            end = node.start_byte + part.end()
            tokens.append(Token(value, start, end))
    return tokens


def _macro(node: Node) -> list[Item]:
    """Mark where a macro's line ends, in a way that tells `#define F(x)` from `#define F (x)`."""
    ending = "#"
    if field(node, "parameters"):
        ending = "#()"
    return [*children(node), rules.token_after(node, ending)]


def _adjacent_strings(node: Node) -> list[Item]:
    """Join `"a" "b"` into `"ab"`, unless a part is a macro or has a prefix."""
    parts = named_children(node)
    literals = [text(part) for part in parts]
    if not all(literal.startswith('"') for literal in literals):
        return list(parts)
    content = "".join(literal[1:-1] for literal in literals)
    return [rules.token_for(node, f'"{content}"')]


def _define_declared_names(node: Node, in_function: bool) -> list[Definition]:
    """Define each name of a declaration such as `int a, *b, f(void);`."""
    if in_function and node.type != "function_definition":
        return []
    whole = nodes.outermost(node, _WRAPPERS)
    declared = []
    for declarator in node.children_by_field_name("declarator"):
        name, has_parameters = _unwrap_declarator(declarator)
        declared.append(Definition(name, _kind_declared(node, has_parameters), whole, whole))
    return declared


def _kind_declared(node: Node, has_parameters: bool) -> DefinitionKind:
    if node.type == "function_definition":
        return "function"
    if node.type == "type_definition":
        return "type"
    if has_parameters:
        return "declaration"
    return "value"


def _unwrap_declarator(declarator: Node) -> tuple[str, bool]:
    """Return the name at the heart of `*(*name)(int)`, and whether parameters stand around it."""
    has_parameters = False
    while declarator.type.endswith("declarator"):
        inner = field(declarator, "declarator") or _last_named_child(declarator)
        if inner is None:
            break
        if declarator.type == "function_declarator":
            has_parameters = True
        declarator = inner
    return text(declarator), has_parameters


def _last_named_child(node: Node) -> Node | None:
    parts = named_children(node)
    if not parts:
        return None
    return parts[-1]


def _define_type(node: Node, in_function: bool) -> list[Definition]:
    name = text(field(node, "name"))
    if not name or not field(node, "body"):
        return []
    parent = node.parent
    if parent and parent.type == "type_definition" and text(field(parent, "declarator")) == name:
        # In `typedef struct x {...} x;` the typedef has already given the name.
        return []
    whole = nodes.outermost(node, _WRAPPERS)
    return [Definition(name, "type", whole, whole)]


RULES: dict[str, Rule] = {
    "string_literal": rules.verbatim,
    "char_literal": rules.verbatim,
    "raw_string_literal": rules.verbatim,
    "system_lib_string": rules.verbatim,
    "concatenated_string": _adjacent_strings,
    "number_literal": rules.number,
    "preproc_def": _macro,
    "preproc_function_def": _macro,
    "preproc_arg": _macro_body,
}
DEFINITIONS: dict[str, Definer] = {
    "function_definition": _define_declared_names,
    "declaration": _define_declared_names,
    "field_declaration": _define_declared_names,
    "type_definition": _define_declared_names,
    "struct_specifier": _define_type,
    "union_specifier": _define_type,
    "enum_specifier": _define_type,
    "class_specifier": _define_type,
    "preproc_def": definitions.by_name("type"),
    "preproc_function_def": definitions.by_name("type"),
    "alias_declaration": definitions.by_name("type"),
    "concept_definition": definitions.by_name("type"),
    "enumerator": definitions.enumerator,
    "namespace_definition": definitions.by_name("namespace"),
}
