"""Keeps a change's journal entry while its files are written, and finishes it after a crash.

Only `teamlore.store.apply` uses this, under its lock.
"""

import contextlib
import os

from teamlore.model import names
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message, joined
from teamlore.model.proposal import Change, FileChange
from teamlore.store import entries, inbox, journal, record_files
from teamlore.system import atomic, files, sparse
from teamlore.system.project import UNFINISHED, Project

# The folder for accepted text that could not be written, so that a person can still get at it.
_KEPT = "kept"


def add(project: Project, change: Change) -> None:
    atomic.write(_location(project, change), entries.dump(change))


def remove(project: Project, change: Change) -> None:
    atomic.remove(_location(project, change))


def close(project: Project, change: Change) -> None:
    """Take the change's proposal out of the inbox, and file the change as the newest finished."""
    if change.proposal:
        inbox.remove(project, change.proposal)
    name = f"{journal.last_number(project) + 1:08}-{_safe_id(change)}.json"
    atomic.move(_location(project, change), os.path.join(project.state, journal.FINISHED, name))
    # The whole entry is safe by now, and the next pruning tries again.
    with contextlib.suppress(OSError):
        journal.pack(project, name, change)


def recover(project: Project) -> None:
    """Finish each interrupted change that belongs to this checkout and branch."""
    for change in entries.load_all(project, Change, UNFINISHED):
        if change.checkout == project.checkout:
            for file in change.changes:
                record_files.discard_draft(project, file.path)
        if journal.is_due_here(project, change):
            _refuse_unless_checked_out(project, change)
            _finish(project, change)
        elif project.has_checkout(change.checkout):
            _leave_for_later(project, change)
        else:
            _set_aside(project, change)


def _refuse_unless_checked_out(project: Project, change: Change) -> None:
    """Raise if a sparse checkout leaves out one of the change's files."""
    for file in change.changes:
        try:
            files.read(project, file.path)
        except TeamloreError as error:
            if error.code == sparse.CODE:
                raise _cannot_finish(change, file, error) from None


def _finish(project: Project, change: Change) -> None:
    """Write the rest of the change.

    It is never rolled back: readers have seen it, and its proposal may have left the inbox.
    """
    for file in record_files.in_safe_order(change.changes):
        if journal.side_on_disk(project, file) is None:
            _keep_both_versions(project, change, file)
            continue
        try:
            record_files.put(project, file.path, file.new)
        except OSError as error:
            raise _cannot_finish(change, file, error) from None
    close(project, change)
    message = Message(
        "Finished the interrupted change {change}: {title}", change=change.id, title=change.title
    )
    project.notify(message)


def _cannot_finish(
    change: Change, file: FileChange, error: OSError | TeamloreError
) -> TeamloreError:
    outcome = Message("The interrupted change {change} must be finished first.", change=change.id)
    return record_files.failure(error, file.path, outcome)


def _keep_both_versions(project: Project, change: Change, file: FileChange) -> None:
    """Leave a file that was edited since the crash, and save the accepted version elsewhere."""
    message = Message(
        "{path} was edited after change {change} was interrupted, so it is left as it is.",
        path=file.path,
        change=change.id,
    )
    if file.new is not None:
        kept = os.path.join(project.state, _KEPT, _safe_id(change), _distinct_name(change, file))
        atomic.write(kept, file.new)
        message = joined([message, Message("The accepted version is kept in {kept}.", kept=kept)])
    project.notify(message)


def _distinct_name(change: Change, file: FileChange) -> str:
    """Return the file's name, with a number if another file of the change has the same one."""
    name = os.path.basename(file.path)
    namesakes = []
    for other in change.changes:
        if names.folded(os.path.basename(other.path)) == names.folded(name):
            namesakes.append(other)
    if len(namesakes) == 1:
        return name
    return f"{namesakes.index(file) + 1}-{name}"


def _leave_for_later(project: Project, change: Change) -> None:
    """Deal with a change that can only be finished in another worktree or on another branch."""
    # The entry holds all that the proposal did, and a yes must not be followed by a second verdict.
    if change.proposal:
        inbox.remove(project, change.proposal)
    if change.checkout == project.checkout:
        message = Message(
            "Change {change} was interrupted. Switch to {branch} and write to finish it.",
            change=change.id,
            branch=change.branch,
        )
        project.notify(message)


def _set_aside(project: Project, change: Change) -> None:
    location = _location(project, change)
    kept = os.path.join(project.state, _KEPT, os.path.basename(location))
    atomic.move(location, kept)
    message = Message(
        "Change {change} was interrupted in a worktree that is gone. It is kept in {kept}.",
        change=change.id,
        kept=kept,
    )
    project.notify(message)


def _location(project: Project, change: Change) -> str:
    return os.path.join(project.state, UNFINISHED, f"{_safe_id(change)}.json")


def _safe_id(change: Change) -> str:
    """Return the id without any folders, since it may come from a damaged entry."""
    return os.path.basename(change.id)
