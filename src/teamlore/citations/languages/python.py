"""Python. Docstrings count as comments."""

import re

from tree_sitter import Node

from teamlore.citations import rules
from teamlore.citations.rules import (
    Definer,
    Definition,
    Item,
    Rule,
    before,
    code,
    field,
    named,
    text,
)
from teamlore.citations.tokens import Token

_OPERATIONS = (
    "binary_operator boolean_operator comparison_operator not_operator unary_operator conditional_expression"
    " lambda await named_expression yield"
)
_CLAUSES = "elif_clause else_clause except_clause except_group_clause finally_clause"


def _suite(node: Node) -> list[Item]:
    items: list[Item] = []
    for statement in named(node):
        if not _is_docstring(statement):
            items += [before(statement, rules.STATEMENT), statement]
    return (
        items
        if node.type == "module"
        else [before(node, rules.INDENT), *items, before(node, rules.DEDENT)]
    )


def _is_docstring(statement: Node) -> bool:
    inner = code(statement) if statement.type == "expression_statement" else [statement]
    return [node.type for node in inner] == ["string"] and all(
        c.type != "interpolation" for c in inner[0].children
    )


def _tuple(node: Node) -> list[Item]:
    elements = named(node)
    if len(elements) == 1 and not any(child.type == "," for child in node.children):
        return [*elements]
    items = [item for element in elements for item in (element, rules.after(element, ","))]
    return rules.bracketed(node, items)


def _unwrapped(node: Node) -> list[Item]:
    """For statements in which `(a, b)` and `a, b` are the same list."""
    return [
        part
        for child in rules.plain(node)
        for part in (
            rules.without("(", ")")(child)
            if child.type in ("tuple", "expression_list")
            else [child]
        )
    ]


def _subscript(node: Node) -> list[Item]:
    """`a[1,]` is not `a[1]`."""
    return [*code(node)] if len(named(node)) == 2 else [*rules.plain(node)]


def _class(node: Node) -> list[Item]:
    return [child for child in code(node) if child.type != "argument_list" or named(child)]


def _string(node: Node) -> list[Item]:
    """The value, however it is quoted or split across adjacent literals."""
    literals = named(node) if node.type == "concatenated_string" else [node]
    items: list[Item] = []
    opening = 'b"' if "b" in text(literals[0].child(0)).lower() else '"'
    value, start = opening, node.start_byte
    for literal in literals:
        prefix = text(literal.child(0)).lower()
        for part in literal.children[1:]:
            if part.type == "interpolation":
                items += [Token(value, start, part.start_byte), *rules.plain(part)]
                value, start = opening, part.end_byte
                continue
            # The grammar gives the backslashes at the end of a raw string to its closing quote.
            written = text(part).rstrip("'\"") if part.type == "string_end" else text(part)
            written = written.replace("\\", "\\\\") if "r" in prefix else rules.unquoted(written)
            value += re.sub(r"([{}])\1", r"\1", written) if "f" in prefix else written
    return [*items, Token(value, start, node.end_byte)]


def _definition(node: Node, in_function: bool) -> list[Definition]:
    whole = rules.widened(node, ["decorated_definition"])
    return [
        Definition(
            text(field(node, "name")),
            "function" if "function" in node.type else "type",
            whole,
            whole,
        )
    ]


def _assignment(node: Node, in_function: bool) -> list[Definition]:
    target = field(node, "left")
    if in_function or target is None or target.type in ("attribute", "subscript"):
        return []
    whole = rules.widened(node, ["assignment"])
    names = [target] if target.type == "identifier" else named(target)
    return [Definition(text(name).partition("[")[0], "value", whole, whole) for name in names]


RULES: dict[str, Rule] = {
    **dict.fromkeys(_OPERATIONS.split(), rules.bracketed),
    **dict.fromkeys(
        _CLAUSES.split(), lambda node: [before(node, rules.STATEMENT), *rules.plain(node)]
    ),
    **dict.fromkeys(("module", "block"), _suite),
    **dict.fromkeys(("tuple", "expression_list", "tuple_pattern", "pattern_list"), _tuple),
    **dict.fromkeys(("string", "concatenated_string"), _string),
    **dict.fromkeys(("integer", "float"), rules.number),
    **dict.fromkeys(
        ("parenthesized_expression", "import_from_statement", "with_clause"),
        rules.without("(", ")"),
    ),
    "future_import_statement": rules.without("(", ")"),
    "expression_statement": lambda node: _tuple(node) if node.child_count > 1 else code(node),
    "delete_statement": _unwrapped,
    "subscript": _subscript,
    "class_definition": _class,
    "format_specifier": rules.verbatim,
}
DEFINITIONS: dict[str, Definer] = {
    **dict.fromkeys(("function_definition", "class_definition"), _definition),
    **dict.fromkeys(("assignment", "augmented_assignment", "type_alias_statement"), _assignment),
}
