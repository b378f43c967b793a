"""The only code that writes committed files: under the lock, journal first, then one atomic step a file."""

import contextlib
import os
from collections.abc import Iterator, Sequence

from teamlore.model import dates
from teamlore.model.errors import Conflict, TeamloreError
from teamlore.model.proposal import Change, FileChange
from teamlore.store import entries, inbox, journal
from teamlore.system import atomic, files, lock, text
from teamlore.system.project import UNFINISHED, Project

_LOCK_SECONDS = 120


@contextlib.contextmanager
def writing(project: Project) -> Iterator[None]:
    """Holds the clone's write lock, having finished whatever a crash left undone here."""
    try:
        with lock.locked(os.path.join(project.make_state(), "write.lock"), _LOCK_SECONDS):
            for change in journal.unfinished(project):
                _recover(project, change)
            yield
    except OSError as error:
        raise files.write_failure(error, f"the local state in {project.state}") from None


def apply(
    project: Project,
    changes: Sequence[FileChange],
    *,
    kind: str,
    title: str,
    by: str,
    proposal: str | None = None,
    undoes: str | None = None,
) -> Change:
    """Makes all of the changes or none. When it returns, they are on disk."""
    for file in changes:
        if files.read(project, file.path) != file.old:
            raise Conflict(file.path, f"{file.path} changed a moment ago.", "Try again.")
    change = Change(
        id=os.urandom(4).hex(),
        kind=kind,
        title=title,
        by=by,
        at=dates.now(),
        checkout=project.checkout,
        branch=project.branch(),
        proposal=proposal,
        undoes=undoes,
        changes=tuple(changes),
    )
    atomic.write(_unfinished_entry(project, change), entries.dump(change))
    _carry_out(project, change, change.changes)
    return change


def _recover(project: Project, change: Change) -> None:
    ours = []
    for file in change.changes:
        atomic.discard_draft(project.at(file.path))
        if _holds(project, file.path, file.old) or _holds(project, file.path, file.new):
            ours.append(file)
            continue
        message = f"{file.path} was edited after change {change.id} was interrupted, so it is left as it is."
        if file.new is not None:
            kept = os.path.join(project.state, "kept", change.id, os.path.basename(file.path))
            atomic.write(kept, file.new)
            message += f" The accepted version is kept in {kept}."
        project.notify(message)
    _carry_out(project, change, ours)
    project.notify(f"Finished the interrupted change {change.id}: {change.title}")


def _holds(project: Project, path: str, data: bytes | None) -> bool:
    try:
        return text.same(files.read(project, path), data)
    except TeamloreError:
        return False


def _carry_out(project: Project, change: Change, changes: Sequence[FileChange]) -> None:
    entry = _unfinished_entry(project, change)
    try:
        for file in changes:
            _put(project, file.path, file.new)
    except OSError as error:
        failure = files.write_failure(error, file.path)
        try:
            for earlier in reversed(changes):
                _put(project, earlier.path, earlier.old)
            atomic.remove(entry)
            outcome = "Nothing was changed."
        except OSError:
            outcome = "The next write will finish the change."
        raise TeamloreError(failure.code, f"{failure.message} {outcome}", failure.hint) from None
    if change.proposal:
        inbox.remove(project, change.proposal)
    numbers = [name.partition("-")[0] for name in project.state_files(journal.FINISHED)]
    number = max((int(number) for number in numbers if number.isdecimal()), default=0) + 1
    atomic.move(entry, os.path.join(project.state, journal.FINISHED, f"{number:08}-{change.id}.json"))


def _put(project: Project, path: str, data: bytes | None) -> None:
    location = files.located(project, path)
    current = files.read(project, path)
    if data is not None:
        if current != data:
            atomic.write(location, data)
        return
    if current is not None:
        atomic.remove(location)
    # As git does, leave no folder behind that only this file kept alive.
    with contextlib.suppress(OSError):
        while (location := os.path.dirname(location)) not in (project.root, project.directory):
            os.rmdir(location)


def _unfinished_entry(project: Project, change: Change) -> str:
    return os.path.join(project.state, UNFINISHED, f"{os.path.basename(change.id)}.json")
