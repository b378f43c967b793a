"""Tells from a security finding's status, which is free text, whether it is over."""

import re
import unicodedata

_OVER = re.compile(
    r"(?:(?:fully|verified|confirmed|already) )?"
    r"(?:fixed|resolved|closed|done|completed?|remediated|patched|mitigated|addressed"
    r"|false positive|invalid|not applicable|duplicate|dismissed|withdrawn"
    r"|obsolete|deprecated|superseded|retired|archived)\b"
)
# After such a word, these say that some of the danger is left.
_NOT_QUITE = re.compile(
    r"\b(?:part|partly|partial|partially|only|except|but|not|pending|awaiting|unverified"
    r"|reopened|regressed|wontfix|won t|accepted)\b"
)


def is_over(status: str) -> bool:
    """Say whether the finding is gone. One that is accepted or partly fixed is still true."""
    words = " ".join(re.findall(r"[a-z]+", unicodedata.normalize("NFKC", status).lower()))
    over = _OVER.match(words)
    return over is not None and not _NOT_QUITE.search(words, over.end())
