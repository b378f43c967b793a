"""Finds the new name of a cited symbol that was renamed and is otherwise the same."""

import re
from collections.abc import Iterator

from teamlore.citations import fingerprint, locate
from teamlore.citations.fingerprint import Fingerprint, hash_texts
from teamlore.citations.source import Source
from teamlore.citations.tokens import Symbol, bare_name
from teamlore.citations.worktree import Worktree
from teamlore.model.citation import Citation

# Bounds the parsing that is spent on finding the last version with the old name.
_MOST_PARSED_VERSIONS = 30


def new_citation(tree: Worktree, cited: Citation, fields: Fingerprint) -> Citation | None:
    """Return the one symbol of the cited file that took the cited one's place, or None."""
    source = tree.source(cited.path)
    if source is None or not cited.symbol:
        return None
    lookalikes = [symbol for symbol in source.symbols if _is_alike(source, symbol, cited, fields)]
    new = [symbol for symbol in lookalikes if _is_new(tree, source, symbol, cited, fields)]
    if len(new) != 1:
        return None
    return Citation(cited.path, source.name_of(new[0]))


def _is_alike(source: Source, symbol: Symbol, cited: Citation, fields: Fingerprint) -> bool:
    """Say whether a symbol in the same class would be the cited code if it had the old name."""
    old_name = bare_name(cited.symbol)
    dotted_name = cited.symbol.removesuffix(old_name) + symbol.bare_name
    if dotted_name not in (symbol.name, symbol.short_name):
        return False
    spellings = _with_old_name(source.code_of(symbol), symbol.bare_name, old_name)
    return any(hash_texts(code) == fields.code for code in spellings)


def _with_old_name(code: list[str], new_name: str, old_name: str) -> Iterator[list[str]]:
    """Yield what the code may have been before the rename.

    A recursive call changes with the name, but `book.record()` inside `record` may not have.
    """
    yield [old_name if text == new_name else text for text in code]
    for position, text in enumerate(code):
        if text == new_name:
            yield [*code[:position], old_name, *code[position + 1 :]]


def _is_new(
    tree: Worktree, source: Source, symbol: Symbol, cited: Citation, fields: Fingerprint
) -> bool:
    """Say whether the name is new. `RETRIES = 3` that stood beside `TIMEOUT = 3` is no rename."""
    whole_word = rf"(?<!\w){re.escape(symbol.bare_name)}(?!\w)"
    renamed_back = bare_name(cited.symbol).join(re.split(whole_word, source.text))
    if fingerprint.is_same_file(cited, fields, fingerprint.content_hash(renamed_back.encode())):
        return True
    for version in tree.versions(cited.path)[:_MOST_PARSED_VERSIONS]:
        tree.check_time()
        if version.named(cited.symbol):
            return not version.named(symbol.name)
    # Without history, only code that is unlikely to stand there twice is taken for a rename.
    return len(source.code_of(symbol)) >= locate.DISTINCTIVE_SYMBOL_TOKENS
