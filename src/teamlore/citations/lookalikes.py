"""Finds the symbols that would be the cited code if they had its name, and its class's name."""

from collections.abc import Iterator

from teamlore.citations.fingerprint import Fingerprint, hash_texts
from teamlore.citations.source import Source
from teamlore.citations.tokens import Symbol, bare_name
from teamlore.model.citation import Citation


def in_file(source: Source, cited: Citation, fields: Fingerprint) -> list[Symbol]:
    return [symbol for symbol in source.symbols if is_alike(source, symbol, cited, fields)]


def is_alike(source: Source, symbol: Symbol, cited: Citation, fields: Fingerprint) -> bool:
    old_class = class_of(cited.symbol)
    new_class = class_of(symbol.short_name)
    code = source.code_of(symbol)
    spellings = [code]
    if old_class and new_class != old_class and new_class in code:
        spellings.append(_replaced(code, new_class, old_class))
    for spelling in spellings:
        earlier = _with_old_name(spelling, symbol.bare_name, bare_name(cited.symbol))
        if any(hash_texts(texts) == fields.code for texts in earlier):
            return True
    return False


def class_of(dotted_name: str) -> str:
    """Return the part before the last, such as `Ledger` for `Ledger.post`, or an empty string."""
    return bare_name(dotted_name.rpartition(".")[0])


def _with_old_name(code: list[str], new_name: str, old_name: str) -> Iterator[list[str]]:
    """Yield what the code may have been before the rename.

    A recursive call changes with the name, but `book.record()` inside `record` may not have.
    """
    yield _replaced(code, new_name, old_name)
    for position, text in enumerate(code):
        if text == new_name:
            yield [*code[:position], old_name, *code[position + 1 :]]


def _replaced(code: list[str], new_name: str, old_name: str) -> list[str]:
    return [old_name if text == new_name else text for text in code]
