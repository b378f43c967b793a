"""Finds the matches of a `require` within the code that its record cites."""

from typing import TYPE_CHECKING

from teamlore.citations import fingerprint
from teamlore.constraints.code import Code, Match
from teamlore.constraints.constraint import Constraint
from teamlore.model import citation
from teamlore.model.citation import Citation

if TYPE_CHECKING:
    from teamlore.citations.verify import Verifier


def matches(code: Code, cited: Citation, text: str) -> list[Match] | None:
    """Return the matches in the cited place, or None if this version has no such place."""
    if not code.exists:
        return None
    if not cited.symbol and not cited.lines:
        return code.matches(text)
    line_ranges = _line_ranges(code, cited)
    if not line_ranges:
        return None
    lines = _lines(code, line_ranges)
    return [match for match in code.matches(text) if match.line in lines]


def has_any_line(code: Code, cited: Citation, lines: list[int]) -> bool:
    """Say whether one of these lines is in a cited symbol."""
    return not _lines(code, _line_ranges(code, cited)).isdisjoint(lines)


def followed(verifier: "Verifier", constraint: Constraint, record_path: str) -> Constraint:
    """Return the constraint, with the places to which its cited code has moved or been renamed."""
    cites = list(constraint.cites)
    for cited in constraint.cites:
        verdict = verifier.verdict(cited, record_path)
        now = verdict.now or verdict.renamed_to
        if now is None:
            continue
        place = citation.parse(now)
        if (place.path, place.symbol) != (cited.path, cited.symbol):
            cites.append(place)
    return Constraint(constraint.kind, constraint.text, constraint.record, constraint.paths, cites)


def _lines(code: Code, line_ranges: list[tuple[int, int]]) -> set[int]:
    lines: set[int] = set()
    covered_to = 0
    for first, last in sorted(line_ranges):
        lines.update(range(max(first, covered_to), min(last, code.source.line_count) + 1))
        covered_to = max(covered_to, last)
    return lines


def _line_ranges(code: Code, cited: Citation) -> list[tuple[int, int]]:
    source = code.source
    if cited.symbol:
        spans = [span for symbol in source.named(cited.symbol) for span in symbol.spans]
        return [(source.line_at(start), source.line_at(end - 1)) for start, end in spans]
    fields = fingerprint.read(cited)
    if fields is None:
        return [cited.span]
    from teamlore.citations import locate  # It is slow to load, and most places are symbols.

    place = locate.in_cited_file(source, cited, fields)
    if place is None:
        return []
    return [place.lines]
