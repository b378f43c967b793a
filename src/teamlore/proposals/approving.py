"""Which records a yes approves. It covers only what the person was shown."""

from collections.abc import Sequence

from teamlore.layouts.staging import StagedFiles
from teamlore.markdown import approval
from teamlore.model import dates, secrets
from teamlore.model.messages import Message
from teamlore.model.proposal import FileChange, Proposal
from teamlore.model.record import StoredRecord
from teamlore.proposals import steps
from teamlore.proposals.steps import Step
from teamlore.system import files
from teamlore.system.project import Project


def approvals(
    project: Project, proposal: Proposal, pairs: Sequence[tuple[Step, Step]], by: str
) -> list[Step]:
    """Return the steps that write this person's approval into the records.

    Each pair is a step as it was proposed, and as it fits the files now.
    """
    made = []
    for proposed, now in pairs:
        if is_approved_by_a_yes(proposal, proposed, now) or _keeps_its_approval(proposal, now):
            layout = steps.writer(project, now.record)
            approved = layout.approved(now.record, _as_seen(proposed, now), by, dates.now())
            made.append(Step(now.record, approved))
    return made


def is_approved_by_a_yes(proposal: Proposal, proposed: Step, now: Step) -> bool:
    return steps.is_vouched(proposal, proposed) and not has_unseen_secret(now)


def has_unseen_secret(step: Step) -> bool:
    """Whether approving would cover text that a review blanks out, and that nobody approved before."""
    if step.old and step.old.review == "approved":
        return False
    raw = step.record.raw
    return bool(secrets.found_in(f"{raw.text}\n{raw.json_half}"))


def secret_warnings(vouched: Sequence[Step]) -> list[str]:
    return [
        Message(
            "{record} holds what looks like a secret, which is never shown, so a yes does not approve it.",
            record=step.record.id,
        )
        for step in vouched
        if has_unseen_secret(step)
    ]


def _keeps_its_approval(proposal: Proposal, step: Step) -> bool:
    """An approval covers the status, so retiring an approved record renews it."""
    if proposal.kind == "undo" or not step.old or not step.new:
        return False
    return step.old.review == "approved" and step.old.status != step.new.status


def _as_seen(proposed: Step, now: Step) -> StoredRecord:
    """A later edit that nobody approved is not covered, so the merged record then reads as `edited`."""
    if not now.old or not proposed.old:
        return now.record
    if steps.is_same(now.old, proposed.old) or now.old.review == "approved":
        return now.record
    return proposed.record


def without_a_yes(project: Project, changes: Sequence[FileChange]) -> list[FileChange]:
    """Return the changes as they are written in pull-request mode, where no approval may carry over.

    An approval that has no `state` would go on matching after a new status or fingerprint.
    So it is first bound to those that the record had.
    """
    bound = []
    for old, new in steps.of(project, changes):
        if not old or not new or old.review != "approved" or new.review != "approved":
            continue
        layout = steps.writer(project, new)
        verified = approval.bound_to_state(layout.content(old.raw))
        record = layout.parsed(layout.changed(new.raw, {"verified": verified}))
        if record.review != "approved":
            bound.append(Step(new, record))
    staged = StagedFiles(lambda path: files.read(project, path), (), dates.now())
    for change in changes:
        staged.put_data(change.path, change.new)
    steps.file(project, staged, bound)
    return staged.changes()
