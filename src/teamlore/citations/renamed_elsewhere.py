"""Finds a cited symbol that has another name and is in another class or file.

Only history tells such a symbol from a twin that was there all along, so this needs the last commit
that had the cited one.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.citations import kinds, locate, lookalikes
from teamlore.citations.fingerprint import Fingerprint, hash_texts
from teamlore.citations.source import Source
from teamlore.citations.tokens import Symbol, bare_name
from teamlore.citations.worktree import Worktree
from teamlore.model.citation import Citation
from teamlore.system import git
from teamlore.system.clone import NotInClone

# Bounds the parsing that is spent on finding the last commit with the old name.
_MOST_PARSED_VERSIONS = 30
# A file is parsed only if it has this many of the code's longest words.
_SEARCHED_WORDS = 8
# If more files than this have all of those words, the code is too ordinary to be recognised.
_MOST_PARSED_FILES = 50


class _TooOrdinary(Exception):
    """Too many files may have the code."""


class _Found(NamedTuple):
    source: Source
    symbol: Symbol


def new_citation(tree: Worktree, cited: Citation, fields: Fingerprint) -> Citation | None:
    """Return the one symbol that is new and has the cited code under another name, or None."""
    try:
        return _search(tree, cited, fields)
    except (NotInClone, _TooOrdinary):
        return None


def _search(tree: Worktree, cited: Citation, fields: Fingerprint) -> Citation | None:
    last = _last_seen(tree, cited)
    if last is None:
        return None
    commit, old = last
    code = old.source.code_of(old.symbol)
    if hash_texts(code) != fields.code:
        return None

    if len(code) < locate.DISTINCTIVE_SYMBOL_TOKENS:
        return _in_the_renamed_class(tree, cited, fields, old.source)
    words = _longest_words(code, cited)
    files = _files_today(tree, cited, words)
    today = list(_lookalikes(tree, cited, fields, files))
    if not today:
        return None
    earlier = _lookalikes(tree, cited, fields, _files_at(tree, commit, cited, words, files))
    # Twins go by name alone, since one of them may have moved to another file.
    twins = [
        symbol.short_name
        for source, symbol in earlier
        if (source.path, symbol) != (cited.path, old.symbol)
    ]
    new = [found for found in today if found.symbol.short_name not in twins]
    # If a twin has gone too, the new symbol may as well be that one.
    if len(new) != 1 or len(today) <= len(twins):
        return None
    source, symbol = new[0]
    return Citation(source.path, source.name_of(symbol))


def _last_seen(tree: Worktree, cited: Citation) -> tuple[str, _Found] | None:
    """Return the last commit in which the cited file defined the symbol, with that symbol."""
    commit = tree.clone.head()
    for _ in range(_MOST_PARSED_VERSIONS):
        if commit is None:
            break
        tree.check_time()
        source = tree.parse(cited.path, tree.clone.content(commit, cited.path) or b"")
        if symbols := source.named(cited.symbol):
            return commit, _Found(source, symbols[0])
        parents = tree.clone.last_change(commit, cited.path).parents
        commit = next(iter(parents), None)
    return None


def _in_the_renamed_class(
    tree: Worktree, cited: Citation, fields: Fingerprint, old: Source
) -> Citation | None:
    """Recognise a short method by its name, in a class that took the place of its own."""
    source = tree.source(cited.path)
    old_class = lookalikes.class_of(cited.symbol)
    if source is None or not old_class or old_class in _names_in(source):
        return None
    old_names = _names_in(old)
    new = [
        symbol
        for symbol in lookalikes.in_file(source, cited, fields)
        if symbol.bare_name == bare_name(cited.symbol)
        and lookalikes.class_of(symbol.name) not in old_names
    ]
    if len(new) != 1:
        return None
    return Citation(cited.path, source.name_of(new[0]))


def _names_in(source: Source) -> set[str]:
    """Return every part of every symbol's name. A Go type may be declared in another file."""
    return {part for symbol in source.symbols for part in symbol.name.split(".")}


def _longest_words(code: list[str], cited: Citation) -> list[str]:
    """Return words that the code has under any name."""
    words = {text for text in code if re.fullmatch(r"\w+", text, re.ASCII)}
    words -= set(cited.symbol.split("."))
    return sorted(words, key=lambda word: (-len(word), word))[:_SEARCHED_WORDS]


def _lookalikes(
    tree: Worktree, cited: Citation, fields: Fingerprint, files: dict[str, bytes]
) -> Iterator[_Found]:
    if len(files) > _MOST_PARSED_FILES:
        raise _TooOrdinary
    for path, data in files.items():
        tree.check_time()
        source = tree.parse(path, data)
        for symbol in lookalikes.in_file(source, cited, fields):
            yield _Found(source, symbol)


def _files_today(tree: Worktree, cited: Citation, words: list[str]) -> dict[str, bytes]:
    """Return the content of each file that has all the words."""
    contents = {path: tree.content(path) or b"" for path in tree.family_of(cited.path)}
    return _with_all(words, contents)


def _files_at(
    tree: Worktree, commit: str, cited: Citation, words: list[str], today: dict[str, bytes]
) -> dict[str, bytes]:
    """Return the same for an old commit. Only a file that has changed since can be a new match."""
    flags = ("--name-only", "-z", "--relative", "--no-renames", "--diff-filter=DM")
    output = git.run(tree.project, "diff-index", *flags, commit, "--")
    if output is None:
        raise NotInClone
    family = kinds.family(cited.path)
    changed = {path for path in git.fields(output) if kinds.family(path) == family}
    contents = tree.clone.contents(commit, changed.union(today))
    if not changed.issubset(contents):
        raise NotInClone
    return _with_all(words, contents)


def _with_all(words: list[str], contents: dict[str, bytes]) -> dict[str, bytes]:
    needles = [word.encode() for word in words]
    return {
        path: data for path, data in contents.items() if all(needle in data for needle in needles)
    }
