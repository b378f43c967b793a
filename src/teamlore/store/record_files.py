"""Writes and removes the single files of a change, for `apply` and its recovery alone."""

import contextlib
import os
from collections.abc import Sequence

from teamlore.model import names
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import joined
from teamlore.model.proposal import FileChange
from teamlore.store import backups
from teamlore.system import atomic, files
from teamlore.system.project import Project


def in_safe_order(changes: Sequence[FileChange]) -> list[FileChange]:
    """Put removals last, so that a moved record is always in some file.

    A removal goes first instead if the new name differs only in case, and so may be the same file.
    """
    writes = [file for file in changes if file.new is not None]
    removals = [file for file in changes if file.new is None]
    written_names = {names.folded(file.path) for file in writes}
    early_removals = [file for file in removals if names.folded(file.path) in written_names]
    late_removals = [file for file in removals if names.folded(file.path) not in written_names]
    return early_removals + writes + late_removals


def put(project: Project, path: str, data: bytes | None) -> None:
    """Make the file hold these bytes, in one atomic step. None removes it."""
    location = files.located(project, path)
    current = files.read(project, path)
    # A backup's ignore file is no part of the change, since several changes may share it.
    ignore_file = backups.ignore_file_for(path)
    if data is None:
        if current is not None:
            atomic.remove(location)
        _remove_empty_folders(project, location, ignore_file)
        return
    if ignore_file:
        _ignore_everything(project, ignore_file)
    if current != data:
        atomic.write(location, data)


def discard_draft(project: Project, path: str) -> None:
    """Remove the temporary file that an interrupted write left beside this one."""
    with contextlib.suppress(TeamloreError):  # No draft was written behind a link.
        atomic.discard_draft(files.located(project, path))


def failure(error: OSError | TeamloreError, target: str, outcome: str) -> TeamloreError:
    """Return the error for a failed write to the target. Its message ends in the outcome."""
    if isinstance(error, OSError):
        error = files.write_failure(error, target)
    return TeamloreError(error.code, joined([error.message, outcome]), error.hint)


def _ignore_everything(project: Project, ignore_file: str) -> None:
    """Make `*` the last rule of the ignore file."""
    rules = files.read(project, ignore_file) or b""
    if rules and not rules.endswith(b"\n"):
        rules += b"\n"
    is_done = (b"\n" + rules).endswith(b"\n" + backups.IGNORE_EVERYTHING)
    if not is_done:
        atomic.write(files.located(project, ignore_file), rules + backups.IGNORE_EVERYTHING)


def _remove_empty_folders(project: Project, location: str, ignore_file: str | None) -> None:
    """As git does, leave no folder behind that only this file kept alive."""
    folder = os.path.dirname(location)
    # The first folder that is not empty raises, which ends the climb.
    with contextlib.suppress(OSError):
        while folder not in (project.root, project.directory):
            if os.path.lexists(folder):
                if ignore_file and _hides_nothing(project, ignore_file):
                    atomic.remove(project.at(ignore_file))
                os.rmdir(folder)
            folder = os.path.dirname(folder)


def _hides_nothing(project: Project, ignore_file: str) -> bool:
    """Return whether the ignore file is just as we wrote it, and is alone in its folder."""
    folder, name = os.path.split(project.at(ignore_file))
    if files.read_code(project, ignore_file) != backups.IGNORE_EVERYTHING:
        return False
    return os.listdir(folder) == [name]
