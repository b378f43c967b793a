"""Gathers the evidence against a record, without what a person has already settled."""

from teamlore.doubt.evidence import Claim, Doubt
from teamlore.system.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from teamlore.citations.verify import Verifier

# `confirm` starts an observation with these words, where a new fingerprint would not end a doubt.
STILL_TRUE = "Still true after the change to"


def doubts(verifier: "Verifier", claim: Claim) -> list[Doubt]:
    """Work the evidence out, as far as the verifier's time allows. High doubts come first."""
    if claim.cites:
        from teamlore.doubt import cited

        return _unsettled(claim, cited.doubts(verifier, claim))
    from teamlore.doubt import uncited

    return _unsettled(claim, uncited.doubts(verifier, claim))


def cached_for_cited(verifier: "Verifier", claim: Claim) -> list[Doubt] | None:
    """Return the evidence if it is known for today's files, and else None."""
    from teamlore.doubt import cited

    found = cited.cached(verifier, claim)
    if found is None:
        return None
    return _unsettled(claim, found)


def cached_for_uncited(project: Project, claim: Claim) -> list[Doubt]:
    from teamlore.doubt import uncited

    return _unsettled(claim, uncited.cached(project, claim))


def level(found: list[Doubt]) -> str:
    """Return `high`, `low` or `none`, for a record with this evidence."""
    if not found:
        return "none"
    return found[0].level


def settlement(doubt: Doubt) -> str:
    """Return the observation with which a record answers a doubt."""
    if doubt.commit:
        return f"{STILL_TRUE} {doubt.path} in {doubt.commit}."
    return f"{STILL_TRUE} {doubt.path}."


def _unsettled(claim: Claim, found: list[Doubt]) -> list[Doubt]:
    if not found:
        return []
    text = " ".join(claim.text.split()) + " "
    remaining = []
    for doubt in found:
        # A change that was uncommitted when it was settled has a commit later.
        before_its_commit = f"{STILL_TRUE} {doubt.path}. "
        if settlement(doubt) not in text and before_its_commit not in text:
            remaining.append(doubt)
    return sorted(remaining, key=lambda doubt: doubt.level != "high")
