"""Hands file changes to the store's one writer, and knows which repository they end up in."""

import contextlib
from collections.abc import Iterator, Sequence

from teamlore.layouts import shelves
from teamlore.layouts.writing import can_write, writer_of
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import Change, FileChange, Proposal
from teamlore.model.shelf import Mount, Shelf
from teamlore.proposals import secret_check
from teamlore.store import apply, branches, inbox, personal
from teamlore.system import files, git, lock
from teamlore.system.project import Project


def write_proposal(
    project: Project, proposal: Proposal, changes: Sequence[FileChange], by: str
) -> Change:
    """Write the proposal's changes as they fit now. On a mounted shelf they become a branch."""
    shelf = separate_shelf(project, [change.path for change in changes])
    kind = proposal.kind
    if isinstance(shelf, Mount):
        branches.commit(project, shelf, changes, proposal.title, proposal.id)
        # The journal still gets an entry, so that the branch can be undone.
        kind = branches.KIND
        changes = []
    with _shelf_locks(project, changes):
        change = apply.apply(
            project,
            changes,
            kind=kind,
            title=proposal.title,
            by=by,
            proposal=proposal.id,
            proposed_at=proposal.at,
            accepted=inbox.as_stored(project, proposal),
        )
    if secret_check.takes_one_out(changes):
        message = Message(
            "The journal still has the secret that this took out. Remove it with: teamlore purge"
        )
        project.notify(message)
    return change


def write_reversal(
    project: Project, undone: Change, changes: Sequence[FileChange], by: str
) -> Change:
    with _shelf_locks(project, changes):
        return apply.apply(
            project, changes, kind="undo", title=undone.title, by=by, undoes=undone.id
        )


@contextlib.contextmanager
def _shelf_locks(project: Project, changes: Sequence[FileChange]) -> Iterator[None]:
    """Hold the personal shelf's lock, and whatever locks the shelves' own scripts go by."""
    paths = [change.path for change in changes]
    every_shelf = shelves.every(project)
    with contextlib.ExitStack() as locks:
        if separate_shelf(project, paths):
            locks.enter_context(personal.locked(project))
        for path in sorted(paths):
            shelf = shelves.holder(every_shelf, path)
            if not shelf or not can_write(shelf):
                continue
            for folder in writer_of(shelf).locks(path):
                locks.enter_context(lock.by_folder(files.located(project, folder)))
        yield


def separate_shelf(project: Project, paths: Sequence[str]) -> Shelf | None:
    """Return the personal or mounted shelf that the paths are on, or None for this repository."""
    if not any(project.is_separate(path) for path in paths):
        return None
    shelf = shelves.shelf_holding(project, paths[0])
    if not shelf.repository or not all(shelf.holds(path) for path in paths):
        raise TeamloreError(
            "separate-shelf",
            Message(
                "One proposal cannot change a personal or mounted shelf together with another."
            ),
            Message("Propose the change for each shelf by itself."),
        )
    return shelf


def backup_folders(project: Project) -> tuple[str, ...]:
    """Return the folders outside the shelves that a layout writes to, each with its final `/`."""
    folders = []
    for shelf in shelves.shelves(project):
        if can_write(shelf):
            folders += [f"{folder}/" for folder in writer_of(shelf).also_writes]
    return tuple(folders)


def ignored_paths(project: Project, changes: Sequence[FileChange]) -> list[str]:
    """Return the paths that git ignores, other than backups, which are meant to be ignored."""
    backups = backup_folders(project)
    paths = [
        change.path
        for change in changes
        if project.owns(change.path) and not change.path.startswith(backups)
    ]
    return git.ignored(project, paths)


def ignored_warnings(project: Project, changes: Sequence[FileChange]) -> list[str]:
    """Return a warning for each written file that teammates will not get."""
    written = [change for change in changes if change.new is not None]
    return [
        Message(
            "git ignores {path}, so teammates will not get it."
            " Find the rule with: git check-ignore -v {path}",
            path=path,
        )
        for path in ignored_paths(project, written)
    ]
