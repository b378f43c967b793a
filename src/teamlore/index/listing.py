"""What is on the shelves right now, as one stamp a file."""

import hashlib
import importlib.util
import os

from teamlore.index import unread
from teamlore.layouts import capabilities
from teamlore.layouts.rules import survey
from teamlore.layouts.shelves import has_json_halves, holder, not_yet_created, places, shelves
from teamlore.meaning import lexicon
from teamlore.model import limits
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.shelf import Mount, Shelf
from teamlore.system.project import UNFINISHED, Project
from teamlore.system.stamps import of_file, of_folder

# What stands in place of a stamp for a path that is not read.
LINK = "link"
SPECIAL = "special"
CLOSED = "closed"
BAD_NAME = "bad-name"
OTHER_ENDING = "other-ending"
LOG = "log"
UNREAD = unread.ROLE

# How often to scan again while another process is changing the records.
_ATTEMPTS = 5


class Listing:
    """The state of the shelves at one moment.

    `stamps` has a stamp, or one of the words above, for each file. A mounted shelf changes only
    when it is synced, so its files are left out and the last sync stands for all of them.
    `folders` has a stamp for each folder, which is all that a hook looks at. Rule files lie among
    the code, so they are there one by one, and their folders are not.
    `unfinished` holds the files of a change in progress, as they will be.
    `merged` is the commit whose records count as approved in pull-request mode.
    `model` identifies the model of meaning, if one can be used.
    `outline` stands for all of this but the shelves' folders and files.
    """

    def __init__(self, scan: "_Scan", merged: str, model: str) -> None:
        self.shelves = scan.shelves
        self.mounts = [shelf for shelf in scan.shelves if isinstance(shelf, Mount)]
        self.stamps = scan.stamps
        self.folders = scan.folders
        self.unfinished = scan.unfinished
        self.rule_files = scan.rule_files
        self.rule_shelves = scan.rule_shelves
        self.rule_shelf_by_path = scan.rule_shelf_by_path
        self.merged = merged
        self.model = model
        self.is_changing = scan.is_changing
        parts = [self.arrangement(), merged, model, *self.mount_versions().values()]
        parts.append(repr((scan.linked, scan.is_changing, scan.rule_files.watched)))
        self.outline = _hash(parts)

    @property
    def has_fresh_rule_file(self) -> bool:
        return "" in self.rule_files.watched.values()

    @property
    def file_count(self) -> int:
        """How many files count towards the limit."""
        return sum(stamp != UNREAD for stamp in self.stamps.values())

    def holder(self, path: str) -> Shelf | None:
        return self.rule_shelf_by_path.get(path) or holder(self.shelves, path)

    def arrangement(self) -> str:
        """Describe the shelves. Where this differs, the same file may be read as other records."""
        own_shelves = [shelf for shelf in self.shelves if not isinstance(shelf, Mount)]
        return repr([_description(shelf) for shelf in [*own_shelves, *self.rule_shelves]])

    def mount_versions(self) -> dict[str, str]:
        """Return a text that each sync changes for each mounted shelf, by its clone's folder."""
        versions = {}
        for mount in self.mounts:
            versions[mount.clone] = repr((*_description(mount), mount.written, mount.is_merged))
        return versions

    def add_files_of(self, project: Project, mount: Mount) -> None:
        _scan_shelf(project, mount, self.stamps, folders={})

    def signature(self) -> str:
        """Return a hash of the whole listing. An index with the same signature is up to date."""
        return _hash([self.outline, *self.stamps, *self.stamps.values(), *self.folders.values()])


class _Scan:
    """One pass over the shelves that are not mounted. `Listing` explains the attributes."""

    def __init__(self, project: Project, with_files: bool = True) -> None:
        self.stamps: dict[str, str] = {}
        self.folders = {place: of_folder(project.at(place)) for place in places(project)}
        self.shelves = shelves(project)
        self.unfinished: dict[str, bytes] = {}
        self.is_changing = False
        own_shelves = [shelf for shelf in self.shelves if not isinstance(shelf, Mount)]
        self.linked = [shelf.name for shelf in own_shelves if _is_linked(project, shelf)]
        if with_files:
            for shelf in own_shelves:
                _scan_shelf(project, shelf, self.stamps, self.folders)
        self.rule_files = survey.current(project)
        self.rule_shelves = survey.shelves(project, self.shelves, self.rule_files)
        self.rule_shelf_by_path: dict[str, Shelf] = {}
        self._add_rule_files(project)
        self._add_unfinished_change(project)

    def _add_rule_files(self, project: Project) -> None:
        self.folders.update(self.rule_files.watched)
        for shelf in self.rule_shelves:
            for path in shelf.files:
                self.rule_shelf_by_path[path] = shelf
                self.stamps[path] = self.folders[path] or of_folder(project.at(path))

    def _add_unfinished_change(self, project: Project) -> None:
        """List the files of a change in progress as they will be once it is finished."""
        if not project.state_files(UNFINISHED):
            return
        from teamlore.store import journal  # Rarely needed, and every search would pay for it.

        self.is_changing = True
        contents = journal.as_finished(project)
        written = {path: data for path, data in contents.items() if data}
        # A change may be its shelf's first, and cut short before anything shows the shelf.
        without_shelf = [path for path in written if not holder(self.shelves, path)]
        if without_shelf:
            for shelf in not_yet_created(project, self.shelves):
                if any(shelf.holds(path) for path in without_shelf):
                    self.shelves.append(shelf)
        for path in contents:
            if path not in self.rule_shelf_by_path:
                self.stamps.pop(path, None)
        for path, data in written.items():
            if holder(self.shelves, path):
                self.unfinished[path] = data
                self.stamps[path] = f"0 {hashlib.sha256(data).hexdigest()}"


