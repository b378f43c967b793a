"""The only way to write records: under the lock, journal first, then one atomic step a file."""

import contextlib
import os
from collections.abc import Iterator, Sequence

from teamlore.model import dates
from teamlore.model.errors import Conflict, TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import Change, FileChange, Proposal
from teamlore.store import inbox, record_files, unfinished
from teamlore.system import atomic, files, lock, sparse
from teamlore.system.project import UNFINISHED, Project

# How long a writer waits for another before it gives up.
_LOCK_SECONDS = 120
_ID_BYTES = 4
# The message of a failed write ends in one of these, and callers go by that ending.
STILL_DUE = Message("The change could not be taken back either, so the next write will finish it.")
_UNCHANGED = Message("Nothing was changed.")


@contextlib.contextmanager
def writing(project: Project) -> Iterator[None]:
    """Hold the clone's write lock, having finished whatever a crash left undone here."""
    outcome: str = _UNCHANGED
    project.refuse_newer_format()
    try:
        with lock.locked(os.path.join(project.make_state(), "write.lock"), _LOCK_SECONDS):
            for folder in (UNFINISHED, inbox.PENDING):
                atomic.discard_draft(os.path.join(project.state, folder, ""))
            unfinished.recover(project)
            outcome = ""  # From here on, the caller may have changed something.
            yield
    except OSError as error:
        target = Message("the local state in {state}", state=project.state)
        raise record_files.failure(error, target, outcome) from None


def apply(
    project: Project,
    changes: Sequence[FileChange],
    *,
    kind: str,
    title: str,
    by: str,
    proposal: str | None = None,
    proposed_at: str | None = None,
    undoes: str | None = None,
    accepted: Proposal | None = None,
) -> Change:
    """Make all of the changes or none. When this returns, they are on disk.

    The caller holds `writing`.
    """
    unfinished.recover(project)  # An earlier change under this same lock may have met a full disk.
    _refuse_if_files_changed(project, changes)
    change = Change(
        id=os.urandom(_ID_BYTES).hex(),
        kind=kind,
        title=title,
        by=by,
        at=dates.now(),
        checkout=project.checkout,
        branch=project.branch(),
        proposal=proposal,
        undoes=undoes,
        changes=tuple(changes),
        proposed_at=proposed_at,
        accepted=accepted,
    )
    _open_journal_entry(project, change)
    _write_files(project, change)
    _close_journal_entry(project, change)
    for file in changes:
        _warn_if_hidden_from_git(project, file.path)
    return change


def _refuse_if_files_changed(project: Project, changes: Sequence[FileChange]) -> None:
    for file in changes:
        if files.read(project, file.path) != file.old:
            message = Message("{path} changed a moment ago.", path=file.path)
            raise Conflict(file.path, message, Message("Try again."))


def _open_journal_entry(project: Project, change: Change) -> None:
    try:
        unfinished.add(project, change)
    except OSError as error:
        raise record_files.failure(error, _journal_in_words(project), _UNCHANGED) from None


def _write_files(project: Project, change: Change) -> None:
    """Write each file of the change. If one fails, put back the old bytes and raise."""
    begun = []
    for file in record_files.in_safe_order(change.changes):
        begun.append(file)
        try:
            record_files.put(project, file.path, file.new)
        except (OSError, TeamloreError) as error:
            outcome = _roll_back(project, change, begun)
            raise record_files.failure(error, file.path, outcome) from None


def _roll_back(project: Project, change: Change, begun: Sequence[FileChange]) -> str:
    """Put back the old bytes, and return a sentence that says whether that worked."""
    try:
        for file in reversed(begun):
            record_files.discard_draft(project, file.path)
            record_files.put(project, file.path, file.old)
        unfinished.remove(project, change)
    except (OSError, TeamloreError):
        return STILL_DUE
    return _UNCHANGED


def _close_journal_entry(project: Project, change: Change) -> None:
    try:
        unfinished.close(project, change)
    except OSError as error:
        message = Message(
            "{failure} The change itself was made, and the next write will record it.",
            failure=files.write_failure(error, _journal_in_words(project)),
        )
        project.notify(message)


def _journal_in_words(project: Project) -> str:
    return Message("the journal in {state}", state=project.state)


def _warn_if_hidden_from_git(project: Project, path: str) -> None:
    if sparse.is_marked(project, path):
        message = Message(
            "{path} is marked skip-worktree, so git does not see the change. To commit it,"
            " first run: git update-index --no-skip-worktree {path}",
            path=path,
        )
        project.notify(message)
