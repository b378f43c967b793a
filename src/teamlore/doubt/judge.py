"""Gathers the evidence against a record, without what a person has already settled."""

import zlib

from teamlore.doubt.evidence import STILL_TRUE, Claim, Doubt
from teamlore.layouts.shelves import holder, shelves
from teamlore.system.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from teamlore.citations.verify import Verifier

_COMMIT_DIGITS = 7


def doubts(verifier: "Verifier", claim: Claim) -> list[Doubt]:
    """Work the evidence out, as far as the verifier's time allows. High doubts come first."""
    if claim.cites:
        from teamlore.doubt import cited

        return _unsettled(verifier.project, claim, cited.doubts(verifier, claim))
    from teamlore.doubt import uncited

    return _unsettled(verifier.project, claim, uncited.doubts(verifier, claim))


def cached_for_cited(verifier: "Verifier", claim: Claim) -> list[Doubt] | None:
    """Return the evidence if it is known for today's files, and else None."""
    from teamlore.doubt import cited

    found = cited.cached(verifier, claim)
    if found is None:
        return None
    return _unsettled(verifier.project, claim, found)


def cached_for_uncited(project: Project, claim: Claim) -> list[Doubt]:
    from teamlore.doubt import uncited

    return _unsettled(project, claim, uncited.cached(project, claim))


def level(found: list[Doubt]) -> str:
    """Return `high`, `low` or `none`, for a record with this evidence."""
    if not found:
        return "none"
    return found[0].level


def settlement(project: Project, doubt: Doubt) -> str:
    """Return the observation with which a record answers this change, and no later one."""
    if doubt.commit:
        return f"{STILL_TRUE} {doubt.path} in {doubt.commit[:_COMMIT_DIGITS]}."
    return _settlement_by_content(project, doubt)


def without_settlements(body: str) -> str:
    """Return a body without the observations that answer doubts, which tell an agent nothing."""
    if STILL_TRUE not in body:
        return body
    return "\n".join(line for line in body.split("\n") if f"]: {STILL_TRUE}" not in line)


def _settlement_by_content(project: Project, doubt: Doubt) -> str:
    from teamlore.system import files  # Most records are in no doubt.

    data = files.read_code(project, doubt.path)
    if data is None:
        return f"{STILL_TRUE} {doubt.path}, which is gone."
    checksum = zlib.crc32(data.replace(b"\r", b""))
    return f"{STILL_TRUE} {doubt.path}, with the checksum {checksum:08x}."


def _unsettled(project: Project, claim: Claim, found: list[Doubt]) -> list[Doubt]:
    remaining = found
    if found and not claim.cites:
        # A link to a record that is gone is a broken link, and says nothing of this one's truth.
        all_shelves = shelves(project)
        remaining = [doubt for doubt in found if holder(all_shelves, doubt.path) is None]
    if remaining and STILL_TRUE in claim.text:
        remaining = [doubt for doubt in remaining if not is_settled(project, claim, doubt)]
    return sorted(remaining, key=lambda doubt: doubt.level != "high")


def is_settled(project: Project, claim: Claim, doubt: Doubt) -> bool:
    """A change that was uncommitted when it was settled has a commit later."""
    if settlement(project, doubt) in claim.text:
        return True
    return _settlement_by_content(project, doubt) in claim.text
