"""Dismisses a lead, lists those that were decided, and takes a decision back.

A decision is a proposal, pending or rejected, just as after `learn --propose` and `review`.
"""

from dataclasses import dataclass

from teamlore.leads import proposing
from teamlore.leads.lead import Lead
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import Proposal
from teamlore.proposals import reject
from teamlore.store import apply, inbox, rejections
from teamlore.store.rejections import Rejected
from teamlore.system.project import Project


@dataclass(frozen=True)
class Decided:
    """The proposal of one lead."""

    key: str
    proposal: Proposal | Rejected
    is_dismissed: bool


def dismiss(project: Project, lead: Lead, by: str) -> None:
    """Reject the lead's proposal, so that the lead does not come again in this clone."""
    waiting = {proposal.id for proposal in inbox.pending(project)}
    receipt = proposing.propose_one(project, lead, lead.title, "", by)
    if receipt.proposal and receipt.state != "rejected-before" and receipt.proposal not in waiting:
        reject.reject(project, [receipt.proposal])


def decided(project: Project) -> list[Decided]:
    """Return the leads that wait in the inbox or were rejected, newest first."""
    found = []
    for proposal in inbox.pending(project):
        found += [Decided(key, proposal, False) for key in rejections.leads_added_by(proposal)]
    for rejected in rejections.every(project):
        found += [Decided(key, rejected, True) for key in rejected.leads]
    return sorted(found, key=lambda one: one.proposal.at, reverse=True)


def restore(project: Project, key: str) -> Proposal | Rejected:
    """Make it an undecided lead again, and return the proposal that this has removed."""
    with apply.writing(project):
        decisions = [one for one in decided(project) if one.key == key]
        if not decisions:
            message = Message("That lead is neither in the inbox nor dismissed.")
            raise TeamloreError("not-found", message)
        for one in decisions:
            if one.is_dismissed:
                inbox.forget_rejection(project, one.proposal.key)
            inbox.remove(project, one.proposal.id)
    return decisions[0].proposal
