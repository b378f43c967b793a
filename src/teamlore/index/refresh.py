"""Brings the index up to date. One refresh runs at a time, and an interrupted one resumes.

The table `meta` remembers how far the index has come:

- `listing` and `folders` say which files it matches, and are empty until a refresh is complete;
- `outline` goes with the table `tallies`, which only a large store has, and only then;
- `arrangement` and `mounts` say how the shelves were laid out and when each mount was synced;
- `rule_files` has the stamps from which it was worked out which host loads which rule;
- `settled` is there once the records' links have been resolved, and holds the merged commit;
- `merged` is the commit by which records were last approved.
"""

import contextlib
import glob
import json
import os
import sqlite3
import time

from teamlore.index import database, listing, relations, rows, rule_files, tally, vectors
from teamlore.index.listing import Listing
from teamlore.layouts.shelves import has_json_halves, holder, other_half
from teamlore.model import dates
from teamlore.model.shelf import Mount
from teamlore.system import lock, patient, stamps
from teamlore.system.project import Project

# The work is saved after this many files.
_BATCH = 500
# How long to wait for another process's refresh.
_LOCK_SECONDS = 1800

# What follows `.sqlite` in the names of the index and of SQLite's own files for it.
_INDEX_ENDINGS = ("", "-journal", "-wal", "-shm")

# `0` is the character after `/`, so these are the paths in a folder, and all others.
_INSIDE_FOLDER = "path > ?1 || '/' AND path < ?1 || '0'"
_OUTSIDE_FOLDER = "path < ?1 || '/' OR path >= ?1 || '0'"


def refreshed(project: Project, rebuild: bool) -> sqlite3.Connection:
    """Return an up-to-date index inside a read transaction.

    Where the project's state cannot be written, the index lives in memory.
    """
    location = database.location(project)
    try:
        project.make_state("index")
        with lock.locked(f"{location}.lock", _LOCK_SECONDS):
            return _update(project, _open_on_disk(project, location, rebuild))
    except OSError:
        pass
    except sqlite3.OperationalError as error:
        if not database.cannot_write(error):
            raise
    return _update(project, _open_in_memory(location, rebuild))


def in_memory(project: Project) -> sqlite3.Connection:
    """Return an up-to-date index that leaves nothing on disk."""
    return _update(project, _open_in_memory("", rebuild=True))


def _open_on_disk(project: Project, location: str, rebuild: bool) -> sqlite3.Connection:
    """Open the saved index, or replace it with an empty one if it cannot be used."""
    if not rebuild:
        db = database.connect(location)
        with contextlib.suppress(sqlite3.DatabaseError):
            if database.is_this_version(db):
                return db
        db.close()
    _delete_old_indexes(project, os.path.dirname(location))
    db = database.connect(location)
    database.create(db)
    return db


def _delete_old_indexes(project: Project, folder: str) -> None:
    """Delete this checkout's index, and all the files of checkouts that are gone.

    The lock and the caches of doubt lie beside the index, and do not depend on it.
    """
    for file in glob.glob(os.path.join(glob.escape(folder), "*.sqlite*")):
        checkout, _, ending = os.path.basename(file).rpartition(".sqlite")
        is_own_index = checkout == project.checkout and ending in _INDEX_ENDINGS
        if is_own_index or not project.has_checkout(checkout):
            with contextlib.suppress(FileNotFoundError):
                patient.remove(file)


def _open_in_memory(location: str, rebuild: bool) -> sqlite3.Connection:
    """Return a copy of the saved index, or an empty index if that cannot be used."""
    db = database.connect(":memory:")
    if not rebuild and os.path.isfile(location):
        with contextlib.closing(database.connect(location)) as saved:
            if database.is_this_version(saved):
                saved.backup(db)
                return db
    database.create(db)
    return db


def _update(project: Project, db: sqlite3.Connection) -> sqlite3.Connection:
    with contextlib.ExitStack() as on_failure:
        on_failure.callback(db.close)
        started = time.time_ns()
        files = listing.take(project)
        if database.meta(db, "listing") != files.signature():
            _catch_up(project, db, files, started)
        # A first read takes the snapshot. Take it now, before the next refresh can begin.
        db.execute("BEGIN")
        database.meta(db, "listing")
        on_failure.pop_all()
    return db


