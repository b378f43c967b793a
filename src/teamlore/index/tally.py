"""Tells that a large store is unchanged, at the cost of one `stat` a file and nothing more.

A folder whose stamp is the same has the same files, so it need not be listed. Their times and sizes
are added up and compared with the folder's totals. No file is skipped: any write moves a file's
changed time forward, and so the total.
"""

import os
import sqlite3
from collections import defaultdict

from teamlore.index import database, listing
from teamlore.index.listing import Listing
from teamlore.system import stamps
from teamlore.system.project import Project

# A smaller store is listed whole. That is quick enough, and does not rely on the folders' times.
FEWEST_FILES = 5000

# The files' stamps by their names, for each folder.
Folders = dict[str, dict[str, str]]


def folders_of(files: Listing) -> Folders:
    """Return the files to add up. There are none if the store is better listed whole."""
    # Windows has no `dir_fd`, and needs none: there a listing comes with the files' times.
    if len(files.stamps) < FEWEST_FILES or os.stat not in os.supports_dir_fd:
        return {}
    # The files of a change in progress are listed as they will be, not as they are.
    if files.is_changing:
        return {}
    folders: Folders = defaultdict(dict)
    for path, stamp in files.stamps.items():
        # A path that is not read has a word for a stamp, and rule files are among the folders.
        if stamp[0].isalpha() or path in files.folders:
            continue
        folder, _, name = path.rpartition("/")
        folders[folder][name] = stamp
    return folders


def save(db: sqlite3.Connection, files: Listing, folders: Folders) -> None:
    for folder, stamp_by_name in folders.items():
        names = "/".join(stamp_by_name)
        totals = _totals_of_stamps(list(stamp_by_name.values()))
        db.execute("INSERT INTO tallies VALUES (?, ?, ?)", (folder, names, totals))
    database.set_meta(db, "outline", files.outline)


def forget(db: sqlite3.Connection) -> None:
    db.execute("DELETE FROM tallies")


def is_kept(db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM tallies").fetchone())


def agrees(project: Project, db: sqlite3.Connection) -> bool:
    """Say whether the shelves, their folders and their files are all as they were indexed."""
    if listing.outline(project) != database.meta(db, "outline"):
        return False
    for folder, stamp in database.folder_stamps(db).items():
        if stamps.of_folder(project.at(folder)) != stamp:
            return False
    for folder, names, totals in db.execute("SELECT folder, names, totals FROM tallies"):
        try:
            if _totals_on_disk(project.at(folder), names) != totals:
                return False
        except OSError:
            return False
    return True


def _totals_of_stamps(file_stamps: list[str]) -> str:
    changed = modified = size = 0
    for stamp in file_stamps:
        fields = stamp.split()
        changed += int(fields[0])
        modified += int(fields[1])
        size += int(fields[2])
    return f"{changed} {modified} {size}"


def _totals_on_disk(location: str, names: str) -> str:
    changed = modified = size = 0
    # This loop is most of a search, so it joins no path and encodes no name.
    folder = os.open(location, os.O_RDONLY | os.O_DIRECTORY)
    try:
        for name in os.fsencode(names).split(b"/"):
            status = os.stat(name, dir_fd=folder)
            changed += status.st_ctime_ns
            modified += status.st_mtime_ns
            size += status.st_size
    finally:
        os.close(folder)
    return f"{changed} {modified} {size}"
