"""Code with its formatting taken out."""

import re
from typing import NamedTuple

# What other notations have in place of a dot. A `#` at the start marks a private name, and stays.
MEMBER_MARK = re.compile(r"::|(?<=\w)#")


class Token(NamedTuple):
    """A piece of code, with its offsets in the source.

    A token that the source only implies, such as an optional semicolon, borrows a neighbour's.
    """

    text: str
    start: int
    end: int


class Symbol(NamedTuple):
    """Something that a file defines, such as a function, a type or a constant."""

    name: str  # Dotted, as in `billing.Ledger.post`.
    short_name: str  # Without namespaces, as in `Ledger.post`.
    spans: tuple[tuple[int, int], ...]  # The start and end offsets of each overload.
    is_declaration: bool  # It is only declared here, and defined elsewhere.

    @property
    def bare_name(self) -> str:
        return bare_name(self.name)


def bare_name(dotted_name: str) -> str:
    """Return the last part of a name, such as `post` for `Ledger.post`."""
    return dotted_name.rpartition(".")[2]


def new_line(depth: int, offset: int) -> Token:
    """Return the token that starts a statement in a language whose indentation has meaning."""
    return Token("\n" + "\t" * depth, offset, offset + 1)
