"""Finds the new name of a cited symbol that was renamed and is otherwise the same."""

import re

from teamlore.citations import fingerprint, locate, lookalikes, renamed_elsewhere
from teamlore.citations.fingerprint import Fingerprint
from teamlore.citations.source import Source
from teamlore.citations.tokens import Symbol, bare_name
from teamlore.citations.worktree import Worktree
from teamlore.model.citation import Citation

# Bounds the parsing that is spent on finding the last version with the old name.
_MOST_PARSED_VERSIONS = 30


def new_citation(tree: Worktree, cited: Citation, fields: Fingerprint) -> Citation | None:
    """Return the one symbol that took the cited one's place, or None. Its own file comes first."""
    if not cited.symbol:
        return None
    source = tree.source(cited.path)
    if source:
        new = [
            symbol
            for symbol in lookalikes.in_file(source, cited, fields)
            if _took_its_place(tree, source, symbol, cited, fields)
        ]
        if len(new) > 1:
            return None
        if new and not _is_alike_by_chance(tree, source, new[0], cited):
            return Citation(cited.path, source.name_of(new[0]))
    return renamed_elsewhere.new_citation(tree, cited, fields)


def _took_its_place(
    tree: Worktree, source: Source, symbol: Symbol, cited: Citation, fields: Fingerprint
) -> bool:
    if _is_in_the_same_class(symbol, cited):
        return _is_new(tree, source, symbol, cited, fields)
    return _class_is_the_only_change(source, symbol, cited, fields)


def _is_in_the_same_class(symbol: Symbol, cited: Citation) -> bool:
    dotted_name = cited.symbol.removesuffix(bare_name(cited.symbol)) + symbol.bare_name
    return dotted_name in (symbol.name, symbol.short_name)


def _is_the_only_change(
    source: Source, new_name: str, old_name: str, cited: Citation, fields: Fingerprint
) -> bool:
    """Say whether the file with the old name back is exactly the one that was cited."""
    whole_word = rf"(?<!\w){re.escape(new_name)}(?!\w)"
    renamed_back = old_name.join(re.split(whole_word, source.text))
    return fingerprint.is_same_file(cited, fields, fingerprint.content_hash(renamed_back.encode()))


def _class_is_the_only_change(
    source: Source, symbol: Symbol, cited: Citation, fields: Fingerprint
) -> bool:
    old_class = lookalikes.class_of(cited.symbol)
    new_class = lookalikes.class_of(symbol.name)
    if not old_class or not new_class or symbol.bare_name != bare_name(cited.symbol):
        return False
    return _is_the_only_change(source, new_class, old_class, cited, fields)


def _is_new(
    tree: Worktree, source: Source, symbol: Symbol, cited: Citation, fields: Fingerprint
) -> bool:
    """Say whether the name is new. `RETRIES = 3` that stood beside `TIMEOUT = 3` is no rename."""
    if _is_the_only_change(source, symbol.bare_name, bare_name(cited.symbol), cited, fields):
        return True
    version = _last_version_with_it(tree, cited)
    if version:
        return not version.named(symbol.name)
    # Without history, only code that is unlikely to stand there twice is taken for a rename.
    return len(source.code_of(symbol)) >= locate.DISTINCTIVE_SYMBOL_TOKENS


def _is_alike_by_chance(tree: Worktree, source: Source, symbol: Symbol, cited: Citation) -> bool:
    """Any new `DEBUG = False` is like a removed `STRICT = False`, but for where it stands."""
    if len(source.code_of(symbol)) >= locate.DISTINCTIVE_SYMBOL_TOKENS:
        return False
    if not _is_in_the_same_class(symbol, cited):
        return False
    version = _last_version_with_it(tree, cited)
    if version is None:
        return False
    old = version.named(cited.symbol)[0]
    return _neighbours(version, old).isdisjoint(_neighbours(source, symbol))


def _last_version_with_it(tree: Worktree, cited: Citation) -> Source | None:
    for version in tree.versions(cited.path)[:_MOST_PARSED_VERSIONS]:
        tree.check_time()
        if version.named(cited.symbol):
            return version
    return None


def _neighbours(source: Source, symbol: Symbol) -> set[tuple[str, str]]:
    """Return the names of the symbols above and below this one. A file's edge has no name."""
    names = ["", *(other.name for other in source.symbols), ""]
    index = source.symbols.index(symbol) + 1
    return {("above", names[index - 1]), ("below", names[index + 1])}
