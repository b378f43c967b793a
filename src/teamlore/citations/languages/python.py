"""Python. Docstrings count as comments."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from teamlore.citations import nodes, rules
from teamlore.citations.definitions import Definer, Definition
from teamlore.citations.nodes import children, field, named_children, text
from teamlore.citations.rules import Item, Rule, token_after, token_before
from teamlore.citations.tokens import Token

_OPERATIONS = (
    "binary_operator",
    "boolean_operator",
    "comparison_operator",
    "not_operator",
    "unary_operator",
    "conditional_expression",
    "lambda",
    "await",
    "named_expression",
    "yield",
)
_CLAUSES = ("elif_clause", "else_clause", "except_clause", "except_group_clause", "finally_clause")
_TUPLES = ("tuple", "expression_list", "tuple_pattern", "pattern_list")
# The `{{` or `}}` of an f-string.
_DOUBLED_BRACE = re.compile(r"([{}])\1")


def _statements(node: Node) -> list[Item]:
    """Mark the start of each statement, and leave docstrings out."""
    items: list[Item] = []
    for statement in named_children(node):
        if not _is_docstring(statement):
            items += [token_before(statement, rules.STATEMENT), statement]
    return items


def _block(node: Node) -> list[Item]:
    return [token_before(node, rules.INDENT), *_statements(node), token_before(node, rules.DEDENT)]


def _clause(node: Node) -> list[Item]:
    """Start an `else` or the like as a statement, since its depth says what it belongs to."""
    return [token_before(node, rules.STATEMENT), *rules.default(node)]


def _is_docstring(statement: Node) -> bool:
    """Say whether a statement is a lone string in which nothing is evaluated."""
    parts = [statement]
    if statement.type == "expression_statement":
        parts = children(statement)
    if len(parts) != 1 or parts[0].type != "string":
        return False
    return all(child.type != "interpolation" for child in parts[0].children)


def _expression_statement(node: Node) -> Sequence[Item]:
    is_bare_tuple = node.child_count > 1
    if is_bare_tuple:
        return _tuple(node)
    return children(node)


def _tuple(node: Node) -> list[Item]:
    """Spell every tuple as `(a, b,)`. Without a comma, `(a)` is only `a`."""
    elements = named_children(node)
    has_comma = any(child.type == "," for child in node.children)
    if len(elements) == 1 and not has_comma:
        return list(elements)
    items: list[Item] = []
    for element in elements:
        items += [element, token_after(element, ",")]
    return rules.bracketed(node, items)


def _delete(node: Node) -> list[Item]:
    """Spell `del (a, b)` as `del a, b`."""
    items: list[Item] = []
    for child in rules.default(node):
        if child.type in ("tuple", "expression_list"):
            items += rules.without_parentheses(child)
        else:
            items.append(child)
    return items


def _subscript(node: Node) -> list[Node]:
    """Keep the comma after a single index, since `a[1,]` is not `a[1]`."""
    has_one_index = len(named_children(node)) == 2
    if has_one_index:
        return children(node)
    return rules.default(node)


def _class(node: Node) -> list[Item]:
    """Spell `class A():` as `class A:`."""
    items: list[Item] = []
    for child in children(node):
        is_empty_list = child.type == "argument_list" and not named_children(child)
        if not is_empty_list:
            items.append(child)
    return items


def _string(node: Node) -> list[Item]:
    """Return a string's value, however it is quoted or split across adjacent literals."""
    literals = [node]
    if node.type == "concatenated_string":
        literals = named_children(node)
    opening = '"'
    if "b" in _prefix(literals[0]):
        opening = 'b"'

    items: list[Item] = []
    value = opening
    start = node.start_byte
    for literal in literals:
        prefix = _prefix(literal)
        for part in literal.children[1:]:
            if part.type == "interpolation":
                items.append(Token(value, start, part.start_byte))
                items += rules.default(part)
                value = opening
                start = part.end_byte
            else:
                value += _content(part, prefix)
    items.append(Token(value, start, node.end_byte))
    return items


def _prefix(literal: Node) -> str:
    """Return what opens a string, such as `rb"`."""
    return text(literal.child(0)).lower()


def _content(part: Node, prefix: str) -> str:
    """Spell a part of a string as it would be in a string with no prefix."""
    content = text(part)
    if part.type == "string_end":
        # The grammar gives the backslashes at the end of a raw string to its closing quote.
        content = content.rstrip("'\"")
    if "r" in prefix:
        content = content.replace("\\", "\\\\")
    else:
        content = rules.normalise_escapes(content)
    if "f" in prefix:
        content = _DOUBLED_BRACE.sub(r"\1", content)
    return content


def _define_function(node: Node, in_function: bool) -> list[Definition]:
    whole = nodes.outermost(node, ["decorated_definition"])
    return [Definition(text(field(node, "name")), "function", whole, whole)]


def _define_class(node: Node, in_function: bool) -> list[Definition]:
    whole = nodes.outermost(node, ["decorated_definition"])
    return [Definition(text(field(node, "name")), "type", whole, whole)]


def _define_assigned_names(node: Node, in_function: bool) -> list[Definition]:
    target = field(node, "left")
    if in_function or target is None or target.type in ("attribute", "subscript"):
        return []
    # In `a = b = 1`, each name stands for the whole statement.
    whole = nodes.outermost(node, ["assignment"])
    targets = [target]
    if target.type != "identifier":
        targets = named_children(target)
    # `type Pair[T] = ...` defines `Pair`.
    names = [text(part).partition("[")[0] for part in targets]
    return [Definition(name, "value", whole, whole) for name in names]


RULES: dict[str, Rule] = {
    **dict.fromkeys(_OPERATIONS, rules.operation),
    **dict.fromkeys(_CLAUSES, _clause),
    **dict.fromkeys(_TUPLES, _tuple),
    "module": _statements,
    "block": _block,
    "string": _string,
    "concatenated_string": _string,
    "format_specifier": rules.verbatim,
    "integer": rules.number,
    "float": rules.number,
    "parenthesized_expression": rules.without_parentheses,
    "import_from_statement": rules.without_parentheses,
    "future_import_statement": rules.without_parentheses,
    "with_clause": rules.without_parentheses,
    "expression_statement": _expression_statement,
    "delete_statement": _delete,
    "subscript": _subscript,
    "class_definition": _class,
}
DEFINITIONS: dict[str, Definer] = {
    "function_definition": _define_function,
    "class_definition": _define_class,
    "assignment": _define_assigned_names,
    "augmented_assignment": _define_assigned_names,
    "type_alias_statement": _define_assigned_names,
}
