"""A person's no. The text is kept, so that it is not asked again and the no can be taken back."""

from collections.abc import Sequence

from teamlore.model.proposal import Proposal
from teamlore.store import apply, inbox
from teamlore.system.project import Project


def reject(project: Project, ids: Sequence[str]) -> list[Proposal]:
    with apply.writing(project):
        proposals = [inbox.get(project, proposal_id) for proposal_id in dict.fromkeys(ids)]
        for proposal in proposals:
            inbox.reject(project, proposal)
    return proposals
