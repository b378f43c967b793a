"""Tokens for the languages that have a grammar, which knows their comments and strings exactly."""

import functools
from typing import NamedTuple

from tree_sitter import Node

from teamlore.constraints import lexer, spelling
from teamlore.constraints.tokens import END, Token, end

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
_LONGEST_KEPT_INTERPOLATION = 200
# Two versions of a file share most of their code, so a piece of this size is read only once.
_PIECE_BYTES = range(80, 4000)
_MOST_PIECES = 2000


class _Piece(NamedTuple):
    """The tokens of a node that starts on `line`. `embedded` is the code inside its strings."""

    line: int
    tokens: list[Token]
    embedded: list[Token]


_pieces: dict[tuple[str, str, int, bytes], _Piece] = {}


def tokens(root: Node, data: bytes, language: str) -> list[Token]:
    """Return a file's tokens. Code inside strings comes last, so that a string stays one token."""
    whole = _read(root, data, language, in_pieces=True)
    return [*whole.tokens, end(root.end_point[0] + 1), *whole.embedded]


def _read(top: Node, data: bytes, language: str, in_pieces: bool) -> _Piece:
    piece = _Piece(_line(top), [], [])
    waiting = _walk(top, data, language, piece, in_pieces)
    while waiting:
        interpolation = waiting.pop()
        inside = _Piece(_line(interpolation), [], [])
        waiting += _walk(interpolation, data, language, inside, in_pieces=False)
        piece.embedded.extend([*inside.tokens, end(inside.line)])
    return piece


def _walk(top: Node, data: bytes, language: str, piece: _Piece, in_pieces: bool) -> list[Node]:
    """Add a node's tokens to the piece, and return the interpolations in its strings."""
    found = piece.tokens
    interpolations = []
    # It keeps its own stack, since a long expression is deeper than Python lets calls nest.
    stack: list[spelling.Item] = [top]
    while stack:
        item = stack.pop()
        if isinstance(item, Token):
            found.append(item)
            continue
        kind = item.type
        if kind in spelling.NOT_CODE:
            continue
        if kind in _STRINGS and item.is_named:
            found += lexer.string(_written(item, data), _line(item))
            interpolations += [child for child in item.children if child.type in _INTERPOLATIONS]
        elif not item.child_count:
            line = item.start_point[0] + 1
            for text in _split(data[item.start_byte : item.end_byte], language):
                found.append(Token(text, line, text == END))
        elif kind == "tuple" and found and found[-1].text in ("(", "[", "{", ","):
            # Among other items, a tuple needs its brackets.
            stack += reversed(item.children)
        elif in_pieces and item.end_byte - item.start_byte in _PIECE_BYTES and not item.has_error:
            known = _piece(item, data, language)
            found += known.tokens
            piece.embedded.extend(known.embedded)
        else:
            stack += reversed(spelling.parts(item, kind, language))
    return interpolations


def _piece(node: Node, data: bytes, language: str) -> _Piece:
    key = (language, node.type, node.descendant_count, data[node.start_byte : node.end_byte])
    piece = _pieces.get(key)
    if piece is None:
        if len(_pieces) >= _MOST_PIECES:
            _pieces.clear()
        piece = _pieces[key] = _read(node, data, language, in_pieces=False)
    distance = _line(node) - piece.line
    if not distance:
        return piece
    return _Piece(_line(node), _moved(piece.tokens, distance), _moved(piece.embedded, distance))


def _moved(found: list[Token], distance: int) -> list[Token]:
    return [Token(text, line + distance, is_optional) for text, line, is_optional, _ in found]


def _line(node: Node) -> int:
    return node.start_point[0] + 1


@functools.lru_cache(maxsize=10_000)
def _split(leaf: bytes, language: str) -> list[str]:
    """Split a leaf as a constraint's text is split. To a grammar, `#include` or `>>` is one."""
    return [token.text for token in lexer.tokens(leaf.decode(errors="replace"), language)]


def _written(literal: Node, data: bytes) -> str:
    """Return a string as it is written, but without the layout of its interpolations."""
    position = literal.start_byte
    pieces = []
    for child in literal.children:
        if child.type in _INTERPOLATIONS:
            pieces += [data[position : child.start_byte], _interpolation(child, data)]
            position = child.end_byte
    written = b"".join([*pieces, data[position : literal.end_byte]])
    return written.decode(errors="replace")


def _interpolation(node: Node, data: bytes) -> bytes:
    """Strings may nest without end, so only the start of a long interpolation is kept."""
    stop = min(node.end_byte - 1, node.start_byte + _LONGEST_KEPT_INTERPOLATION)
    return b"".join(data[node.start_byte : stop].split()).replace(b"'", b'"') + b"}"
