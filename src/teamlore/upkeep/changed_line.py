"""Finds the line of code on which a reviewer should be told about a citation."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.citations import fingerprint
from teamlore.citations.source import Source
from teamlore.citations.worktree import OutOfTime
from teamlore.markdown.line_matcher import LineMatcher
from teamlore.model import citation as citations
from teamlore.model.citation import Citation
from teamlore.system.clone import UNFETCHED
from teamlore.upkeep.scope import Scope

_WORD = re.compile(r"\w+")


class Spot(NamedTuple):
    path: str
    line: int


class _Edit(NamedTuple):
    """One line that was written, or the place of lines that were removed."""

    line: int
    # The lines that it replaces, in the old file.
    old_lines: list[int]
    # The words that came or went there, and all the words of the line.
    changed_words: set[str]
    words: set[str]


def of_citation(scope: Scope, cited: Citation, record_path: str, claim: str) -> Spot | None:
    """Return the changed line that bears most on the record's `claim`, or None if none is known.

    Code that is gone is placed where it was. A file that is gone has no such place.
    """
    verdict = scope.verifier.verdict(cited, record_path)
    now = citations.parse(verdict.now) if verdict.now else cited
    try:
        new = scope.verifier.tree.source(now.path)
        old = _old_source(scope, cited, now.path, record_path)
    except OutOfTime:
        return None
    if not new or not old or new.is_binary or old.is_binary:
        return None

    edits = list(_edits(old, new))
    if verdict.now:
        candidates = _in_or_behind(edits, new, now)
    else:
        old_lines = _lines_of(old, cited)
        candidates = [edit for edit in edits if not old_lines.isdisjoint(edit.old_lines)]
    if not candidates:
        return None
    claimed = _words(claim)
    # A line that was only laid out anew comes last. Of equals, the first one wins.
    best = max(
        candidates, key=lambda edit: (len(edit.changed_words & claimed), bool(edit.changed_words))
    )
    return Spot(new.path, best.line)


def _old_source(scope: Scope, cited: Citation, path_now: str, record_path: str) -> Source | None:
    """Return the file before the change, or without `--since` the file as it was cited."""
    tree = scope.verifier.tree
    if scope.before is not None:
        for path in (cited.path, path_now):
            data = scope.before.get(path)
            if data and data != UNFETCHED:
                return tree.parse(path, data)
        return None
    baseline = scope.verifier.with_fingerprint(cited, record_path).citation
    fields = fingerprint.read(baseline)
    if fields is None:
        return None
    for source in tree.versions(cited.path):
        if fingerprint.is_same_file(baseline, fields, source.content_hash):
            return source
    return None


def _in_or_behind(edits: list[_Edit], source: Source, place: Citation) -> list[_Edit]:
    """Return the edits in the cited code, and then those of a name in it, such as a constant."""
    lines = _lines_of(source, place)
    inside = [edit for edit in edits if edit.line in lines]
    code = _code_by_line(source)
    names = _words(" ".join(code.get(line, "") for line in lines))
    # Other definitions share keywords and local names with it, which means nothing.
    unrelated: set[int] = set()
    related: set[int] = set()
    for symbol in source.symbols:
        first, last = source.span_of(symbol)
        if symbol.bare_name.casefold() in names:
            related.update(range(first, last + 1))
        else:
            unrelated.update(range(first, last + 1))
    skipped = lines | (unrelated - related)
    behind = [edit for edit in edits if edit.words & names and edit.line not in skipped]
    return inside + behind


def _lines_of(source: Source, place: Citation) -> set[int]:
    spans = [(1, source.line_count)]
    if place.symbol:
        spans = [source.span_of(symbol) for symbol in source.named(place.symbol)]
    elif place.lines:
        spans = [place.span]
    return {line for first, last in spans for line in range(first, last + 1)}


def _edits(old: Source, new: Source) -> Iterator[_Edit]:
    """Compare the files' lines of code. Comments and spacing do not count."""
    old_code = _code_by_line(old)
    new_code = _code_by_line(new)
    old_numbers = list(old_code)
    new_numbers = list(new_code)
    matcher = LineMatcher(list(old_code.values()), list(new_code.values()))
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if tag == "equal":
            continue
        removed = old_numbers[old_start:old_end]
        added = new_numbers[new_start:new_end]
        old_words = _words(" ".join(old_code[line] for line in removed))
        new_words = _words(" ".join(new_code[line] for line in added))
        if not added:
            # A removed line has no number any more, so the line of code above stands for it.
            above = new_numbers[new_start - 1] if new_start else 1
            yield _Edit(above, removed, old_words, old_words)
        for index, line in enumerate(added):
            words = _words(new_code[line])
            replaced = removed[index : index + 1]
            if line == added[-1]:
                replaced = removed[index:]
            gone = _words(" ".join(old_code[number] for number in replaced)) - new_words
            yield _Edit(line, replaced, gone | (words - old_words), words)


def _code_by_line(source: Source) -> dict[int, str]:
    """Return the tokens of each line that has any, in order of the lines."""
    texts: dict[int, list[str]] = {}
    for token in source.tokens:
        if token.end > token.start:
            texts.setdefault(source.line_at(token.start), []).append(token.text)
    return {line: " ".join(texts[line]) for line in sorted(texts)}


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))
