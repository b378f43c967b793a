"""The only code that writes records: under the lock, journal first, then one atomic step a file."""

import contextlib
import os
from collections.abc import Iterator, Sequence

from teamlore.model import dates, names
from teamlore.model.errors import Conflict, TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import Change, FileChange
from teamlore.store import backups, entries, inbox, journal
from teamlore.system import atomic, files, lock, sparse
from teamlore.system.project import UNFINISHED, Project

_LOCK_SECONDS = 120
_KEPT = "kept"
STILL_DUE = Message("The change could not be taken back either, so the next write will finish it.")
_UNCHANGED = Message("Nothing was changed.")


@contextlib.contextmanager
def writing(project: Project) -> Iterator[None]:
    """Holds the clone's write lock, having finished whatever a crash left undone here."""
    outcome: str = _UNCHANGED
    project.refuse_newer_format()
    try:
        with lock.locked(os.path.join(project.make_state(), "write.lock"), _LOCK_SECONDS):
            for folder in (UNFINISHED, "inbox"):
                atomic.discard_draft(os.path.join(project.state, folder, ""))
            _recover(project)
            outcome = ""
            yield
    except OSError as error:
        raise _failure(
            error, Message("the local state in {state}", state=project.state), outcome
        ) from None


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
    _recover(project)  # An earlier change under this same lock may have met a full disk.
    for file in changes:
        if files.read(project, file.path) != file.old:
            raise Conflict(
                file.path,
                Message("{path} changed a moment ago.", path=file.path),
                Message("Try again."),
            )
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
    try:
        atomic.write(_unfinished_entry(project, change), entries.dump(change))
    except OSError as error:
        raise _failure(
            error, Message("the journal in {state}", state=project.state), _UNCHANGED
        ) from None
    begun = []
    try:
        for file in _in_order(changes):
            begun.append(file)
            _put(project, file.path, file.new)
    except (OSError, TeamloreError) as error:
        raise _failure(error, file.path, _roll_back(project, change, begun)) from None
    try:
        _close(project, change)
    except OSError as error:
        failure = files.write_failure(error, Message("the journal in {state}", state=project.state))
        project.notify(
            Message(
                "{failure} The change itself was made, and the next write will record it.",
                failure=failure,
            )
        )
    for file in changes:
        _mention_if_unseen(project, file.path)
    return change


def _mention_if_unseen(project: Project, path: str) -> None:
    if sparse.is_marked(project, path):
        project.notify(
            Message(
                "{path} is marked skip-worktree, so git does not see the change. To commit it,"
                " first run: git update-index --no-skip-worktree {path}",
                path=path,
            )
        )


def _in_order(changes: Sequence[FileChange]) -> list[FileChange]:
    """Removals last, so that a moved record is always in some file; but first where the new name is the same file."""
    written = {names.folded(file.path) for file in changes if file.new is not None}
    return sorted(
        changes,
        key=lambda file: (
            1 if file.new is not None else 0 if names.folded(file.path) in written else 2
        ),
    )


def _roll_back(project: Project, change: Change, begun: Sequence[FileChange]) -> str:
    """Says what has become of the change."""
    try:
        for file in reversed(begun):
            _discard_draft(project, file.path)
            _put(project, file.path, file.old)
        atomic.remove(_unfinished_entry(project, change))
    except (OSError, TeamloreError):
        return STILL_DUE
    return _UNCHANGED


def _close(project: Project, change: Change) -> None:
    if change.proposal:
        inbox.remove(project, change.proposal)
    numbers = [name.partition("-")[0] for name in project.state_files(journal.FINISHED)]
    number = max((int(number) for number in numbers if number.isdecimal()), default=0) + 1
    name = f"{number:08}-{os.path.basename(change.id)}.json"
    atomic.move(
        _unfinished_entry(project, change), os.path.join(project.state, journal.FINISHED, name)
    )


def _recover(project: Project) -> None:
    for change in entries.load_all(project, Change, UNFINISHED):
        for file in change.changes if change.checkout == project.checkout else ():
            _discard_draft(project, file.path)
        if journal.is_due_here(project, change):
            _refuse_unless_checked_out(project, change)
            _finish(project, change)
        elif project.has_checkout(change.checkout):
            # The entry holds all that the proposal did, and a yes must not be followed by a second verdict.
            if change.proposal:
                inbox.remove(project, change.proposal)
            if change.checkout == project.checkout:
                project.notify(
                    Message(
                        "Change {record} was interrupted. Switch to {branch} and write to finish it.",
                        record=change.id,
                        branch=change.branch,
                    )
                )
        else:
            entry = _unfinished_entry(project, change)
            atomic.move(entry, kept := os.path.join(project.state, _KEPT, os.path.basename(entry)))
            project.notify(
                Message(
                    "Change {record} was interrupted in a worktree that is gone. It is kept in {kept}.",
                    record=change.id,
                    kept=kept,
                )
            )


