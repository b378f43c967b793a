"""What counts as formatting in JavaScript, TypeScript and JSX."""

import re

from tree_sitter import Node

from teamlore.citations import rules
from teamlore.citations.nodes import children, field, named_children, text
from teamlore.citations.rules import Item, Rule, token_after, token_before, token_for
from teamlore.citations.tokens import Token

_OPERATIONS = (
    "unary_expression",
    "update_expression",
    "ternary_expression",
    "assignment_expression",
    "augmented_assignment_expression",
    "await_expression",
    "yield_expression",
    "function_expression",
    "class",
    "object",
    "generator_function",
    "as_expression",
    "satisfies_expression",
    "type_assertion",
    "function_type",
    "constructor_type",
    "conditional_type",
    "index_type_query",
    "type_query",
    "readonly_type",
    "infer_type",
)
_STATEMENTS = (
    "expression_statement",
    "lexical_declaration",
    "variable_declaration",
    "return_statement",
    "throw_statement",
    "break_statement",
    "continue_statement",
    "do_statement",
    "debugger_statement",
    "import_statement",
    "export_statement",
    "type_alias_declaration",
    "function_signature",
    "ambient_declaration",
    "import_alias",
)
_NODES_WITH_A_KEY = (
    "pair",
    "pair_pattern",
    "method_definition",
    "property_signature",
    "enum_assignment",
    "public_field_definition",
    "field_definition",
)
_ACCESSES = ("call_expression", "member_expression", "subscript_expression")
_LOGICAL_OPERATORS = ("&&", "||", "??")
_LIST_SEPARATORS = {"sequence_expression": ",", "union_type": "|", "intersection_type": "&"}

_NEEDS_NO_QUOTES = re.compile(r"[\w$]+")
# The dot of `1.` or `1.e3`.
_BARE_DOT = re.compile(r"\.(?!\d)")
# White space with a line break in it, at either end of a text.
_JSX_MARGIN = re.compile(r"\A\s*\n\s*|\s*\n\s*\Z")
_JSX_SPACE = re.compile(r"[ \t\n]+")


def _statement(node: Node) -> list[Node]:
    """Drop a statement's semicolon, except in the head of a `for`, where it is not optional."""
    parts = rules.default(node)
    parent = node.parent
    if parent and parent.type == "for_statement" and field(parent, "body") != node:
        return parts
    return [part for part in parts if part.type != ";"]


def _members(node: Node) -> list[Item]:
    return rules.statements(node, separators=(";", ","))


def _parentheses(node: Node) -> list[Node]:
    """Drop brackets, except in `new (f())()` and `(a?.b).c`.

    There they mean something that no operator shows.
    """
    inner = named_children(node)
    parent = node.parent
    if not inner or not parent or inner[0].type not in _ACCESSES:
        return inner
    is_accessed = node in (field(parent, "object"), field(parent, "function"))
    ends_optional_chain = is_accessed and "?." in text(inner[0])
    if ends_optional_chain or field(parent, "constructor") == node:
        return children(node)
    return inner


def _separated_list(node: Node) -> list[Item]:
    """Flatten `a, b, c` or `A | B | C`, however it nests, and with or without a leading `|`."""
    members: list[Node] = []
    stack = [node]
    while stack:
        member = stack.pop()
        if member.type == node.type:
            stack += reversed(named_children(member))
        else:
            members.append(member)
    if len(members) <= 1:
        return list(members)
    separator = _LIST_SEPARATORS[node.type]
    items: list[Item] = [members[0]]
    for member in members[1:]:
        items += [token_before(member, separator), member]
    return rules.bracketed(node, items)


def _binary(node: Node) -> list[Item]:
    """Flatten a run of one logical operator. Prettier drops the brackets in `a && (b && c)`."""
    operator = text(field(node, "operator"))
    if operator not in _LOGICAL_OPERATORS:
        return rules.bracketed(node, children(node))
    items: list[Item] = []
    stack = list(reversed(children(node)))
    while stack:
        part = stack.pop()
        inner = _inside_parentheses(part)
        if inner.type == node.type and text(field(inner, "operator")) == operator:
            stack += reversed(children(inner))
        else:
            items.append(part)
    return rules.bracketed(node, items)


