"""Reads files of the checkout, and never through a link."""

import errno
import os
import stat

from teamlore.model import limits
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.system.project import Project


def located(project: Project, path: str) -> str:
    """Where a relative path is on disk. Refuses one that passes through a link, or leaves the root and the shelves."""
    location, inner = (
        project.at(path),
        path.removeprefix(f"{project.mounts}/").removeprefix(f"{project.personal}/"),
    )
    is_inside = (
        project.relative(location) if inner == path else ".git" not in inner.lower().split("/")
    )
    if os.path.isabs(inner) or ".." in inner.replace(os.sep, "/").split("/") or not is_inside:
        raise TeamloreError(
            "outside-root",
            Message("{path} is outside the project.", path=path),
            Message("Use a path inside it."),
        )
    if os.path.normcase(os.path.realpath(location)) != os.path.normcase(location):
        raise TeamloreError(
            "symlink",
            Message(
                "{path} is, or lies behind, a symbolic link. teamlore does not read or write through links.",
                path=path,
            ),
            Message("Replace the link with the file or folder itself."),
        )
    return location


def read(project: Project, path: str) -> bytes | None:
    """Return the bytes under exactly this name, or None if the project has no such file.

    Every change starts from this, so it refuses a tracked file that is merely not checked out.
    """
    data = _on_disk(project, path)
    if data is None:
        from teamlore.system import sparse  # A hook loads this module, and rarely comes here.

        sparse.refuse(project, path)
    return data


def _on_disk(project: Project, path: str) -> bytes | None:
    location = located(project, path)
    if not os.path.isfile(location):
        return None
    folder, name = os.path.split(location)
    # On macOS and Windows `api.md` would open `API.md`, and a rename between them would lose the file.
    if (
        name.isascii()
        and os.path.exists(os.path.join(folder, name.swapcase()))
        and name not in os.listdir(folder)
    ):
        return None
    try:
        with open(location, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise TeamloreError(
            "unreadable", f"{path}: {error.strerror}.", Message("Check its permissions.")
        ) from None


def read_code(project: Project, path: str) -> bytes | None:
    """A file that a record names, or None if it is absent, too large, or not the project's own content."""
    folder, _, name = path.rpartition("/")
    if project.is_separate(path):
        return None
    try:
        # Resolving links is most of the cost, so it is done once for each folder.
        if folder not in project.safe_folders:
            project.safe_folders[folder] = (
                located(project, folder) if folder or path[0] == "/" else project.root
            )
        location = os.path.join(project.safe_folders[folder], name)
        status = os.lstat(location)
        if not stat.S_ISREG(status.st_mode) or status.st_size > limits.CITED_BYTES or "\\" in name:
            return None
        with open(location, "rb", buffering=0) as file:
            data = file.read()
    except (OSError, ValueError, IndexError, TeamloreError):
        return None
    return None if data.startswith(b"version https://git-lfs.") else data


def write_failure(error: OSError, what: str) -> TeamloreError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return TeamloreError(
            "disk-full",
            Message("The disk filled up while writing {what}.", what=what),
            Message("Free some space."),
        )
    if error.errno in (errno.EROFS, errno.EACCES, errno.EPERM):
        hint = Message(
            "In an agent's sandbox, use teamlore's MCP tool `propose`. Otherwise check the permissions."
        )
        return TeamloreError(
            "read-only", Message("Cannot write {what}: it is read-only here.", what=what), hint
        )
    hint = Message("Check that nothing else has that name, then try again.")
    return TeamloreError(
        "write-failed",
        Message("Cannot write {what}: {strerror}.", what=what, strerror=error.strerror),
        hint,
    )
