"""Code with its formatting taken out."""

from typing import NamedTuple


class Token(NamedTuple):
    """`start` and `end` are offsets in the source. A token that the source only implies borrows a neighbour's."""

    text: str
    start: int
    end: int


class Symbol(NamedTuple):
    """`local` is the dotted name without namespaces. `spans` has several (start, end) for overloads."""

    name: str
    local: str
    spans: tuple[tuple[int, int], ...]
    is_declaration: bool


def new_line(depth: int, at: int) -> Token:
    """Where indentation has meaning, each statement starts with its depth."""
    return Token("\n" + "\t" * depth, at, at + 1)