def _inside_parentheses(node: Node) -> Node:
    while node.type == "parenthesized_expression" and named_children(node):
        node = named_children(node)[0]
    return node


def _arrow_function(node: Node) -> list[Item]:
    """Spell `a => b` as `(a) => b`."""
    bare_parameter = field(node, "parameter")
    items: list[Item] = []
    for child in children(node):
        if child == bare_parameter:
            items += rules.bracketed(child, [child])
        else:
            items.append(child)
    return rules.bracketed(node, items)


def _new(node: Node) -> list[Item]:
    """Spell `new A` as `new A()`."""
    items: list[Item] = list(children(node))
    if not field(node, "arguments"):
        items += [token_after(node, "("), token_after(node, ")")]
    return items


def _string(node: Node) -> list[Item]:
    """Spell a string one way, whatever its quotes. A key that needs none has none."""
    value = rules.normalise_escapes(text(node)[1:-1])
    if _is_key(node) and _NEEDS_NO_QUOTES.fullmatch(value):
        return [token_for(node, value)]
    return [token_for(node, f'"{value}')]


def _is_key(node: Node) -> bool:
    parent = node.parent
    if parent is None or parent.type not in _NODES_WITH_A_KEY:
        return False
    return field(parent, "value") != node


def _template_string(node: Node) -> list[Item]:
    """Keep a template's text as it is, and read each `${...}` as code."""
    items: list[Item] = []
    for child in node.children:
        if child.type == "template_substitution":
            items.append(child)
        else:
            items.append(token_for(child, f"`{text(child)}"))
    return items


def _number(node: Node) -> list[Item]:
    number = rules.normalise_number(text(node))
    return [token_for(node, _BARE_DOT.sub("", number))]


def _jsx_element(node: Node) -> list[Item]:
    """Return an element's children, with the text between them as it would be displayed.

    JSX drops white space that holds a line break, and formatters write `{" "}` to keep it.
    """
    source = node.text or b""
    items: list[Item] = []
    prose = ""
    prose_start = node.start_byte
    read_up_to = node.start_byte
    for child in node.children:
        if child.type in ("jsx_text", "html_character_reference"):
            continue
        between = source[read_up_to - node.start_byte : child.start_byte - node.start_byte]
        prose += _JSX_MARGIN.sub("", between.decode(errors="replace"))
        read_up_to = child.end_byte

        spacing = _as_spacing(child)
        if spacing is not None:
            prose += spacing
            continue
        if prose:
            items.append(Token('"' + _JSX_SPACE.sub(" ", prose), prose_start, child.start_byte))
        items.append(child)
        prose = ""
        prose_start = child.end_byte
    return items


def _as_spacing(node: Node) -> str | None:
    """Return the text that `{" "}` or an empty `{}` displays, or None for any other node."""
    if node.type != "jsx_expression":
        return None
    content = [text(part) for part in named_children(node)]
    if not content:
        return ""
    if content in (['" "'], ["' '"]):
        return " "
    return None


RULES: dict[str, Rule] = {
    **dict.fromkeys(_OPERATIONS, rules.operation),
    **dict.fromkeys(_STATEMENTS, _statement),
    **dict.fromkeys(_LIST_SEPARATORS, _separated_list),
    "program": rules.statements,
    "statement_block": rules.statements,
    "switch_case": rules.statements,
    "switch_default": rules.statements,
    "class_body": _members,
    "interface_body": _members,
    "object_type": _members,
    "parenthesized_expression": _parentheses,
    "parenthesized_type": _parentheses,
    "binary_expression": _binary,
    "arrow_function": _arrow_function,
    "new_expression": _new,
    "string": _string,
    "template_string": _template_string,
    "number": _number,
    "regex": rules.verbatim,
    "jsx_element": _jsx_element,
}
