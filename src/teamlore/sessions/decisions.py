"""Finds the sentences in which a person or an agent announces a decision."""

import re
from collections.abc import Iterator

from teamlore.sessions import excerpts

# Only this much of a line is searched.
_LONGEST_LINE = 600
# A quick test that spares most texts the cleaning and the full search.
_MAY_HOLD_A_DECISION = re.compile(r"(?i)deci|chose|opted|with|instead|rather|because")
_DECISION = re.compile(
    r"(?im)##decision: *(?P<marked>.+)"
    r"|(?P<sentence>[^.!?\n]*\b(?:"
    r"(?:I|we)(?:'ve| have)? (?:decided|chose|opted|went with)"
    r"|going with"
    r"|let's go with"
    r"|(?:I|we)(?:'ll| will) (?:use|keep|go with|switch to)\b"
    r"[^.!?\n]*\b(?:instead|rather than|because)"
    r")\b[^!?\n]*?(?:\.(?= |$)|$))"  # The rest of the sentence, unless it asks or exclaims.
)


def announced_in(text: str, root: str) -> Iterator[str]:
    """Yield the first decision of each line: what follows `##decision:`, or a whole sentence."""
    if not _MAY_HOLD_A_DECISION.search(text):
        return
    for line in excerpts.clean(text, root).split("\n"):
        decision = _DECISION.search(line[:_LONGEST_LINE])
        if decision:
            yield excerpts.one_line(decision["marked"] or decision["sentence"])
