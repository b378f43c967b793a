"""Finds the commit that added a citation, and with it a fingerprint for one that has none."""

from teamlore.citations import causes, cite, trail
from teamlore.citations.fingerprint import Baseline
from teamlore.citations.worktree import Worktree
from teamlore.model.citation import Citation
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.system.clone import NotInClone
from teamlore.system.text import decode_loosely


def citation_test(tree: Worktree, cited: Citation, record_path: str) -> trail.ContentTest:
    """Return a test of whether a version of the record's file had this citation."""
    record_today = tree.content(record_path) or b""
    if cited.fingerprint and cited.fingerprint in decode_loosely(record_today):
        return lambda record: cited.fingerprint in decode_loosely(record)
    lines_today = _lines_naming(cited.path, record_today)
    return lambda record: lines_today.issubset(_lines_naming(cited.path, record))


def _lines_naming(path: str, record: bytes) -> set[str]:
    return {line for line in decode_loosely(record).split("\n") if path in line}


def derive_fingerprint(tree: Worktree, cited: Citation, record_path: str) -> Baseline:
    """Fingerprint the code as it was when the citation's line was last committed."""
    try:
        commit = _commit_that_cited(tree, cited, record_path)
        if commit is None:
            return Baseline(cited)
        data = tree.clone.content(commit, cited.path)
    except NotInClone:
        cause = tree.why_no_history()
        return Baseline(cited, Message("it has no fingerprint, and {reason}", reason=cause.reason))
    if data is None:
        return Baseline(cited, causes.NO_BASELINE.reason)
    try:
        return Baseline(cite.with_fingerprint(tree.parse(cited.path, data), cited))
    except TeamloreError:
        return Baseline(cited, causes.NO_BASELINE.reason)


def _commit_that_cited(tree: Worktree, cited: Citation, record_path: str) -> str | None:
    """Return the commit that added a citation, or None if none has. May raise `NotInClone`."""
    head = tree.clone.head()
    if head is None or not tree.project.owns(record_path):
        return None
    has_citation = citation_test(tree, cited, record_path)
    citation_trail = trail.follow(tree, head, record_path, has_citation)
    if not citation_trail.is_complete:
        raise NotInClone
    return citation_trail.since or None
