"""Finds a file's symbols by what a person typed, or by their code."""

import re

from teamlore.citations.fingerprint import hash_texts
from teamlore.citations.source import Source
from teamlore.citations.tokens import MEMBER_MARK, Symbol

_BRACKETS = re.compile(
    r"^\(\*?(\w+)\)"  # around a Go receiver, as in `(*Stack).Push`
    r"|(?<!operator)\(\)$"  # after a name, as in `push()`
)


def matching(source: Source, typed: str) -> list[Symbol]:
    """Return the symbols with exactly this name, or else those whose dotted name ends with it."""
    name = _dotted(typed)
    exact = source.named(name)
    if exact:
        return exact
    ending = f".{name}"
    return [
        symbol
        for symbol in source.symbols
        if symbol.name.endswith(ending) or symbol.short_name.endswith(ending)
    ]


def exact_copies(source: Source, bare_name: str, code_hash: int) -> list[Symbol]:
    """Return the symbols with this bare name and exactly this code, in whichever class."""
    return [
        symbol
        for symbol in source.symbols
        if symbol.bare_name == bare_name and hash_texts(source.code_of(symbol)) == code_hash
    ]


def _dotted(typed: str) -> str:
    """Turn `Stack::push`, `Stack.prototype.push`, `(*Stack).push()` and so on into `Stack.push`."""
    name = MEMBER_MARK.sub(".", typed.strip())
    name = name.replace(".prototype.", ".")
    name = "".join(name.split())
    return _BRACKETS.sub(r"\1", name)
