"""Compares what a record says with what has happened to the code that it cites.

`origin` finds when a citation was made, `baseline` the code that it saw, and `support` what that
code rests on. `surroundings` allows for the record's later edits. `weigh` decides which differences
the record speaks of, `culprit` finds the commit, and `reasons` words it. `required` adds what a
record's `require` tells.
The hook imports this module, so whatever needs a parser or git is imported late.
"""

from teamlore.doubt.cited import answers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from teamlore.citations.verify import Verifier
    from teamlore.doubt.evidence import Claim, Doubt


def doubts(verifier: "Verifier", claim: "Claim") -> "list[Doubt]":
    """Return the evidence against a record with citations, the high doubts first.

    If the verifier's time runs out, its `gave_up` is set, and changed code is in low doubt.
    """
    answer = answers.load(verifier, claim)
    if answer is not None and not answer.may_improve(verifier):
        return answer.doubts
    from teamlore.doubt.cited import examine

    return examine.examine(verifier, claim, answer)


def cached(verifier: "Verifier", claim: "Claim") -> "list[Doubt] | None":
    """Return what `doubts` last said, or None if that is not known for today's files."""
    answer = answers.load(verifier, claim)
    if answer is None:
        return None
    return answer.doubts
