"""Takes back a change to the exact bytes, or a rejection."""

import contextlib
from dataclasses import dataclass

from teamlore.index import current
from teamlore.model.errors import Conflict, TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import Change, FileChange, Proposal
from teamlore.proposals import plans, refit, steps, submit
from teamlore.proposals.steps import Step
from teamlore.store import apply, branches, inbox, journal
from teamlore.system import actors, files, git
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely, same


@dataclass(frozen=True)
class Undone:
    """`state` is `undone`, with the undo's own `change`, or `pending`, with a `proposal` to review."""

    state: str
    title: str
    undoes: str
    paths: list[str]
    change: str | None = None
    proposal: str | None = None


def find(project: Project, name: str | None) -> Change | Proposal:
    """The change with this id or proposal id, by default this checkout's last; or a rejected proposal."""
    with apply.writing(project):
        undone = set()
        for change in journal.newest_first(project):
            if change.id in undone:
                if name and name in (change.id, change.proposal):
                    raise TeamloreError(
                        "undone",
                        Message("Change {record} has been undone already.", record=change.id),
                    )
                continue
            undone.add(change.undoes)
            if name and name in (change.id, change.proposal):
                return change
            if not name and change.checkout == project.checkout and not change.undoes:
                return change
        if name and (rejected := inbox.rejected_by_id(project, name)):
            return rejected
    message = (
        Message("There is no change {name}.", name=name)
        if name
        else Message("This checkout has no change to undo.")
    )
    raise TeamloreError("not-found", message, Message("Each accept prints the id that undoes it."))


def reversal(project: Project, change: Change) -> list[FileChange]:
    """To the exact bytes. Where only other records in the same files have changed since, those stay."""
    try:
        return _exact_reversal(project, change)
    except Conflict:
        with contextlib.suppress(TeamloreError):
            if change.branch == project.branch() and change.proposal:
                staged = current.read(
                    project,
                    lambda db: steps.staged_files(
                        project, db, Message("Undoes change {record}.", record=change.id)
                    ),
                )
                made = steps.of(project, change.changes)
                refit.replayed(
                    project,
                    staged,
                    [Step(step.new, step.old) for step in reversed(made)],
                    may_merge=False,
                )
                for file in () if made else change.changes:
                    staged.put_data(file.path, refit.merged_file(staged, file.reversed()))
                return staged.changes() or _exact_reversal(project, change)
        raise


def _exact_reversal(project: Project, change: Change) -> list[FileChange]:
    changes = []
    for file in reversed(change.changes):
        now = files.read(project, file.path)
        if not same(now, file.new) and change.branch != project.branch():
            message = Message(
                "Change {record} was made on another branch, and {path} is not the same here.",
                record=change.id,
                path=file.path,
            )
            raise Conflict(
                file.path,
                message,
                Message("Switch to {branch} to undo it.", branch=change.branch or "that commit"),
            )
        if not same(now, file.new):
            message = Message(
                "{path} has been edited or removed since change {record}, so undoing it would lose that work.",
                path=file.path,
                record=change.id,
            )
            raise Conflict(
                file.path,
                message,
                Message("Undo the later change first, or use teamlore edit or retire."),
            )
        changes.append(FileChange(file.path, now, file.old))
    return changes


def is_committed(project: Project, change: Change) -> bool:
    in_head = git.blobs(project, [f"HEAD:{file.path}" for file in change.changes])
    for file, data in zip(change.changes, in_head, strict=True):
        # In a file of many records, later changes may have been committed along with this one.
        added = set(decode_loosely(file.new).split("\n")) - set(
            decode_loosely(file.old).split("\n")
        )
        if (
            added
            and added <= set(decode_loosely(data).split("\n"))
            and same(data, files.read(project, file.path))
        ):
            return True
    # A deleted file that is absent from HEAD may simply never have been committed.
    return any(
        same(data, file.new)
        and (
            data is not None
            or git.line(project, "log", "-1", "--format=%h", "--", git.literal(file.path))
        )
        for file, data in zip(change.changes, in_head, strict=True)
    )


def undo(project: Project, target: Change | Proposal, reopening: Proposal | None = None) -> Undone:
    """`reopening` is the change's proposal, to put back in the inbox."""
    by = actors.person(project)
    paths = [file.path for file in target.changes]
    with apply.writing(project):
        if isinstance(target, Proposal):
            inbox.reopen(project, target)
            return Undone("pending", target.title, target.id, paths, proposal=target.id)
        changes = reversal(project, target)
        if target.kind == branches.KIND and target.proposal:
            # An accept for a mounted shelf changed no file.
            paths = [
                project.path_to(
                    branches.drop(project, branches.name_for(target.title, target.proposal))
                )
            ]
        if target.proposal and is_committed(project, target):
            # Teammates may already rely on it, so the reversal goes through review like any change.
            records = [
                record.id for step in steps.of(project, target.changes) for record in step if record
            ]
            reason = Message("Reverses the committed change {record}.", record=target.id)
            plan = plans.Plan(
                "undo",
                target.title,
                reason,
                plans.key_of("undo", changes),
                records,
                [],
                changes,
                changes[0].path,
            )
            proposal = submit.enqueue(project, submit.proposal_from(project, plan, by))
            return Undone("pending", target.title, target.id, paths, proposal=proposal.id)
        change = steps.apply(
            project, changes, kind="undo", title=target.title, by=by, undoes=target.id
        )
        if reopening:
            inbox.put(project, reopening)
    return Undone("undone", target.title, target.id, paths, change=change.id if changes else None)
