"""A person's no. The text is kept, so that it is not asked again and the no can be taken back."""

import dataclasses
from collections.abc import Sequence

from teamlore.model.errors import TeamloreError
from teamlore.model.proposal import Proposal
from teamlore.proposals import refit
from teamlore.store import apply, inbox
from teamlore.system.project import Project


def reject(project: Project, ids: Sequence[str]) -> list[Proposal]:
    """Reject and return the proposals. If one of them is not pending, none is rejected."""
    with apply.writing(project):
        proposals = [inbox.get(project, proposal_id) for proposal_id in dict.fromkeys(ids)]
        for proposal in proposals:
            if not still_fits(project, proposal):
                # The no is to a proposal that went out of date, so its text may be proposed afresh.
                proposal = dataclasses.replace(proposal, key=proposal.id)
            inbox.reject(project, proposal)
    return proposals


def still_fits(project: Project, proposal: Proposal) -> bool:
    try:
        refit.refit(project, proposal)
    except TeamloreError:
        return False
    return True