def _catch_up(project: Project, db: sqlite3.Connection, files: Listing, started: int) -> None:
    db.execute("BEGIN IMMEDIATE")
    # These two leave out the files of mounts, so take them before those are added.
    signature = files.signature()
    tallied_folders = tally.folders_of(files)
    changed_clones = _claim_changed_clones(db, files)
    synced = [mount for mount in files.mounts if mount.clone in changed_clones]
    for mount in synced:
        files.add_files_of(project, mount)

    indexed_stamps = _indexed_stamps(project, db, changed_clones)
    gone = indexed_stamps.keys() - files.stamps.keys()
    stale = _stale_paths(project, db, files, indexed_stamps)
    too_fresh = _too_fresh(project, files, stale, started)

    _mark_unfinished(db, files, stale & indexed_stamps.keys())
    for path in gone:
        rows.forget(db, path)
    _load(project, db, files, stale, too_fresh)
    _settle(project, db, files, synced)
    vectors.catch_up(project, db, files.model)

    has_fresh_folder = any(
        stamps.could_change_unseen(stamp, started) for stamp in files.folders.values()
    )
    if not too_fresh and not has_fresh_folder and not files.has_fresh_rule_file:
        database.set_meta(db, "listing", signature)
        database.set_meta(db, "folders", json.dumps(files.folders))
        tally.save(db, files, tallied_folders)
    if stale or gone:
        database.set_meta(db, "updated", dates.now())
    db.execute("COMMIT")


def _claim_changed_clones(db: sqlite3.Connection, files: Listing) -> set[str]:
    """Return the clone's folder of each mount that was added, synced or removed.

    Their versions are blank until the end, so that a refresh that is cut short comes back to them.
    """
    before = json.loads(database.meta(db, "mounts") or "{}")
    now = files.mount_versions()
    changed = {clone for clone in [*before, *now] if before.get(clone) != now.get(clone)}
    database.set_meta(db, "mounts", json.dumps(before | dict.fromkeys(changed, "")))
    return changed


def _indexed_stamps(
    project: Project, db: sqlite3.Connection, changed_clones: set[str]
) -> dict[str, str]:
    """Return the stamps that the index has, leaving out the mounts that are as they were."""
    select = "SELECT path, stamp FROM files WHERE"
    indexed = dict(db.execute(f"{select} {_OUTSIDE_FOLDER}", (project.mounts,)))
    for clone in changed_clones:
        indexed.update(db.execute(f"{select} {_INSIDE_FOLDER}", (clone,)))
    return indexed


def _stale_paths(
    project: Project, db: sqlite3.Connection, files: Listing, indexed_stamps: dict[str, str]
) -> set[str]:
    """Return the paths of the files that have to be read again."""
    if database.meta(db, "arrangement") != files.arrangement():
        return set(files.stamps)
    mounts_prefix = f"{project.mounts}/"
    stale = set()
    for path, stamp in files.stamps.items():
        # A sync may have changed how unchanged files are read.
        if indexed_stamps.get(path) != stamp or path.startswith(mounts_prefix):
            stale.add(path)

    # A Markdown file and its JSON half are read together, so a change to one affects both.
    paired_shelves = [shelf for shelf in files.shelves if has_json_halves(shelf)]
    if paired_shelves:
        gone = indexed_stamps.keys() - files.stamps.keys()
        for path in stale | gone:
            if holder(paired_shelves, path) and other_half(path) in files.stamps:
                stale.add(other_half(path))
    return stale


def _too_fresh(project: Project, files: Listing, stale: set[str], started: int) -> set[str]:
    """Return the stale files whose stamps cannot be trusted yet. A mount's always can."""
    own_paths = [path for path in stale if not path.startswith(f"{project.mounts}/")]
    return {path for path in own_paths if stamps.could_change_unseen(files.stamps[path], started)}


def _mark_unfinished(db: sqlite3.Connection, files: Listing, stale: set[str]) -> None:
    """Note the work to do, so that a refresh that is cut short goes on with it.

    A blank stamp keeps a file stale, also if only its other half or its shelf had changed.
    """
    db.executemany("UPDATE files SET stamp = '' WHERE path = ?", [(path,) for path in stale])
    database.set_meta(db, "arrangement", files.arrangement())
    database.set_meta(db, "listing", "")
    database.set_meta(db, "folders", "")
    tally.forget(db)


def _load(
    project: Project, db: sqlite3.Connection, files: Listing, stale: set[str], too_fresh: set[str]
) -> None:
    # Index files lie at the top of a shelf. Reading them first saves indexing their records twice.
    paths = sorted(stale, key=lambda path: (path.count("/"), path))
    for done, path in enumerate(paths, 1):
        stamp = files.stamps[path]
        if path in too_fresh:
            stamp = ""  # Look again next time.
        rows.load(project, db, path, files, stamp)
        if done % _BATCH == 0:
            database.commit_and_go_on(db)
        project.progress(done, len(paths))


def _settle(project: Project, db: sqlite3.Connection, files: Listing, synced: list[Mount]) -> None:
    is_unsettled = bool(synced) or database.meta(db, "settled") != files.merged
    if is_unsettled:
        relations.settle(project, db, files, synced)
        database.set_meta(db, "settled", files.merged)
    # A host's settings or an imported file may have changed, though no record has.
    watched = json.dumps(files.rule_files.watched)
    if is_unsettled or files.has_fresh_rule_file or database.meta(db, "rule_files") != watched:
        rule_files.settle(project, db, files)
        database.set_meta(db, "rule_files", watched)
    database.set_meta(db, "mounts", json.dumps(files.mount_versions()))
