"""The personal shelf's folder, which every clone of this person's shares."""

import contextlib
import os
from collections.abc import Iterator

from teamlore.model.messages import Message
from teamlore.system import atomic, files, lock
from teamlore.system.project import Project

# How long a writer waits for another before it gives up.
_LOCK_SECONDS = 30


@contextlib.contextmanager
def locked(project: Project) -> Iterator[None]:
    """Hold the personal shelf's lock, having made its folder if there was none."""
    folder = project.at(project.personal)
    with contextlib.ExitStack() as held:
        try:
            os.makedirs(folder, mode=0o700, exist_ok=True)
            held.enter_context(lock.locked(os.path.join(folder, ".lock"), _LOCK_SECONDS))
            # A home folder may itself be a repository.
            ignore_file = os.path.join(folder, ".gitignore")
            if not os.path.exists(ignore_file):
                atomic.write(ignore_file, b"*\n")
        except OSError as error:
            target = Message("the personal shelf in {folder}", folder=folder)
            raise files.write_failure(error, target) from None
        yield
