"""Tokens for the languages that have a grammar, which knows their comments and strings exactly."""

import functools

from tree_sitter import Node

from teamlore.citations import nodes
from teamlore.constraints import lexer
from teamlore.constraints.tokens import DEDENT, END, INDENT, Token, end

_STRINGS = frozenset(
    (
        *("string", "string_literal", "raw_string_literal", "interpreted_string_literal"),
        *("verbatim_string_literal", "interpolated_string_expression", "template_string"),
        *("char_literal", "character_literal", "rune_literal", "regex", "subshell"),
        *("heredoc_body", "string_array", "delimited_symbol", "uninterpreted"),
        # These stand alone only where the code around them does not parse.
        *("string_content", "string_fragment", "heredoc_content"),
    )
)
_INTERPOLATIONS = ("interpolation", "template_substitution")
_NOT_CODE = frozenset(
    (
        *("comment", "line_comment", "block_comment", "html_comment", "hash_bang_line"),
        *("line_continuation", "jsx_text", "html_character_reference"),
        *("format_specifier", "interpolation_format_clause"),
    )
)
# Each named child of these is a statement, or a member of a type.
_STATEMENT_LISTS = frozenset(
    (
        *("program", "module", "source_file", "translation_unit", "compilation_unit"),
        *("block", "statement_list", "statement_block", "compound_statement", "block_body"),
        *("declaration_list", "field_declaration_list", "class_body", "interface_body"),
        *("constructor_body", "switch_case", "switch_default", "object_type"),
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


def tokens(root: Node, data: bytes, language: str) -> list[Token]:
    """Return a file's tokens. Code inside strings comes last, so that a string stays one token."""
    found: list[Token] = []
    waiting = [root]
    while waiting:
        _walk(waiting.pop(), data, language, found, waiting)
    return found


def _walk(top: Node, data: bytes, language: str, found: list[Token], later: list[Node]) -> None:
    # It keeps its own stack, since a long expression is deeper than Python lets calls nest.
    stack: list[Item] = [end(_line(top)), top]
    while stack:
        item = stack.pop()
        if isinstance(item, Token):
            found.append(item)
            continue
        kind = item.type
        if kind in _NOT_CODE:
            continue
        if kind in _STRINGS and item.is_named:
            found += lexer.string(_outside_interpolations(item, data), _line(item))
            later += [child for child in item.children if child.type in _INTERPOLATIONS]
        elif item.child_count:
            stack += reversed(_parts(item, kind, language))
        else:
            line = _line(item)
            for text in _split(data[item.start_byte : item.end_byte], language):
                found.append(Token(text, line, text == END))


def _line(node: Node) -> int:
    return node.start_point[0] + 1


def _last_line(node: Node) -> int:
    return node.end_point[0] + 1


@functools.lru_cache(maxsize=10_000)
def _split(leaf: bytes, language: str) -> list[str]:
    """Split a leaf as a constraint's text is split. To a grammar, `#include` or `>>` is one."""
    return [token.text for token in lexer.tokens(leaf.decode(errors="replace"), language)]


def _outside_interpolations(literal: Node, data: bytes) -> str:
    """Return a string as it is written, with `{}` for each interpolation.

    Strings may nest without end, and each would otherwise be read once for all around it.
    """
    position = literal.start_byte
    pieces = []
    for child in literal.children:
        if child.type in _INTERPOLATIONS:
            pieces += [data[position : child.start_byte], b"{}"]
            position = child.end_byte
    written = b"".join([*pieces, data[position : literal.end_byte]])
    return written.decode(errors="replace")


def _parts(node: Node, kind: str, language: str) -> list[Item] | list[Node]:
    """Return a node's children, with the marks for statements and for optional brackets."""
    if language == "ruby":
        return _ruby_parts(node, kind)
    if kind in _STATEMENT_LISTS:
        if language == "python" and kind == "block":
            return _indented(node)
        return _statements(node)
    if kind in _WITH_OPTIONAL_BRACKETS:
        return _with_optional(node, ("(", ")"))
    if kind == "arrow_function":
        return _arrow_function_parts(node)
    if kind in ("closure_expression", "match_arm"):
        return _with_optional_braces(node)
    return node.children


def _statements(node: Node) -> list[Item]:
    items: list[Item] = []
    for child in node.children:
        items.append(child)
        if child.is_named and child.type not in _NOT_CODE:
            items.append(end(_last_line(child)))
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