def take(project: Project) -> Listing:
    """Scan the shelves, and refuse if they hold too many files."""
    for _ in range(_ATTEMPTS):
        before = _last_write(project)
        scan = _Scan(project)
        # A change that began or ended during the scan may have been seen half made.
        if _last_write(project) == before:
            break
    listing = Listing(scan, merged=_merged_commit(project), model=_usable_model())
    mounted_files = sum(mount.files for mount in listing.mounts)
    refuse_too_many(listing.file_count + mounted_files)
    return listing


def outline(project: Project) -> str:
    """Return the `outline` that a listing would have now, without listing any shelf."""
    scan = _Scan(project, with_files=False)
    return Listing(scan, merged=_merged_commit(project), model=_usable_model()).outline


def refuse_too_many(files: int) -> None:
    if files > limits.RECORDS:
        message = Message(
            "The shelves would hold {files:,} files; the limit is {limit:,}.",
            files=files,
            limit=limits.RECORDS,
        )
        hint = Message("Remove a shelf, or move some records to another repository.")
        raise TeamloreError("too-many-records", message, hint)


def _hash(parts: list[str]) -> str:
    return hashlib.sha1("\n".join(parts).encode(), usedforsecurity=False).hexdigest()


def _description(shelf: Shelf) -> tuple[object, ...]:
    return shelf.name, shelf.layout, shelf.folder, shelf.only


def _last_write(project: Project) -> int | None:
    """Return when a change to the records last began or ended."""
    try:
        return os.stat(os.path.join(project.state, UNFINISHED)).st_mtime_ns
    except OSError:
        return None


def _merged_commit(project: Project) -> str:
    if project.settings.review != "pull-request":
        return ""
    from teamlore.system import default_branch  # Rarely needed, and every search would pay for it.

    return default_branch.commit(project) or ""


def _usable_model() -> str:
    identity = lexicon.identity()
    if identity and importlib.util.find_spec("numpy"):
        return identity
    return ""


def _is_linked(project: Project, shelf: Shelf) -> bool:
    location = project.at(shelf.folder)
    return os.path.normcase(os.path.realpath(location)) != os.path.normcase(location)


def _scan_shelf(
    project: Project, shelf: Shelf, stamps: dict[str, str], folders: dict[str, str]
) -> None:
    """Add the shelf's files to `stamps`, and its folders to `folders`."""
    if _is_linked(project, shelf):
        stamps[shelf.place] = LINK
        return
    waiting = [(project.at(shelf.folder), shelf.folder)]
    while waiting:
        location, folder = waiting.pop()
        if folder or not shelf.only:
            folders[folder] = of_folder(location)
        else:
            # The root changes all the time, so a file that is a shelf there stands for itself.
            for name in shelf.only:
                folders.setdefault(name, of_folder(project.at(name)))
        try:
            waiting += _scan_folder(shelf, location, folder, stamps)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError:
            stamps[folder] = CLOSED


def _scan_folder(
    shelf: Shelf, location: str, folder: str, stamps: dict[str, str]
) -> list[tuple[str, str]]:
    """Add one folder's files to `stamps`. Return each subfolder's location and relative path."""
    prefix = f"{folder}/" if folder else ""
    reads_json = has_json_halves(shelf)
    endings = shelf.only or _record_endings(shelf)
    subfolders = []
    with os.scandir(location) as entries:
        for entry in entries:
            name = entry.name
            if name[0] == "." or name == "node_modules":
                continue
            if shelf.only and name not in shelf.only:
                continue
            if not name.isascii() and _escaped(name) != name:
                stamps[prefix + _escaped(name)] = BAD_NAME
                continue
            if entry.is_dir(follow_symlinks=False):
                subfolders.append((entry.path, prefix + name))
                continue
            stamp = _stamp(entry, endings)
            if stamp is None and unread.is_worth_naming(shelf, name):
                stamp = UNREAD
            if stamp is None:
                continue
            if not name.endswith(".md") and _has_a_namesake(entry, capabilities.of(shelf).endings):
                stamp = UNREAD
            if reads_json and name.startswith("cost-log"):
                stamp = LOG
            stamps[prefix + name] = stamp
    return subfolders


def _record_endings(shelf: Shelf) -> tuple[str, ...]:
    endings = capabilities.of(shelf).endings
    if has_json_halves(shelf):
        return (*endings, ".json")
    return endings


def _has_a_namesake(entry: os.DirEntry[str], endings: tuple[str, ...]) -> bool:
    """Say whether a file with an earlier one of the endings has the id that this one would get."""
    stem, ending = os.path.splitext(entry.path)
    if ending not in endings:
        return False
    return any(os.path.lexists(stem + earlier) for earlier in endings[: endings.index(ending)])


def _escaped(name: str) -> str:
    """Return a file's name with an escape for each byte that is not UTF-8."""
    return name.encode(errors="backslashreplace").decode()


def _stamp(entry: os.DirEntry[str], endings: tuple[str, ...]) -> str | None:
    """Return a file's stamp, or the word for why it is not read, or None if it does not matter."""
    may_hold_records = entry.name.endswith(endings) or entry.name[-3:].lower() == ".md"
    if entry.is_symlink():
        if may_hold_records or os.path.isdir(entry.path):
            return LINK
        return None
    if not may_hold_records:
        if entry.name.endswith((".markdown", ".md.txt")):
            return OTHER_ENDING
        return None
    if not entry.is_file():
        return SPECIAL
    try:
        return of_file(entry.stat())
    except FileNotFoundError:
        return None
