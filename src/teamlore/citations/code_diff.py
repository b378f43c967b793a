"""Shows how cited code has changed, where git still has the old version."""

import textwrap

from teamlore.citations import fingerprint, locate
from teamlore.citations.source import Source
from teamlore.citations.verify import Verifier
from teamlore.citations.worktree import OutOfTime, Worktree
from teamlore.markdown import lines
from teamlore.model import citation as citations
from teamlore.model import secrets
from teamlore.model.citation import Citation, Verdict

# How many versions of a file are parsed, if none is exactly the file that was cited.
_MOST_PARSED_VERSIONS = 30
_MOST_DIFF_LINES = 200


def code_diff(verifier: Verifier, cited: Citation, record_path: str) -> str | None:
    """Return a diff from the code as it was cited, or None if it holds or git lacks that code."""
    verdict = verifier.verdict(cited, record_path)
    if verdict.state not in ("changed", "missing"):
        return None
    try:
        baseline = verifier.with_fingerprint(cited, record_path)
        old_code = _code_as_cited(verifier.tree, baseline.citation)
        if old_code is None:
            return None
        new_code = _code_today(verifier.tree, verdict)
    except OutOfTime:
        return None
    return secrets.redacted(_shorten(lines.unified(old_code, new_code)))


def _code_as_cited(tree: Worktree, cited: Citation) -> str | None:
    """Return the text that was cited, or None if git does not have it or it is binary."""
    fields = fingerprint.read(cited)
    if fields is None:
        return None
    versions = tree.versions(cited.path)
    candidates = [
        source
        for source in versions
        if fingerprint.is_same_file(cited, fields, source.content_hash)
    ]
    if not candidates:
        candidates = versions[:_MOST_PARSED_VERSIONS]
    for source in candidates:
        place = locate.in_cited_file(source, cited, fields)
        if place and place.match == "same":
            if source.is_binary:
                return None
            return excerpt(source, place.citation)
    return None


def _code_today(tree: Worktree, verdict: Verdict) -> str:
    place = verdict.now or verdict.renamed_to
    if not place:
        return ""
    now = citations.parse(place)
    source = tree.source(now.path)
    if source is None:
        return ""
    return excerpt(source, now)


def excerpt(source: Source, citation: Citation) -> str:
    """Return the whole lines that a citation covers. A symbol loses its indentation."""
    file_lines = source.text.split("\n")
    text = ""
    for first, last in _line_ranges(source, citation):
        text += "".join(f"{line}\n" for line in file_lines[first - 1 : last])
    if citation.symbol:
        return textwrap.dedent(text)
    return text


def _line_ranges(source: Source, citation: Citation) -> list[tuple[int, int]]:
    if citation.symbol:
        ranges = []
        for symbol in source.named(citation.symbol):
            for start, end in symbol.spans:
                ranges.append((source.line_at(start), source.line_at(end - 1)))
        return ranges
    if citation.lines:
        return [citation.span]
    return [(1, source.line_count)]


def _shorten(diff: str) -> str:
    diff_lines = diff.split("\n")
    excess = len(diff_lines) - _MOST_DIFF_LINES
    if excess <= 0:
        return diff
    return "\n".join([*diff_lines[:_MOST_DIFF_LINES], f"… and {excess} more lines"])
