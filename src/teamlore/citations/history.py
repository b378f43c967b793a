"""The cited code as it was, where git still has it."""

import textwrap

from teamlore.citations import causes, cite, fingerprint, locate, trail
from teamlore.citations.fingerprint import Fingerprint
from teamlore.citations.source import Source
from teamlore.citations.worktree import Worktree
from teamlore.markdown import lines
from teamlore.model import citation as citations
from teamlore.model import secrets
from teamlore.model.citation import Citation, Verdict
from teamlore.model.errors import TeamloreError
from teamlore.system.clone import NotInClone
from teamlore.system.text import decode_loosely

_PARSED_VERSIONS = 30
_DIFF_LINES = 200


def diff(tree: Worktree, cited: Citation, verdict: Verdict) -> str | None:
    """From the code that was cited to what is there now."""
    fields = fingerprint.read(cited)
    if not (then := fields and _as_cited(tree, cited, fields)) or then[0].is_binary:
        return None
    now = citations.parse(verdict.now) if verdict.now else None
    source = now and tree.source(now.path)
    today = _excerpt(source, now) if source and now else ""
    shown = lines.unified(_excerpt(*then), today).split("\n")
    cut = [f"… and {len(shown) - _DIFF_LINES} more lines"] if len(shown) > _DIFF_LINES else []
    return secrets.redacted("\n".join(shown[:_DIFF_LINES] + cut))


def _as_cited(
    tree: Worktree,
    cited: Citation,
    fields: Fingerprint,
) -> tuple[Source, Citation] | None:
    """Return the version of the file that was cited, and the code's place in it."""
    versions = tree.versions(cited.path)
    sealed = []
    for source in versions:
        if fingerprint.seal(cited, fields.code, source.content_hash) == fields.seal:
            sealed.append(source)
    for source in sealed or versions[:_PARSED_VERSIONS]:
        place = locate.at_home(source, cited, fields)
        if place and place.match == "same":
            return source, place.citation
    return None


def _excerpt(source: Source, place: Citation) -> str:
    spans = [place.span] if place.lines else [(1, source.line_count)]
    if place.symbol:
        offsets = [span for symbol in source.named(place.symbol) for span in symbol.spans]
        spans = [(source.line_at(start), source.line_at(end - 1)) for start, end in offsets]
    every = source.text.split("\n")
    excerpt = "".join(f"{line}\n" for first, last in spans for line in every[first - 1 : last])
    return textwrap.dedent(excerpt) if place.symbol else excerpt


def citing(tree: Worktree, cited: Citation, record: str) -> trail.Test:
    """Return a test of whether a version of the record's file had this citation."""
    today = tree.content(record) or b""
    if cited.fingerprint and cited.fingerprint in decode_loosely(today):
        return lambda data: cited.fingerprint in decode_loosely(data)
    naming = _lines_naming(cited.path, today)
    return lambda data: naming <= _lines_naming(cited.path, data)


def _lines_naming(path: str, record: bytes) -> set[str]:
    return {line for line in decode_loosely(record).split("\n") if path in line}


def baseline(tree: Worktree, cited: Citation, record: str) -> tuple[Citation, str]:
    """Give a citation without a fingerprint that of the code when its line was last committed.

    The second value says why there is none, unless that line is newer than any commit.
    """
    try:
        commit = _commit_that_cited(tree, cited, record)
        if commit is None:
            return cited, ""
        data = tree.clone.content(commit, cited.path)
    except NotInClone:
        return cited, f"it has no fingerprint, and {tree.why_no_history().reason}"
    if data is None:
        return cited, causes.NO_BASELINE.reason
    try:
        return cite.fingerprinted(tree.parsed(cited.path, data), cited), ""
    except TeamloreError:
        return cited, causes.NO_BASELINE.reason


def _commit_that_cited(tree: Worktree, cited: Citation, record: str) -> str | None:
    head = tree.clone.head()
    if head is None or not tree.project.owns(record):
        return None
    found = trail.follow(tree, head, record, citing(tree, cited, record))
    if not found.is_whole:
        raise NotInClone
    return found.since or None
