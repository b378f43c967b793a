"""What is on the shelves right now, as one stamp a file."""

import hashlib
import importlib.util
import os

from teamlore.index.stamps import of_file, of_folder
from teamlore.layouts.shelves import has_json_halves, holder, places, shelves, unborn
from teamlore.meaning import lexicon
from teamlore.model import limits
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.shelf import Mount, Shelf
from teamlore.system.project import UNFINISHED, Project

LINK = "link"
SPECIAL = "special"
CLOSED = "closed"
BAD_NAME = "bad-name"
OTHER_ENDING = "other-ending"
LOG = "log"
_ATTEMPTS = 5


class Listing:
    """A stamp is `changed-time modified-time size inode`, or one of the words above.

    `folders` has the same for each folder, which is all that a hook looks at.
    `unfinished` holds the files of a change in progress, as they will be. `merged` is the commit
    whose records count as approved in pull-request mode. `model` identifies the one that can be used, if any.
    A mounted shelf changes only when it is synced, so the last sync stands for all of its files.
    """

    def __init__(
        self,
        on: list[Shelf],
        stamps: dict[str, str],
        folders: dict[str, str],
        unfinished: dict[str, bytes],
        merged: str,
    ) -> None:
        self.shelves = on
        self.mounts = [shelf for shelf in on if isinstance(shelf, Mount)]
        self.folders = folders
        self.stamps = stamps
        self.unfinished = unfinished
        self.merged = merged
        self.model = (
            lexicon.identity() if lexicon.identity() and importlib.util.find_spec("numpy") else ""
        )

    def arrangement(self) -> str:
        """Where this differs, the same file may be read as other records."""
        return repr([_arranged(shelf) for shelf in self.shelves if not isinstance(shelf, Mount)])

    def versions(self) -> dict[str, str]:
        """Of each mounted shelf, by its clone."""
        return {
            mount.clone: repr((*_arranged(mount), mount.written, mount.is_merged))
            for mount in self.mounts
        }

    def look_into(self, project: Project, mount: Mount) -> None:
        _scan_shelf(project, mount, self.stamps, {})

    def signature(self) -> str:
        about = (self.arrangement(), self.merged, self.model, *self.versions().values())
        whole = "\n".join((*about, *self.stamps, *self.stamps.values(), *self.folders.values()))
        return hashlib.sha1(whole.encode(), usedforsecurity=False).hexdigest()


def _arranged(shelf: Shelf) -> tuple[object, ...]:
    return shelf.name, shelf.layout, shelf.folder, shelf.only


def take(project: Project) -> Listing:
    for _ in range(_ATTEMPTS):
        before = _last_write(project)
        stamps: dict[str, str] = {}
        folders = {place: of_folder(project.at(place)) for place in places(project)}
        found = shelves(project)
        for shelf in found:
            if not isinstance(shelf, Mount):
                _scan_shelf(project, shelf, stamps, folders)
        view = _as_finished(project)
        # A change that began or ended during the scan may have been seen half made.
        if _last_write(project) == before:
            break
    # A change may be its shelf's first, and cut short before anything shows that the shelf is there.
    if homeless := [path for path, data in view.items() if data and not holder(found, path)]:
        found += [shelf for shelf in unborn(project, found) if any(map(shelf.holds, homeless))]
    unfinished = {path: data for path, data in view.items() if data and holder(found, path)}
    stamps = {path: stamp for path, stamp in stamps.items() if path not in view} if view else stamps
    stamps |= {path: f"0 {hashlib.sha256(data).hexdigest()}" for path, data in unfinished.items()}
    listing = Listing(found, stamps, folders, unfinished, _merged(project))
    refuse_too_many(len(stamps) + sum(mount.files for mount in listing.mounts))
    return listing


def refuse_too_many(files: int) -> None:
    if files > limits.RECORDS:
        message = Message(
            "The shelves would hold {files:,} files; the limit is {records:,}.",
            files=files,
            records=limits.RECORDS,
        )
        raise TeamloreError(
            "too-many-records",
            message,
            Message("Remove a shelf, or move some records to another repository."),
        )


def _as_finished(project: Project) -> dict[str, bytes | None]:
    if not project.state_files(UNFINISHED):
        return {}
    from teamlore.store import journal  # Rarely needed, and every search would pay for the import.

    return journal.as_finished(project)


def _merged(project: Project) -> str:
    if project.settings.review != "pull-request":
        return ""
    from teamlore.system import default_branch  # As above.

    return default_branch.commit(project) or ""


def _scan_shelf(
    project: Project, shelf: Shelf, stamps: dict[str, str], folders: dict[str, str]
) -> None:
    location = project.at(shelf.folder)
    if os.path.normcase(os.path.realpath(location)) != os.path.normcase(location):
        stamps[shelf.place] = LINK
    else:
        _scan(location, shelf, stamps, folders)


def _scan(location: str, shelf: Shelf, stamps: dict[str, str], folders: dict[str, str]) -> None:
    waiting = [(location, shelf.folder)]
    endings = (".md", ".json") if has_json_halves(shelf) else (".md",)
    while waiting:
        location, folder = waiting.pop()
        prefix = f"{folder}/" if folder else ""
        # The root changes all the time, and a file that is a shelf there has its own place.
        if folder or not shelf.only:
            folders[folder] = of_folder(location)
        try:
            with os.scandir(location) as entries:
                for entry in entries:
                    name = entry.name
                    if (
                        name[0] == "."
                        or name == "node_modules"
                        or (shelf.only and name not in shelf.only)
                    ):
                        continue
                    if (
                        not name.isascii()
                        and (shown := name.encode(errors="backslashreplace").decode()) != name
                    ):
                        stamps[prefix + shown] = BAD_NAME
                    elif entry.is_dir(follow_symlinks=False):
                        waiting.append((entry.path, prefix + name))
                    elif stamp := _stamp(entry, shelf.only or endings):
                        stamps[prefix + name] = (
                            LOG if endings[1:] and name.startswith("cost-log") else stamp
                        )
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError:
            stamps[folder] = CLOSED


def _stamp(entry: os.DirEntry[str], endings: tuple[str, ...]) -> str | None:
    is_read = entry.name.endswith(endings) or entry.name[-3:].lower() == ".md"
    if entry.is_symlink():
        return LINK if is_read or os.path.isdir(entry.path) else None
    if not is_read:
        return OTHER_ENDING if entry.name.endswith((".markdown", ".md.txt")) else None
    if not entry.is_file():
        return SPECIAL
    try:
        status = entry.stat()
    except FileNotFoundError:
        return None
    return of_file(status)


def _last_write(project: Project) -> int | None:
    try:
        return os.stat(os.path.join(project.state, UNFINISHED)).st_mtime_ns
    except OSError:
        return None
