"""The end of every way to propose: check the plan, then queue it or write it for a pull request.

The caller holds the write lock, `apply.writing`, from before it plans until this has returned.
"""

import dataclasses
from collections.abc import Sequence
from datetime import UTC, datetime

from teamlore.constraints import constraint
from teamlore.index import current
from teamlore.model import limits
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import Proposal
from teamlore.proposals import approvals, secret_check, writing
from teamlore.proposals.planning import keys
from teamlore.proposals.planning.plan import Duplicate, Plan
from teamlore.proposals.receipt import Receipt, read_record, receipt_for
from teamlore.store import inbox
from teamlore.system import actors, files, git
from teamlore.system.project import Project

REOPENED = Message("This was rejected before. You asked for it again, so it is back in the inbox.")
_WAITS = Message(
    "This needs a person's yes in pull-request mode too, so it waits in this clone's inbox."
)
_MAY_BE_LOST = Message(
    "This run looks unattended, and the inbox is local to this clone, so the"
    ' proposal may be lost with it. Set review = "pull-request" in .teamlore.toml'
    " to write records into the checkout instead."
)


def submit(
    project: Project,
    plan: Plan | Duplicate,
    by: str,
    is_private: bool = False,
    may_reopen: bool = True,
) -> Receipt:
    """Queue the plan in the inbox, or in pull-request mode write it as unreviewed files.

    What a pull request would not show, or would publish too early, is queued in that mode too.
    `is_private` says that the text is not in git yet. A rejection of the same text stops an agent
    or a script, but a person's own request takes it back, unless `may_reopen` is false.
    """
    receipt = receipt_for(plan)
    if isinstance(plan, Duplicate):
        return receipt

    proposal = make_proposal(project, plan, by)
    _refuse_bad_paths(project, plan)
    rejected = inbox.rejected(project, plan.key)
    is_own_request = may_reopen and actors.is_person(by)
    if rejected and not is_own_request:
        return dataclasses.replace(receipt, proposal=rejected.id, state="rejected-before")

    wants_pull_request = _is_reviewed_by_pull_request(project, plan)
    if wants_pull_request and not is_private and _suits_a_pull_request(project, plan, by):
        changes = approvals.without_carried_approvals(project, plan.changes)
        writing.write_proposal(project, proposal, changes, by)
        if rejected:
            inbox.forget_rejection(project, proposal.key)
        record = read_record(project, plan.subject)
        return dataclasses.replace(receipt, proposal=proposal.id, state="written", record=record)

    queued = queue(project, proposal)
    if plan.builds_on and plan.builds_on.id != queued.id:
        inbox.remove(project, plan.builds_on.id)
    warnings = list(receipt.warnings)
    if rejected:
        inbox.forget_rejection(project, proposal.key)
        warnings.append(REOPENED)
    if wants_pull_request:
        warnings += writing.ignored_warnings(project, plan.changes)
        warnings.append(_WAITS)
    elif actors.unattended():
        warnings.append(_MAY_BE_LOST)
    return dataclasses.replace(receipt, proposal=queued.id, path=queued.path, warnings=warnings)


def queue_for_author(project: Project, plan: Plan | Duplicate, by: str) -> Receipt:
    """Queue a plan that its author is about to accept, beside any pending one with its text."""
    receipt = receipt_for(plan)
    if isinstance(plan, Duplicate):
        return receipt
    proposal = make_proposal(project, plan, by)
    _refuse_bad_paths(project, plan)
    _refuse_full_inbox(proposal, inbox.pending(project, everywhere=True))
    inbox.put(project, proposal)
    return dataclasses.replace(receipt, proposal=proposal.id, path=proposal.path)


def make_proposal(project: Project, plan: Plan, by: str) -> Proposal:
    """Check the plan for secrets, and give it an id, an author and a time.

    Only a proposal can be queued or written, and this is the one place where a plan becomes one.
    So no planner has to remember the check.
    """
    secret_check.refuse_secrets(plan)
    return Proposal(
        id=keys.proposal_id(project, plan),
        key=plan.key,
        kind=plan.kind,
        title=secret_check.safe_title(plan.title),
        reason=plan.reason,
        by=by,
        at=datetime.now(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z"),
        checkout=project.checkout,
        branch=project.branch(),
        commit=git.commit_of(project),
        records=tuple(dict.fromkeys(plan.records)),
        approves=tuple(plan.approves),
        changes=tuple(plan.changes),
        file=plan.path,
        notes=tuple(plan.notes),
        finding=plan.finding,
        revised=bool(plan.builds_on and plan.builds_on.revised),
    )


def queue(project: Project, proposal: Proposal) -> Proposal:
    """Put the proposal in the inbox, and return the one that now waits there for its text.

    A repeat that brings more takes the earlier proposal's place, unless that would undo a
    reviewer's changes.
    """
    pending = inbox.pending(project, everywhere=True)
    repeats = [
        other
        for other in pending
        if other.key == proposal.key and inbox.belongs_here(project, other)
    ]
    for earlier in repeats:
        if earlier.id == proposal.id or earlier.changes == proposal.changes:
            return earlier
        if earlier.revised and not proposal.revised:
            return earlier
    if not repeats:
        _refuse_full_inbox(proposal, pending)
    inbox.put(project, proposal)
    for earlier in repeats:
        inbox.remove(project, earlier.id)
    return proposal


def _refuse_bad_paths(project: Project, plan: Plan) -> None:
    """Raise if a file is out of bounds, or if the files are in more than one repository."""
    for change in plan.changes:
        files.located(project, change.path)
    writing.separate_shelf(project, plan.paths)


def _refuse_full_inbox(proposal: Proposal, pending: Sequence[Proposal]) -> None:
    if actors.is_person(proposal.by):
        return
    from_agents = [other for other in pending if not actors.is_person(other.by)]
    if len(from_agents) >= limits.PENDING_PROPOSALS:
        message = Message(
            "The inbox holds {count} proposals from agents; the limit is {limit}.",
            count=len(from_agents),
            limit=limits.PENDING_PROPOSALS,
        )
        hint = Message("Ask a person to run: teamlore review --all")
        raise TeamloreError("inbox-full", message, hint)


def _is_reviewed_by_pull_request(project: Project, plan: Plan) -> bool:
    if project.settings.review != "pull-request":
        return False
    # This repository's pull request would not show a personal or mounted shelf.
    return writing.separate_shelf(project, plan.paths) is None


def _suits_a_pull_request(project: Project, plan: Plan, by: str) -> bool:
    """Say whether a pull request would show the whole change, and publish nothing that waits."""
    if plan.is_private or plan.builds_on:
        return False
    if actors.is_agent(by) and _changes_a_constraining_record(project, plan):
        return False
    changes_a_file = any(change.old != change.new for change in plan.changes)
    return changes_a_file and not writing.ignored_paths(project, plan.changes)


def _changes_a_constraining_record(project: Project, plan: Plan) -> bool:
    """An edit that is written at once leaves a record unapproved, and so lifts its constraints."""
    constraining = {one.record for one in current.read(project, constraint.in_force)}
    return not constraining.isdisjoint(plan.records)
