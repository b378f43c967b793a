"""Looks for cited code in one file."""

import posixpath
from typing import NamedTuple

from teamlore.citations import cite, ranges, sketches
from teamlore.citations.fingerprint import Fingerprint, hashed
from teamlore.citations.source import Source
from teamlore.citations.tokens import Symbol
from teamlore.model.citation import Citation

# Below this, the same tokens in another file may be chance, like `def close(self): pass`.
_TELLING_TOKENS = 25
_TELLING_RANGE = 6


class Place(NamedTuple):
    """`match` is `same`, `edited`, or `rewritten`: other code stands in its place, and it may have moved."""

    match: str
    citation: Citation
    lines: tuple[int, int]


def at_home(source: Source, cited: Citation, fields: Fingerprint) -> Place | None:
    """In the file that the citation names, or a later version of it."""
    if cited.symbol:
        return _symbol_at_home(source, cited, fields)
    if not cited.lines:
        return _whole(source, "same" if hashed(source.texts) == fields.code else "edited")
    if lines := ranges.find(source, fields, cited.span[0], is_home=True):
        return _range(source, "same", lines)
    trace = ranges.trace(source, fields)
    return trace and _range(source, "edited" if trace.alike else "rewritten", trace.lines)


def abroad(
    source: Source, cited: Citation, fields: Fingerprint, home_is_gone: bool
) -> Place | None:
    """In another file, where only the same code, or the same name with like code, is evidence."""
    is_namesake = home_is_gone and posixpath.basename(source.path) == posixpath.basename(cited.path)
    if cited.symbol:
        return _symbol_abroad(source, cited, fields)
    if cited.lines:
        lines = ranges.find(source, fields, cited.span[0], is_home=False)
        if lines and (is_namesake or fields.length >= _TELLING_RANGE):
            return _range(source, "same", lines)
        trace = ranges.trace(source, fields) if is_namesake else None
        return _range(source, "edited", trace.lines) if trace and trace.alike else None
    if hashed(source.texts) == fields.code:
        # Every empty `__init__.py` is like every other, so its folder has to match too.
        return (
            _whole(source, "same")
            if source.texts or source.path.split("/")[-2:] == cited.path.split("/")[-2:]
            else None
        )
    agreement = sketches.agreement(fields.sketch, sketches.sketch(source.texts))
    return _whole(source, "edited") if agreement >= (1 if is_namesake else 10) else None


def _symbol_at_home(source: Source, cited: Citation, fields: Fingerprint) -> Place | None:
    named = source.named(cited.symbol)
    for symbol in named:
        if hashed(source.code_of(symbol)) == fields.code:
            return Place("same", Citation(source.path, cited.symbol), source.span_of(symbol))
    if named:
        # A prototype, or a short line that passes the name on, is what a move leaves behind.
        code = source.code_of(named[0])
        is_short = len(code) < _TELLING_TOKENS and len(named[0].spans) == 1
        is_stub = named[0].is_declaration or (
            is_short and code.count(cite.last_part(cited.symbol)) > 1
        )
        return Place(
            "rewritten" if is_stub else "edited",
            Citation(source.path, cited.symbol),
            source.span_of(named[0]),
        )
    # Under another class, unless that twin was there all along.
    twins = cite.twins(source, cite.last_part(cited.symbol), fields.code)
    return _symbol(source, "same", twins[0]) if twins and len(twins) >= fields.copies else None


def _symbol_abroad(source: Source, cited: Citation, fields: Fingerprint) -> Place | None:
    name = cite.last_part(cited.symbol)
    named = source.named(cited.symbol)
    for twin in sorted(cite.twins(source, name, fields.code), key=lambda twin: twin not in named):
        if twin in named or (len(source.code_of(twin)) >= _TELLING_TOKENS and fields.copies == 1):
            return _symbol(source, "same", twin)
    for symbol in named:
        if sketches.agreement(fields.sketch, sketches.sketch(source.code_of(symbol), name)):
            return _symbol(source, "edited", symbol)
    return None


def _symbol(source: Source, match: str, symbol: Symbol) -> Place:
    return Place(match, Citation(source.path, source.name_of(symbol)), source.span_of(symbol))


def _range(source: Source, match: str, lines: tuple[int, int]) -> Place:
    return Place(match, Citation(source.path, lines=f"{lines[0]}-{lines[1]}"), lines)


def _whole(source: Source, match: str) -> Place:
    return Place(match, Citation(source.path), (1, source.line_count))
