"""Gives one spelling to the parts of a syntax tree that formatters spell in several ways."""

from tree_sitter import Node

from teamlore.citations import nodes
from teamlore.constraints.tokens import DEDENT, END, INDENT, Token, end

NOT_CODE = frozenset(
    (
        *("comment", "line_comment", "block_comment", "html_comment", "hash_bang_line"),
        *("line_continuation", "jsx_text", "html_character_reference"),
        *("format_specifier", "interpolation_format_clause"),
        *("preproc_region", "preproc_endregion", "preproc_error", "preproc_warning"),
    )
)
# Each named child of these is a statement, or a member of a type.
_STATEMENT_LISTS = frozenset(
    (
        *("program", "module", "source_file", "translation_unit", "compilation_unit"),
        *("block", "statement_list", "statement_block", "compound_statement", "block_body"),
        *("declaration_list", "field_declaration_list", "class_body", "interface_body"),
        *("constructor_body", "switch_case", "switch_default"),
        *("import_spec_list", "body_statement", "then", "else", "begin", "ensure"),
    )
)
# A formatter may add or drop the round brackets of these.
_WITH_OPTIONAL_BRACKETS = frozenset(
    (
        *("parenthesized_expression", "parenthesized_type", "parenthesized_statements"),
        *("import_from_statement", "future_import_statement", "with_clause"),
        *("tuple", "tuple_pattern"),
    )
)
_RUBY_ARGUMENTS = ("argument_list", "method_parameters")
_RUBY_BODIES = ("body_statement", "then", "else", "ensure")

Item = Node | Token


def parts(node: Node, kind: str, language: str) -> list[Item] | list[Node]:
    """Return a node's children, with the marks for statements and for optional brackets."""
    if language == "ruby":
        return _ruby_parts(node, kind)
    if kind in ("object_type", "interface_body") and language != "java":
        return _members(node)
    if kind in _STATEMENT_LISTS:
        if language == "python" and kind == "block":
            return _indented(node)
        return _statements(node)
    if kind in _WITH_OPTIONAL_BRACKETS:
        return _with_optional(node, ("(", ")"))
    if kind in _SPELLERS:
        return _SPELLERS[kind](node)
    return node.children


def _statements(node: Node) -> list[Item]:
    items: list[Item] = []
    for child in node.children:
        items.append(child)
        if child.is_named and child.type not in NOT_CODE:
            items.append(end(_last_line(child)))
    return items


def _members(node: Node) -> list[Item]:
    """A member of a TypeScript type ends in a comma, a semicolon or a line break."""
    items: list[Item] = []
    for child in node.children:
        if child.type not in (",", END):
            items.append(child)
        if child.is_named and child.type not in NOT_CODE:
            items += [Token(",", _last_line(child), is_optional=True), end(_last_line(child))]
    return items


def _indented(node: Node) -> list[Item]:
    line = _line(node)
    return [
        Token(INDENT, line, is_optional=True),
        end(line),
        *_statements(node),
        Token(DEDENT, _last_line(node), is_optional=True),
    ]


def _with_optional(node: Node, brackets: tuple[str, str]) -> list[Item]:
    items: list[Item] = []
    for child in node.children:
        if child.type in brackets:
            items.append(Token(child.type, _line(child), is_optional=True))
        else:
            items.append(child)
    return items


def _bracketed(node: Node, items: list[Item]) -> list[Item]:
    opener = Token("(", _line(node), is_optional=True)
    closer = Token(")", _last_line(node), is_optional=True)
    return [opener, *items, closer]


def _arrow_function_parts(node: Node) -> list[Item]:
    """Spell `a => b` and `(a) => b` alike."""
    bare_parameter = nodes.field(node, "parameter")
    items: list[Item] = []
    for child in node.children:
        if child == bare_parameter:
            items += _bracketed(child, [child])
        elif child.type == "formal_parameters":
            items += _with_optional(child, ("(", ")"))
        else:
            items.append(child)
    return items


def _with_optional_braces(node: Node) -> list[Item]:
    """rustfmt adds and removes those around the one expression of a closure or a match arm."""
    items: list[Item] = []
    for child in node.children:
        if child.type == "block" and len(nodes.named_children(child)) == 1:
            items += _with_optional(child, ("{", "}"))
        else:
            items.append(child)
    return items


def _match_arm_parts(node: Node) -> list[Item]:
    """An arm needs its comma only where it has no braces."""
    items = _with_optional_braces(node)
    if node.children[-1].type == ",":
        items.pop()
    return [*items, Token(",", _last_line(node), is_optional=True), end(_last_line(node))]


def _union_parts(node: Node) -> list[Item]:
    """A union that is wrapped has a bar before its first type too."""
    if node.children[0].type == "|":
        return list(node.children[1:])
    return list(node.children)


def _new_parts(node: Node) -> list[Item]:
    """Spell `new Date` as `new Date()`."""
    if nodes.field(node, "constructor") and not nodes.field(node, "arguments"):
        return [*node.children, Token("(", _last_line(node)), Token(")", _last_line(node))]
    return list(node.children)


def _class_parts(node: Node) -> list[Item]:
    """Spell `class A():` as `class A:`."""
    bases = nodes.field(node, "superclasses")
    return [child for child in node.children if child != bases or nodes.named_children(child)]


def _directive_parts(node: Node) -> list[Item]:
    """What follows `#error` is a message."""
    directive = node.children[0]
    if nodes.text(directive).endswith(("error", "warning")):
        return [directive]
    return list(node.children)


def _ruby_parts(node: Node, kind: str) -> list[Item] | list[Node]:
    """Spell `puts x` as `puts(x)`, and `do end` as braces."""
    if kind in _RUBY_ARGUMENTS:
        arguments: list[Item] = [child for child in node.children if child.type not in ("(", ")")]
        return _bracketed(node, arguments)
    if kind in ("block", "do_block"):
        inside: list[Item] = list(node.named_children)
        return [Token("{", _line(node)), *inside, Token("}", _last_line(node))]
    if kind in _RUBY_BODIES:
        return _indented(node)
    if kind in _STATEMENT_LISTS:
        return _statements(node)
    if kind in _WITH_OPTIONAL_BRACKETS:
        return _with_optional(node, ("(", ")"))
    return node.children


def _line(node: Node) -> int:
    return node.start_point[0] + 1


def _last_line(node: Node) -> int:
    return node.end_point[0] + 1


_SPELLERS = {
    "arrow_function": _arrow_function_parts,
    "class_definition": _class_parts,
    "closure_expression": _with_optional_braces,
    "match_arm": _match_arm_parts,
    "new_expression": _new_parts,
    "preproc_call": _directive_parts,
    "union_type": _union_parts,
}
