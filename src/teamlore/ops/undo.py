"""Takes back a change to the exact bytes, or a rejection."""

from dataclasses import dataclass

from teamlore.layouts.shelves import shelf_holding
from teamlore.model.errors import Conflict, TeamloreError
from teamlore.model.proposal import Change, FileChange, Proposal
from teamlore.ops import plans, submit
from teamlore.store import apply, inbox, journal
from teamlore.system import actors, files, git
from teamlore.system.project import Project
from teamlore.system.text import same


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
                    raise TeamloreError("undone", f"Change {change.id} has been undone already.")
                continue
            undone.add(change.undoes)
            if name and name in (change.id, change.proposal):
                return change
            if not name and change.checkout == project.checkout and not change.undoes:
                return change
        if name and (rejected := inbox.rejected_by_id(project, name)):
            return rejected
    message = f"There is no change {name}." if name else "This checkout has no change to undo."
    raise TeamloreError("not-found", message, "Each accept prints the id that undoes it.")


def reversal(project: Project, change: Change) -> list[FileChange]:
    changes = []
    for file in reversed(change.changes):
        now = files.read(project, file.path)
        if not same(now, file.new) and change.branch != project.branch():
            message = f"Change {change.id} was made on another branch, and {file.path} is not the same here."
            raise Conflict(file.path, message, f"Switch to {change.branch or 'that commit'} to undo it.")
        if not same(now, file.new):
            message = (
                f"{file.path} has been edited or removed since change {change.id}, so undoing it would lose that work."
            )
            raise Conflict(file.path, message, "Undo the later change first, or use teamlore edit or retire.")
        changes.append(FileChange(file.path, now, file.old))
    return changes


def is_committed(project: Project, change: Change) -> bool:
    in_head = git.blobs(project, [f"HEAD:{file.path}" for file in change.changes])
    # A deleted file that is absent from HEAD may simply never have been committed.
    return any(
        same(data, file.new)
        and (data is not None or git.line(project, "log", "-1", "--format=%h", "--", git.literal(file.path)))
        for file, data in zip(change.changes, in_head, strict=True)
    )


def undo(project: Project, target: Change | Proposal) -> Undone:
    by = actors.person(project)
    paths = [file.path for file in target.changes]
    with apply.writing(project):
        if isinstance(target, Proposal):
            inbox.reopen(project, target)
            return Undone("pending", target.title, target.id, paths, proposal=target.id)
        changes = reversal(project, target)
        if target.proposal and is_committed(project, target):
            # Teammates may already rely on it, so the reversal goes through review like any change.
            shelves = [(shelf_holding(project, path), path) for path in paths]
            records = [shelf.id_of(shelf.name_at(path)) for shelf, path in shelves]
            reason = f"Reverses the committed change {target.id}."
            plan = plans.Plan("undo", target.title, reason, plans.key_of("undo", changes), records, [], changes)
            proposal = submit.enqueue(project, submit.proposal_from(project, plan, by))
            return Undone("pending", target.title, target.id, paths, proposal=proposal.id)
        change = apply.apply(project, changes, kind="undo", title=target.title, by=by, undoes=target.id)
    return Undone("undone", target.title, target.id, paths, change=change.id)
