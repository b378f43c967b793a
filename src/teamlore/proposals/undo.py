"""Takes back a change to the exact bytes, or a rejection."""

import contextlib
import functools
from collections.abc import Sequence
from dataclasses import dataclass

from teamlore.index import current
from teamlore.model.errors import Conflict, TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import Change, FileChange, Proposal
from teamlore.proposals import replay, submit, writing
from teamlore.proposals.decisions import Decision, Decisions
from teamlore.proposals.planning import keys, steps, steps_from_files
from teamlore.proposals.planning.plan import Plan
from teamlore.proposals.planning.steps import Step
from teamlore.store import apply, branches, inbox, journal, old_verdicts, rejections, retention
from teamlore.system import actors, files, git
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely, same


@dataclass(frozen=True)
class Undone:
    """`state` is `undone`, with the undo's own `change`, or `pending`, with a `proposal`."""

    state: str
    title: str
    undoes: str
    paths: list[str]
    change: str | None = None
    proposal: str | None = None


@dataclass(frozen=True)
class NothingToUndo:
    """No decision with this name stands. `error` says why."""

    name: str
    error: TeamloreError


def find(project: Project, name: str | None) -> Decision | NothingToUndo:
    """Return the change or the rejected proposal with this id, or this checkout's last of either.

    A proposal's id stands for the last decision on it.
    """
    with apply.writing(project):
        decisions = Decisions(project)
    if not name:
        message = Message("This checkout has no change to undo.")
        if journal.last_pruned(project):
            message = Message(
                "This checkout has no change to undo. Those older than {days} days were pruned.",
                days=retention.UNDO_DAYS,
            )
        return decisions.last_here() or NothingToUndo("", _not_found(message))

    if history := decisions.history_of(name):
        if not history.can_undo(name):
            return NothingToUndo(name, _undone_already(name))
        if change := journal.load(project, history.entries[name]):
            return change
    if decision := decisions.last_on(name):
        return decision
    if _pending_with_id(project, name):
        message = Message("Proposal {name} is pending, so there is nothing to undo.", name=name)
        hint = Message("Decide on it with: teamlore review")
        return NothingToUndo(name, TeamloreError("not-found", message, hint))
    if accepts := decisions.accepts_of(name):
        return NothingToUndo(name, _undone_already(accepts[-1].change.id))
    for verdict in old_verdicts.pruned(project):
        if name in (verdict.id, verdict.proposal):
            return NothingToUndo(name, _pruned(name, verdict.at))
    return NothingToUndo(name, _not_found(Message("There is no change {name}.", name=name)))


def next_in_line(project: Project) -> Decision | None:
    """Return what an undo without a name would take back now."""
    return Decisions(project).last_here()


def _not_found(message: str) -> TeamloreError:
    hint = Message("Each accept and each rejection prints the id that undoes it.")
    return TeamloreError("not-found", message, hint)


def _pruned(name: str, at: str) -> TeamloreError:
    message = Message(
        "{name} was decided on {day} and has been pruned, so it cannot be undone."
        " Decisions are kept for {days} days.",
        name=name,
        day=at[: len("YYYY-MM-DD")],
        days=retention.UNDO_DAYS,
    )
    hint = Message("Use teamlore edit or retire, or take the old text from git's history.")
    return TeamloreError("pruned", message, hint)


def _undone_already(change_id: str) -> TeamloreError:
    message = Message("Change {change} has been undone already.", change=change_id)
    return TeamloreError("undone", message)


def _pending_with_id(project: Project, proposal_id: str | None) -> Proposal | None:
    for proposal in inbox.pending(project, everywhere=True):
        if proposal.id == proposal_id:
            return proposal
    return None


def undo(
    project: Project, target: Decision | NothingToUndo, reopening: Proposal | None = None
) -> Undone:
    """Take back what `find` returned. `reopening` is the decision's proposal, to queue again.

    A caller that names the proposal remembers the decision. For it, one that has been taken back
    elsewhere since is no error.
    """
    with apply.writing(project):
        if isinstance(target, Change):
            return _undo_change(project, target, reopening)
        if isinstance(target, Proposal):
            return _undo_rejection(project, target)
        if reopening is None:
            raise target.error
        return _catch_up(project, target.name, reopening)


def reopen(project: Project, proposal_id: str) -> Undone:
    """Take back this proposal's rejection, and never an accept of it."""
    with apply.writing(project):
        for rejected in rejections.every(project):
            if rejected.id == proposal_id and (proposal := inbox.rejected(project, rejected.key)):
                return _undo_rejection(project, proposal)
    raise _undone_already(proposal_id)


def _undo_rejection(project: Project, proposal: Proposal) -> Undone:
    stored = inbox.rejected(project, proposal.key)
    if stored is None:
        raise _undone_already(proposal.id)
    if stored.remains:
        return _lift_pruned_rejection(project, stored)
    inbox.reopen(project, proposal)
    paths = [file.path for file in proposal.changes]
    return Undone("pending", proposal.title, proposal.id, paths, proposal=proposal.id)


def _lift_pruned_rejection(project: Project, proposal: Proposal) -> Undone:
    inbox.forget_rejection(project, proposal.key)
    message = Message(
        "The text of proposal {proposal} was pruned after {days} days, so it is not back in the"
        " inbox. It can now be proposed again.",
        proposal=proposal.id,
        days=retention.UNDO_DAYS,
    )
    project.notify(message)
    return Undone("undone", proposal.title, proposal.id, [])


