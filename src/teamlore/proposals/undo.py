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
from teamlore.proposals.planning import keys, steps, steps_from_files
from teamlore.proposals.planning.plan import Plan
from teamlore.proposals.planning.steps import Step
from teamlore.store import apply, branches, inbox, journal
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


def find(project: Project, name: str | None) -> Change | Proposal:
    """Return the change or the rejected proposal with this id, or this checkout's last change.

    A change also goes by the id of the proposal that made it.
    """
    with apply.writing(project):
        if name:
            target = _change_named(project, name) or inbox.rejected_by_id(project, name)
            message = Message("There is no change {name}.", name=name)
        else:
            target = _last_change(project)
            message = Message("This checkout has no change to undo.")
    if target is None:
        raise TeamloreError(
            "not-found", message, Message("Each accept prints the id that undoes it.")
        )
    return target


def _change_named(project: Project, name: str) -> Change | None:
    undone_ids = set()
    for change in journal.newest_first(project):
        is_undone = change.id in undone_ids
        if name in (change.id, change.proposal):
            if is_undone:
                message = Message("Change {change} has been undone already.", change=change.id)
                raise TeamloreError("undone", message)
            return change
        if not is_undone:
            undone_ids.add(change.undoes)
    return None


def _last_change(project: Project) -> Change | None:
    """Return this checkout's newest change that is in effect and is not itself an undo."""
    undone_ids = set()
    for change in journal.newest_first(project):
        if change.id in undone_ids:
            continue
        if change.checkout == project.checkout and not change.undoes:
            return change
        undone_ids.add(change.undoes)
    return None


def undo(project: Project, target: Change | Proposal, reopening: Proposal | None = None) -> Undone:
    """Take back what `find` returned. `reopening` is the change's proposal, to queue again."""
    by = actors.person(project)
    paths = [file.path for file in target.changes]
    with apply.writing(project):
        if isinstance(target, Proposal):
            inbox.reopen(project, target)
            return Undone("pending", target.title, target.id, paths, proposal=target.id)

        changes = reversal(project, target)
        if target.kind == branches.KIND and target.proposal:
            # An accept for a mounted shelf changed no file. It made a branch.
            clone = branches.drop(project, branches.name_for(target.title, target.proposal))
            paths = [project.path_to(clone)]
        if target.proposal and _is_committed(project, target):
            # Teammates may already rely on it, so the reversal goes through review like any change.
            plan = _plan_reversal(project, target, changes)
            queued = submit.queue(project, submit.make_proposal(project, plan, by))
            return Undone("pending", target.title, target.id, paths, proposal=queued.id)

        change = writing.write_reversal(project, target, changes, by)
        if reopening:
            inbox.put(project, reopening)
    return Undone("undone", target.title, target.id, paths, change=change.id if changes else None)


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
