"""Looks for cited code in one file."""

import posixpath
from typing import Literal, NamedTuple

from teamlore.citations import names, ranges, sketches
from teamlore.citations.fingerprint import Fingerprint, hash_texts
from teamlore.citations.source import LineRange, Source
from teamlore.citations.tokens import Symbol, bare_name
from teamlore.model.citation import Citation
from teamlore.system.text import decode_loosely

# With fewer tokens, the same code in another file may be chance, like `def close(self): pass`.
DISTINCTIVE_SYMBOL_TOKENS = 25
_DISTINCTIVE_RANGE_TOKENS = 6
# A file with another name is an edit of the cited one only if this many slots of the sketch agree.
_RENAMED_FILE_AGREEMENT = 10
# A NUL this near the start of a file suggests UTF-16.
_ENCODING_SAMPLE_BYTES = 200

# `rewritten` means that other code stands in the cited code's place, so it may have moved.
Match = Literal["same", "edited", "rewritten"]


class Place(NamedTuple):
    """Where cited code is now, and how well it matches."""

    match: Match
    citation: Citation
    lines: LineRange


def in_cited_file(source: Source, cited: Citation, fields: Fingerprint) -> Place | None:
    """Look in a version of the file that the citation names."""
    if cited.symbol:
        return _symbol_in_cited_file(source, cited, fields)
    if cited.lines:
        return _range_in_cited_file(source, cited, fields)
    if hash_texts(source.texts) == fields.code:
        return _file_place("same", source)
    return _file_place("edited", source)


def is_unchanged_in(source: Source, cited: Citation, fields: Fingerprint) -> bool:
    """Say whether a version of the cited file has exactly the cited code."""
    place = in_cited_file(source, cited, fields)
    return place is not None and place.match == "same"


def in_other_file(
    source: Source, cited: Citation, fields: Fingerprint, cited_file_is_gone: bool
) -> Place | None:
    """Look in another file, where only the same code, or the same name with like code, counts."""
    if cited.symbol:
        return _symbol_in_other_file(source, cited, fields)
    may_be_the_moved_file = cited_file_is_gone and _have_same_name(source.path, cited.path)
    if cited.lines:
        return _range_in_other_file(source, cited, fields, may_be_the_moved_file)
    return _as_whole_other_file(source, cited, fields, may_be_the_moved_file)


def could_hold(cited: Citation, fields: Fingerprint, path: str, data: bytes) -> bool:
    """Say whether a file is worth parsing for the cited code. This test on bytes rules most out."""
    if b"\0" in data[:_ENCODING_SAMPLE_BYTES]:
        data = decode_loosely(data).encode()
    if cited.symbol:
        # The source may have a space after `operator`.
        name = bare_name(cited.symbol).removeprefix("operator")
        return name.encode() in data
    if _have_same_name(path, cited.path) or not fields.needle:
        return True
    is_binary = b"\0" in data
    return is_binary or sketches.has_needle(data, fields.needle)


def _symbol_in_cited_file(source: Source, cited: Citation, fields: Fingerprint) -> Place | None:
    name = bare_name(cited.symbol)
    same_citation = Citation(source.path, cited.symbol)
    namesakes = source.named(cited.symbol)
    for symbol in namesakes:
        if hash_texts(source.code_of(symbol)) == fields.code:
            return Place("same", same_citation, source.span_of(symbol))
    if namesakes:
        symbol = namesakes[0]
        if _is_stub(source, symbol, name):
            return Place("rewritten", same_citation, source.span_of(symbol))
        return Place("edited", same_citation, source.span_of(symbol))
    # It may be under another class now, unless that copy was there all along.
    copies = names.exact_copies(source, name, fields.code)
    if copies and len(copies) >= fields.copies:
        return _symbol_place("same", source, copies[0])
    return None


def _is_stub(source: Source, symbol: Symbol, name: str) -> bool:
    """Say whether this is what a move leaves: a prototype, or a line that passes the name on."""
    if symbol.is_declaration:
        return True
    code = source.code_of(symbol)
    is_short = len(code) < DISTINCTIVE_SYMBOL_TOKENS and len(symbol.spans) == 1
    return is_short and code.count(name) > 1


def _symbol_in_other_file(source: Source, cited: Citation, fields: Fingerprint) -> Place | None:
    name = bare_name(cited.symbol)
    namesakes = source.named(cited.symbol)
    copies = names.exact_copies(source, name, fields.code)
    for symbol in copies:
        if symbol in namesakes:
            return _symbol_place("same", source, symbol)
    # Under another class, it must be code that is unlikely to stand there by chance.
    for symbol in copies:
        if fields.copies == 1 and len(source.code_of(symbol)) >= DISTINCTIVE_SYMBOL_TOKENS:
            return _symbol_place("same", source, symbol)
    for symbol in namesakes:
        sketch = sketches.sketch(source.code_of(symbol), own_name=name)
        if sketches.agreement(fields.sketch, sketch) > 0:
            return _symbol_place("edited", source, symbol)
    return None


def _range_in_cited_file(source: Source, cited: Citation, fields: Fingerprint) -> Place | None:
    lines = ranges.find(source, fields, near_line=cited.span[0], is_cited_file=True)
    if lines:
        return _range_place("same", source, lines)
    trace = ranges.trace(source, fields)
    if trace is None:
        return None
    if trace.is_alike:
        return _range_place("edited", source, trace.lines)
    return _range_place("rewritten", source, trace.lines)


def _range_in_other_file(
    source: Source, cited: Citation, fields: Fingerprint, may_be_the_moved_file: bool
) -> Place | None:
    lines = ranges.find(source, fields, near_line=cited.span[0], is_cited_file=False)
    if lines and (may_be_the_moved_file or fields.length >= _DISTINCTIVE_RANGE_TOKENS):
        return _range_place("same", source, lines)
    if may_be_the_moved_file:
        trace = ranges.trace(source, fields)
        if trace and trace.is_alike:
            return _range_place("edited", source, trace.lines)
    return None


def _as_whole_other_file(
    source: Source, cited: Citation, fields: Fingerprint, may_be_the_moved_file: bool
) -> Place | None:
    if hash_texts(source.texts) == fields.code:
        # Every empty `__init__.py` is like every other, so its folder has to match too.
        if source.texts or _folder_and_name(source.path) == _folder_and_name(cited.path):
            return _file_place("same", source)
        return None
    agreement = sketches.agreement(fields.sketch, sketches.sketch(source.texts))
    if agreement >= _RENAMED_FILE_AGREEMENT or (may_be_the_moved_file and agreement > 0):
        return _file_place("edited", source)
    return None


def _have_same_name(path: str, other_path: str) -> bool:
    return posixpath.basename(path) == posixpath.basename(other_path)


def _folder_and_name(path: str) -> list[str]:
    return path.split("/")[-2:]


def _symbol_place(match: Match, source: Source, symbol: Symbol) -> Place:
    return Place(match, Citation(source.path, source.name_of(symbol)), source.span_of(symbol))


def _range_place(match: Match, source: Source, lines: LineRange) -> Place:
    return Place(match, Citation(source.path, lines=f"{lines.first}-{lines.last}"), lines)


def _file_place(match: Match, source: Source) -> Place:
    return Place(match, Citation(source.path), LineRange(1, source.line_count))
