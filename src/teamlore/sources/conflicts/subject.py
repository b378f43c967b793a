"""Says whether a claim and a statement are about the same thing, as any conflict needs."""

import re

from teamlore.sources.conflicts.sentence import Sentence
from teamlore.sources.keywords import keywords

# A claim from a long document must have this share of its keywords in the statement, and the
# statement this share of its own in the claim.
_LEAST_SHARE_OF_THE_CLAIM = 0.5
_LEAST_SHARE_OF_THE_STATEMENT = 0.4
_LEAST_SHARED_KEYWORDS = 3
# What such a sentence is about was said before it.
_POINTS_BACK = re.compile(r"(?i)(?:this|that|these|those|it|they|such)\b")
# Who or what a rule binds: "board" in "The board must have four members".
_BOUND = re.compile(
    r"(?:The|An?|Each|Every) (?P<who>[^,;]{1,40}?) (?:must|shall|should|needs?|may|can|will)\b"
)


def is_shared(claim: Sentence, statement: Sentence) -> bool:
    """Say whether the two may be compared for a conflict.

    A short record has one subject, so each rule can look for signs of it. A long document has
    many, and then the two sentences themselves must say much the same.
    """
    if claim.topic:
        return True
    if _POINTS_BACK.match(claim.text) or _binds_another(claim, statement):
        return False
    shared = claim.keywords & statement.keywords
    return (
        len(shared) >= _LEAST_SHARED_KEYWORDS
        and len(shared) >= _LEAST_SHARE_OF_THE_CLAIM * len(claim.keywords)
        and len(shared) >= _LEAST_SHARE_OF_THE_STATEMENT * len(statement.keywords)
    )


def _binds_another(claim: Sentence, statement: Sentence) -> bool:
    """Say whether the claim is a rule for someone whom the statement does not name."""
    rule = _BOUND.match(claim.text)
    if not rule:
        return False
    bound = keywords(rule["who"])
    return bool(bound) and not bound & statement.keywords
