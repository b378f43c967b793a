"""Reads files of the checkout, and never through a link."""

import errno
import os
import stat
import sys

from teamlore.model import limits
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.system.project import Project

# A file that starts like this only stands in for content that Git LFS keeps elsewhere.
_LFS_POINTER = b"version https://git-lfs."


def located(project: Project, path: str) -> str:
    """Return where a relative path is on disk.

    A path is refused if it passes through a link, or leaves the root and the shelves.
    """
    location = project.at(path)
    if not _is_inside(project, path, location):
        message = Message("{path} is outside the project.", path=path)
        raise TeamloreError("outside-root", message, Message("Use a path inside it."))
    if os.path.normcase(os.path.realpath(location)) != os.path.normcase(location):
        message = Message(
            "{path} is, or lies behind, a symbolic link."
            " teamlore does not read or write through links.",
            path=path,
        )
        hint = Message("Replace the link with the file or folder itself.")
        raise TeamloreError("symlink", message, hint)
    return location


def _is_inside(project: Project, path: str, location: str) -> bool:
    """Say whether a path stays in the checkout, a mounted shelf or the personal shelf."""
    inner_path = path.removeprefix(f"{project.mounts}/").removeprefix(f"{project.personal}/")
    if os.path.isabs(inner_path) or ".." in inner_path.replace(os.sep, "/").split("/"):
        return False
    if inner_path == path:
        return bool(project.relative(location))
    return ".git" not in inner_path.lower().split("/")


def read(project: Project, path: str) -> bytes | None:
    """Return the bytes under exactly this name, or None if the project has no such file.

    Every change starts from this, so it refuses a tracked file that is merely not checked out.
    """
    data = _read_from_disk(project, path)
    if data is None:
        from teamlore.system import sparse  # A hook loads this module, and rarely comes here.

        sparse.refuse(project, path)
    return data


def _read_from_disk(project: Project, path: str) -> bytes | None:
    location = located(project, path)
    if not os.path.isfile(location) or _differs_in_case(location):
        return None
    try:
        with open(location, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return None
    except OSError as error:
        message = f"{path}: {error.strerror}."
        raise TeamloreError("unreadable", message, Message("Check its permissions.")) from None


def _differs_in_case(location: str) -> bool:
    """Say whether the file that opens under this name is spelled with other capitals.

    On macOS and Windows `api.md` opens `API.md`, and a rename between them would lose the file.
    """
    folder, name = os.path.split(location)
    if not os.path.exists(os.path.join(folder, name.swapcase())):
        return False
    import unicodedata

    # macOS may list an accent apart from its letter.
    listed = [unicodedata.normalize("NFC", other) for other in os.listdir(folder)]
    return unicodedata.normalize("NFC", name) not in listed


def read_code(project: Project, path: str) -> bytes | None:
    """Return a file that a record names.

    The answer is None if it is absent, too large, or not the project's own content.
    """
    if not path or project.is_separate(path):
        return None
    folder, _, name = path.rpartition("/")
    if "\\" in name or os.path.splitdrive(name)[0] or (path.startswith("/") and not folder):
        return None
    try:
        location = os.path.join(_safe_folder(project, folder), name)
        status = os.lstat(location)
        if not stat.S_ISREG(status.st_mode) or status.st_size > limits.CITED_BYTES:
            return None
        with open(location, "rb", buffering=0) as file:
            data = file.read()
    except (OSError, ValueError, TeamloreError):
        return None
    if data.startswith(_LFS_POINTER):
        return None
    return data


def _safe_folder(project: Project, folder: str) -> str:
    """Locate a folder only once, since resolving links is most of the cost of reading a file."""
    if not folder:
        return project.root
    if folder not in project.safe_folders:
        project.safe_folders[folder] = located(project, folder)
    return project.safe_folders[folder]


def write_failure(error: OSError, what: str) -> TeamloreError:
    """Return the error that tells a person why `what` could not be written."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        message = Message("The disk filled up while writing {what}.", what=what)
        return TeamloreError("disk-full", message, Message("Free some space."))
    if error.errno == errno.EACCES and sys.platform == "win32":
        message = Message("Cannot write {what}: it is open elsewhere, or read-only.", what=what)
        hint = Message("Close the program that has it open, or check the permissions.")
        return TeamloreError("read-only", message, hint)
    if error.errno in (errno.EROFS, errno.EACCES, errno.EPERM):
        message = Message("Cannot write {what}: it is read-only here.", what=what)
        hint = Message(
            "In an agent's sandbox, use teamlore's MCP tool `propose`."
            " Otherwise check the permissions."
        )
        return TeamloreError("read-only", message, hint)
    message = Message("Cannot write {what}: {reason}.", what=what, reason=error.strerror)
    hint = Message("Check that nothing else has that name, then try again.")
    return TeamloreError("write-failed", message, hint)
