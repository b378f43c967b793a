"""Tells that a large store is unchanged, at the cost of one `stat` a file and nothing more.

A folder whose stamp is the same has the same files, so it need not be listed. Their times and sizes
are added up and compared with the folder's totals. No file is skipped: any write moves a file's
changed time forward, and so the total.
"""

import contextlib
import marshal
import os
import sqlite3
import sys
from collections import defaultdict

from teamlore.index import database, listing, totals
from teamlore.index.listing import Listing
from teamlore.system import stamps
from teamlore.system.project import Project

# A smaller store is listed whole. That is quick enough, and does not rely on the folders' times.
FEWEST_FILES = 5000
# From this many files on, a second process saves more time than it takes to start.
FEWEST_TO_SHARE = 40_000
# A folder with more files has several tallies, so that it can be shared too.
_MOST_IN_A_TALLY = 1000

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
    if not folders:
        return
    for folder, stamp_by_name in folders.items():
        all_names = list(stamp_by_name)
        for start in range(0, len(all_names), _MOST_IN_A_TALLY):
            names = all_names[start : start + _MOST_IN_A_TALLY]
            sums = totals.of_stamps([stamp_by_name[name] for name in names])
            db.execute("INSERT INTO tallies VALUES (?, ?, ?)", (folder, "/".join(names), sums))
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
    rows = db.execute("SELECT folder, names, totals FROM tallies")
    tallies = [(project.at(folder), names, sums) for folder, names, sums in rows]
    file_count = sum(names.count("/") + 1 for _, names, _ in tallies)
    if file_count >= FEWEST_TO_SHARE and (os.cpu_count() or 1) > 1:
        # Where no second process can run, this one does it all.
        with contextlib.suppress(OSError):
            return _agree_in_two_processes(tallies)
    return totals.all_agree(tallies)


def _agree_in_two_processes(tallies: list[totals.Tally]) -> bool:
    """Have a second process look at half of the files. Threads would only take turns."""
    import subprocess  # Few stores are so large.

    largest_first = sorted(tallies, key=lambda tally: len(tally[1]), reverse=True)
    ours, theirs = largest_first[0::2], largest_first[1::2]
    # -I and -S leave out all but the standard library, which halves the time to start.
    command = [sys.executable, "-I", "-S", "-X", f"utf8={sys.flags.utf8_mode}", totals.__file__]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as child:
        assert child.stdin and child.stdout
        with child.stdin:
            child.stdin.write(marshal.dumps(theirs))
        if not totals.all_agree(ours):
            child.kill()
            return False
        answer = child.stdout.read()
    # Any other answer may mean that the process failed.
    return answer == totals.ALL_AGREE or totals.all_agree(theirs)
