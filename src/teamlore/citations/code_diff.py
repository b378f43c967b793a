"""Shows how cited code has changed."""

from teamlore.citations import history
from teamlore.citations.verify import Verifier
from teamlore.citations.worktree import OutOfTime
from teamlore.model.citation import Citation


def code_diff(verifier: Verifier, cited: Citation, record_path: str) -> str | None:
    """Return a diff from the code as it was cited, or None if it holds or git lacks the old code."""
    verdict = verifier.verdict(cited, record_path)
    if verdict.state not in ("changed", "missing"):
        return None
    try:
        fingerprinted, _ = verifier.with_fingerprint(cited, record_path)
        return history.diff(verifier.tree, fingerprinted, verdict)
    except OutOfTime:
        return None
