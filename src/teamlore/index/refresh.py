"""Brings the index up to date. One refresh runs at a time, and an interrupted one resumes."""

import contextlib
import glob
import json
import os
import sqlite3
import time

from teamlore.index import database, listing, relations, rows, vectors
from teamlore.layouts.shelves import has_json_halves, holder, other_half
from teamlore.model import dates
from teamlore.model.shelf import Mount
from teamlore.system import lock
from teamlore.system.project import Project

_BATCH = 500
_LOCK_SECONDS = 1800


def refreshed(project: Project, rebuild: bool) -> sqlite3.Connection:
    """An up-to-date index inside a read transaction. Where state cannot be written, it lives in memory."""
    location = database.location(project)
    try:
        project.make_state("index")
        with lock.locked(f"{location}.lock", _LOCK_SECONDS):
            return _update(project, _on_disk(project, location, rebuild))
    except OSError:
        pass
    except sqlite3.OperationalError as error:
        if not database.cannot_write(error):
            raise
    return _update(project, _in_memory(location, rebuild))


def _on_disk(project: Project, location: str, rebuild: bool) -> sqlite3.Connection:
    if not rebuild:
        db = database.connect(location)
        with contextlib.suppress(sqlite3.DatabaseError):
            if database.is_this_version(db):
                return db
        db.close()
    for other in glob.glob(os.path.join(glob.escape(os.path.dirname(location)), "*.sqlite*")):
        checkout, _, ending = os.path.basename(other).rpartition(".sqlite")
        if (checkout == project.checkout and ending != ".lock") or not project.has_checkout(
            checkout
        ):
            with contextlib.suppress(FileNotFoundError):
                os.unlink(other)
    db = database.connect(location)
    database.create(db)
    return db


def _in_memory(location: str, rebuild: bool) -> sqlite3.Connection:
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
        found = listing.take(project)
        if database.meta(db, "listing") != found.signature():
            _catch_up(project, db, found, started)
        # Take the snapshot now, before the next refresh can begin.
        db.execute("BEGIN")
        database.meta(db, "listing")
        on_failure.pop_all()
    return db


def _catch_up(
    project: Project, db: sqlite3.Connection, found: listing.Listing, started: int
) -> None:
    db.execute("BEGIN IMMEDIATE")
    signature, (known, synced) = found.signature(), _known(project, db, found)
    stale = {path for path, stamp in found.stamps.items() if known.get(path) != stamp}
    if database.meta(db, "arrangement") != found.arrangement():
        stale = set(found.stamps)
    # A sync may have changed how unchanged files are read.
    stale |= {path for path in found.stamps if path.startswith(f"{project.mounts}/")}
    if twinned := [shelf for shelf in found.shelves if has_json_halves(shelf)]:
        touched = (
            path for path in stale | (known.keys() - found.stamps.keys()) if holder(twinned, path)
        )
        stale |= set(map(other_half, touched)) & found.stamps.keys()
    # A build that is cut short goes on with these, also if only their twin or their shelf had changed.
    db.executemany(
        "UPDATE files SET stamp = '' WHERE path = ?", ((path,) for path in stale & known.keys())
    )
    database.set_meta(db, "arrangement", found.arrangement())
    # Index files lie at the top of a shelf. Reading them first saves indexing their records twice.
    changed = sorted(stale, key=lambda path: (path.count("/"), path))
    own = (path for path in changed if not path.startswith(f"{project.mounts}/"))
    too_fresh = {path for path in own if _could_change_unseen(found.stamps[path], started)}
    database.set_meta(db, "listing", "")
    database.set_meta(db, "folders", "")
    for path in known.keys() - found.stamps.keys():
        rows.forget(db, path)
    for done, path in enumerate(changed, 1):
        rows.load(project, db, path, found, "" if path in too_fresh else found.stamps[path])
        if done % _BATCH == 0:
            db.execute("COMMIT")
            db.execute("BEGIN IMMEDIATE")
        project.progress(done, len(changed))
    if synced or database.meta(db, "settled") != found.merged:
        relations.settle(project, db, found, synced)
        database.set_meta(db, "settled", found.merged)
    database.set_meta(db, "mounts", json.dumps(found.versions()))
    vectors.catch_up(project, db, found.model)
    if not too_fresh and not any(
        _could_change_unseen(stamp, started) for stamp in found.folders.values()
    ):
        database.set_meta(db, "listing", signature)
        database.set_meta(db, "folders", json.dumps(found.folders))
    if changed or known.keys() != found.stamps.keys():
        database.set_meta(db, "updated", dates.now())
    db.execute("COMMIT")


def _known(
    project: Project, db: sqlite3.Connection, found: listing.Listing
) -> tuple[dict[str, str], list[Mount]]:
    """The stamps that the index has, but for the mounts that are as they were; and the mounts that are not."""
    before, now = json.loads(database.meta(db, "mounts") or "{}"), found.versions()
    # `0` is the character after `/`, so these are the paths in a folder, or all others.
    inside, others = (
        "path > ?1 || '/' AND path < ?1 || '0'",
        "path < ?1 || '/' OR path >= ?1 || '0'",
    )
    known = dict(db.execute(f"SELECT path, stamp FROM files WHERE {others}", (project.mounts,)))
    changed = {clone for clone in (*before, *now) if before.get(clone) != now.get(clone)}
    for clone in changed:
        known |= db.execute(f"SELECT path, stamp FROM files WHERE {inside}", (clone,)).fetchall()
    synced = [mount for mount in found.mounts if mount.clone in changed]
    for mount in synced:
        found.look_into(project, mount)
    # Until the end, so that a refresh that is cut short comes back to them.
    database.set_meta(db, "mounts", json.dumps(before | dict.fromkeys(changed, "")))
    return known, synced


def _could_change_unseen(stamp: str, started: int) -> bool:
    """A second write within the clock's tick would leave the stamp as it is, so look again next time."""
    changed = stamp.partition(" ")[0]
    if not changed.isdigit():
        return False
    tick = 2_000_000_000 if int(changed) % 10_000_000 == 0 else 20_000_000
    return started - tick < int(changed) < started + 60_000_000_000
