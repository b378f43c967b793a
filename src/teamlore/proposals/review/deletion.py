"""Lets a reviewer delete a record that `tidy` would retire, where its shelf keeps a backup."""

import dataclasses
import functools

from teamlore.layouts import capabilities, shelves
from teamlore.lookup import views
from teamlore.model import messages
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import Proposal
from teamlore.proposals import refit, retire, secret_check
from teamlore.proposals.planning.plan import Plan
from teamlore.store import apply, backups, inbox
from teamlore.system.project import Project


def is_possible(project: Project, proposal: Proposal) -> bool:
    """Say whether this nominates a record to be retired, on a shelf that backs up what goes."""
    if proposal.kind != "retire" or not proposal.finding:
        return False
    if any(change.new is None for change in proposal.changes):
        return False
    shelf = shelves.holder(shelves.every(project), proposal.path)
    # A shelf of another repository gets no backup.
    if shelf is None or shelf.repository:
        return False
    return capabilities.of(shelf).backs_up_deletions


def delete_instead(project: Project, proposal: Proposal) -> Proposal:
    """Turn the nomination into a deletion, which then waits for its own yes."""
    if not is_possible(project, proposal):
        message = Message("This proposal cannot become a deletion.")
        hint = Message("Delete a record with: teamlore retire ID --delete")
        raise TeamloreError("not-editable", message, hint)
    with apply.writing(project):
        inbox.get(project, proposal.id)  # This raises if it was decided meanwhile.
        refit.refit(project, proposal)  # This raises if the record has changed meanwhile.
        plan_deletion = functools.partial(
            retire.plan_retirement, name=proposal.records[0], delete=True, reason=proposal.reason
        )
        plan = views.read(project, plan_deletion)
        assert isinstance(plan, Plan)
        backup = Message("A copy goes to {folder}/ first.", folder=backups.FOLDER)
        revised = dataclasses.replace(
            proposal,
            reason=messages.joined([plan.reason, backup]),
            changes=tuple(plan.changes),
            revised=True,
        )
        secret_check.refuse_secrets(revised)
        inbox.put(project, revised)
    return revised
