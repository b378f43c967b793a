"""Empties the functions that stand far from an edit, so that a long file is judged quickly.

Both versions lose the same bodies and keep their line numbers. A match in such a body is old and
untouched, so the verdict stays the same, unless a pattern can reach from there to the edit.
"""

from typing import TYPE_CHECKING, NamedTuple

from teamlore.constraints.code import Code
from teamlore.constraints.pattern import OUTSIDE_BRACKETS, Pattern
from teamlore.constraints.tokens import ELLIPSIS, END

if TYPE_CHECKING:
    from tree_sitter import Node

_SHORTEST_FILE = 8000
_DEEPEST_FUNCTION = 12
_FUNCTIONS = (
    *("function_definition", "function_declaration", "function_item", "method_definition"),
    *("method_declaration", "constructor_declaration", "method", "singleton_method"),
)
# On each side of the edit, bodies stay until they hold more than a pattern can spell out.
_KEPT_NODES = 600
_KEPT_BODIES = 2
_STAND_IN = b"__()"

# The offsets of a body and of all that is around it. After the edit they count from the file's end.
Address = tuple[int, ...]


class Excerpts(NamedTuple):
    """`emptied_lines` are the first lines of the bodies that the new version has lost."""

    old: Code
    new: Code
    emptied_lines: list[int]


def is_enough_for(pattern: Pattern) -> bool:
    """Say whether a pattern is unable to pass over whole functions and then look into one."""
    texts = [element.text for element in pattern]
    if END in texts or texts.count("{") > 1:
        return False
    for position, element in enumerate(pattern):
        if element.text != ELLIPSIS:
            continue
        if element.bracket == OUTSIDE_BRACKETS:
            if texts[position - 1] == ":":
                return False
        elif texts[element.bracket] == "{" and texts[position - 1 : position + 2 : 2] != ["{", "}"]:
            return False
    return True


def of(old: Code, new: Code) -> Excerpts:
    """Return both versions with less in them, or as they are if that is not safe or no gain."""
    whole = Excerpts(old, new, [])
    old_data = old.source.text.encode()
    new_data = new.source.text.encode()
    if min(len(old_data), len(new_data)) < _SHORTEST_FILE:
        return whole
    if not old.source.syntax or not new.source.syntax or old.is_broken or new.is_broken:
        return whole
    head = _shared_length(old_data, new_data)
    tail = _shared_length(old_data[head:][::-1], new_data[head:][::-1])
    old_bodies = _untouched_bodies(old.source.syntax.root, len(old_data), head, tail)
    new_bodies = _untouched_bodies(new.source.syntax.root, len(new_data), head, tail)
    shared = [address for address in new_bodies if address in old_bodies]
    before = [address for address in shared if address[-1] >= 0]
    after = [address for address in shared if address[-1] < 0]
    far = [*reversed(_beyond_reach(before[::-1], new_bodies)), *_beyond_reach(after, new_bodies)]
    if not far:
        return whole
    excerpts = Excerpts(
        Code(old.path, _emptied(old_data, [old_bodies[address] for address in far], old.language)),
        Code(new.path, _emptied(new_data, [new_bodies[address] for address in far], new.language)),
        [new_bodies[address].start_point[0] + 1 for address in far],
    )
    if excerpts.old.is_broken or excerpts.new.is_broken:
        return whole
    return excerpts


def _shared_length(one: bytes, other: bytes) -> int:
    """Return the length of the start that both have. Halving is quicker than a loop over bytes."""
    low = 0
    high = min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        if one[low:middle] == other[low:middle]:
            low = middle
        else:
            high = middle - 1
    return low


def _untouched_bodies(root: "Node", size: int, head: int, tail: int) -> dict[Address, "Node"]:
    """Return the bodies within the first `head` and the last `tail` bytes, in order."""
    bodies = {}
    stack: list[tuple[Node, Address]] = [(root, ())]
    while stack:
        node, around = stack.pop()
        start = node.start_byte
        if start >= size - tail:
            start -= size
        address = (*around, start)
        if node.type not in _FUNCTIONS:
            if len(address) < _DEEPEST_FUNCTION:
                children = [child for child in node.named_children if child.named_child_count]
                stack += [(child, address) for child in reversed(children)]
        elif (body := node.child_by_field_name("body")) and (node.end_byte <= head or start < 0):
            bodies[(*address, body.end_byte - body.start_byte, start)] = body
    return bodies


def _beyond_reach(nearest_first: list[Address], bodies: dict[Address, "Node"]) -> list[Address]:
    kept_nodes = 0
    for kept, address in enumerate(nearest_first):
        if kept >= _KEPT_BODIES and kept_nodes >= _KEPT_NODES:
            return nearest_first[kept:]
        kept_nodes += bodies[address].descendant_count
    return []


def _emptied(data: bytes, bodies: list["Node"], language: str) -> bytes:
    pieces = []
    position = 0
    for body in bodies:
        line_breaks = b"\n" * data.count(b"\n", body.start_byte, body.end_byte)
        if language in ("python", "ruby"):
            stand_in = _STAND_IN + line_breaks
        elif data.startswith(b"{", body.start_byte):
            stand_in = b"{" + _STAND_IN + b";" + line_breaks + b"}"
        else:
            continue
        pieces += [data[position : body.start_byte], stand_in]
        position = body.end_byte
    return b"".join([*pieces, data[position:]])