def _undo_change(project: Project, target: Change, reopening: Proposal | None) -> Undone:
    by = actors.person(project)
    paths = [file.path for file in target.changes]
    changes = reversal(project, target)
    if target.kind == branches.KIND and target.proposal:
        # An accept for a mounted shelf changed no file. It made a branch.
        clone = branches.drop(project, branches.name_for(target.title, target.proposal))
        paths = [project.path_to(clone)]
    if target.proposal and _is_committed(project, target):
        # Teammates may already rely on it, so the reversal goes through review like any change.
        plan = _plan_reversal(project, target, changes)
        queued = submit.queue(project, submit.make_proposal(project, plan, by))
        inbox.forget_rejection(project, queued.key)
        return Undone("pending", target.title, target.id, paths, proposal=queued.id)

    change = writing.write_reversal(project, target, changes, by)
    if reopening:
        _queue_again(project, reopening)
    elif target.undoes and changes:
        _withdraw_if_redone(project, change)
    return Undone("undone", target.title, target.id, paths, change=change.id if changes else None)


def _catch_up(project: Project, name: str, proposal: Proposal) -> Undone:
    """Finish an undo that was made elsewhere, which may have left its proposal out of the inbox."""
    project.notify(Message("“{title}” had been taken back already.", title=proposal.title))
    was_accepted = name != proposal.id
    is_decided_again = Decisions(project).last_on(proposal.id) is not None
    if was_accepted and not is_decided_again:
        _queue_again(project, proposal)
    return Undone("undone", proposal.title, name, [])


def _queue_again(project: Project, proposal: Proposal) -> None:
    if not _pending_with_id(project, proposal.id):
        inbox.put(project, proposal)


def _withdraw_if_redone(project: Project, entry: Change) -> None:
    """A redo accepts the proposal again, so it no longer waits, unless it has been edited."""
    history = Decisions(project).history_of(entry.id)
    if not history or not history.stands:
        return
    pending = _pending_with_id(project, history.change.proposal)
    if pending and not pending.revised:
        inbox.remove(project, pending.id)


def _plan_reversal(project: Project, undone: Change, changes: Sequence[FileChange]) -> Plan:
    record_ids = []
    for step in steps_from_files.in_changes(project, undone.changes):
        record_ids += [record.id for record in step.versions]
    return Plan(
        kind="undo",
        title=undone.title,
        reason=Message("Reverses the committed change {change}.", change=undone.id),
        key=keys.of_changes("undo", changes),
        records=record_ids,
        approves=[],
        changes=changes,
        path=changes[0].path,
    )


def reversal(project: Project, change: Change) -> list[FileChange]:
    """Return the file changes that restore the exact bytes.

    Where only other records in the same files have changed since, those stay as they are now.
    """
    try:
        return _exact_reversal(project, change)
    except Conflict:
        if change.proposal and change.branch == project.branch():
            with contextlib.suppress(TeamloreError):
                changes = _reversal_by_record(project, change)
                if changes:
                    return changes
        raise


def _exact_reversal(project: Project, change: Change) -> list[FileChange]:
    changes = []
    for file in reversed(change.changes):
        now = files.read(project, file.path)
        if not same(now, file.new):
            raise _changed_since(project, change, file.path)
        changes.append(FileChange(file.path, now, file.old))
    return changes


def _changed_since(project: Project, change: Change, path: str) -> Conflict:
    if change.branch != project.branch():
        message = Message(
            "Change {change} was made on another branch, and {path} is not the same here.",
            change=change.id,
            path=path,
        )
        hint = Message("Switch to {branch} to undo it.", branch=change.branch or "that commit")
        return Conflict(path, message, hint)
    message = Message(
        "{path} has been edited or removed since change {change},"
        " so undoing it would lose that work.",
        path=path,
        change=change.id,
    )
    hint = Message("Undo the later change first, or use teamlore edit or retire.")
    return Conflict(path, message, hint)


def _reversal_by_record(project: Project, change: Change) -> list[FileChange]:
    reason = Message("Undoes change {change}.", change=change.id)
    staged = current.read(project, functools.partial(steps.staged_files, project, reason=reason))
    forward_steps = steps_from_files.in_changes(project, change.changes)
    if forward_steps:
        backward_steps = [Step(step.new, step.old) for step in reversed(forward_steps)]
        replay.replay_steps(project, staged, backward_steps, may_merge=False)
    else:
        replay.replay_files(staged, [file.reversed() for file in change.changes])
    return staged.changes()


def _is_committed(project: Project, change: Change) -> bool:
    in_head = git.blobs(project, [f"HEAD:{file.path}" for file in change.changes])
    return any(
        _is_file_committed(project, file, committed)
        for file, committed in zip(change.changes, in_head, strict=True)
    )


def _is_file_committed(project: Project, file: FileChange, committed: bytes | None) -> bool:
    # In a file of many records, later changes may have been committed along with this one.
    added_lines = _lines(file.new) - _lines(file.old)
    has_added_lines = bool(added_lines) and added_lines <= _lines(committed)
    if has_added_lines and same(committed, files.read(project, file.path)):
        return True
    if not same(committed, file.new):
        return False
    if committed is not None:
        return True
    # A deleted file that is absent from HEAD may simply never have been committed.
    return bool(git.line(project, "log", "-1", "--format=%h", "--", git.literal(file.path)))


def _lines(data: bytes | None) -> set[str]:
    return set(decode_loosely(data).split("\n"))
