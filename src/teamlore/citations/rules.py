"""The token rules that several languages share.

A rule turns one node of the syntax tree into the nodes and tokens that stand for it, so that two
ways of formatting the same code give the same tokens. Rules go by node names, so a grammar that
renames one may change fingerprints. test_stability.py would notice.
"""

import re
from collections.abc import Callable, Sequence

from tree_sitter import Node

from teamlore.citations.nodes import children, text
from teamlore.citations.tokens import Token

# A token is final. A node has its own rule applied in turn.
Item = Node | Token
Rule = Callable[[Node], Sequence[Item]]

# The texts of marker tokens, from which `syntax` works out each statement's depth.
INDENT = "\0indent"
DEDENT = "\0dedent"
STATEMENT = "\0statement"

_CLOSING_BRACKETS = (")", "]", "}", ">")
# As in `1.50e3f`. The zeros at the end of the fraction are in no group.
_DECIMAL = re.compile(r"(?P<whole>\d*)\.(?P<fraction>\d*?)0*(?P<suffix>(?:e[-+]?\d+)?[a-z]?)")
# A backslash with a character's hexadecimal code, or with any one character.
_ESCAPE = re.compile(r"\\([xuU][0-9a-fA-F]{2,8}|.)", re.DOTALL)


def token_for(node: Node, value: str) -> Token:
    """Return a token that stands for the whole node."""
    return Token(value, node.start_byte, node.end_byte)


def token_before(node: Node, value: str) -> Token:
    """Return an implied token, placed on the node's first character."""
    return Token(value, node.start_byte, node.start_byte + 1)


def token_after(node: Node, value: str) -> Token:
    """Return an implied token, placed on the node's last character of code."""
    # Some grammars let a node run on over trailing comments and line breaks.
    last = _last_part(node)
    written = last.text or b""
    trailing_space = len(written) - len(written.rstrip())
    end = last.end_byte - trailing_space
    return Token(value, end - 1, end)


def _last_part(node: Node) -> Node:
    """Go down through the last children, as far as there is more than one to choose from."""
    while parts := children(node):
        if node.child_count == 1 or not parts[-1].child_count:
            return parts[-1]
        node = parts[-1]
    return node


def default(node: Node) -> list[Node]:
    """Return the children without a trailing comma. This is the rule for a node that has none."""
    parts = children(node)
    last = len(parts) - 1
    if parts and parts[-1].type in _CLOSING_BRACKETS:
        last -= 1
    if last > 0 and parts[last].type == ",":
        # In `[a,,]` the comma is a hole, and stays.
        is_a_hole = parts[last - 1].type in (",", "[")
        if not is_a_hole:
            del parts[last]
    return parts


def verbatim(node: Node) -> list[Item]:
    """Make the node one token, exactly as it is written."""
    return [token_for(node, text(node))]


def operation(node: Node) -> list[Item]:
    """Bracket an operation, so that precedence survives when the source's brackets are dropped."""
    return bracketed(node, default(node))


def bracketed(node: Node, items: Sequence[Item]) -> list[Item]:
    """Put implied round brackets around the items that stand for a node."""
    return [token_before(node, "("), *items, token_after(node, ")")]


def without_parentheses(node: Node) -> list[Node]:
    return without(node, ("(", ")"))


def without(node: Node, punctuation: tuple[str, ...]) -> list[Node]:
    """Apply the default rule, and drop this punctuation too."""
    return [child for child in default(node) if child.is_named or child.type not in punctuation]


def statements(node: Node, separators: tuple[str, ...] = (";",)) -> list[Item]:
    """End each statement the same way, whether the source used a separator or a line break."""
    items: list[Item] = []
    for child in children(node):
        if child.is_named:
            if child.type != "empty_statement":
                items += [child, token_after(child, ";")]
        elif child.type not in separators:
            items.append(child)
    return items


def number(node: Node) -> list[Item]:
    return [token_for(node, normalise_number(text(node)))]


def normalise_number(written: str) -> str:
    """Return one spelling of a number, such as `0.5e3` for `.50E+3`."""
    written = written.lower()
    decimal = _DECIMAL.fullmatch(written)
    if decimal:
        whole = decimal["whole"] or "0"
        written = f"{whole}.{decimal['fraction']}{decimal['suffix']}"
    if written.startswith("0x"):
        return written
    return written.replace("e+", "e")


def normalise_escapes(content: str) -> str:
    """Take out of a string's content the escapes that depend on its quotes or on wrapping."""
    if "\\" not in content:
        return content
    return _ESCAPE.sub(_normalise_escape, content)


def _normalise_escape(escape: re.Match[str]) -> str:
    escaped = escape[1]
    if escaped == "\n":
        return ""
    if escaped in ("'", '"'):
        return escaped
    letter = escaped[0]
    digits = escaped[1:]
    return f"\\{letter}{digits.lower()}"
