"""Turns what a person typed into a fingerprinted citation, or refuses with the nearest names."""

import difflib
import posixpath
from collections.abc import Callable

from teamlore.citations import fingerprint, kinds, names, owner_change, ranges, sketches
from teamlore.citations.fingerprint import Fingerprint, hash_texts
from teamlore.citations.source import Source
from teamlore.citations.tokens import Symbol, bare_name
from teamlore.citations.worktree import Worktree
from teamlore.model import citation as citations
from teamlore.model.citation import Citation
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message

# How many names a refusal offers for a name that is wrong, and for one that is ambiguous.
_MOST_NEAR_NAMES = 5
_MOST_AMBIGUOUS_NAMES = 10
# A name that is less similar than this, from 0 to 1, is not offered.
_LEAST_SIMILARITY = 0.5
# Bounds the time spent on ranking, where many files have the same name.
_MOST_RANKED_NAMES = 200


def cite(tree: Worktree, typed: str) -> Citation:
    """Cite what was typed. Its path is taken from the working directory, or else from the root."""
    if tree.find(typed):
        # A file's own name may look like a symbol or a range.
        wanted = Citation(typed)
    else:
        wanted = citations.parse(typed)
    path = tree.find(wanted.path)
    if path is None:
        raise _no_such_file(tree, wanted.path)
    return cite_at(tree, wanted._replace(path=path))


def cite_at(tree: Worktree, wanted: Citation) -> Citation:
    """Fingerprint a citation whose path is from the root, with the code as it is now."""
    source = tree.source(wanted.path)
    if source is None:
        raise _no_such_file(tree, wanted.path)
    return with_fingerprint(source, wanted)


def with_fingerprint(source: Source, wanted: Citation) -> Citation:
    """Fingerprint a citation with this version of its file. A symbol gets its stored name."""
    if wanted.symbol:
        symbol = _resolve_symbol(source, wanted.symbol)
        wanted = Citation(wanted.path, source.name_of(symbol))
        fields = _describe_symbol(source, symbol)
    elif wanted.lines:
        fields = _describe_lines(source, wanted)
    else:
        fields = _describe_file(source)
    cited = fingerprint.attach(wanted._replace(owner=""), fields, source.content_hash)
    return owner_change.with_owner(source, cited, fields)


def _describe_file(source: Source) -> Fingerprint:
    return Fingerprint(
        code=hash_texts(source.texts),
        sketch=sketches.sketch(source.texts),
        needle=sketches.needle(source.texts),
    )


def _describe_symbol(source: Source, symbol: Symbol) -> Fingerprint:
    code = source.code_of(symbol)
    code_hash = hash_texts(code)
    return Fingerprint(
        code=code_hash,
        sketch=sketches.sketch(code, own_name=symbol.bare_name),
        copies=len(names.exact_copies(source, symbol.bare_name, code_hash)),
    )


def _describe_lines(source: Source, wanted: Citation) -> Fingerprint:
    first, last = wanted.span
    path = source.path
    if source.is_binary:
        message = Message("{path} is binary, so it has no lines.", path=path)
        raise _refusal(message, Message("Cite the whole file."))
    line_count = source.line_count
    if not 1 <= first <= last <= line_count:
        message = Message(
            "{path} has {line_count} lines, so {lines} is not a range in it.",
            path=path,
            line_count=line_count,
            lines=wanted.lines,
        )
        hint = Message(
            "Give FIRST-LAST within {path}:1-{line_count}.", path=path, line_count=line_count
        )
        raise _refusal(message, hint)
    fields = ranges.describe(source, first, last)
    if fields is None:
        message = Message("There is nothing to check on {citation}.", citation=wanted)
        raise _refusal(message, Message("Cite lines that hold code or words."))
    return fields


def _resolve_symbol(source: Source, typed: str) -> Symbol:
    """Return the one symbol that a typed name means, or refuse."""
    if source.kind.method != "grammar":
        raise _has_no_symbols(source.path)
    symbols = names.matching(source, typed)
    if len(symbols) == 1:
        return symbols[0]
    if symbols:
        raise _ambiguous_symbol(source.path, typed, symbols)
    raise _no_such_symbol(source, typed)


def _has_no_symbols(path: str) -> TeamloreError:
    if kinds.has_grammar(path):
        cause = Message("it is binary or too large")
    else:
        cause = Message("of its language")
    message = Message(
        "{path} has no symbols that teamlore can read, because {cause}.", path=path, cause=cause
    )
    hint = Message("Cite lines, as in {path}:1-20, or the whole file.", path=path)
    return _refusal(message, hint)


def _ambiguous_symbol(path: str, typed: str, symbols: list[Symbol]) -> TeamloreError:
    message = Message(
        "`{typed}` names {count} symbols in {path}.", typed=typed, count=len(symbols), path=path
    )
    choices = [f"{path}#{symbol.name}" for symbol in symbols[:_MOST_AMBIGUOUS_NAMES]]
    return _refusal(message, _did_you_mean(choices))


def _no_such_symbol(source: Source, typed: str) -> TeamloreError:
    message = Message("{path} has no symbol `{typed}`.", path=source.path, typed=typed)
    defined = [source.name_of(symbol) for symbol in source.symbols]
    if not defined:
        return _refusal(message, Message("Cite lines, or the whole file."))
    candidates = _with_similar_ending(typed, defined, bare_name)
    if not candidates:
        candidates = defined[:_MOST_NEAR_NAMES]
    choices = [f"{source.path}#{name}" for name in _nearest(typed, candidates)]
    return _refusal(message, _did_you_mean(choices))


def _no_such_file(tree: Worktree, path: str) -> TeamloreError:
    folder = path.rstrip("/")
    if any(file.startswith(f"{folder}/") for file in tree.files):
        hint = Message("Cite a file in it, or cover it with: --path '{folder}/**'", folder=folder)
        return _refusal(Message("{path} is a folder.", path=path), hint)
    cause = tree.why_out_of_sight(path)
    if cause:
        message = Message("{path} cannot be cited: {reason}.", path=path, reason=cause.reason)
        return _refusal(message, Message("Cite a file that is in this checkout."))
    message = Message("There is no file {path} in the project.", path=path)
    candidates = _with_similar_ending(path, tree.files, posixpath.basename)
    if not candidates:
        return _refusal(message, Message("Give a file's path from the root."))
    return _refusal(message, _did_you_mean(_nearest(path, candidates)))


def _with_similar_ending(
    typed: str, candidates: list[str], ending_of: Callable[[str], str]
) -> list[str]:
    """Return the paths or dotted names whose last part is like that of the typed one."""
    by_ending: dict[str, list[str]] = {}
    for candidate in candidates:
        by_ending.setdefault(ending_of(candidate).lower(), []).append(candidate)
    typed_ending = ending_of(typed).lower()
    close_endings = difflib.get_close_matches(
        typed_ending, by_ending, n=_MOST_NEAR_NAMES, cutoff=_LEAST_SIMILARITY
    )
    similar = []
    for ending in close_endings:
        similar += by_ending[ending]
    return similar[:_MOST_RANKED_NAMES]


def _nearest(typed: str, candidates: list[str]) -> list[str]:
    def similarity(candidate: str) -> float:
        return difflib.SequenceMatcher(None, typed, candidate).ratio()

    return sorted(candidates, key=similarity, reverse=True)[:_MOST_NEAR_NAMES]


def _did_you_mean(choices: list[str]) -> Message:
    return Message("Did you mean: {choices}", choices=", ".join(choices))


def _refusal(message: str, hint: str) -> TeamloreError:
    return TeamloreError("bad-citation", message, hint)
