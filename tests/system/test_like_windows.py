"""What Windows and macOS do differently with files and processes, simulated."""

import errno
import os
import subprocess
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

from teamlore.citations.cache import Cache
from teamlore.index import database, vector_cache
from teamlore.model.errors import TeamloreError
from teamlore.model.proposal import FileChange
from teamlore.store import apply
from teamlore.system import atomic, detached, files, patient, stamps
from teamlore.system.project import Project

WINDOWS = SimpleNamespace(platform="win32")
DESCRIPTORS = Path("/proc/self/fd")


def is_open(location):
    targets = [os.path.realpath(descriptor) for descriptor in DESCRIPTORS.iterdir()]
    return os.path.realpath(location) in targets


@pytest.fixture
def refusals(monkeypatch):
    """Refuse to replace or remove a file that is open or read-only. Return an event for that."""
    if not DESCRIPTORS.is_dir():
        pytest.skip("only Linux lists a process's open files")
    refused = threading.Event()

    def strict(change):
        def changed(*locations, dir_fd=None):
            folder = "" if dir_fd is None else os.readlink(DESCRIPTORS / str(dir_fd))
            for location in (os.path.join(folder, name) for name in locations):
                is_read_only = os.path.exists(location) and not os.stat(location).st_mode & 0o200
                if is_read_only or is_open(location):
                    refused.set()
                    raise PermissionError(errno.EACCES, "Access is denied", location)
            return change(*(os.path.join(folder, name) for name in locations))

        return changed

    monkeypatch.setattr(os, "replace", strict(os.replace))
    monkeypatch.setattr(os, "unlink", strict(os.unlink))
    monkeypatch.setattr(patient, "sys", WINDOWS)
    monkeypatch.setattr(files, "sys", WINDOWS)
    return refused


def hold_until_refused(location, refusals):
    file = open(location, "rb")  # noqa: SIM115

    def close():
        refusals.wait(timeout=30)
        file.close()

    threading.Thread(target=close, daemon=True).start()


def test_a_write_waits_for_a_reader(tmp_path, refusals):
    file = tmp_path / "a.md"
    file.write_bytes(b"old")
    hold_until_refused(file, refusals)
    atomic.write(str(file), b"new")
    assert refusals.is_set() and file.read_bytes() == b"new"


def test_a_record_that_stays_open_is_left_whole_with_a_clear_error(repo, refusals, monkeypatch):
    monkeypatch.setattr(patient, "_WAIT_SECONDS", 0)
    file = repo.record("a", "Retry webhooks", "Old.")
    project = Project(str(repo.root))
    changes = [FileChange("lore/a.md", file.read_bytes(), b"New.")]

    def write():
        with apply.writing(project):
            apply.apply(project, changes, kind="edit", title="Edit", by="human:dev")

    before = repo.files()
    with file.open("rb"), pytest.raises(TeamloreError, match="open elsewhere"):
        write()
    assert repo.files() == before
    write()
    assert "New." in repo.read("lore/a.md")


def test_a_damaged_index_is_replaced_once_its_reader_has_gone(repo, refusals):
    repo.record("a", "Retry webhooks")
    repo.ids()
    index = Path(database.location(Project(str(repo.root))))
    index.write_bytes(b"damaged" * 100)
    hold_until_refused(index, refusals)
    assert repo.found("webhooks") == ["a"]
    assert refusals.is_set() and index.read_bytes().startswith(b"SQLite")


def test_a_search_answers_while_a_damaged_index_stays_open(repo, refusals, monkeypatch):
    monkeypatch.setattr(patient, "_WAIT_SECONDS", 0)
    repo.record("a", "Retry webhooks")
    repo.ids()
    index = Path(database.location(Project(str(repo.root))))
    index.write_bytes(b"damaged" * 100)
    with index.open("rb"):
        assert repo.found("webhooks") == ["a"]


def test_damaged_caches_are_closed_before_they_are_removed(repo, refusals):
    project = Project(str(repo.root))
    for name in ("vectors", "main.sqlite-citations"):
        repo.write(repo.state / "index" / name, b"damaged" * 100)
    vector_cache.opened(project, "vectors").close()
    cache = Cache(project)
    cache.put(["key"], [])
    cache.close()
    assert not refusals.is_set()


def test_a_clone_goes_with_its_read_only_objects(repo, refusals):
    repo.commit()
    patient.remove_tree(str(repo.root))
    assert not repo.root.exists()


def test_a_stamp_needs_no_inode_and_goes_by_the_last_write(monkeypatch):
    monkeypatch.setattr(stamps, "sys", WINDOWS)
    now = 1_800_000_000_123_456_700
    times = {"st_ctime_ns": now - 10**15, "st_mtime_ns": now, "st_size": 3}
    listed = stamps.of_file(SimpleNamespace(**times, st_ino=0))
    assert listed == stamps.of_file(SimpleNamespace(**times, st_ino=77))
    assert stamps.could_change_unseen(listed, started=now + 1000)


@pytest.mark.parametrize("may_leave_the_job", [True, False])
def test_a_child_gets_its_own_group_and_no_window(monkeypatch, may_leave_the_job):
    new_group, no_window, breakaway = 0x200, 0x08000000, 0x01000000

    def popen(command, creationflags, **options):
        if creationflags & breakaway and not may_leave_the_job:
            raise PermissionError(errno.EACCES, "Access is denied")
        return creationflags

    monkeypatch.setattr(detached, "sys", WINDOWS)
    monkeypatch.setattr(subprocess, "Popen", popen)
    flags = detached.start([sys.executable], ".", subprocess.DEVNULL, subprocess.DEVNULL)
    assert flags & ~breakaway == new_group | no_window
    assert bool(flags & breakaway) == may_leave_the_job


@pytest.mark.parametrize(("listed", "is_found"), [("cafe\u0301.md", True), ("CAFÉ.md", False)])
def test_a_name_counts_in_any_normal_form_but_not_in_other_capitals(
    repo, monkeypatch, listed, is_found
):
    # Both names open the file, as on macOS.
    for name in ("café.md", "CAFÉ.MD"):
        repo.write(name, "text")
    monkeypatch.setattr(os, "listdir", lambda folder: [listed])
    assert (files.read(Project(str(repo.root)), "café.md") == b"text") == is_found
