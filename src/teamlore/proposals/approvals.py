"""Which records a yes approves. It covers only what the person was shown."""

from collections.abc import Sequence

from teamlore.layouts.staging import StagedFiles
from teamlore.markdown import approval
from teamlore.model import dates, secrets
from teamlore.model.messages import Message
from teamlore.model.proposal import FileChange, Proposal
from teamlore.model.record import StoredRecord
from teamlore.proposals.planning import steps, steps_from_files
from teamlore.proposals.planning.steps import Step
from teamlore.proposals.refit import Refitted
from teamlore.system import files
from teamlore.system.project import Project


def approve(project: Project, refitted: Refitted, by: str) -> list[Step]:
    """Return the steps that write this person's approval into the records."""
    proposal = refitted.proposal
    approving_steps = []
    for proposed, now in refitted.steps:
        is_approved = proposed.is_vouched_by(proposal) and not has_unseen_secret(now)
        if is_approved or _keeps_its_approval(proposal, now):
            layout = steps.writer_for(project, now.record)
            approved = layout.approved(now.record, _as_seen(proposed, now), by, dates.now())
            approving_steps.append(Step(now.record, approved))
    return approving_steps


def _keeps_its_approval(proposal: Proposal, step: Step) -> bool:
    """Say whether an approved record changes its status, which renews its approval too."""
    if proposal.kind == "undo" or not step.old or not step.new:
        return False
    return step.old.review == "approved" and step.old.status != step.new.status


def _as_seen(proposed: Step, now: Step) -> StoredRecord:
    """Return the version of the record that the approval covers.

    A later edit that nobody approved is not covered, so the merged record then reads as `edited`.
    """
    if not now.old or not proposed.old:
        return now.record
    if steps.is_same(now.old, proposed.old) or now.old.review == "approved":
        return now.record
    return proposed.record


def has_unseen_secret(step: Step) -> bool:
    """Say whether a yes would cover text that a review blanks out and nobody approved before."""
    if step.old and step.old.review == "approved":
        return False
    raw = step.record.raw
    return bool(secrets.found_in(f"{raw.text}\n{raw.json_half}"))


def secret_warnings(vouched: Sequence[Step]) -> list[str]:
    return [
        Message(
            "{record} holds what looks like a secret, which is never shown,"
            " so a yes does not approve it.",
            record=step.record.id,
        )
        for step in vouched
        if has_unseen_secret(step)
    ]


def heading_warnings(project: Project, staged: StagedFiles, vouched: Sequence[Step]) -> list[str]:
    """Name the heading above each entry. Agents get it too, but a diff need not show it."""
    warnings: list[str] = []
    for step in vouched:
        heading = _unapproved_heading(project, staged, step)
        if heading:
            warning = Message(
                "{record} stands under the heading “{heading}”, which agents get with it.",
                record=step.record.id,
                heading=heading,
            )
            warnings.append(warning)
    return warnings


def _unapproved_heading(project: Project, staged: StagedFiles, step: Step) -> str | None:
    """Return the heading that an entry will stand under, unless it was approved there before."""
    old, new = step
    if not new or not new.raw.is_entry:
        return None
    approved_heading = None
    if old and old.review == "approved":
        approved_heading = old.raw.section
    shelf = steps.writer_for(project, new).shelf
    for record in staged.records(shelf, new.path):
        heading = record.raw.section
        if record.id == new.id and heading and heading != approved_heading:
            return heading
    return None


def without_carried_approvals(project: Project, changes: Sequence[FileChange]) -> list[FileChange]:
    """Return the changes as they are written in pull-request mode, where nobody has said yes.

    An approval that has no `state` would go on matching after a new status or fingerprint.
    So it is first bound to those that the record had.
    """
    binding_steps = []
    for old, new in steps_from_files.in_changes(project, changes):
        if not old or not new or old.review != "approved" or new.review != "approved":
            continue
        layout = steps.writer_for(project, new)
        verified = approval.bound_to_state(layout.content(old.raw))
        bound = layout.parsed(layout.changed(new.raw, {"verified": verified}))
        if bound.review != "approved":
            binding_steps.append(Step(new, bound))

    staged = StagedFiles(lambda path: files.read(project, path), (), dates.now())
    for change in changes:
        staged.put_data(change.path, change.new)
    steps.stage(project, staged, binding_steps)
    return staged.changes()