def _refuse_unless_checked_out(project: Project, change: Change) -> None:
    for file in change.changes:
        try:
            files.read(project, file.path)
        except TeamloreError as error:
            if error.code == sparse.CODE:
                outcome: str = Message(
                    "The interrupted change {record} must be finished first.", record=change.id
                )
                raise _failure(error, file.path, outcome) from None


def _finish(project: Project, change: Change) -> None:
    """Never rolls back: readers have seen the change, and its proposal may have left the inbox."""
    for file in _in_order(change.changes):
        if not journal.held(project, file):
            _keep_both(project, change, file)
            continue
        try:
            _put(project, file.path, file.new)
        except OSError as error:
            raise _failure(
                error,
                file.path,
                Message(
                    "The interrupted change {record} must be finished first.", record=change.id
                ),
            ) from None
    _close(project, change)
    project.notify(
        Message(
            "Finished the interrupted change {record}: {title}",
            record=change.id,
            title=change.title,
        )
    )


def _keep_both(project: Project, change: Change, file: FileChange) -> None:
    message = Message(
        "{path} was edited after change {record} was interrupted, so it is left as it is.",
        path=file.path,
        record=change.id,
    )
    if file.new is not None:
        name = os.path.basename(file.path)
        namesakes = [
            other
            for other in change.changes
            if names.folded(os.path.basename(other.path)) == names.folded(name)
        ]
        name = f"{namesakes.index(file) + 1}-{name}" if namesakes[1:] else name
        atomic.write(
            kept := os.path.join(project.state, _KEPT, os.path.basename(change.id), name), file.new
        )
        message += " " + Message("The accepted version is kept in {kept}.", kept=kept)
    project.notify(message)


def _failure(error: OSError | TeamloreError, what: str, outcome: str) -> TeamloreError:
    failure = files.write_failure(error, what) if isinstance(error, OSError) else error
    return TeamloreError(failure.code, f"{failure.message} {outcome}".rstrip(), failure.hint)


def _discard_draft(project: Project, path: str) -> None:
    with contextlib.suppress(TeamloreError):  # No draft was written behind a link.
        atomic.discard_draft(files.located(project, path))


def _put(project: Project, path: str, data: bytes | None) -> None:
    location = files.located(project, path)
    current = files.read(project, path)
    # It is no part of the change, since several changes may share it.
    ignore_file = backups.ignore_file_for(path)
    if data is not None:
        if ignore_file:
            _ignore_everything(project, ignore_file)
        if current != data:
            atomic.write(location, data)
        return
    if current is not None:
        atomic.remove(location)
    _remove_empty_folders(project, location, ignore_file)


def _ignore_everything(project: Project, ignore_file: str) -> None:
    rules = files.read(project, ignore_file) or b""
    if rules and not rules.endswith(b"\n"):
        rules += b"\n"
    if not (b"\n" + rules).endswith(b"\n" + backups.IGNORE_EVERYTHING):
        atomic.write(files.located(project, ignore_file), rules + backups.IGNORE_EVERYTHING)


def _remove_empty_folders(project: Project, location: str, ignore_file: str | None) -> None:
    """As git does, leave no folder behind that only this file kept alive."""
    with contextlib.suppress(OSError):
        while (location := os.path.dirname(location)) not in (project.root, project.directory):
            if not os.path.lexists(location):
                continue
            if ignore_file and _hides_nothing(project, ignore_file):
                atomic.remove(project.at(ignore_file))
            os.rmdir(location)


def _hides_nothing(project: Project, ignore_file: str) -> bool:
    folder, name = os.path.split(project.at(ignore_file))
    if files.read_code(project, ignore_file) != backups.IGNORE_EVERYTHING:
        return False
    return os.listdir(folder) == [name]


def _unfinished_entry(project: Project, change: Change) -> str:
    return os.path.join(project.state, UNFINISHED, f"{os.path.basename(change.id)}.json")
